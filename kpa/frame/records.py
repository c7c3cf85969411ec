"""The plain records that a summary is made of. `summary.json` stores them field by field."""

from dataclasses import dataclass, field

from kpa.coding.heads import Head

POINT, THEME = "point", "theme"  # a claim ("Parking is too expensive"), or a subject ("Parking")
EMPTY, NON_ANSWER = "empty", "non-answer"  # why a row is skipped
LEFT_OUT = "left out by --where"  # how the reason of such a skipped row starts


@dataclass(frozen=True)
class KeyPoint:
    """An entry of the code frame. Its `id` is its place in `Summary.key_points`; its `code` names it for good."""

    id: int
    text: str
    other_wordings: tuple[str, ...] = ()
    side: str | None = None
    parent_id: int | None = None
    source_row: int | None = None  # None for a supplied key point
    comments: int = 0
    subtree_comments: int = 0
    code: str = ""
    kind: str = ""  # POINT or THEME, once it is worked out
    description: str = ""
    examples: tuple[str, ...] = ()
    counted_as: str = ""  # the wording that it is counted by, which a new `text` leaves alone
    is_new: bool = False  # extracted beside a supplied frame
    own_columns: tuple[tuple[str, str], ...] = ()  # the name and cell of each column that the analyst added
    was_extracted: bool = False  # by an earlier run, so that it is judged again as it was at first


def wording_of(point: KeyPoint) -> str:
    """What it is counted by."""
    return point.counted_as or point.text


def is_extracted(point: KeyPoint) -> bool:
    """By this run or an earlier one, and so not written by the analyst."""
    return point.was_extracted or point.source_row is not None


@dataclass(frozen=True, slots=True)
class Span:
    """A sentence: `start:end` slices the text of `row` as it was read."""

    row: int
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Match:
    """A sentence and a key point, with the matcher's score."""

    key_point_id: int
    row: int
    start: int
    end: int
    score: float


@dataclass(frozen=True)
class Skipped:
    """A row that holds no comment."""

    row: int
    reason: str


@dataclass(frozen=True)
class Counts:
    """`rows = skipped + comments`; shares are of `comments`."""

    rows: int
    skipped: int
    comments: int
    matched_comments: int
    sentences: int
    matched_sentences: int


@dataclass(frozen=True)
class ModelRecord:
    """The matcher behind a summary. `thresholds` has one for `loose`, `normal` and `strict`."""

    name: str
    precision: str
    thresholds: dict[str, float]
    calibrated: bool  # False where the thresholds were derived from the corpus's own scores


@dataclass(frozen=True)
class Wave:
    """What an earlier summary counted with the same frame, to compare with."""

    rows: dict[str, tuple[int, ...]]  # its matching rows, for each code that is still counted in the same way
    weights: tuple[float, ...]  # of every row; a skipped one weighs nothing
    threshold: float
    digest: str = ""  # of its comments; empty if it is known to be the later wave


@dataclass(frozen=True)
class PartName:
    """Which part of a split run a summary is."""

    column: str
    value: str


@dataclass(frozen=True)
class Coding:
    """What it takes to count a frame again in just the same way."""

    heads: dict[str, tuple[Head, ...]] = field(default_factory=dict)  # by code; the first is that of `counted_as`
    space: str = ""  # names the model and topic whose embeddings the heads read
    used_codes: tuple[str, ...] = ()  # of deleted and merged entries too
    has_stances: bool = False  # whether the sides are for and against something, which only a column can tell
    stances: tuple[str, ...] = ()  # their names, with any that the frame has and these comments happen to lack
    rating_scale: str = ""  # on which the side column's numbers were read, worst..best
