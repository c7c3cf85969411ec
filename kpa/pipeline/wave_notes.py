"""What sets a run apart from the summary that its frame came from, and may not have been meant."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from kpa.estimates.shares import Population
from kpa.frame.result import AnyResult, Result
from kpa.frame.settings import flag_of
from kpa.frame.waves import are_the_same_comments, comments_of, digest_of, is_a_part, overlap
from kpa.pipeline.where import columns_of
from kpa.tables.table import fold, some_of

_NOT_INHERITED = ("weight_column", "compare_by")
_MAY_BE_DUE = "so a change may be due to that."
_BACKWARDS = (
    "The frame's summary was itself compared with these comments. If they are the older ones, the changes run "
    "backwards: for the trend, count the newer ones again with this summary as --key-points."
)


def with_wave_notes(summary: AnyResult, saved: Result) -> AnyResult:
    if (wave := summary.earlier_wave) and saved.earlier_wave and saved.earlier_wave.digest == digest_of(summary):
        # Without its digest, the later wave is not taken for an earlier one when it is counted next.
        summary = replace(summary, earlier_wave=replace(wave, digest=""), notes=(_BACKWARDS, *summary.notes))
    return replace(summary, notes=(*summary.notes, *_notes_on_wave(summary, saved)))


def _notes_on_wave(summary: Result, saved: Result) -> Iterator[str]:
    now, then = summary.settings, saved.settings
    if left := [name for name in _NOT_INHERITED if getattr(then, name) and not getattr(now, name)]:
        flags = " and ".join(map(flag_of, left))
        yield f"The frame's summary was made with {flags}, and this one without. Such flags must be given again."
    if then.question and not now.question and now.text_column == then.text_column:  # from the flag or from the file
        yield f"The frame's summary had the question {then.question!r}, and this one has none. Give it as --question."
    if dropped := [text for text in then.non_answer if fold(text) not in map(fold, now.non_answer)]:
        yield (
            f"This run left out {len(dropped):,} of the frame's own non-answers ({some_of(dropped)}), since "
            "--non-answer replaces them all. To keep them, give each again beside the new ones."
        )
    cuts, earlier_cuts = _cuts(summary), _cuts(saved)
    both = cuts.keys() & earlier_cuts.keys()
    if recut := sum(cuts[text] != earlier_cuts[text] for text in summary.texts if text in both):
        yield (
            f"In {recut:,} of these comments, other sentences are read than in the frame's summary, as after an "
            "upgrade or with another --non-answer. Counts may differ a little for that."
        )
    own, earlier = comments_of(summary.texts, summary.skipped), comments_of(saved.texts, saved.skipped)
    among = f"{(own & earlier).total():,} of these {own.total():,} comments are among the {earlier.total():,}"
    if is_a_part(own, earlier):
        yield f"{among} of the frame's summary, so no change is shown. To compare groups, use --compare-by."
    if (wave := summary.earlier_wave) is None:
        return
    if _is_weighted(wave.weights) != _is_weighted(Population.of(summary).weights):
        yield "Only one of the two waves is weighted, so a change may be due to the weights."
    if are_the_same_comments(own, earlier):
        yield from (note for note in saved.notes if note.endswith((_MAY_BE_DUE, _BACKWARDS)))
        return
    if columns_of(then.where) != columns_of(now.where):
        yield (
            f"The earlier wave was counted {_selection(then.where)}, and this one {_selection(now.where)}, "
            + _MAY_BE_DUE
        )
    unused = {fold(name) for name in summary.columns if name != now.weight_column}
    if now.weight_column and then.weight_column and fold(then.weight_column) in unused:
        yield (
            f"The earlier wave was weighted by {then.weight_column!r}, and this one by {now.weight_column!r}, "
            + _MAY_BE_DUE
        )
    if len(scales := dict.fromkeys(filter(None, (one.coding.rating_scale for one in (saved, summary))))) > 1:
        yield f"The two waves' ratings were read on the scales {' and '.join(scales)}, {_MAY_BE_DUE}"
    if fold(then.text_column or "") in map(fold, summary.columns):
        yield (
            f"The earlier wave counted the column {then.text_column!r}, and this one {now.text_column!r}, "
            "so the changes compare two questions. Check --text-column."
        )
    if overlap(own, earlier):
        yield (
            f"{among} of the frame's summary. "
            "Too many differ for a recount, so the changes are since that summary, and not since any wave before it. "
            "Shared comments hide a change: count the new ones alone with --where, or use --compare-by on their dates."
        )


def _cuts(summary: Result) -> dict[str, set[tuple[int, int]]]:
    cuts = defaultdict(set)
    for span in summary.sentences:
        cuts[summary.texts[span.row]].add((span.start, span.end))
    return cuts


def _selection(conditions: Sequence[str]) -> str:
    return f"with --where {', '.join(conditions)}" if conditions else "without --where"


def _is_weighted(weights: Iterable[float]) -> bool:
    return len(set(weights) - {0}) > 1
