"""LoRA adapters: small enough to ship in the package, and merged into their public encoder on load."""

from collections.abc import Sequence
from pathlib import Path

import torch
from peft import LoraConfig, PeftModel, get_peft_model, get_peft_model_state_dict, set_peft_model_state_dict
from safetensors.torch import load_file, save_file

from kpa.errors import KpaError
from kpa.runtime.folders import make_weights_readable
from kpa.runtime.loading import pinned_revision, reading_model


def add_adapter(model: torch.nn.Module, rank: int, heads: Sequence[str] = ()) -> PeftModel:
    """Freeze `model` and give each linear layer an adapter. The modules named in `heads` train in full."""
    frozen_or_whole = {"pooler", *heads}
    targets = [
        name
        for name, module in model.named_modules()
        if isinstance(module, torch.nn.Linear) and frozen_or_whole.isdisjoint(name.split("."))
    ]
    config = LoraConfig(r=rank, lora_alpha=2 * rank, target_modules=targets, modules_to_save=list(heads) or None)
    return get_peft_model(model, config)


def start_from(model: PeftModel, folder: Path, share: float = 1) -> None:
    """Give the adapter the weights of a saved one, or move its own that `share` of the way to them."""
    with reading_model(folder):
        weights = load_file(folder / "adapter_model.safetensors")
    own = get_peft_model_state_dict(model, save_embedding_layers=False)
    if {name: tensor.shape for name, tensor in weights.items()} != {name: tensor.shape for name, tensor in own.items()}:
        raise KpaError(f"{folder} is an adapter of another model or rank. Give the flags that trained it.")
    set_peft_model_state_dict(model, {name: own[name].lerp(weights[name].to(own[name]), share) for name in own})


def save_adapter(model: PeftModel, folder: Path, base_model: str, revision: str | None) -> None:
    """Write the adapter alone, in half precision, naming the encoder and commit that it belongs to."""
    config = model.peft_config["default"]
    config.base_model_name_or_path, config.revision = base_model, pinned_revision(base_model, revision)
    model.save_pretrained(folder, save_embedding_layers=False)
    (folder / "README.md").unlink(missing_ok=True)
    weights = folder / "adapter_model.safetensors"
    save_file({name: tensor.half() for name, tensor in load_file(weights).items()}, weights)
    make_weights_readable(folder)


def merge_adapter(model: torch.nn.Module, folder: Path) -> torch.nn.Module:
    """`model` with the adapter in `folder` added into its weights."""
    return PeftModel.from_pretrained(model, folder).merge_and_unload().eval()


def set_dropout(model: torch.nn.Module, share: float) -> None:
    for module in model.modules():
        if isinstance(module, torch.nn.Dropout):
            module.p = share
