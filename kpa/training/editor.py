"""Train the editor, report its figures on held-out sources, and write its adapter to `--output_dir`."""

import json
import random
from collections.abc import Sequence
from dataclasses import dataclass

from scipy.special import softmax
from transformers import Trainer, set_seed

from kpa.data.loading import load_dataset
from kpa.data.wordings import labelled_wordings, written_wordings
from kpa.errors import exit_on_error
from kpa.extraction.editor import CLASSES, CLEAN, SUBJECT, network_of, untrained_network
from kpa.hub.run_files import RESULTS
from kpa.runtime.adapters import add_adapter, save_adapter, set_dropout
from kpa.runtime.torch_engine import TorchEngine
from kpa.text.casing import Casing
from kpa.training.command_line import RunArguments, flag, parse_arguments
from kpa.training.heads.fitting import Example
from kpa.training.heads.wording import figures
from kpa.training.output_folder import checkpoint_to_resume, staged_output, write_json
from kpa.training.real_texts import tidy_trees

HELD_OUT = ("farmland", "town-2050", "coursera")  # the ends of sources' names


@dataclass
class EditorArguments:
    model_name_or_path: str = flag("cross-encoder/nli-deberta-v3-xsmall", "The encoder to fine-tune.")
    model_revision: str | None = flag(None, "Its branch, tag or commit on the Hub.")
    lora_rank: int = flag(8, "The rank of the adapter.")
    other_languages: int = flag(0, "How many times an epoch reads the wordings in other languages than English.")


def main(argv: Sequence[str] | None = None) -> None:
    with exit_on_error():
        model, args = parse_arguments((EditorArguments, RunArguments), argv, default_recipe="editor")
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
    rows = [{"input_ids": tokenizer.encode(one.text).ids, "labels": CLASSES.index(one.label)} for one in examples]
    trainer = Trainer(adapted, args, train_dataset=_in_even_batches(rows, args), processing_class=base.tokenizer)
    metrics = trainer.train(resume_from_checkpoint=checkpoint_to_resume(args, vars(model))).metrics
    results = {"examples": len(examples), "train_loss": metrics["train_loss"]}
    engine = TorchEngine(network_of(adapted, base.tokenizer), "fp32")
    for good, own in held_out.items():
        chances = softmax(engine.run([example.text for example in own]), axis=1)
        results[good] = figures(good, own, dict(zip(CLASSES, chances.T, strict=True)))
    if args.should_save:
        with staged_output(args, obsolete=()) as folder:
            save_adapter(adapted, folder, model.model_name_or_path, model.model_revision)
            write_json(folder / RESULTS, results)
    return results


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
