"""From the rows of a sheet, and the summary that it was written with, to the frame that is counted next."""

import logging
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from kpa.coding.heads import ANALYST, EXAMPLE, Answer, Head
from kpa.errors import KpaError
from kpa.frame.carrying import carried_decisions
from kpa.frame.codebook import SEPARATOR, Row, split_cell
from kpa.frame.codes import also_without_zeros, with_codes
from kpa.frame.decisions import Decisions
from kpa.frame.labels import plain_wordings
from kpa.frame.records import KeyPoint, wording_of
from kpa.frame.result import Result
from kpa.tables.table import fold, listed

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Entry:
    point: KeyPoint
    heads: tuple[Head, ...]
    # The saved codes whose matches, together, are just this entry's. There are none once its meaning has changed.
    continues: tuple[str, ...] = ()

    @property
    def sides(self) -> list[str]:
        return list(filter(None, dict.fromkeys([self.point.side, *map(self.side_of, self.heads)])))

    def side_of(self, head: Head) -> str | None:
        """That of the sentences which one of its heads may match."""
        return self.point.side or head.side


@dataclass(frozen=True)
class CodeFrame:
    """Entries numbered from 0, each with a code. `saved` is the summary that they came from, if any."""

    entries: tuple[Entry, ...] = ()
    saved: Result | None = None
    used_codes: tuple[str, ...] = ()
    decisions: Decisions = field(default_factory=Decisions)
    merged_codes: frozenset[str] = frozenset()  # saved ones, that the last edit merged into others

    @property
    def key_points(self) -> list[KeyPoint]:
        return [entry.point for entry in self.entries]


def new_heads(point: KeyPoint) -> tuple[Head, ...]:
    """A head for each wording, still to be fitted. The description and the examples belong to the first."""
    examples = tuple(Answer(text, 1.0, EXAMPLE) for text in point.examples)
    return Head(wording_of(point), point.description, examples), *map(Head, point.other_wordings)


def on_column_sides(frame: CodeFrame, side_of: Mapping[str, str | None], column: str = "") -> CodeFrame:
    """An analyst may give a key point's side as the side `column` has it: "Strongly oppose" for "oppose".

    A new frame may head its sides with that column's name too, as ArgKP's key points do with "stance".
    """

    def side(point: KeyPoint) -> str | None:
        own = (fold(cell) for name, cell in point.own_columns if fold(name) == fold(column) and not frame.saved)
        return side_of.get(point.side or next(own, "")) or point.side

    entries = (replace(entry, point=replace(entry.point, side=side(entry.point))) for entry in frame.entries)
    return replace(frame, entries=tuple(entries))


def edited_frame(rows: Sequence[Row], saved: Result | None = None, counted: Result | None = None) -> CodeFrame:
    """`counted` is the last summary with true matches, if `saved` has been edited since."""
    rows, names = _distinct(rows)
    if not rows:
        raise KpaError("No key points are supplied. Give at least one, or leave out --key-points.")
    _warn_of_unknown_parents(rows, names, saved)
    rows = [_with_living_parent(row, names, saved) for row in rows]
    targets = [_merge_target(place, rows, names) for place in range(len(rows))]
    wordings = plain_wordings([row.text for row in rows])
    entries = {place: _entry(row, wordings[place], saved) for place, row in enumerate(rows)}
    for place, target in enumerate(targets):
        if target != place:
            merge = _with_cells_of if rows[place].is_merged else _merged
            entries[target] = merge(entries[target], entries.pop(place))
    ids = {place: id for id, place in enumerate(entries)}
    parents = {place: _parent(place, rows, names, targets) for place in entries}
    _check_tree(parents, rows)
    used = [*(saved.coding.used_codes if saved else ()), *(point.code for point in (saved.key_points if saved else ()))]
    used += [row.code for row in rows if row.code]
    points = [
        replace(entry.point, id=ids[place], parent_id=None if (parent := parents[place]) is None else ids[parent])
        for place, entry in entries.items()
    ]
    coded = zip(entries.values(), with_codes(points, used), strict=True)
    frame = CodeFrame(tuple(replace(entry, point=point) for entry, point in coded), saved, tuple(dict.fromkeys(used)))
    parts = defaultdict(list)
    for row, target in (pair for pair in zip(rows, targets, strict=True) if not pair[0].is_merged):
        parts[frame.entries[ids[target]].point.code].append(was.code if (was := _saved_point(row, saved)) else "")
    merged = frozenset(part for code, own in parts.items() for part in own if part != code)
    if saved is None:
        return frame
    return replace(
        frame, decisions=carried_decisions(saved, counted or saved, frame.key_points, parts), merged_codes=merged
    )


