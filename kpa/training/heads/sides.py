"""What the heads and networks of sides learn from, and their measures. Their cards give the rules."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from kpa.coding.sentiment import BOTH, COMPLAINT, NEITHER, PRAISE, word_features
from kpa.coding.sides import NEGATIVE, POSITIVE
from kpa.data.category_groups import LEAST_AGREEMENT
from kpa.data.frame_files import frame_files, read_frame
from kpa.data.loading import load_dataset
from kpa.data.opinions import roast_reviews
from kpa.data.written_trees import read_written_trees
from kpa.matching.names import MULTILINGUAL
from kpa.runtime.folders import shipped_folder
from kpa.text.language import ENGLISH
from kpa.text.non_answers import NonAnswers
from kpa.text.sampling import stable_sample
from kpa.text.sentences import sentence_spans
from kpa.text.words import count_words
from kpa.training.heads.fitting import Chances, Example, Penalty, Recipe

RESTAURANTS, WRITTEN = "restaurants", "written"  # the domains beside ROAST's four
MOST_OF_A_CLASS = 1200  # from one source, or one domain of ROAST
LONGEST = 22  # words; a summary cuts most longer sentences at their pauses
UNMARKED_WEIGHT = 0.7  # annotators pass over some opinions
WRITTEN_WEIGHT, FEEDBACK_WEIGHT, HARD_CASE_WEIGHT = 0.5, 2.0, 3.0

_WRITTEN_CLASSES = {
    POSITIVE: PRAISE,
    NEGATIVE: COMPLAINT,
    BOTH: BOTH,
    **dict.fromkeys((NEITHER, "pro", "con"), NEITHER),
}

Labelled = Iterable[tuple[str, str]]  # texts with their classes


def examples(most: int = MOST_OF_A_CLASS, feedback: Sequence[str] = ()) -> list[Example]:
    """With `most` of a class from each source of real reviews, and all of those folders of the written `feedback`."""
    found = roast_examples("train", most) + _sampled(_mams(), RESTAURANTS, most) + _sampled(_cebab(), RESTAURANTS, most)
    for source in (*map(_written, ("trees", "mirrored", "surveys", "debates")), _themes()):
        found += _sampled(source, WRITTEN, weight=WRITTEN_WEIGHT)
    found += (example for folder in feedback for example in _feedback(folder))
    return found + _sampled(_written("sides"), WRITTEN, weight=HARD_CASE_WEIGHT)


def figures(examples: Sequence[Example], chances: Chances) -> dict[str, dict[str, float]]:
    """For each domain, how often praise and complaint are told apart, and how often each class is found."""
    labels, domains = np.array([[example.label, example.domain] for example in examples]).T
    likeliest = np.array(list(chances))[np.argmax(list(chances.values()), axis=0)]
    leaning = np.where(chances[PRAISE] > chances[COMPLAINT], PRAISE, COMPLAINT)
    found = {}
    for domain in sorted(set(domains.tolist())):
        own = {label: (domains == domain) & (labels == label) for label in chances}
        shares = {f"{label}_found": np.mean(likeliest[at] == label) for label, at in own.items() if at.any()}
        shares["told_apart"] = np.mean([np.mean(leaning[own[label]] == label) for label in (PRAISE, COMPLAINT)])
        found[domain] = {name: round(float(share), 3) for name, share in shares.items()}
    return found


def class_of(polarities: set[str]) -> str:
    if POSITIVE in polarities:
        return BOTH if NEGATIVE in polarities else PRAISE
    return COMPLAINT if NEGATIVE in polarities else NEITHER


def _sampled(labelled: Labelled, domain: str, most: int = MOST_OF_A_CLASS, weight: float = 1.0) -> list[Example]:
    texts = defaultdict(list)
    for text, label in labelled:
        if count_words(text) <= LONGEST:
            texts[label].append(" ".join(text.split()))
    return [
        Example(text, word_features(text), label, domain, weight)
        for label, own in texts.items()
        for text in stable_sample(own, most)
    ]


def roast_examples(split: str, most: int) -> list[Example]:
    """Cut as a summary cuts comments. A part in which the annotators marked nothing is neither."""
    marked, unmarked = defaultdict[str, list[tuple[str, str]]](list), defaultdict[str, list[tuple[str, str]]](list)
    non_answers = NonAnswers()
    for review in roast_reviews(split):
        for start, end in sentence_spans(review.text, ENGLISH, non_answers):
            polarities = review.polarities(start, end)
            if polarities is not None and polarities <= {POSITIVE, NEGATIVE}:
                (marked if polarities else unmarked)[review.domain].append(
                    (review.text[start:end], class_of(polarities))
                )
    found = []
    for domain in marked:
        found += _sampled(marked[domain], domain, most) + _sampled(unmarked[domain], domain, most // 2, UNMARKED_WEIGHT)
    return found


def _feedback(folder: str) -> list[Example]:
    labelled = list(_written(shipped_folder("data_scripts") / "written_feedback" / folder))
    return _sampled(labelled, WRITTEN, len(labelled), FEEDBACK_WEIGHT)


def _mams() -> Labelled:
    for row in load_dataset("mams")["train"].to_list():
        yield row["text"], class_of({aspect["polarity"] for aspect in row["aspects"]})


def _cebab() -> Labelled:
    """An edit only inherits the verdicts on its other aspects, so it serves where they agree with the one edited."""
    for row in load_dataset("cebab")["train"].to_list():
        stated = [aspect for aspect in row["aspects"] if aspect["verdict"] in (POSITIVE, NEGATIVE)]
        certain = {
            aspect["verdict"]
            for aspect in stated
            if aspect["agreement"] >= LEAST_AGREEMENT and row["edited"] in (None, aspect["category"])
        }
        if certain and certain == {aspect["verdict"] for aspect in stated}:
            yield row["text"], class_of(certain)


def _written(folder: str | Path) -> Labelled:
    """A request is a complaint, and an argument in a debate is neither."""
    for subject in read_written_trees(folder):
        for point in subject.points:
            if label := _WRITTEN_CLASSES.get(point.side):
                yield from ((text, label) for text in (*point.wordings, *point.sentences))
                yield from ((text, COMPLAINT) for text in point.opposites if label == PRAISE)


def _themes() -> Labelled:
    """The name of a subject takes no side."""
    for file in frame_files("written_answers"):
        frame = read_frame(file)
        if frame.needs_question:
            yield from ((label, NEITHER) for code in frame.codes if code.kind == "theme" for label in code.labels)


def _in_any_language() -> list[Example]:
    """The head knows only English words, so it gets half of the English examples without theirs, and all others."""
    english = examples()
    english[::2] = [replace(one, features={}) for one in english[::2]]
    return english + [replace(one, features={}, weight=1) for one in _feedback("other")]


def sides_recipe(model: str) -> Recipe:
    penalty = Penalty(c=3.0, embedding_scale=0.75, least_count=3)
    return Recipe(_in_any_language if model == MULTILINGUAL else examples, penalty, figures)
