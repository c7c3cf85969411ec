"""LoRA adapters: small enough to ship in the package, and merged into their public encoder on load."""

from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

import torch
from peft import LoraConfig, PeftModel, get_peft_model, get_peft_model_state_dict, set_peft_model_state_dict
from safetensors.torch import load_file, save_file

from kpa.errors import KpaError
from kpa.runtime.folders import make_weights_readable
from kpa.runtime.loading import ADAPTER, pinned_revision, read_config, reading_model


def add_adapter(model: torch.nn.Module, rank: int, heads: Sequence[str] = (), start: str | None = None) -> PeftModel:
    """Freeze `model` and give each linear layer an adapter, new or from the folder `start`. `heads` train in full."""
    frozen_or_whole = {"pooler", *heads}
    targets = [
        name
        for name, module in model.named_modules()
        if isinstance(module, torch.nn.Linear) and frozen_or_whole.isdisjoint(name.split("."))
    ]
    config = LoraConfig(r=rank, lora_alpha=2 * rank, target_modules=targets, modules_to_save=list(heads) or None)
    adapted = get_peft_model(model, config)
    if start:
        _start_from(adapted, Path(start))
    return adapted


def _start_from(model: PeftModel, folder: Path) -> None:
    with reading_model(folder):
        weights = load_file(folder / "adapter_model.safetensors")
    own = get_peft_model_state_dict(model, save_embedding_layers=False)
    idle = _weights_of(read_config(folder, ADAPTER).get("exclude_modules") or (), own)
    weights |= {name: own[name] * ("lora_B" not in name) for name in idle}
    if {name: tensor.shape for name, tensor in weights.items()} != {name: tensor.shape for name, tensor in own.items()}:
        raise KpaError(f"{folder} is an adapter of another model or rank. Give the flags that trained it.")
    set_peft_model_state_dict(model, {name: weights[name].to(own[name]) for name in own})


def save_adapter(model: PeftModel, folder: Path, base_model: str, revision: str | None) -> None:
    """Write the adapter alone, in half precision, naming the encoder and commit that it belongs to.

    The parts of frozen layers, which add nothing, are left out.
    """
    config = model.peft_config["default"]
    config.base_model_name_or_path, config.revision = base_model, pinned_revision(base_model, revision)
    config.exclude_modules = _idle_modules(model) or None
    model.save_pretrained(folder, save_embedding_layers=False)
    (folder / "README.md").unlink(missing_ok=True)
    weights = load_file(file := folder / "adapter_model.safetensors")
    idle = _weights_of(config.exclude_modules or (), weights)
    save_file({name: tensor.half() for name, tensor in weights.items() if name not in idle}, file)
    make_weights_readable(folder)


def _idle_modules(model: PeftModel) -> list[str]:
    return [
        name.partition(".lora_B.")[0]
        for name, weight in model.get_base_model().named_parameters()
        if ".lora_B." in name and not (weight.requires_grad or weight.any())
    ]


def _weights_of(modules: Collection[str], names: Iterable[str]) -> set[str]:
    return {name for name in names if name.removeprefix("base_model.model.").partition(".lora_")[0] in modules}


def merge_adapter(model: torch.nn.Module, folder: Path) -> torch.nn.Module:
    """`model` with the adapter in `folder` added into its weights."""
    return PeftModel.from_pretrained(model, folder).merge_and_unload().eval()


def set_dropout(model: torch.nn.Module, share: float) -> None:
    for module in model.modules():
        if isinstance(module, torch.nn.Dropout):
            module.p = share
