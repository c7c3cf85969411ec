"""What the user should know about a summary before quoting it."""

from collections.abc import Iterator, Sequence

from kpa.coding.encoder import Encoder
from kpa.coding.sides import NEUTRAL, are_opposed
from kpa.estimates.groups import groups_of
from kpa.estimates.shares import Population
from kpa.frame.editing import Entry
from kpa.frame.records import KeyPoint, wording_of
from kpa.frame.result import Result
from kpa.frame.tree import subtrees
from kpa.pipeline.comments import Comments
from kpa.pipeline.counting import Counting
from kpa.pipeline.extracting import min_count_of
from kpa.pipeline.pruning import LEAST_NEW
from kpa.summary.count_notes import named, notes_on_counts
from kpa.tables.table import listed, some_of
from kpa.text.language import ENGLISH, SOME

SAME_AS_TOPIC = 0.9  # from this cosine up, little but noise is left of a key point once the topic is taken out


def notes_on(
    result: Result, saved: Result | None, comments: Comments, counting: Counting, truncated: int = 0
) -> Iterator[str]:
    settings, min_count = result.settings, min_count_of(comments.count, result.settings.min_count)
    yield from _on_topic(result.key_points, counting.fitter.encoder)
    yield from _on_languages(comments, counting.models.languages, has_saved=saved is not None)
    if not (result.model.calibrated or settings.threshold or saved):
        yield (
            "This model stores no threshold, so one was derived from the scores of these comments. "
            "To compare another file with these counts, give it this folder as --key-points."
        )
    if truncated:
        yield f"{truncated:,} sentences are longer than the model reads, and were matched on their start."
    if not result.key_points:
        yield f"No point is made by {min_count} or more comments. Try --min-count 1."
    elif settings.extend and settings.key_points and all(point.source_row is None for point in result.key_points):
        yield (
            f"--extend added no key point. One needs {min_count} comments (--min-count) and room (--max-key-points). "
            f"Half of its comments, and at least {LEAST_NEW}, must fit it far better than any point of the frame. "
            "See unmatched.csv."
        )
    if saved and saved.coding.heads and saved.coding.space != result.coding.space:
        yield (
            "The frame was saved with another model or topic, so it was fitted again from its stored answers. "
            "Its counts can't be compared with the earlier ones."
        )
    yield from _on_weightless_groups(result)
    yield from notes_on_counts(result)
    yield from _on_sides(result, counting.fitter.corpus.side_names)


def _on_weightless_groups(result: Result) -> Iterator[str]:
    if not result.settings.weight_column:
        return
    weights, skipped = Population.of(result).weights, {skip.row for skip in result.skipped}
    for groups in groups_of(result):
        places = {place for row, place in enumerate(groups.of_row.tolist()) if row not in skipped}
        if empty := sorted(places - set(groups.of_row[weights > 0].tolist())):
            names = some_of([groups.names[place] for place in empty])
            yield f"The comparison by {groups.column!r} leaves out {names}, where every comment has the weight 0."


def _on_sides(result: Result, known: Sequence[str]) -> Iterator[str]:
    """`known` are the sides that the sentences can be on, or none if they were given no sides."""
    points = result.key_points
    entries = [Entry(point, result.coding.heads.get(point.code, ())) for point in points]
    has_stances = result.coding.has_stances and result.settings.sides != "never"
    used = dict.fromkeys(side for entry in entries for side in entry.sides)
    if (known or has_stances) and (unknown := dict.fromkeys(side for side in used if side not in known)):
        strays = [entry.point for entry in entries if unknown.keys() & entry.sides]
        yield (
            f"No sentence is on the side {listed(unknown)}, so sentences "
            f"of every side count for {named(strays)}. The sides here are {listed(known) or 'none'}. "
            "If the frame's are in another column, name it with --side-column."
        )
    is_rated = result.row_sides and any(result.row_sides[span.row] for span in result.sentences)
    if is_rated and not (known or result.settings.key_points):
        stances = " If it holds stances, such as yes and no, leave out --rating-scale."
        yield (
            f"Sides are not told apart, since high and low raters in {result.settings.side_column!r} write in the same "
            f"tone. For sides anyway, use --sides always.{stances if result.settings.rating_scale else ''}"
        )
    if result.settings.sides == "always" and result.settings.key_points and not (known or used):
        yield "--sides always has no effect, since no key point has a side. Give their file a column named side."
    if has_stances and known and (blanks := _rows_without_side(result)):
        yield f"{len(blanks):,} comments have no stance, so they count only for themes and for {NEUTRAL} key points."
    crossed = {
        id: points[id]
        for point, ids in zip(points, subtrees(points), strict=True)
        for id in ids
        if are_opposed(point.side, points[id].side)
    }
    if crossed:
        yield (
            f"A key point of another side stands over {named(list(crossed.values()))}, and so counts both sides. "
            "If that is not meant, move it or correct its side."
        )


def _on_topic(points: Sequence[KeyPoint], encoder: Encoder) -> Iterator[str]:
    supplied = [point for point in points if point.source_row is None]
    if not (encoder.topic and supplied):
        return
    topic, *wordings = encoder.embed_whole([encoder.topic, *(wording_of(point) for point in supplied)])
    if erased := [point for point, wording in zip(supplied, wordings, strict=True) if wording @ topic >= SAME_AS_TOPIC]:
        yield (
            f"The count of {named(erased)} is unreliable: that says little more than the topic {encoder.topic!r}, "
            "which doesn't count towards a match. Drop --topic, or reword it as a new key point that says more."
        )


def _rows_without_side(result: Result) -> set[int]:
    return {span.row for span in result.sentences if result.row_sides and not result.row_sides[span.row]}


def _on_languages(comments: Comments, served: Sequence[str], *, has_saved: bool) -> Iterator[str]:
    if set(served) == {ENGLISH} and (comments.is_multilingual or comments.has_foreign(SOME)):
        how_many = "Many" if comments.is_multilingual else "Some"
        for_waves = " To compare waves, first count the earlier one again with that model." if has_saved else ""
        yield (
            f"{how_many} comments are not in English, and the model is for English. "
            f"Run again with --model multilingual.{for_waves}"
        )
    elif served and comments.language not in served:
        yield (
            f"The comments seem to be in the language {comments.language!r}, and the model was trained for "
            f"{', '.join(served)}. Read a sample of the matches before you quote a count."
        )
