"""LoRA adapters: small enough to ship in the package, and merged into their public encoder on load."""

from collections.abc import Sequence
from pathlib import Path

import torch
from peft import LoraConfig, PeftModel, get_peft_model
from safetensors.torch import load_file, save_file

from kpa.runtime.folders import make_weights_readable
from kpa.runtime.loading import pinned_revision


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
