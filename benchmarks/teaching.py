"""What answers in a review are worth, with the people's marks standing in for the analyst.

    python -m benchmarks.teaching curve [--plot docs/teaching.png]
    python -m benchmarks.teaching speed AUSTIN_CSV

Each survey is split in halves. The first is summarised and taught, and the second is counted as the next wave.
"""

import argparse
import random
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

import kpa
from benchmarks.coded_surveys import ENGLISH_SURVEYS, Survey, read_survey
from benchmarks.speed import sentences_of
from kpa.evaluation.coding import Marks, count_error, mean_f1
from kpa.frame.result import own_rows
from kpa.review import answers, views
from kpa.review.desk import Desk
from kpa.review.server import make_ready

BUDGETS = (0, 10, 20, 40, 80)  # answers for each code
AT_A_TIME = 5
REVIEW, NOISY, RANDOM = "review", "one answer in ten wrong", "random questions"
REGRESSION = "logistic regression, as many random labels"
MEASURES = ("F1", "next wave", "count error")

Curve = Iterator[tuple[Marks, Marks]]  # both halves' codings, at each budget


def halves(survey: Survey) -> list[Survey]:
    order = np.random.default_rng(0).permutation(len(survey.answers))
    parts = np.array_split(order, 2)
    return [replace(survey, answers=[survey.answers[row] for row in rows], marks=survey.marks[rows]) for rows in parts]


def summarised(survey: Survey, frame: kpa.Summary | None = None) -> kpa.Summary:
    return kpa.summarize(survey.answers, key_points=frame or survey.frame, flat=True, progress=False)


def teach(
    review: kpa.Review, summary: kpa.Summary, survey: Survey, count: int, wrong: Callable[[], bool] = bool
) -> None:
    for point in summary.key_points:
        for _ in range(count // AT_A_TIME):
            for row in review.questions(point.code, AT_A_TIME):
                review.decide(point.code, row, survey.marks[row, point.id] ^ wrong())


def reviewed(method: str, first: Survey, second: Survey, start: kpa.Summary, wave: kpa.Summary) -> Curve:
    generator, summary = random.Random(0), start
    comments = sorted({span.row for span in start.sentences})
    drawn = [generator.sample(comments, BUDGETS[-1]) for _ in start.key_points]
    yield first.marks_of(own_rows(start)), second.marks_of(own_rows(wave))
    with TemporaryDirectory() as folder:
        start.save(folder)
        review = kpa.Review(folder)
        for done, budget in pairwise(BUDGETS):
            if method == RANDOM:
                for point, rows in zip(start.key_points, drawn, strict=True):
                    for row in rows[done:budget]:
                        review.decide(point.code, row, first.marks[row, point.id])
            else:
                teach(review, start, first, budget - done, lambda: method == NOISY and generator.random() < 0.1)
            summary = review.save()
            later = summarised(second, replace(summary, embeddings=wave.embeddings))
            yield first.marks_of(own_rows(summary)), second.marks_of(own_rows(later))


def regression(first: Survey, second: Survey) -> Curve:
    """On the matcher's embeddings of whole comments, with balanced classes. A labelled row keeps its label."""
    from sklearn.linear_model import LogisticRegression

    embeddings = kpa.Matcher.from_pretrained().engine.run(first.answers + second.answers)
    embeddings /= np.linalg.norm(embeddings, axis=1, keepdims=True)
    order = np.random.default_rng(0).permutation(len(first.answers))
    for budget in BUDGETS:
        rows, coded = order[:budget], np.zeros((len(embeddings), len(first.labels)), bool)
        for code, labels in enumerate(first.marks[rows].T):
            if 0 < labels.sum() < budget:
                model = LogisticRegression(C=10, class_weight="balanced").fit(embeddings[rows], labels)
                coded[:, code] = model.predict(embeddings)
        coded[rows] = first.marks[rows]
        yield coded[: len(first.answers)], coded[len(first.answers) :]


def curve(plot: Path | None) -> None:
    figures = defaultdict(list)
    for name in ENGLISH_SURVEYS:
        first, second = halves(read_survey(name))
        start = summarised(first)
        wave = summarised(second, start)
        curves = {method: reviewed(method, first, second, start, wave) for method in (REVIEW, NOISY, RANDOM)}
        for method, codings in (curves | {REGRESSION: regression(first, second)}).items():
            own = [(mean_f1(a, first.marks), mean_f1(b, second.marks), count_error(a, first.marks)) for a, b in codings]
            figures[method].append(own)
            _show(f"{name}, {method}", np.array(own))
    means = {method: np.mean(own, axis=0) for method, own in figures.items()}
    for method, mean in means.items():
        _show(f"mean, {method}", mean)
    if plot:
        _draw(means, plot)


def _show(label: str, figures: np.ndarray) -> None:
    for measure, values in zip(MEASURES, figures.T, strict=True):
        print(
            f"{label}, {measure}",
            *(f"{n}: {v:.3f}" for n, v in zip(BUDGETS, values, strict=True)),
            sep="  ",
            flush=True,
        )


def _draw(means: dict[str, np.ndarray], file: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 3.8), layout="constrained")
    for place, axes in enumerate(figure.subplots(1, 2, sharey=True)):
        for method, mean in means.items():
            axes.plot(BUDGETS, mean[:, place], "o-", label=None if place else method)
        title = ("The half that was taught", "The other half, as the next wave")[place]
        axes.set(title=title, xlabel="answers for each code", ylabel="" if place else "F1", xticks=BUDGETS, ylim=(0, 1))
        axes.grid(alpha=0.3)
    figure.legend(loc="outside lower center", ncols=len(means), frameon=False)
    figure.savefig(file, dpi=100)


def speed(file: Path, size: int = 100_000, rounds: int = 40) -> None:
    """On made-up comments of one sentence, which a random last word makes distinct, and the file's own key points."""
    sentences, generator = sentences_of(file), random.Random(0)
    words = sorted({word for sentence in sentences for word in sentence.lower().split() if word.isalpha()})
    comments = [f"{generator.choice(sentences).rstrip('.!? ')} {generator.choice(words)}." for _ in range(size)]
    seconds = defaultdict(list)

    def timed(label: str, call: Callable, *arguments: object) -> Any:
        started = time.perf_counter()
        result = call(*arguments)
        seconds[label].append(time.perf_counter() - started)
        return result

    def answer(asked: dict) -> dict:
        with desk.held():
            desk.take(answers.decision(desk, asked["code"], asked["row"], generator.random() < 0.5))
        return views.question(desk)

    with TemporaryDirectory() as folder:
        kpa.summarize(comments, key_points=kpa.summarize(file, progress=False), progress=False).save(folder)
        desk = timed("opening", lambda: Desk(Path(folder)))
        timed("making the page ready", make_ready, desk)
        view = timed("the first question", views.question, desk)
        for _ in range(rounds):
            view = timed("from an answer to the next question", answer, view["question"])
            timed("a recount", views.counts, desk)
        for row in desk.order.rows[:rounds].tolist():
            timed("auditing a comment", lambda row: desk.take(*answers.audit(desk, row, [])), row)
        timed("a recount, with intervals", views.counts, desk)
        timed("writing all files", desk.save)
    print(f"{size:,} comments, {len(desk.frame.entries)} key points")
    for label, own in seconds.items():
        print(f"{label}: median {np.median(own):.3f} s, longest {max(own):.3f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("curve").add_argument("--plot", type=Path)
    commands.add_parser("speed").add_argument("file", type=Path)
    options = vars(parser.parse_args())
    {"curve": curve, "speed": speed}[options.pop("command")](**options)  # type: ignore[operator]
