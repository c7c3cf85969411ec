"""What a run takes over from the summary that its frame came from."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from kpa.coding.corpus import Reading, plain_text
from kpa.coding.embeddings import Embeddings
from kpa.coding.rating_scales import Scale, stated_scale
from kpa.coding.ratings import Ratings, read_ratings
from kpa.coding.sentiment import SIDES
from kpa.coding.sides import NEUTRAL
from kpa.errors import KpaError
from kpa.frame.editing import CodeFrame, Entry
from kpa.frame.result import Result
from kpa.frame.settings import Settings
from kpa.frame.supplied import KeyPointSource
from kpa.pipeline.comments import Comments, saved_comments, sentence_text
from kpa.runtime.paths import user_path
from kpa.summary.folder import read_embeddings
from kpa.summary.summary import Summary
from kpa.tables.table import Table, fold
from kpa.text.language import ENGLISH, has_much_foreign

# Without these, counts would not compare, or an export would be deleted. Giving one replaces its whole group.
_INHERITED = (("model", "revision"), ("strictness", "threshold"), ("topic",), ("non_answer",), ("export",))

Said = tuple[str, str | None, int]  # a sentence, its rating and its heading


def inherited_options(frame: CodeFrame, options: Mapping[str, Any]) -> dict[str, Any]:
    if frame.saved is None or not frame.saved.coding.heads:
        return {}
    earlier, given = frame.saved.settings, {name for name, value in options.items() if value is not None}
    names = [name for group in _INHERITED if given.isdisjoint(group) for name in group]
    # A named judge may be on another machine, so it is asked only when it is named again.
    names += ["judge"] if earlier.judge == "none" and "judge" not in given else []
    return {name: value for name in names if (value := getattr(earlier, name))}


def leaves_english(frame: CodeFrame, comments: Comments) -> bool:
    """Whether a frame of English comments meets some that are mainly in another language. Names alone are in none."""
    is_foreign = comments.language != ENGLISH and has_much_foreign(text for _, text in comments.sentence_texts())
    return is_foreign and frame.saved is not None and saved_comments(frame.saved).language == ENGLISH


def with_earlier_side_column(
    settings: Settings, saved: Result | None, table: Table, text_columns: Sequence[str]
) -> Settings:
    """With the column and scale that gave the frame its sides, unless another is named or the file can't serve."""
    if saved is None or not (saved.coding.heads and saved.row_sides) or settings.sides == "never":
        return settings
    scale = settings.rating_scale or saved.settings.rating_scale
    with suppress(KpaError):
        column = table.find(str(saved.settings.side_column))
        is_wanted = table.find(settings.side_column or column) == column
        is_text = column in map(table.text_column, text_columns)
        if is_wanted and not is_text and read_ratings(table.columns[column], column, scale).side_of:
            return replace(settings, side_column=column, rating_scale=scale)
    return settings


def on_earlier_scale(ratings: Ratings, settings: Settings, saved: Result | None) -> Ratings:
    """A guess would vary with the numbers that a wave happens to have. A scale that the user states comes first."""
    if settings.rating_scale or saved is None or fold(saved.settings.side_column or "") != fold(ratings.column):
        return ratings
    scale = saved.coding.rating_scale and stated_scale(saved.coding.rating_scale)
    return ratings.on(scale) if isinstance(scale, Scale) else ratings


def held_to_sides_alike(
    entries: Sequence[Entry], saved: Result, sides: Collection[str], *, are_stances: bool
) -> list[Entry]:
    """Those whose side restricts their matches in the same way in both waves, or in neither. `sides` are this one's."""
    earlier = set(SIDES if _has_sentiment(saved) else saved.coding.stances or saved.sentence_sides)
    differing = earlier ^ set(sides) if are_stances == saved.coding.has_stances else earlier | set(sides)
    return [entry for entry in entries if differing.isdisjoint(entry.sides)]


def known_stances(frame: CodeFrame, comments: Comments) -> set[str]:
    """The frame's stances that a row could have had: the whole file's, and the earlier ones unless any is renamed."""
    saved, ratings = frame.saved, comments.ratings
    if ratings is None:  # these are the saved comments, under review
        return set(saved.coding.stances if saved else ())
    cells = set(map(fold, comments.columns[ratings.column])) - {""}
    if not (cells or any(ratings.sides)):
        return set()
    known = {NEUTRAL, *cells, *ratings.sides}
    if saved and saved.coding.has_stances:
        earlier = {NEUTRAL, None, *(saved.coding.stances or saved.sentence_sides)}
        known |= earlier if earlier.issuperset(ratings.sides) else set()
    return {side for entry in frame.entries for side in entry.sides if side in known}


def known_embeddings(source: KeyPointSource | None) -> Embeddings | None:
    if isinstance(source, Summary):
        return source.embeddings
    return read_embeddings(user_path(source)) if isinstance(source, str | Path) else None


def known_sides(saved: Result | None, comments: Comments) -> dict[int, Reading]:
    """By their places, the readings of the sentences that `saved` has with the same rating and heading.

    So a recount gives the same counts, even in a release that reads sides better. A text that was on several sides,
    or that now answers another question, is known only under the same question.
    """
    if saved is None or not saved.sentence_doubts:
        return {}
    by_question: dict[Said, dict[str, Reading]] = defaultdict(dict)
    readings = zip(saved.sentence_sides, saved.sentence_doubts, strict=True)
    for (key, question), reading in zip(_with_evidence(saved_comments(saved)), readings, strict=True):
        by_question[key][question] = reading
    known = {}
    for place, (key, question) in enumerate(_with_evidence(comments)):
        earlier = by_question.get(key, {})
        others = [reading for asked, reading in sorted(earlier.items()) if not (asked and question)]
        if question in earlier:
            known[place] = earlier[question]
        elif len({side for side, _ in others}) == 1:
            known[place] = others[0]
    return known


def _has_sentiment(saved: Result) -> bool:
    """Whether its sentences have sides, and those are praise and complaint and not stances."""
    return bool(saved.sentence_sides) and set(saved.sentence_sides) <= {*SIDES, None} and not saved.coding.has_stances


def _with_evidence(comments: Comments) -> Iterator[tuple[Said, str]]:
    """Each sentence, and its question."""
    for span, heading in zip(comments.sentences, comments.headings(), strict=True):
        rating = comments.row_sides[span.row] if comments.row_sides else None
        question = comments.row_questions[span.row] if comments.row_questions else ""
        yield (plain_text(sentence_text(comments.texts, span)), rating, heading), question
