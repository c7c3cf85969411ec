"""The training step of run_kpm.py."""

import copy
import logging
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from transformers import set_seed

from kpa.data.groups import Group
from kpa.data.written_groups import written_groups
from kpa.errors import KpaError
from kpa.matching.bundle import ModelBundle
from kpa.matching.models import BiEncoder
from kpa.runtime.adapters import save_adapter
from kpa.training.command_line import RunArguments
from kpa.training.kpm.arguments import DataArguments, LossArguments, ModelArguments
from kpa.training.kpm.bi_trainer import BiEncoderTrainer
from kpa.training.kpm.building import build_bundle, is_trained_matcher, make_trainable
from kpa.training.kpm.cross_trainer import CrossEncoderTrainer
from kpa.training.kpm.mixture import mixed_in
from kpa.training.kpm.pairs import training_pairs
from kpa.training.kpm.targets import training_targets
from kpa.training.kpm.trainer import MatcherTrainer
from kpa.training.output_folder import checkpoint_to_resume, let_any_process_save
from kpa.training.pushing import Ready

logger = logging.getLogger(__name__)

ADAPTER_FOLDER = "adapter"
CHECKPOINT_MEASURES = ("loss", "pair_ap", "map_strict", "map_relaxed", "map_avg")


@dataclass(frozen=True)
class Trained:
    """`bundle` has any adapter merged in. `adapter` is the unmerged model, where its base is a plain encoder."""

    bundle: ModelBundle
    adapter: Any
    metrics: dict[str, float]

    def save(self, folder: Path, model: ModelArguments) -> None:
        self.bundle.save(folder)
        if self.adapter is not None:
            save_adapter(self.adapter, folder / ADAPTER_FOLDER, model.model_name_or_path, model.model_revision)
            self.bundle.model.config.save_pretrained(folder / ADAPTER_FOLDER)


def train(
    model: ModelArguments,
    data: DataArguments,
    loss: LossArguments,
    args: RunArguments,
    splits: Mapping[str, Sequence[Group]],
    ready: Ready,
) -> Trained:
    if (args.metric_for_best_model or "loss").removeprefix("eval_") not in CHECKPOINT_MEASURES:
        raise KpaError(f"--metric_for_best_model must be one of {', '.join(CHECKPOINT_MEASURES)}.")
    set_seed(args.seed)
    bundle = build_bundle(model, args.device)
    let_any_process_save(bundle.model)
    if bundle.fusion:
        let_any_process_save(bundle.fusion.model)
    if args.bf16 and args.device.type == "cpu":  # there, the fused attention's backward pass is 40% of a step
        bundle.model.encoder.set_attn_implementation("eager")
    trainable = make_trainable(bundle, model)
    groups = [*splits["train"], *mixed_in(data.training_sets)]
    if data.written_trees:
        groups += written_groups()
    ready()
    checkpoint = checkpoint_to_resume(args, asdict(model) | asdict(data) | asdict(loss))
    trainer = _trainer(bundle, groups, loss, model=trainable, args=args, eval_dataset=splits.get("dev"))
    if trainer.truncated:
        logger.warning("%d training inputs are truncated: raise --max_length to keep them whole.", trainer.truncated)
    metrics = trainer.train(resume_from_checkpoint=checkpoint).metrics
    metrics = {name: value for name, value in metrics.items() if name != "total_flos"}
    metrics |= {"train_truncated": trainer.truncated, "world_size": args.world_size}
    trainable = trainer.accelerator.unwrap_model(trainer.model, keep_fp32_wrapper=False)
    if not model.lora_rank:
        return Trained(bundle, None, metrics)
    stands_alone = not (is_trained_matcher(model) or bundle.fusion)
    merged = copy.deepcopy(trainable).merge_and_unload()
    return Trained(replace(bundle, model=merged), trainable if stands_alone else None, metrics)


def _trainer(bundle: ModelBundle, groups: Sequence[Group], loss: LossArguments, **arguments: Any) -> MatcherTrainer:
    if isinstance(bundle.model, BiEncoder):
        if loss.miner:
            raise KpaError("--miner is for cross-encoders. Leave it out, or use --architecture cross.")
        # A bi-encoder can't read a question, so it leaves out what holds only under one.
        groups = [group for group in groups if not group.needs_topic]
        return BiEncoderTrainer(bundle, groups, training_targets(groups, loss), loss, **arguments)
    if loss.contrastive_weight or loss.undecided_target is not None:
        raise KpaError("The loss flags are for bi-encoders. Leave them out, or use --architecture bi.")
    return CrossEncoderTrainer(bundle, training_pairs(groups, loss, arguments["args"].seed), **arguments)
