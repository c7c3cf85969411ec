"""Train the editor, report its figures on held-out sources, and write its adapter to `--output_dir`."""

import json
import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.special import softmax
from transformers import Trainer, set_seed

from kpa.data.loading import load_dataset
from kpa.data.wordings import labelled_wordings, written_wordings
from kpa.errors import exit_on_error
from kpa.extraction.editor import CLASSES, CLEAN, SUBJECT, load_editor, network_of, untrained_network
from kpa.hub.run_files import RESULTS
from kpa.runtime.adapters import add_adapter, save_adapter, set_dropout
from kpa.runtime.torch_engine import TorchEngine
from kpa.text.casing import Casing
from kpa.training.command_line import RunArguments, flag, parse_arguments
from kpa.training.heads.fitting import Example
from kpa.training.heads.wording import figures
from kpa.training.output_folder import checkpoint_to_resume, staged_output, write_json
from kpa.training.real_texts import sentences_of, tidy_trees, wordings_in

HELD_OUT = ("farmland", "town-2050", "coursera")  # the ends of sources' names


@dataclass
class EditorArguments:
    model_name_or_path: str = flag("cross-encoder/nli-deberta-v3-xsmall", "The encoder to fine-tune.")
    model_revision: str | None = flag(None, "Its branch, tag or commit on the Hub.")
    lora_rank: int = flag(8, "The rank of the adapter.")
    other_languages: int = flag(0, "How many times an epoch reads the wordings in other languages than English.")
    teacher: str | None = flag(None, "An earlier run's folder. Its editor labels all other wordings of the sources.")


def main(argv: Sequence[str] | None = None) -> None:
    with exit_on_error():
        model, args = parse_arguments((EditorArguments, RunArguments), argv)
        examples, held_out = labelled_texts()
        print(json.dumps(train(model, args, examples + model.other_languages * written_texts(), held_out), indent=2))


def labelled_texts() -> tuple[list[Example], dict[str, list[Example]]]:
    """Those to train on, and for `CLEAN` and `SUBJECT` those to measure that class on. No text is in both."""
    trained = [Example(text, {}, CLEAN, "") for text in sorted(set(load_dataset("argkp")["train"]["key_point"]))]
    held_out: dict[str, list[Example]] = {CLEAN: [], SUBJECT: []}
    for source in labelled_wordings():
        tidy = Casing(source.comments).tidy
        for good, labels in (CLEAN, source.pieces), (SUBJECT, source.phrases):
            examples = [Example(tidy(text), {}, label, source.name) for text, label in labels.items()]
            (held_out[good] if source.name.endswith(HELD_OUT) else trained).extend(examples)
    for tree in (tree for part in tidy_trees() for tree in part if not tree.source.endswith(HELD_OUT)):
        trained += [Example(text, {}, label, "") for text, label in zip(tree.key_points, tree.wordings, strict=True)]
    unseen = {example.text for examples in held_out.values() for example in examples}
    return [example for example in trained if example.text not in unseen], held_out


def unlabelled_texts() -> list[str]:
    sources = (source for source in labelled_wordings() if not source.name.endswith(HELD_OUT))
    return sorted({text for source in sources for text in wordings_in(sentences_of(source.comments))})


def written_texts() -> list[Example]:
    return [
        Example(text, {}, label, language)
        for language, by_label in written_wordings().items()
        for label, texts in by_label.items()
        for text in texts
    ]


def train(
    model: EditorArguments, args: RunArguments, examples: Sequence[Example], held_out: dict[str, list[Example]]
) -> dict[str, object]:
    set_seed(args.seed)
    base = untrained_network(model.model_name_or_path, model.model_revision)
    set_dropout(base.model, 0)
    adapted, tokenizer = add_adapter(base.model, model.lora_rank, ["classifier"]), base.plain_tokenizer()
    checkpoint = checkpoint_to_resume(args, vars(model))  # it may refuse, and a teacher takes long
    texts, chances = _targets(examples, model.teacher, {one.text for own in held_out.values() for one in own})
    encodings = tokenizer.encode_batch_fast(texts)
    rows = [{"input_ids": one.ids, "labels": row} for one, row in zip(encodings, chances.tolist(), strict=True)]
    batches = _in_even_batches(rows, args)
    trainer = Trainer(adapted, args, train_dataset=batches, processing_class=base.tokenizer, compute_loss_func=_loss)
    metrics = trainer.train(resume_from_checkpoint=checkpoint).metrics
    results = {"examples": len(texts), "train_loss": metrics["train_loss"]}
    engine = TorchEngine(network_of(adapted, base.tokenizer), "fp32")
    for good, own in held_out.items():
        chances = softmax(engine.run([example.text for example in own]), axis=1)
        results[good] = figures(good, own, dict(zip(CLASSES, chances.T, strict=True)))
    if args.should_save:
        with staged_output(args, obsolete=()) as folder:
            save_adapter(adapted, folder, model.model_name_or_path, model.model_revision)
            write_json(folder / RESULTS, results)
    return results


def _targets(examples: Sequence[Example], teacher: str | None, unseen: set[str]) -> tuple[list[str], NDArray]:
    """The texts to train on, and each one's chance of each class. A teacher has half the say on a labelled one."""
    texts, labels = [one.text for one in examples], np.eye(len(CLASSES))[[CLASSES.index(one.label) for one in examples]]
    if not teacher:
        return texts, labels
    texts += sorted(set(unlabelled_texts()) - set(texts) - unseen)
    chances = softmax(load_editor(Path(teacher), "auto", shared=True).run(texts, "Asking the teacher"), axis=1)
    chances[: len(labels)] = (chances[: len(labels)] + labels) / 2
    return texts, chances


def _loss(outputs: Any, labels: torch.Tensor, num_items_in_batch: torch.Tensor) -> torch.Tensor:
    """`Trainer` counts an item for each class of each text."""
    return (
        torch.nn.functional.cross_entropy(outputs.logits, labels, reduction="sum") * len(CLASSES) / num_items_in_batch
    )


def _in_even_batches(rows: list[dict], args: RunArguments) -> list[dict]:
    """Each batch of one length, which saves padding, and the batches shuffled.

    `Trainer` would go from long to short. The length tells much of the class, and training then diverges.
    """
    chance, size = random.Random(args.seed), args.per_device_train_batch_size
    ordered = sorted(rows, key=lambda row: (len(row["input_ids"]), chance.random()))
    batches = [ordered[end - size : end] for end in range(size, len(ordered) + 1, size)]
    return [row for batch in chance.sample(batches, len(batches)) for row in batch]


if __name__ == "__main__":
    main()
