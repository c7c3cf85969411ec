"""The training step of run_kpm.py."""

import copy
import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from transformers import set_seed

from kpa.data.groups import Group
from kpa.data.loading import data_script
from kpa.data.sources import contents_hash
from kpa.errors import KpaError
from kpa.matching.bundle import ModelBundle
from kpa.matching.models import BiEncoder
from kpa.runtime.adapters import save_adapter
from kpa.runtime.paths import user_path
from kpa.training.command_line import RunArguments, warn_of_idle_flags
from kpa.training.fine_tuning import RECORD, find_start, fine_tune
from kpa.training.kpm.arguments import MAX_LENGTH, OWN_ARGUMENTS, DataArguments, LossArguments, ModelArguments
from kpa.training.kpm.bi_trainer import BiEncoderTrainer
from kpa.training.kpm.building import build_bundle, is_trained_matcher, make_trainable
from kpa.training.kpm.cross_trainer import CrossEncoderTrainer
from kpa.training.kpm.mixture import mixed_in
from kpa.training.kpm.pairs import training_pairs
from kpa.training.kpm.splits import unseen_groups
from kpa.training.kpm.targets import training_targets
from kpa.training.kpm.trainer import MatcherTrainer
from kpa.training.output_folder import ADAPTER_FOLDER, changes_since, is_output_folder, let_any_process_save
from kpa.training.pushing import Ready

logger = logging.getLogger(__name__)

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
    sets = [*data.training_sets, *["written_trees"] * data.written_trees]
    groups = [*splits["train"], *(mixed_in(sets, unseen_groups(data)) if sets else [])]
    start = find_start(args, settings_of(model, data, loss), OWN_ARGUMENTS)
    _warn_of_idle_flags(bundle, loss)
    make_trainer = _trainer(bundle, groups, loss, args.seed)
    ready()
    trainable, metrics = fine_tune(make_trainer(model=trainable, args=args, eval_dataset=splits.get("dev")), start)
    if not model.lora_rank:
        return Trained(bundle, None, metrics)
    stands_alone = not (is_trained_matcher(model) or bundle.fusion or is_output_folder(args, model.model_name_or_path))
    if not stands_alone:
        logger.info(
            "The adapter is merged in and not saved apart. That takes no fusion, and a plain encoder elsewhere."
        )
    merged = copy.deepcopy(trainable).merge_and_unload()
    return Trained(replace(bundle, model=merged), trainable if stands_alone else None, metrics)


def settings_of(model: ModelArguments, data: DataArguments, loss: LossArguments) -> dict[str, Any]:
    """What must be the same for a run to be resumed or reused, besides the flags of `Trainer`."""
    settings = asdict(model) | asdict(data) | asdict(loss)
    return settings | {"max_length": model.max_length or MAX_LENGTH} | _checksum(data)


def warn_of_other_data(args: RunArguments, data: DataArguments) -> None:
    """For a model that is evaluated in its own folder. Test files may have come since, so it is not refused."""
    if changes_since(Path(args.output_dir, RECORD), _checksum(data), ()):
        logger.warning(
            "The files in --data_dir have changed since this model was trained. These results replace its own, and "
            "`kpa card` would take them for its recipe's."
        )


def _checksum(data: DataArguments) -> dict[str, str]:
    files = data_script("argkp").SOURCE.files(user_path(data.data_dir)) if data.data_dir else []
    return {"the checksum of data_dir": contents_hash(files)}


def _warn_of_idle_flags(bundle: ModelBundle, loss: LossArguments) -> None:
    is_bi = isinstance(bundle.model, BiEncoder)
    # A cross-encoder's teacher reads each pair's topic, even if the student doesn't.
    reads_topic = bundle.model.config.use_topic or (loss.teacher and not is_bi)
    needs = [
        ("teacher_weight", "teacher", loss.teacher),
        ("mined_pairs", "miner", loss.miner),
        ("topic_dropout", "miner", loss.miner or is_bi),
        ("topic_dropout", "use_topic", reads_topic),
    ]
    warn_of_idle_flags(loss, needs)


def _trainer(
    bundle: ModelBundle, groups: Sequence[Group], loss: LossArguments, seed: int
) -> Callable[..., MatcherTrainer]:
    """It asks any teacher and miner now. Making the trainer itself also makes the output folder."""
    if isinstance(bundle.model, BiEncoder):
        if loss.miner:
            raise KpaError("--miner is for cross-encoders. Leave it out, or use --architecture cross.")
        # A bi-encoder can't read a question, so it leaves out what holds only under one.
        groups = [group for group in groups if not group.needs_topic]
        return partial(BiEncoderTrainer, bundle, groups, training_targets(groups, loss), loss)
    if loss.contrastive_weight or loss.undecided_target is not None:
        raise KpaError("The loss flags are for bi-encoders. Leave them out, or use --architecture bi.")
    return partial(CrossEncoderTrainer, bundle, training_pairs(groups, loss, seed))
