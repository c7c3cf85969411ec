"""Training a cross-encoder on labelled pairs, as in Cosenza (2021)."""

from collections.abc import Sequence
from typing import Any

import torch

from kpa.matching.bundle import ModelBundle
from kpa.matching.topic import with_topic
from kpa.training.kpm.pairs import LabelledPair
from kpa.training.kpm.trainer import MatcherTrainer


class CrossEncoderTrainer(MatcherTrainer):
    def __init__(self, bundle: ModelBundle, pairs: Sequence[LabelledPair], **arguments: Any) -> None:
        tokenizer = bundle.network().plain_tokenizer()
        examples: list[dict[str, Any]] = []
        self.truncated = 0
        for pair in pairs:
            topic = pair.topic if bundle.model.config.use_topic else None
            encoding = tokenizer.encode(with_topic(pair.argument, topic, pair.stance), pair.key_point)
            self.truncated += bool(encoding.overflowing)
            tokens = {"input_ids": encoding.ids, "token_type_ids": encoding.type_ids}
            examples.append({**tokens, "pair": (pair.argument, pair.key_point), "label": pair.label})
        if bundle.fusion:
            bundle.fusion.prepare([text for example in examples for text in example["pair"]])
        super().__init__(bundle, train_dataset=examples, data_collator=self._collate, **arguments)

    def _collate(self, examples: list[dict[str, Any]]) -> dict[str, torch.Tensor]:
        tokenizer = self.bundle.tokenizer
        names = [name for name in tokenizer.model_input_names if name in examples[0]]
        batch = dict(
            tokenizer.pad({name: [example[name] for example in examples] for name in names}, return_tensors="pt")
        )
        batch["labels"] = torch.tensor([example["label"] for example in examples])
        if self.bundle.fusion:
            batch["sbert_embeddings"] = self.bundle.fusion.of_pairs([example["pair"] for example in examples])
        return batch
