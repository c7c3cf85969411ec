"""Reading the rows of a code frame from a sheet: kpa's own, or a codebook as people keep it."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import msgspec

from kpa.errors import KpaError
from kpa.frame.records import POINT, THEME, KeyPoint, is_extracted
from kpa.tables.cells import is_error_cell
from kpa.tables.table import Table, fold, listed
from kpa.tables.writing import unguard
from kpa.text.words import words_of

logger = logging.getLogger(__name__)

SEPARATOR = " | "  # between the wordings or examples of one cell

# Headers as `_header` spells them. Where a sheet has several for one field, the first is taken.
_FIELDS = {
    "text": "text, keypoint, label, codelabel, codename, codetext, name, title, wording",
    "code": "code, codeid, codeno, codenr, codenumber, codevalue, value, number, no, nr, key",
    "id": "id",
    "parent": "parentid, parentcode, parent",
    "merge_into": "mergeinto, mergedinto, mergewith",
    "description": "description, definition, codedescription, codedefinition, meaning",
    "examples": "example, examplequote, exampleresponse, exampleanswer, examplecomment",
    "other_wordings": "otherwording, synonym",
    "kind": "kind",
    "side": "side",
    "counted_as": "counteda",
    "source_row": "sourcerow",
    "was_extracted": "wasextracted",
}
# Columns that group the entries, the broadest first.
_LEVELS = ("net", "category", "categorie", "group", "theme", "topic", "subnet", "subcategory", "subtheme", "subtopic")
# What kpa writes beside a frame, and works out again in every run.
FIGURES = ("comments", "share", "subtree_comments", "subtree_share", "base", "weighted_by", "source_row", "is_new")
AUDIT_COLUMNS = (
    *("estimate", "estimate_low", "estimate_high", "precision", "recall"),
    *("estimate_share", "estimate_share_low", "estimate_share_high", "audited"),
)
CHANGE_COLUMNS = ("earlier_share", "change", "change_p_value", "change_direction")
SIDE_COLUMNS = ("side_{}_comments", "side_{}_share")  # for each side, where themes mix them
_WHOLE_NUMBER = re.compile(r"(\d+)[.,]0+")
_IDENTIFIER = re.compile(r"\S*[\d_]\S*")


@dataclass(frozen=True)
class Row:
    """An entry as a sheet gives it. A field is None where the sheet has no such column."""

    where: str  # for messages
    text: str
    code: str = ""
    id: str = ""
    parent: str = ""  # an id, a code or a text
    merge_into: str = ""
    counted_as: str = ""
    kind: str = ""
    description: str | None = None
    examples: tuple[str, ...] | None = None
    other_wordings: tuple[str, ...] | None = None
    side: str | None = None
    own_columns: tuple[tuple[str, str], ...] = ()
    is_extracted: bool = False
    parent_is_id: bool = False  # beyond doubt, since nobody typed it
    is_merged: bool = False  # as `merge_into` asks, by an earlier run


def is_ours(table: Table) -> bool:
    """Whether the sheet began as one that kpa wrote."""
    return not {"counted_as", "subtree_comments"}.isdisjoint(map(_as_ours, table.columns))


def read_rows(table: Table, source: str) -> list[Row]:
    """The entries in order. A category becomes a theme above its entries."""
    columns = {name: [unguard(cell).strip() for cell in cells] for name, cells in table.columns.items()}
    fields, levels = _roles(table)
    known = {*fields.values(), *levels}
    figures = {name for name in columns if _is_figure(_as_ours(name))}
    known |= {name for name in figures if not _is_alone(name, figures)} if is_ours(table) else set()
    own = {name: f"{name} (own)" if name in figures else name for name in columns if name not in known}
    rows = [
        _row(
            f"{source}, row {table.row_numbers[place] if table.row_numbers else place + 2}",
            {role: columns[name][place] for role, name in fields.items()},
            tuple((header, columns[name][place]) for name, header in own.items()),
        )
        for place in range(len(columns[fields["text"]]))
    ]
    if "code" in fields and _header(fields.get("parent", "")) == "parentcode":  # so that no id is taken for a code
        rows = [replace(row, id="") for row in rows]
    if levels:
        rows = _under_categories(rows, [columns[name] for name in levels])
    elif "parent" not in fields and not is_ours(table) and _has_headings(rows):
        logger.warning("In %s, each row without a code heads those below it. If that is wrong, give it a code.", source)
        rows = list(_under_headings(rows))
    for row in rows:
        if not row.text and not row.merge_into and (row.code or row.description):
            logger.warning("%s has no text, so it is left out.", row.where)
    return [row for row in rows if row.text or row.merge_into]


def rows_of(items: Iterable[object]) -> list[Row]:
    rows = []
    for place, item in enumerate(items):
        if not isinstance(item, str | KeyPoint):
            raise KpaError(f"Key point {place} is {item!r}, not a string. Remove it or give its text.")
        point = KeyPoint(-1 - place, item) if isinstance(item, str) else item
        rows.append(
            Row(
                where=f"Key point {place}",
                text=" ".join(point.text.split()),
                code=point.code,
                id=str(point.id),
                parent="" if point.parent_id is None else str(point.parent_id),
                counted_as=point.counted_as,
                kind=point.kind,
                description=point.description,
                examples=point.examples,
                other_wordings=point.other_wordings,
                side=point.side or "",
                own_columns=point.own_columns,
                is_extracted=is_extracted(point),
                parent_is_id=True,
            )
        )
    return [row for row in rows if row.text]


def split_cell(cell: str) -> tuple[str, ...]:
    """A list in a DataFrame or a JSON file arrives as JSON."""
    try:
        parts = list(map(str, msgspec.json.decode(cell, type=list[str | int])))
    except msgspec.DecodeError:
        parts = re.split(r"[|\n]", cell)
    return tuple(filter(None, (" ".join(part.split()) for part in parts)))


def _is_figure(column: str) -> bool:
    is_of_side = any(re.fullmatch(name.format(".+"), column) for name in SIDE_COLUMNS)
    return is_of_side or column in FIGURES + AUDIT_COLUMNS + CHANGE_COLUMNS


def _is_alone(column: str, figures: Iterable[str]) -> bool:
    """Without the others that kpa writes along with it, a "Change" or an "Estimate" is the analyst's."""
    present = set(map(_as_ours, figures))
    return any(present.intersection(group) == {_as_ours(column)} for group in (AUDIT_COLUMNS, CHANGE_COLUMNS))


