"""The `Trainer` that both architectures extend."""

import time
from collections.abc import Sequence
from typing import Any

from transformers import Trainer

from kpa.data.groups import Group
from kpa.matching.bundle import ModelBundle
from kpa.training.kpm.scoring import matcher_in_memory, score_split


class MatcherTrainer(Trainer):
    """Evaluates through `Matcher`, the code that users run, on all pairs. `eval_dataset` is a list of groups."""

    truncated: int  # how many distinct training inputs are longer than the model's `max_length`

    def __init__(self, bundle: ModelBundle, **arguments: Any) -> None:
        super().__init__(processing_class=bundle.tokenizer, **arguments)
        self.bundle = bundle
        self.args.remove_unused_columns = False  # the collators need every field of an example
        self.model_accepts_loss_kwargs = False  # losses are means over a batch

    def evaluate(
        self,
        eval_dataset: Sequence[Group] | None = None,
        ignore_keys: list[str] | None = None,
        metric_key_prefix: str = "eval",
    ) -> dict[str, float]:
        started = time.perf_counter()
        matcher = matcher_in_memory(self.bundle, "bf16" if self.args.bf16 else "fp32")
        measures = score_split(matcher, eval_dataset or self.eval_dataset).measures()
        measures["runtime"] = round(time.perf_counter() - started, 2)
        metrics = {f"{metric_key_prefix}_{name}": value for name, value in measures.items()}
        self.log(metrics)
        self.control: Any = self.callback_handler.on_evaluate(self.args, self.state, self.control, metrics)
        return metrics
