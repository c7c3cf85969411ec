"""Groups of sentences from ROAST, which annotates whole reviews. Its card gives the rules."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import sentencex

from kpa.data.aspects import POLARITIES, Mention, aspect_groups
from kpa.data.groups import Group
from kpa.data.loading import load_dataset

HELD_OUT_DOMAIN = "phones_eng"
IMPLICIT = "NULL"
# A target hints at a category if it has that category this often, and in this share of its uses.
HINT_COUNT = 2
HINT_SHARE = 0.15


def roast_groups(split: str) -> list[Group]:
    dataset = load_dataset("roast")
    chosen = [review for review in dataset["train"].to_list() if review["domain"] != HELD_OUT_DOMAIN]
    if split != "train":  # the published splits share reviews
        seen = {review["text"] for review in chosen}
        chosen = [review for review in dataset[split].to_list() if review["text"] not in seen]
    domains = defaultdict(list)
    for review in chosen:
        domains[review["domain"]].append(review)
    groups = []
    for domain, reviews in domains.items():
        hints = target_hints(reviews)
        texts = dict(sentence for review in reviews for sentence in located_mentions(review, hints))
        groups += aspect_groups("roast", domain, texts)
    return groups


def target_hints(reviews: Sequence[Mapping[str, Any]]) -> dict[str, list[str]]:
    """The categories that each common target usually has."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for review in reviews:
        for aspect in review["aspects"]:
            if aspect["target"] != IMPLICIT:
                counts[aspect["target"].lower()][aspect["category"]] += 1
    hints = {
        target: [category for category, count in uses.items() if count >= max(HINT_COUNT, HINT_SHARE * uses.total())]
        for target, uses in counts.items()
    }
    return {target: categories for target, categories in hints.items() if categories}


def located_mentions(
    review: Mapping[str, Any], hints: Mapping[str, Sequence[str]]
) -> Iterator[tuple[str, list[Mention]]]:
    """The sentences that certainly hold an aspect, each with all that it holds or may hold."""
    sentences = [sentence.strip() for sentence in sentencex.segment("en", review["text"])]
    mentions = defaultdict(list)
    targets = defaultdict(set)
    for aspect in review["aspects"]:
        places, certain = _places(aspect, sentences)
        polarity = aspect["polarity"] if aspect["polarity"] in POLARITIES else None
        for sentence in places:
            mentions[sentence].append(Mention(aspect["category"], polarity, certain))
            targets[sentence].add(aspect["target"].lower())
    for sentence, found in mentions.items():
        if any(mention.certain for mention in found):
            # Annotators skip facts and repeats, so a target that they passed over is not a no.
            skipped = [target for target in hints if _holds(sentence, target) and target not in targets[sentence]]
            yield sentence, found + [Mention(hint, certain=False) for target in skipped for hint in hints[target]]


def _places(aspect: Mapping[str, str], sentences: Sequence[str]) -> tuple[Sequence[str], bool]:
    """The sentences that may hold an aspect, and whether just one has all of its words."""
    target, opinion = aspect["target"], aspect["opinion"]
    with_target = [sentence for sentence in sentences if target == IMPLICIT or _holds(sentence, target)]
    with_opinion = [sentence for sentence in sentences if opinion != IMPLICIT and _holds(sentence, opinion)]
    with_both = [sentence for sentence in with_opinion if sentence in with_target]
    return with_both or with_opinion or sentences, len(with_both) == 1


def _holds(sentence: str, words: str) -> bool:
    """ROAST puts spaces around punctuation, so spaces bound every word."""
    return f" {words.lower()} " in f" {sentence.lower()} "
