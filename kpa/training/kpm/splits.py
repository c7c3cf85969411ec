"""The groups that a run trains and evaluates on. Whatever is held out is held out by whole topics."""

import random
from collections.abc import Sequence

from kpa.data.groups import Group, groups_of_pairs, sample_arguments
from kpa.data.loading import load_dataset
from kpa.errors import KpaError
from kpa.evaluation.mean_average_precision import UNDECIDED
from kpa.training.command_line import RunArguments
from kpa.training.kpm.arguments import TEST_TOPICS, DataArguments


def load_splits(data: DataArguments, args: RunArguments) -> dict[str, list[Group]]:
    """`train`, `dev`, `internal_test` and `test`, as far as the data has them, checked for what the run needs."""
    splits = _whole_splits(data)
    needed = {"train": args.do_train, "dev": args.do_eval, "test": args.do_predict and not data.internal_test}
    needed[data.threshold_split] |= args.do_train
    for name in filter(needed.get, needed):
        if not splits.get(name):
            raise KpaError(f"This run needs a {name} split. Add arguments_{name}.csv, its key points and labels.")
        if name != "test" and not has_both_labels(splits[name]):
            raise KpaError(f"labels_{name}.csv needs both matches (1) and non-matches (0).")
    sampled = {
        name: sample_arguments(groups, data.max_train_samples if name == "train" else data.max_eval_samples)
        for name, groups in splits.items()
    }
    for name in filter(needed.get, ("train", "dev")):
        if not has_both_labels(sampled[name]):
            check_size(name, sampled[name])
            raise KpaError(f"The sample of {name} lacks a match or a non-match. Raise the limit on its samples.")
    scored = needed | dict.fromkeys(("internal_test", "test"), args.do_predict)
    scored["train"] = args.do_train and data.threshold_split == "train"
    for name in filter(scored.get, sampled):
        check_size(name, sampled[name])
    return sampled


def check_size(name: str, groups: Sequence[Group]) -> None:
    """Refuse a split whose labels are too few to measure. One with none is only predicted."""
    if max(((group.labels != UNDECIDED).any(axis=1).sum() for group in groups), default=0) == 1:
        raise KpaError(
            f"The {name} split is too small for mAP, which needs a topic and stance with two labelled arguments. "
            "Label more of them, or raise any limit on its samples."
        )


def has_both_labels(groups: Sequence[Group]) -> bool:
    return all(any((group.labels == label).any() for group in groups) for label in (0, 1))


def unseen_groups(data: DataArguments) -> list[Group]:
    """All that training must not see, however little of it is scored."""
    return [group for name, groups in _whole_splits(data).items() if name != "train" for group in groups]


def _whole_splits(data: DataArguments) -> dict[str, list[Group]]:
    dataset = load_dataset("argkp", data.data_dir)
    splits = {name.replace("validation", "dev"): groups_of_pairs(rows.to_list()) for name, rows in dataset.items()}
    if data.internal_test:
        train = splits.get("train", [])
        splits["train"], splits["internal_test"] = _hold_out(train, _shuffled_topics(train)[:TEST_TOPICS])
    if data.folds:
        pooled = splits.get("train", []) + splits.get("dev", [])
        splits["train"], splits["dev"] = _hold_out(pooled, _shuffled_topics(pooled)[data.fold :: data.folds])
    return splits


def _shuffled_topics(groups: Sequence[Group]) -> list[str]:
    # Not the run's seed: runs with different seeds must hold out the same topics.
    topics = sorted({str(group.topic) for group in groups})
    return random.Random(0).sample(topics, len(topics))


def _hold_out(groups: Sequence[Group], topics: Sequence[str]) -> tuple[list[Group], list[Group]]:
    kept = [group for group in groups if group.topic not in topics]
    if not kept or not topics:
        raise KpaError("There are too few topics to hold any out. Leave out --internal_test, or lower --folds.")
    return kept, [group for group in groups if group.topic in topics]
