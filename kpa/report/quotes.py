"""A typical quote for each root.

The best score is no guide: a sentence can share a key point's rare word and say the opposite. So of its closer
matches, the quote is the one whose words are most like those of the rest.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from statistics import median
from typing import TypeVar

from kpa.estimates.groups import Groups
from kpa.estimates.side_counts import side_counts, sides_by_place
from kpa.frame.records import THEME, KeyPoint, Match, Span
from kpa.frame.result import Result
from kpa.text.names import may_name_someone
from kpa.text.words import GRAMMAR, words_of

_SHORTEST, _LONGEST = 35, 199  # long enough to add to its key point, short enough to take in at a glance
_CLOSEST = 40  # matches to choose among, at most
_CAPITALS = 0.9  # what a sentence in capitals is worth, being harder to read
_SAMPLE = 2000  # sentences to count words in

Item = TypeVar("Item")


def typical_quotes(summary: Result, groupings: Sequence[Groups]) -> dict[int, list[Match]]:
    """By id, the most typical first, then the most typical for each other combination of groups that has one."""

    def text(span: Match | Span) -> str:
        return summary.texts[span.row][span.start : span.end]

    everywhere = [set(words_of(sentence)) for sentence in _sample(sorted(map(text, summary.sentences)))]
    frequency = Counter(word for found in everywhere for word in found)
    sides, by_side = sides_by_place(summary), side_counts(summary)
    own, best = defaultdict(list), dict[tuple[int, int], float]()
    for match in sorted(summary.matches, key=lambda match: (match.score, text(match))):
        own[match.key_point_id].append(match)
        best[match.row, match.start] = match.score

    def ranked(point: KeyPoint) -> list[Match]:
        """A sentence that is closer to another key point is chiefly about that. A report should name nobody.

        A theme is not quoted by a side that fewer of its comments take. Where most of them make one point, a sentence
        that doesn't may well deny it. Among terse answers a long one is seldom typical, so a short one will do there.
        """
        counts = {count.side: count.comments for count in by_side.get(point.id, ())}
        rarer = {side for side, comments in counts.items() if comments < max(counts.values())}
        children = (one for one in summary.key_points if one.parent_id == point.id and point.kind == THEME)
        usual = {(m.row, m.start) for one in children if 2 * one.comments > point.subtree_comments for m in own[one.id]}
        words = {match: frozenset(words_of(text(match))) for match in _sample(own[point.id])}
        likeness = _likeness(set(words.values()), lambda word: math.log((2 + len(everywhere)) / (1 + frequency[word])))
        scores = [match.score for match in own[point.id]]
        close = max(median(scores), scores[-_CLOSEST:][0])

        def rank(match: Match) -> tuple[float, ...]:
            merit = likeness(words[match]) * match.score * (_CAPITALS if text(match).isupper() else 1)
            place = match.row, match.start
            is_fitting = not may_name_someone(text(match)), sides.get(place) not in rarer, place in usual
            return *is_fitting, match.score >= close, match.score == best[place], merit

        shortest = min(_SHORTEST, median(len(text(match)) for match in words))
        named = {*words_of(point.text), *GRAMMAR.split("|")}
        quotable = (match for match in words if shortest <= len(text(match)) <= _LONGEST and words[match] - named)
        quotable = (match for match in quotable if match.row != point.source_row)
        return sorted(quotable, key=rank, reverse=True)

    roots = (point for point in summary.key_points if point.parent_id is None and own[point.id])
    return {point.id: _first_of_each_group(ranked(point), groupings) for point in roots}


def _first_of_each_group(matches: Sequence[Match], groupings: Sequence[Groups]) -> list[Match]:
    firsts: dict[tuple[int, ...], Match] = {}
    for match in matches:
        firsts.setdefault(tuple(groups.of_row[match.row] for groups in groupings), match)
    return list(firsts.values())


def _likeness(sentences: set[frozenset[str]], rarity: Callable[[str], float]) -> Callable[[frozenset[str]], float]:
    """In proportion to the TF-IDF cosine between one of the sentences and the sum of the others.

    Copies count once, or a template in every ticket would be the most typical.
    """
    counts = Counter(word for sentence in sentences for word in sentence)
    weights = {word: rarity(word) ** 2 for word in counts}

    def likeness(sentence: frozenset[str]) -> float:
        length = math.sqrt(math.fsum(weights[word] for word in sentence))
        return math.fsum((counts[word] - 1) * weights[word] for word in sentence) / length if length else 0.0

    return likeness


def _sample(items: Sequence[Item]) -> Sequence[Item]:
    return items[:: len(items) // _SAMPLE + 1]