def _header(name: str) -> str:
    return "".join(words_of(fold(name))).removesuffix("s")


def _as_ours(name: str) -> str:
    return fold(name).replace(" ", "_")


def _keyword(cell: str) -> str:
    return fold(cell).removesuffix(".")


def _roles(table: Table) -> tuple[dict[str, str], list[str]]:
    """The column of each field, and the columns of categories."""
    named = {_header(name): name for name in reversed(table.columns)}
    found = {role: [named[one] for one in headers.split(", ") if one in named] for role, headers in _FIELDS.items()}
    fields = {role: names[0] for role, names in found.items() if names}
    # Beside a column of parents, "theme" is only a note of the analyst's.
    levels = [] if "parent" in fields else [named[level] for level in _LEVELS if level in named]
    if "text" not in fields:
        # Many codebooks call the label "code", or give a number and a "description".
        if "code" in fields and not all(_IDENTIFIER.fullmatch(cell) for cell in table.columns[fields["code"]] if cell):
            fields["text"] = fields.pop("code")
        elif "description" in fields and (not levels or _repeats(table.columns[levels[-1]])):
            fields["text"] = fields.pop("description")
        else:
            fields["text"] = levels.pop() if levels else _only_text_column(table, fields)
    if "id" in fields and fields.keys().isdisjoint({"code", "parent"}) and not is_ours(table):
        fields["code"] = fields.pop("id")
    return fields, levels


def _repeats(cells: Sequence[str]) -> bool:
    return len(set(filter(None, cells))) < len(cells)


