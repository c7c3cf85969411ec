"""Training a cross-encoder on labelled pairs, as in Cosenza (2021)."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import torch

from kpa.matching.bundle import ModelBundle
from kpa.matching.config import CrossEncoderConfig
from kpa.matching.topic import cross_input
from kpa.runtime.engines import INPUTS_AT_A_TIME
from kpa.training.kpm.pairs import LabelledPair
from kpa.training.kpm.trainer import MatcherTrainer


class CrossEncoderTrainer(MatcherTrainer):
    def __init__(self, bundle: ModelBundle, pairs: Sequence[LabelledPair], **arguments: Any) -> None:
        tokenizer = bundle.network().plain_tokenizer()
        examples: list[dict[str, Any]] = []
        self.truncated = 0
        for at in range(0, len(pairs), INPUTS_AT_A_TIME):
            part = pairs[at : at + INPUTS_AT_A_TIME]
            encodings = tokenizer.encode_batch_fast([_texts(pair, bundle.model.config) for pair in part])
            self.truncated += sum(bool(encoding.overflowing) for encoding in encodings)
            examples += [
                {"input_ids": encoding.ids, "token_type_ids": encoding.type_ids, "label": pair.label}
                for pair, encoding in zip(part, encodings, strict=True)
            ]
        if fusion := bundle.fusion:
            fusion.prepare([text for pair in pairs for text in (pair.argument, pair.key_point)], "Embedding for fusion")
            for example, pair in zip(examples, pairs, strict=True):
                example["sbert"] = fusion.embeddings[pair.argument], fusion.embeddings[pair.key_point]
        collator = partial(_collate, bundle.tokenizer)  # not a method, so that it can be sent to data workers
        super().__init__(bundle, train_dataset=examples, data_collator=collator, **arguments)


def _texts(pair: LabelledPair, config: CrossEncoderConfig) -> tuple[str, str]:
    topic = pair.topic if config.use_topic else None
    return cross_input(pair.argument, pair.key_point, topic, pair.stance, key_point_first=config.key_point_first)


def _collate(tokenizer: Any, examples: list[dict[str, Any]]) -> dict[str, torch.Tensor]:
    names = [name for name in tokenizer.model_input_names if name in examples[0]]
    batch = dict(tokenizer.pad({name: [example[name] for example in examples] for name in names}, return_tensors="pt"))
    batch["labels"] = torch.tensor([[1.0 - example["label"], example["label"]] for example in examples])
    if "sbert" in examples[0]:
        batch["sbert_embeddings"] = torch.from_numpy(np.array([example["sbert"] for example in examples])).flatten(1)
    return batch