@dataclass(frozen=True)
class _Names:
    """The place of the row that each id, code and text names."""

    ids: dict[str, int] = field(default_factory=dict)
    codes: dict[str, int] = field(default_factory=dict)
    texts: dict[str, int] = field(default_factory=dict)

    @property
    def typed_codes(self) -> dict[str, int]:
        return also_without_zeros(self.codes)


def _distinct(rows: Sequence[Row]) -> tuple[list[Row], _Names]:
    """A row without a code that only repeats another is dropped, and its id names that one."""
    kept: list[Row] = []
    names, seen = _Names(), dict[tuple, int]()
    for row in rows:
        place = seen.setdefault((row.text, row.side, row.parent, row.description, row.merge_into), len(kept))
        if row.code or place == len(kept):
            # A copied row must not go on counting what its original counts.
            is_copy = any(other.counted_as == row.counted_as and other.side == row.side for other in kept)
            place = len(kept)
            kept.append(replace(row, counted_as="") if is_copy else row)
        for kind, name, places in (("code", row.code, names.codes), ("id", row.id, names.ids)):
            if name and places.setdefault(fold(name), place) != place:
                other = kept[places[fold(name)]].text
                raise KpaError(f"{row.where}: the {kind} {name!r} is also that of {other!r}. Change or clear one.")
        names.texts.setdefault(fold(row.text), place)
    return kept, names


def _with_living_parent(row: Row, names: _Names, saved: Result | None) -> Row:
    """Where codes are numbers, the id of a deleted parent is some other entry's code."""
    name, was = fold(row.parent), _saved_point(row, saved)
    if row.parent_is_id or (was and name == str(was.parent_id) and names.ids):
        return row if name in names.ids else replace(row, parent="")
    if (was or row.counted_as) and name.isdecimal() and name in names.typed_codes:
        if name not in names.ids and name in names.codes:
            logger.warning("%s: no entry has the id %s, so its parent is the one with that code.", row.where, name)
        elif saved and names.ids.get(name) not in (None, names.typed_codes[name]):
            logger.warning("%s: the parent %s is an id and also a code, and is taken as the id.", row.where, name)
    return row


def _merge_target(place: int, rows: Sequence[Row], names: _Names) -> int:
    passed = [place]
    while name := rows[passed[-1]].merge_into:
        where = rows[passed[-1]].where
        target = (names.typed_codes or names.ids).get(fold(name), names.texts.get(fold(name)))
        if target is None:
            raise KpaError(f"{where}: merge_into is {name!r}, and no row has that code. Correct it, or clear it.")
        if target in passed:
            raise KpaError(f"{where}: merging into {name!r} leads back to this row. Clear one merge_into.")
        passed.append(target)
    return passed[-1]


def _parent(place: int, rows: Sequence[Row], names: _Names, targets: Sequence[int]) -> int | None:
    """None where the parent was deleted. An entry that took in its own parent moves up to that one's place."""
    passed = [place]
    while name := fold(rows[passed[-1]].parent):
        found = next((places[name] for places in (names.ids, names.codes, names.texts) if name in places), None)
        if found is None:
            break
        if targets[found] != place or found in passed:
            return targets[found]
        passed.append(found)
    return None


def _warn_of_unknown_parents(rows: Sequence[Row], names: _Names, saved: Result | None) -> None:
    """One that the saved summary has was deleted on purpose."""
    earlier = (fold(name) for point in (saved.key_points if saved else ()) for name in (str(point.id), point.code))
    known = {"", *names.ids, *names.codes, *names.texts, *earlier}
    if unknown := dict.fromkeys(row.parent for row in rows if fold(row.parent) not in known):
        logger.warning("No row is the parent %s, so what is under it becomes a root.", listed(unknown))


