"""Training an adapter that sorts single texts into classes."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch
from numpy.typing import NDArray
from scipy.special import softmax
from transformers import Trainer, set_seed

from kpa.errors import KpaError
from kpa.hub.cards import RECIPE
from kpa.hub.run_files import RESULTS
from kpa.runtime.adapters import add_adapter, save_adapter, set_dropout
from kpa.runtime.classifiers import network_of, untrained_network
from kpa.runtime.torch_engine import TorchEngine
from kpa.training.command_line import RunArguments, flag
from kpa.training.fine_tuning import find_start
from kpa.training.heads.fitting import Chances, Example
from kpa.training.output_folder import guard_output, is_output_folder, staged_output, write_json
from kpa.training.pushing import pushing_afterwards
from kpa.training.recipes import recipe_of

Predict = Callable[[Sequence[Example]], Chances]


@dataclass
class ClassifierArguments:
    model_name_or_path: str = flag("cross-encoder/nli-deberta-v3-xsmall", "The encoder to fine-tune.")
    model_revision: str | None = flag(None, "Its branch, tag or commit on the Hub.")
    lora_rank: int = flag(8, "The rank of the adapter.")
    init_adapter: str | None = flag(None, "Start that adapter from an earlier run's folder.")


def train_classifier(
    model: ClassifierArguments,
    args: RunArguments,
    classes: Sequence[str],
    targets: Callable[[], tuple[list[str], NDArray]],
    measure: Callable[[Predict], dict[str, Any]],
) -> dict[str, Any]:
    """Write the adapter, recipe and results. `targets` gives the texts, and each one's weight for each class."""
    args.do_train = True
    if is_output_folder(args, model.model_name_or_path):
        raise KpaError("The adapter would hide the model that it is added to. Choose another --output_dir.")
    guard_output(args)
    with pushing_afterwards(args) as ready:
        set_seed(args.seed)
        base = untrained_network(model.model_name_or_path, model.model_revision, classes)
        set_dropout(base.model, 0)
        adapted = add_adapter(base.model, model.lora_rank, ["classifier"], model.init_adapter)
        tokenizer = base.plain_tokenizer()
        start = find_start(args, vars(model), [type(model)])  # it may refuse, and the targets can take long
        texts, weights = targets()
        encodings = tokenizer.encode_batch_fast(texts)
        rows = [{"input_ids": one.ids, "labels": row} for one, row in zip(encodings, weights.tolist(), strict=True)]
        batches = _in_even_batches(rows, args)
        ready()
        trainer = Trainer(
            adapted, args, train_dataset=batches, processing_class=base.tokenizer, compute_loss_func=_loss
        )
        loss = start.train(trainer)["train_loss"]
        predict = partial(_chances, TorchEngine(network_of(adapted, base.tokenizer), "fp32"), classes)
        results = {"examples": len(texts), "train_loss": loss, **measure(predict)}
        if args.should_save:
            with staged_output(args, obsolete=(), others=(RECIPE,)) as folder:
                save_adapter(adapted, folder, model.model_name_or_path, model.model_revision)
                write_json(folder / RESULTS, results)
                write_json(folder / RECIPE, recipe_of(args, model))
    return results


def _chances(engine: TorchEngine, classes: Sequence[str], examples: Sequence[Example]) -> Chances:
    return dict(zip(classes, softmax(engine.run([example.text for example in examples]), axis=1).T, strict=True))


def _loss(outputs: Any, labels: torch.Tensor, num_items_in_batch: torch.Tensor) -> torch.Tensor:
    """`Trainer` counts an item for each class of each text."""
    loss = torch.nn.functional.cross_entropy(outputs.logits, labels, reduction="sum")
    return loss * labels.shape[1] / num_items_in_batch


def _in_even_batches(rows: list[dict], args: RunArguments) -> list[dict]:
    """Each batch of one length, which saves padding, and the batches shuffled.

    `Trainer` would go from long to short. The length tells much of the class, and training then diverges.
    """
    chance, size = random.Random(args.seed), args.per_device_train_batch_size
    ordered = sorted(rows, key=lambda row: (len(row["input_ids"]), chance.random()))
    batches = [ordered[end - size : end] for end in range(size, len(ordered) + 1, size)]
    return [row for batch in chance.sample(batches, len(batches)) for row in batch]
