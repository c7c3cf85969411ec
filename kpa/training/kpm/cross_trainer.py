"""Training a cross-encoder on labelled pairs, as in Cosenza (2021)."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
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
            texts = with_topic(pair.argument, topic, pair.stance), pair.key_point
            encoding = tokenizer.encode(*(reversed(texts) if bundle.model.config.key_point_first else texts))
            self.truncated += bool(encoding.overflowing)
            tokens = {"input_ids": encoding.ids, "token_type_ids": encoding.type_ids}
            examples.append({**tokens, "label": pair.label})
        if fusion := bundle.fusion:
            fusion.prepare([text for pair in pairs for text in (pair.argument, pair.key_point)], "Embedding for fusion")
            for example, pair in zip(examples, pairs, strict=True):
                example["sbert"] = fusion.embeddings[pair.argument], fusion.embeddings[pair.key_point]
        collator = partial(_collate, bundle.tokenizer)  # not a method, so that it can be sent to data workers
        super().__init__(bundle, train_dataset=examples, data_collator=collator, **arguments)


def _collate(tokenizer: Any, examples: list[dict[str, Any]]) -> dict[str, torch.Tensor]:
    names = [name for name in tokenizer.model_input_names if name in examples[0]]
    batch = dict(tokenizer.pad({name: [example[name] for example in examples] for name in names}, return_tensors="pt"))
    batch["labels"] = torch.tensor([example["label"] for example in examples])
    if "sbert" in examples[0]:
        batch["sbert_embeddings"] = torch.from_numpy(np.array([example["sbert"] for example in examples])).flatten(1)
    return batch
