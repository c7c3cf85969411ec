"""Training a bi-encoder: a batch is some arguments of one group against all its key points."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from kpa.data.groups import Group
from kpa.matching.bundle import ModelBundle
from kpa.matching.curve import ScoreCurve, without_direction
from kpa.runtime.batching import length_sorted_batches
from kpa.training.kpm.arguments import LossArguments
from kpa.training.kpm.losses import contrastive_loss, pair_loss
from kpa.training.kpm.targets import Targets
from kpa.training.kpm.trainer import MatcherTrainer

# A step's texts go through the encoder in several passes of like length, since padding costs as much as text.
TOKENS_PER_PASS = {"cpu": 400, "cuda": 16_384}


@dataclass(frozen=True)
class Block:
    """The part of a batch that comes from one group. `arguments` and `key_points` index the batch's texts."""

    topic: str | None
    arguments: list[int]
    key_points: list[int]
    labels: NDArray[np.int8]
    targets: Targets


class GroupSampler(torch.utils.data.Sampler):
    """Shuffles so that a batch seldom spans groups. The order depends only on the seed and the epoch."""

    def __init__(self, sizes: Sequence[int], batch_size: int, seed: int) -> None:
        self.members = np.split(np.arange(sum(sizes)), np.cumsum(sizes)[:-1])
        self.batch_size, self.seed, self.epoch = batch_size, seed, 0

    def set_epoch(self, epoch: int) -> None:
        self.epoch = epoch

    def __len__(self) -> int:
        return sum(map(len, self.members))

    def __iter__(self) -> Iterator[int]:
        shuffled = np.random.default_rng([self.seed, self.epoch]).permutation
        order = np.concatenate([shuffled(self.members[group]) for group in shuffled(len(self.members))])
        whole = len(order) - len(order) % self.batch_size
        batches = shuffled(order[:whole].reshape(-1, self.batch_size))
        return iter(batches.ravel().tolist() + order[whole:].tolist())


@dataclass(frozen=True)
class BlockCollator:
    """Makes a batch of (group, row) examples. It is apart from the trainer so that it can be sent to data workers."""

    groups: Sequence[Group]
    targets: Sequence[Targets]
    use_topic: bool

    def __call__(self, examples: list[tuple[int, int]]) -> dict[str, Any]:
        rows_by_group = defaultdict(list)
        for number, row in examples:
            rows_by_group[number].append(row)
        places: dict[str, int] = {}
        blocks = []
        for number, rows in rows_by_group.items():
            group = self.groups[number]
            texts = list(group.arguments.values())
            arguments = [places.setdefault(texts[row], len(places)) for row in rows]
            key_points = [places.setdefault(text, len(places)) for text in group.key_points.values()]
            topic = group.topic if self.use_topic else None
            if topic:
                places.setdefault(topic, len(places))
            blocks.append(Block(topic, arguments, key_points, group.labels[rows], self.targets[number].of_rows(rows)))
        return {"texts": list(places), "blocks": blocks}


class BiEncoderTrainer(MatcherTrainer):
    """`targets` has an entry for each of the `groups`."""

    def __init__(
        self,
        bundle: ModelBundle,
        groups: Sequence[Group],
        targets: Sequence[Targets],
        loss: LossArguments,
        **arguments: Any,
    ) -> None:
        examples = [(number, row) for number, group in enumerate(groups) for row in range(len(group.arguments))]
        collator = BlockCollator(groups, targets, bundle.model.config.use_topic)
        super().__init__(bundle, train_dataset=examples, data_collator=collator, **arguments)
        self.groups, self.loss = groups, loss
        self.curve = ScoreCurve.of(bundle.model.config.to_dict()).in_training()
        of_groups = ([*group.arguments.values(), *group.key_points.values(), group.topic or ""] for group in groups)
        texts = list(set(chain(*of_groups)))
        encodings = bundle.network().plain_tokenizer().encode_batch(texts)
        self.token_ids = {text: encoding.ids for text, encoding in zip(texts, encodings, strict=True)}
        self.truncated = sum(bool(encoding.overflowing) for encoding in encodings)

    def _get_train_sampler(self, train_dataset: Any = None) -> GroupSampler:
        sizes = [len(group.arguments) for group in self.groups]
        return GroupSampler(sizes, self.args.train_batch_size, self.args.seed)

    def compute_loss(
        self, model: torch.nn.Module, inputs: dict[str, Any], return_outputs: bool = False, **_: Any
    ) -> Tensor | tuple[Tensor, Tensor]:
        texts, blocks = inputs["texts"], inputs["blocks"]
        embeddings = self._embed(model, texts)
        losses = [len(block.arguments) * self._block_loss(block, embeddings, texts) for block in blocks]
        loss = torch.stack(losses).sum() / sum(len(block.arguments) for block in blocks)
        return (loss, embeddings) if return_outputs else loss

    def _embed(self, model: torch.nn.Module, texts: Sequence[str]) -> Tensor:
        token_ids = [self.token_ids[text] for text in texts]
        device = self.args.device
        # Distributed training wants exactly one forward pass for each backward one.
        budget = TOKENS_PER_PASS.get(device.type, TOKENS_PER_PASS["cpu"]) if self.args.world_size == 1 else 2**62
        passes = list(length_sorted_batches(token_ids, budget))
        padded = [
            self.bundle.tokenizer.pad({"input_ids": [token_ids[index] for index in indexes]}, return_tensors="pt")
            for indexes in passes
        ]
        return torch.cat([model(**batch.to(device)) for batch in padded])[np.argsort(np.concatenate(passes))]

    def _block_loss(self, block: Block, embeddings: Tensor, texts: list[str]) -> Tensor:
        topic = block.topic if torch.rand(()) >= self.loss.topic_dropout else None
        arguments, key_points = embeddings[block.arguments], embeddings[block.key_points]
        if topic:
            direction = embeddings[texts.index(topic)]
            arguments, key_points = without_direction(arguments, direction), without_direction(key_points, direction)
        logits = self.curve.logits(arguments @ key_points.T, topic)
        loss = pair_loss(logits, torch.from_numpy(block.targets.pairs).to(logits))
        if block.targets.between is None and not self.loss.contrastive_weight:
            return loss
        between = self.curve.logits(arguments @ arguments.T, topic)
        if block.targets.between is not None:
            loss = loss + pair_loss(between, torch.from_numpy(block.targets.between).to(logits))
        if self.loss.contrastive_weight:
            labels = torch.from_numpy(block.labels).to(logits.device)
            loss = loss + self.loss.contrastive_weight * contrastive_loss(logits, between, labels)
        return loss
