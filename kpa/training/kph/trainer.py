"""Fine-tuning an NLI model on pairs that do or don't support each other."""

from collections.abc import Sequence
from typing import Any

import torch
from transformers import Trainer

from kpa.hierarchy.scorers.networks import Classifier
from kpa.training.kph.pairs import Pair


class EntailmentTrainer(Trainer):
    """Trains entailment, and any contradiction, against the other labels together: the model may have two or three."""

    def __init__(self, classifier: Classifier, pairs: Sequence[Pair], max_length: int, **arguments: Any) -> None:
        tokenizer = classifier.network(max_length).plain_tokenizer()
        encodings = tokenizer.encode_batch_fast([(pair.specific, pair.general) for pair in pairs])
        examples = []
        for pair, encoding in zip(pairs, encodings, strict=True):
            tokens = {"input_ids": encoding.ids, "token_type_ids": encoding.type_ids}
            wanted = {name: ids for name, ids in tokens.items() if name in classifier.tokenizer.model_input_names}
            examples.append({**wanted, "labels": [float(pair.supports), float(pair.opposes)]})
        super().__init__(train_dataset=examples, processing_class=classifier.tokenizer, **arguments)
        self.classifier = classifier
        self.truncated = sum(bool(encoding.overflowing) for encoding in encodings)
        self.model_accepts_loss_kwargs = False  # the loss is a mean over its batch

    def compute_loss(self, model: Any, inputs: dict[str, Any], return_outputs: bool = False, **_: Any) -> Any:
        outputs = model(**{name: tensor for name, tensor in inputs.items() if name != "labels"})
        log_odds = self.classifier.log_odds(outputs.logits)
        loss = torch.nn.functional.binary_cross_entropy_with_logits(log_odds, inputs["labels"][:, : log_odds.shape[1]])
        return (loss, outputs) if return_outputs else loss
