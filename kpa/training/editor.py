"""Train the editor, report its figures on held-out sources, and write its adapter to `--output_dir`."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from random import Random

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from kpa.data.loading import load_dataset
from kpa.data.wordings import labelled_cores, labelled_wordings, written_names, written_wordings
from kpa.data.written_labels import foreign_wordings, story_wordings
from kpa.errors import KpaError, exit_on_error
from kpa.extraction.editor import CLASSES, CLEAN, SUBJECT, UNUSABLE, VAGUE
from kpa.extraction.pieces import LEAST_CLAUSE
from kpa.runtime.classifiers import load_classifier
from kpa.text.casing import Casing
from kpa.text.sampling import stable_sample
from kpa.text.words import count_words
from kpa.training.classifier import ClassifierArguments, Predict, train_classifier
from kpa.training.command_line import RunArguments, flag, parse_arguments
from kpa.training.heads.fitting import Example
from kpa.training.heads.wording import figures
from kpa.training.real_texts import sentences_of, tidy_trees, wordings_in
from kpa.training.slips import with_a_slip

HELD_OUT = ("farmland", "town-2050", "coursera")  # the ends of sources' names
REHEARSED = 12_000  # other wordings, in a run on names


@dataclass
class EditorArguments(ClassifierArguments):
    other_languages: int = flag(0, "How often an epoch reads the wordings in other languages, and misspelt copies.")
    foreign_comments: int = flag(0, "How often it reads the labelled wordings of the comments in other languages.")
    teacher: str | None = flag(None, "An earlier run's folder. Its editor labels all other wordings of the sources.")
    names: bool = flag(False, "Teach the editor of --init_adapter to refuse private people's names, as it rehearses.")
    stories: int = flag(0, "With --names: also learn the labelled clauses and cores, and the stories this often.")

    def __post_init__(self) -> None:
        if self.names and (self.teacher or self.other_languages or self.foreign_comments or not self.init_adapter):
            raise KpaError(
                "--names needs --init_adapter, and takes no --teacher, --other_languages or --foreign_comments."
            )
        if self.stories and not self.names:
            raise KpaError("--stories needs --names, whose run keeps the editor's other verdicts.")


def main(argv: Sequence[str] | None = None) -> None:
    with exit_on_error():
        model, args = parse_arguments((EditorArguments, RunArguments), argv)
        examples, held_out = labelled_texts()
        written = model.other_languages * written_texts()
        examples += written + misspelt(written, Random(args.seed)) + model.foreign_comments * foreign_texts()
        unseen = {one.text for own in held_out.values() for one in own}
        targets = partial(_targets, examples, model.teacher, unseen)
        if model.names:
            clauses = [*filter(_is_clause, examples), *core_texts()] if model.stories else []
            targets = partial(_lesson_targets, model.init_adapter, clauses + model.stories * story_texts(), unseen)
        print(json.dumps(train_classifier(model, args, CLASSES, targets, partial(_figures, held_out)), indent=2))


def labelled_texts() -> tuple[list[Example], dict[str, list[Example]]]:
    """Those to train on, and for `CLEAN` and `SUBJECT` those to measure that class on. No text is in both."""
    trained = [Example(text, {}, CLEAN, "") for text in sorted(set(load_dataset("argkp")["train"]["key_point"]))]
    held_out: dict[str, list[Example]] = {CLEAN: [], SUBJECT: []}
    for source in labelled_wordings():
        for good, labels in (CLEAN, source.pieces), (SUBJECT, source.phrases):
            examples = _tidied(labels, source.comments, source.name)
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


def foreign_texts() -> list[Example]:
    return [one for own in foreign_wordings() for one in _tidied(own.pieces | own.phrases, own.comments, own.name)]


def story_texts() -> list[Example]:
    """Only the pieces: whether a phrase is a heading was judged by its file, which the editor doesn't see."""
    return [one for own in story_wordings() for one in _tidied(own.pieces, own.comments, own.name)]


def core_texts() -> list[Example]:
    sources = (source for source in labelled_cores() if not source.name.endswith(HELD_OUT))
    return [one for own in sources for one in _tidied(own.runs, list(own.cores), own.name)]


def _is_clause(example: Example) -> bool:
    """Learning the headings' labels again makes the editor refuse broad ones, which a large survey needs."""
    return example.label not in (SUBJECT, VAGUE) and count_words(example.text) >= LEAST_CLAUSE


def _tidied(labels: Mapping[str, str], comments: Sequence[str], source: str) -> list[Example]:
    tidy = Casing(comments).tidy
    return [Example(tidy(text), {}, label, source) for text, label in labels.items()]


def misspelt(examples: Sequence[Example], chance: Random) -> list[Example]:
    """A copy with a slip of each good one, so that the slip is all that tells the two apart."""
    slips = ((one, with_a_slip(one.text, chance)) for one in examples if one.label in (CLEAN, SUBJECT))
    return [Example(text, {}, UNUSABLE, one.domain) for one, text in slips if text != one.text]


def _targets(examples: Sequence[Example], teacher: str | None, unseen: set[str]) -> tuple[list[str], NDArray]:
    """The texts to train on, and each one's chance of each class. A teacher has half the say on a labelled one."""
    texts, labels = [one.text for one in examples], np.eye(len(CLASSES))[[CLASSES.index(one.label) for one in examples]]
    if not teacher:
        return texts, labels
    texts += sorted(set(unlabelled_texts()) - set(texts) - unseen)
    chances = _verdicts(teacher, texts)
    chances[: len(labels)] = (chances[: len(labels)] + labels) / 2
    return texts, chances


def _lesson_targets(earlier: str, lessons: Sequence[Example], unseen: set[str]) -> tuple[list[str], NDArray]:
    """All other texts keep the verdicts of the `earlier` editor, so that it forgets nothing."""
    private, public = written_names()
    refusals = [Example(text, {}, UNUSABLE, "") for text in private]
    texts, labels = _targets(refusals + [one for one in lessons if one.text not in unseen], None, unseen)
    others = public + stable_sample(set(unlabelled_texts()) - unseen, REHEARSED)
    return texts + others, np.vstack([labels, _verdicts(earlier, others)])


def _verdicts(folder: str, texts: Sequence[str]) -> NDArray:
    engine = load_classifier(Path(folder), CLASSES, "auto", shared=True)
    return softmax(engine.run(texts, "Asking the teacher"), axis=1)


def _figures(held_out: dict[str, list[Example]], predict: Predict) -> dict[str, dict[str, float]]:
    return {good: figures(good, own, predict(own)) for good, own in held_out.items()}


if __name__ == "__main__":
    main()