def _check_tree(parents: dict[int, int | None], rows: Sequence[Row]) -> None:
    for place in parents:
        above: set[int] = set()
        while (parent := parents[place]) is not None:
            if parent in above:
                raise KpaError(f"{rows[parent].where}: {rows[parent].text!r} is under itself. Correct its parent_id.")
            above.add(place := parent)


def _entry(row: Row, wording: str, saved: Result | None) -> Entry:
    """It is counted by `wording`, unless it keeps an earlier one."""
    was = _saved_point(row, saved)
    if not (was or row.text):
        raise KpaError(f"{row.where} has no text. Give it one, or delete the row.")
    old = was or KeyPoint(0, row.text)
    point = KeyPoint(
        id=0,
        text=row.text or old.text,
        other_wordings=_edited(old.other_wordings, row.other_wordings),
        side=old.side if row.side is None else row.side or None,
        code=old.code or row.code,
        kind=row.kind or old.kind,
        description=old.description if row.description is None else row.description,
        examples=_edited(old.examples, row.examples),
        counted_as=row.code and (row.counted_as or old.counted_as),
        own_columns=row.own_columns,
        was_extracted=row.is_extracted,
    )
    same_meaning = (point.description, point.examples) == (old.description, old.examples)
    if not point.counted_as or (was and not same_meaning):
        point = replace(point, counted_as=wording or point.text)
    old_heads = saved.coding.heads.get(old.code, ()) if saved else ()
    if not old_heads:
        return Entry(point, new_heads(point))
    decisions = tuple(dict.fromkeys(a for head in old_heads for a in head.answers if a.by == ANALYST))
    first, *others = (replace(head, answers=head.answers + decisions) for head in new_heads(point))
    if point.side != old.side:  # the judge was asked about the sentences of another
        return Entry(point, (first, *others))
    first, kept = replace(first, side=old_heads[0].side), list(old_heads[1:])
    if point.other_wordings != old.other_wordings:
        kept = [next((old_head for old_head in kept if old_head.wording == head.wording), head) for head in others]
    heads = (old_heads[0] if same_meaning and point.counted_as == old.counted_as else first, *kept)
    continues = (old.code,) if heads == old_heads else ()
    return Entry(point, heads, continues)


def _saved_point(row: Row, saved: Result | None) -> KeyPoint | None:
    return next((p for p in saved.key_points if fold(p.code) == fold(row.code)), None) if saved and row.code else None


def _edited(old: tuple[str, ...], cell: tuple[str, ...] | None) -> tuple[str, ...]:
    """A text that holds the separator comes back from its cell in pieces, and yet is unchanged."""
    return old if cell is None or cell == split_cell(SEPARATOR.join(old)) else cell


def _with_cells_of(target: Entry, part: Entry) -> Entry:
    """Those in the analyst's own columns."""
    cells = {name: cell.split(SEPARATOR) for name, cell in part.point.own_columns}
    joined = tuple(
        (name, SEPARATOR.join(dict.fromkeys(filter(None, (*cell.split(SEPARATOR), *cells.get(name, ()))))))
        for name, cell in target.point.own_columns or part.point.own_columns
    )
    return replace(target, point=replace(target.point, own_columns=joined))


def _merged(target: Entry, part: Entry) -> Entry:
    """It keeps every head of both, each on its side, and so just their matches."""
    point, other = _with_cells_of(target, part).point, part.point
    wordings = dict.fromkeys(filter(None, (*point.other_wordings, other.counted_as, *other.other_wordings)))
    point = replace(
        point,
        other_wordings=tuple(wordings),
        examples=tuple(dict.fromkeys(point.examples + other.examples)),
        side=point.side if point.side == other.side else None,
    )
    codes = target.continues + part.continues if target.continues and part.continues else ()
    heads = (
        head if point.side else replace(head, side=one.side_of(head)) for one in (target, part) for head in one.heads
    )
    return Entry(point, tuple(heads), codes)
