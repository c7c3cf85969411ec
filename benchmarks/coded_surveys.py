"""Agreement with people's own coding of surveys, beside other tools. The surveys are read from KPA_DATA_DIR/coded.

    python -m benchmarks.coded_surveys counts default no-judge accurate untrained zero-shot
    python -m benchmarks.coded_surveys recovery default bertopic

`counts` supplies the people's frame; `recovery` summarises without it. A name that is not a method below is a --model.
"""

import argparse
import os
import random
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import kpa
from benchmarks.peers import encoder
from kpa.data.groups import with_description
from kpa.evaluation.coding import Marks, count_error, mean_f1, recovery
from kpa.frame.result import own_rows, subtree_rows
from kpa.hierarchy.scorers.text import load_text_scorer
from kpa.pipeline.comments import split_comments
from kpa.tables.reading import read_table

ENGLISH_SURVEYS = ("concerns", "software", "climate")
UNTRAINED_COSINE, UNTRAINED_MARGIN = 0.38, 0.05  # a sentence goes to the codes this near its closest
ZERO_SHOT_MODEL = "MoritzLaurer/deberta-v3-base-zeroshot-v2.0"
MOST_NODES, LARGEST_ROOTS = 80, 20
SIXTHS = 6


@dataclass(frozen=True)
class Survey:
    answers: list[str]
    marks: Marks  # the people's, as [answers, codes]
    labels: list[str]
    descriptions: list[str]
    frame: Path

    def sample(self, size: int) -> "Survey":
        return self._only(sorted(random.Random(0).sample(range(len(self.answers)), min(size, len(self.answers)))))

    def without_sixth(self, which: int) -> "Survey":
        return self._only([row for row in range(len(self.answers)) if row % SIXTHS != which])

    def _only(self, rows: list[int]) -> "Survey":
        return replace(self, answers=[self.answers[row] for row in rows], marks=self.marks[rows])

    def code_texts(self) -> list[str]:
        return list(map(with_description, self.labels, self.descriptions))

    def sentences(self) -> tuple[list[str], list[int]]:
        """Their texts, and their rows."""
        spans, _ = split_comments(self.answers, "en")
        return [self.answers[span.row][span.start : span.end] for span in spans], [span.row for span in spans]

    def marks_of(self, columns: Iterable[Iterable[int]]) -> Marks:
        return as_marks(columns, len(self.answers))


def as_marks(columns: Iterable[Iterable[int]], answers: int) -> Marks:
    return np.array([np.isin(range(answers), list(rows)) for rows in columns]).T


def agreement(ours: Marks, theirs: Marks) -> tuple[float, float, float]:
    """F1, count error, and our matches as a multiple of theirs."""
    return mean_f1(ours, theirs), count_error(ours, theirs), ours.sum() / theirs.sum()


def read_survey(name: str) -> Survey:
    folder = Path(os.environ.get("KPA_DATA_DIR", "data"), "coded", name)
    answers, codes = (read_table(folder / file, text_column="text").columns for file in ("answers.csv", "codes.csv"))
    marks = np.array([[label in given.split(" | ") for label in codes["text"]] for given in answers["codes"]])
    return Survey(answers["text"], marks, codes["text"], codes["description"], folder / "codes.csv")


def counted(survey: Survey, **options: Any) -> Marks:
    options.setdefault("key_points", survey.frame)
    return survey.marks_of(own_rows(kpa.summarize(survey.answers, progress=False, **options)))


def counted_alone(survey: Survey) -> Marks:
    """Each code as a frame of its own."""
    frames = (
        {"text": [label], "description": [own]} for label, own in zip(survey.labels, survey.descriptions, strict=True)
    )
    return np.hstack([counted(survey, key_points=pd.DataFrame(frame)) for frame in frames])


def untrained(survey: Survey) -> Marks:
    sentences, rows = survey.sentences()
    cosines = encoder().encode(survey.code_texts()) @ encoder().encode(sentences).T
    chosen = cosines >= np.maximum(UNTRAINED_COSINE, cosines.max(axis=0) - UNTRAINED_MARGIN)
    return survey.marks_of(np.array(rows)[own] for own in chosen)


def zero_shot(survey: Survey) -> Marks:
    """It reads every pair, so give it a --sample."""
    pairs = [(answer, f"This comment is about {text}.") for answer in survey.answers for text in survey.code_texts()]
    return load_text_scorer(ZERO_SHOT_MODEL, "fp32").entailment.run(pairs)[:, 0].reshape(survey.marks.shape) >= 0


def summarised(survey: Survey, **options: Any) -> tuple[Marks, Marks]:
    """Every node, and the roots."""
    summary = kpa.summarize(survey.answers, progress=False, **options)
    nodes = survey.marks_of(subtree_rows(summary))
    return nodes, nodes[:, [point.parent_id is None for point in summary.key_points]]


def bertopic(survey: Survey) -> tuple[Marks, Marks]:
    from bertopic import BERTopic

    sentences, rows = survey.sentences()
    topics = np.array(BERTopic().fit_transform(sentences)[0])
    nodes = survey.marks_of(np.array(rows)[topics == topic] for topic in range(topics.max() + 1))
    return nodes, nodes


def counts_of(method: str, survey: Survey) -> dict[str, float]:
    methods: dict[str, Callable[[Survey], Marks]] = {
        "no-judge": partial(counted, judge="none"),
        "each-alone": counted_alone,
        "untrained": untrained,
        "zero-shot": zero_shot,
    }
    ours = methods.get(method, partial(counted, model=method))(survey)
    return {"F1": mean_f1(ours, survey.marks), "count error": count_error(ours, survey.marks)}


def recovery_of(method: str, survey: Survey, **options: Any) -> dict[str, float]:
    def largest(marks: Marks, most: int) -> Marks:
        return marks[:, np.argsort(-marks.sum(axis=0), kind="stable")[:most]]

    nodes, roots = bertopic(survey) if method == "bertopic" else summarised(survey, model=method, **options)
    return {
        "recovery": recovery(largest(nodes, MOST_NODES), survey.marks),
        "by the largest roots": recovery(largest(roots, LARGEST_ROOTS), survey.marks),
        "nodes": nodes.shape[1],
        "roots": roots.shape[1],
        "matched": nodes.any(axis=1).mean(),
    }


def mean_of(rows: list[dict[str, float]]) -> dict[str, float]:
    return {figure: float(np.mean([row[figure] for row in rows])) for figure in rows[0]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=["counts", "recovery"])
    parser.add_argument("methods", nargs="+")
    parser.add_argument("--surveys", nargs="+", default=ENGLISH_SURVEYS)
    parser.add_argument("--sample", type=int, help="this many answers of each survey")
    parser.add_argument(
        "--subsets", type=int, choices=range(SIXTHS + 1), default=0, help="average so many, each without another sixth"
    )
    parser.add_argument("--max-key-points", type=int, help="for recovery")
    options = parser.parse_args()
    measure = counts_of if options.measure == "counts" else partial(recovery_of, max_key_points=options.max_key_points)
    for method in options.methods:
        rows = {}
        for name in options.surveys:
            survey = read_survey(name)
            survey = survey.sample(options.sample) if options.sample else survey
            subsets = list(map(survey.without_sixth, range(options.subsets))) or [survey]
            rows[name] = mean_of([measure(method, subset) for subset in subsets])
        rows["mean"] = mean_of(list(rows.values()))
        for name, row in rows.items():
            print(method, name, *(f"{figure} {value:.3f}" for figure, value in row.items()), sep="  ", flush=True)


if __name__ == "__main__":
    main()