def _only_text_column(table: Table, fields: Mapping[str, str]) -> str:
    if len(table.columns) == 1:
        return table.text_column()
    taken = {*fields.values(), *(name for name in table.columns if is_ours(table) and _is_figure(_as_ours(name)))}
    if others := {name: cells for name, cells in table.columns.items() if name not in taken}:
        with suppress(KpaError):
            return Table(others).likeliest_column()
    raise KpaError(f"It is unclear which of the columns {listed(table.columns)} holds the key points. Head it 'text'.")


def _row(where: str, cells: Mapping[str, str], own: tuple[tuple[str, str], ...]) -> Row:
    for role, cell in cells.items():
        if is_error_cell(cell) and role not in ("parent", "source_row"):  # a look-up of a root's parent fails
            raise KpaError(f"{where} has the spreadsheet error {cell} as its {role}. Type that cell again, as text.")
    kind = _keyword(cells.get("kind", ""))
    if kind not in ("", POINT, THEME):
        raise KpaError(f"{where}: the kind is {cells['kind']!r}. Write {POINT} or {THEME}, or leave it empty.")
    names = {role: _name(cells.get(role, "")) for role in ("code", "id", "parent", "merge_into")}
    lists = {role: split_cell(cells[role]) for role in ("examples", "other_wordings") if role in cells}
    texts = {role: " ".join(cells[role].split()) for role in ("text", "counted_as", "description") if role in cells}
    side = fold(cells["side"]) if "side" in cells else None
    given: dict = {**names, **lists, **texts}
    is_marked = bool(cells.get("source_row")) or _name(cells.get("was_extracted", "")) == "1"
    return Row(where, kind=kind, side=side, own_columns=own, is_extracted=is_marked, **given)


def _name(cell: str) -> str:
    """A spreadsheet writes 1.0 for 1 in a column that has gaps."""
    return found[1] if (found := _WHOLE_NUMBER.fullmatch(cell)) else cell


def _has_headings(rows: Sequence[Row]) -> bool:
    """Whether rows without a code part the others into runs, from the first row on."""
    marks = "".join("c" if row.code else "h" for row in rows if row.text)
    return bool(re.fullmatch("(hc+){2,}", marks))


def _under_headings(rows: Sequence[Row]) -> Iterator[Row]:
    heading = ""
    for row in rows:
        if row.text and not row.code:
            heading = row.id or row.where
            yield replace(row, id=heading, kind=row.kind or THEME)
        else:
            yield replace(row, parent=heading)


def _under_categories(rows: Sequence[Row], levels: Sequence[list[str]]) -> list[Row]:
    themes: dict[tuple[str, ...], Row] = {}
    entries = []
    for row, cells in zip(rows, _filled_down(levels), strict=True):
        names = [" ".join(cell.split()) for cell in cells if cell]
        path: tuple[str, ...] = ()
        for name in names:
            parent, path = themes[path].id if path else "", (*path, _keyword(name))
            themes.setdefault(path, Row(row.where, name, id=f"category {len(themes)}", parent=parent, kind=THEME))
        is_the_category = path and _keyword(row.text) in ("", path[-1])
        if is_the_category and not (themes[path].code or themes[path].description):
            if row.code or row.description:
                theme = themes[path]
                themes[path] = replace(row, text=theme.text, id=theme.id, parent=theme.parent, kind=row.kind or THEME)
        else:
            entries.append(replace(row, parent=themes[path].id if path else ""))
    return [*themes.values(), *entries]


def _filled_down(levels: Sequence[list[str]]) -> list[tuple[str, ...]]:
    """Each row's categories. Where each is written once under its parent, it heads that one's rows down to the next."""
    paths: list[tuple[str, ...]] = [()] * len(levels[0])
    for cells in levels:
        written = [(*path, cell) for path, cell in zip(paths, cells, strict=True)]
        fills = max(Counter(path for path in written if path[-1]).values(), default=0) == 1
        paths = written[:1]
        for path in written[1:]:
            paths.append(paths[-1] if fills and not path[-1] and path[:-1] == paths[-1][:-1] else path)
    return paths
