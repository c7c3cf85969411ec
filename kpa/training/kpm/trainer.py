"""The `Trainer` that both architectures extend."""

import time
from collections.abc import Callable, Sequence
from typing import Any

from transformers import Trainer

from kpa.data.groups import Group
from kpa.matching.matcher import Matcher
from kpa.matching.networks import Parts
from kpa.runtime.torch_engine import TorchEngine
from kpa.training.kpm.scoring import score_split


class MatcherTrainer(Trainer):
    """Evaluates through `Matcher`, the code that users run, on all pairs. `eval_dataset` is a list of groups."""

    truncated: int  # how many distinct training inputs are longer than the model's `max_length`

    def __init__(self, parts: Parts, **arguments: Any) -> None:
        super().__init__(processing_class=parts.tokenizer, **arguments)
        self.parts = parts
        self.model_accepts_loss_kwargs = False  # losses are means over a batch

    def matcher(self) -> Matcher:
        engine = TorchEngine(self.parts.network(), "bf16" if self.args.bf16 else "fp32")
        engine.shared = True
        return self.parts.matcher(engine)

    def evaluate(
        self,
        eval_dataset: Sequence[Group] | None = None,
        ignore_keys: list[str] | None = None,
        metric_key_prefix: str = "eval",
    ) -> dict[str, float]:
        started = time.perf_counter()
        measures = score_split(self.matcher(), eval_dataset or self.eval_dataset).measures()
        measures["runtime"] = round(time.perf_counter() - started, 2)
        metrics = {f"{metric_key_prefix}_{name}": value for name, value in measures.items()}
        self.log(metrics)
        self.control: Any = self.callback_handler.on_evaluate(self.args, self.state, self.control, metrics)
        return metrics

    def _get_collator_with_removed_columns(self, data_collator: Callable, description: str | None = None) -> Callable:
        # The collators make the model's inputs, so they need every field of an example.
        return data_collator
