"""Sides as a column gives them: ratings, or stances in words."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import mean

from kpa.coding.rating_cells import Cell, is_placeholder, read_cell
from kpa.coding.rating_scales import STRAY_SHARE, Scale, guessed_scale, missing_codes, scale_to, stated_scale
from kpa.coding.sides import NEGATIVE, NEUTRAL, OPPOSITES, POSITIVE
from kpa.errors import KpaError
from kpa.tables.table import Table, fold, some_of
from kpa.text.non_answers import NonAnswers

STANCE = "stance"
_STARS = ("stars", "star rating", "starrating", "étoiles", "estrellas", "estrelas", "sterne", "stelle", "sterren")
SIDE_COLUMNS = (STANCE, "rating", "sentiment", *_STARS)  # used without being asked for
FOR_AND_AGAINST, AGREEMENT = ({"support", "oppose"}, {"for", "against"}, {"pro", "con"}), {"agree", "disagree"}
MAX_NAMED_SIDES = 5
MOST_SLIPS = 2  # rows with an unknown word among stances; with more, it may name one of its own
LEAST_READABLE = 0.9  # of the cells that say anything, in a column of ratings


@dataclass(frozen=True)
class Ratings:
    """How a column is read."""

    column: str
    cells: Sequence[str]  # of every row, in lower case
    side_of: Mapping[str, str | None]  # None for the middle of the scale; a cell that is no rating is absent
    scale: Scale | None = None  # where the cells are numbers
    is_guess: bool = False  # whether nothing but custom says which end is best
    remark: str = ""  # what the comments say about the reading
    is_stated: bool = False  # whether the user gave the scale

    @property
    def sides(self) -> list[str | None]:
        """Of every row. A blank, or the middle of the scale, has none."""
        return [self.side_of.get(cell) for cell in self.cells]

    def reversed(self) -> "Ratings":
        """With the numbers turned round. "Excellent" is praise on any scale."""
        worded = {text for text in self.side_of if (cell := read_cell(text)) and cell.side in OPPOSITES}
        turned = {text: OPPOSITES.get(side or "") for text, side in self.side_of.items() if text not in worded}
        return replace(self, side_of={**self.side_of, **turned}, scale=self.scale and self.scale.reversed())

    def on(self, scale: Scale) -> "Ratings":
        """With the bare numbers read on that scale, if they fit it and no label puts the best at the other end."""
        numbers = {
            text: cell.number
            for text in set(self.cells)
            if (cell := read_cell(text)) and cell.number is not None and not cell.top and cell.side not in OPPOSITES
            if text in self.side_of or cell.number in scale  # a rare 9 was taken for a code
        }
        fits = all(number in scale or number == 0 for number in numbers.values())
        if not (self.scale and numbers and fits and (self.is_guess or self.scale.rises == scale.rises)):
            return self
        sides = {text: scale.side(number) for text, number in numbers.items()}
        remark = "" if scale == self.scale else f"The frame was read so, though these numbers suggest {self.scale}. "
        return replace(self, side_of={**self.side_of, **sides}, scale=scale, is_guess=False, remark=remark)

    @property
    def notes(self) -> tuple[str, ...]:
        """The reading, unless every value is simply its own side, and the cells that were taken for blanks."""
        blanks = [cell for cell in self.cells if cell and cell not in self.side_of]
        ends = "from against to for" if self._is_stance else "from worst to best"
        advice = f"If that is wrong, state the scale {ends} with --rating-scale."
        reading = f"Column {self.column!r} is read as {self._reading()}. {self.remark}"
        reading = reading.strip() if self.is_stated and not self.remark else reading + advice
        notes = {
            reading: any(cell != side for cell, side in self.side_of.items()),
            f"Column {self.column!r} holds no rating in {len(blanks):,} of its rows ({some_of(blanks)}), "
            "which count as blank.": blanks,
        }
        return tuple(note for note, applies in notes.items() if applies)

    @property
    def _is_stance(self) -> bool:
        return are_stances(self.column, self.side_of.values())

    def _reading(self) -> str:
        if scale := self.scale:
            better, worse = ("above", "below") if scale.rises else ("below", "above")
            # A 0 extends a scale from 1 and leaves its middle alone, so that 5 of 10 stays negative.
            has_zero = any(cell and cell.number == 0 for cell in map(read_cell, self.side_of)) and 0 not in scale
            worst, best = (0 if has_zero and end == 1 else end for end in (scale.worst, scale.best))
            ends = f"a scale from {worst:g} (worst) to {best:g} (best)"
            ends = f"stances from {worst:g} (against) to {best:g} (for)" if self._is_stance else ends
            return f"{ends}: positive {better} {scale.middle:g}, and negative {worse}"
        levels = {side: [cell for cell in self.side_of if self.side_of[cell] == side] for side in self.side_of.values()}
        return "; ".join(sorted(f"{side or 'no side'} for {some_of(cells)}" for side, cells in levels.items()))


def are_stances(column: str | None, sides: Iterable[str | None]) -> bool:
    """Whether a column's sides are for and against something, which no sentiment can overrule, and not ratings."""
    return column is not None and (fold(column) == STANCE or not set(sides) <= {POSITIVE, NEGATIVE, None})


def find_side_column(table: Table, scale: str | None = None) -> str | None:
    """A column whose name and values both say that it holds sides."""
    for column in table.columns:
        if fold(column) in SIDE_COLUMNS:
            try:
                if scale or len(set(read_ratings(table.columns[column], column).side_of.values()) - {None}) > 1:
                    return column
            except KpaError:
                continue
    return None


def read_ratings(values: Sequence[str], column: str, scale: str | None = None) -> Ratings:
    """Ratings fall on two sides, by `scale` if the user states one. Other words name their own sides."""
    folded = {value: fold(value) for value in set(values)}
    cells = [folded[value] for value in values]
    counts = Counter(filter(None, cells))
    stated = None if scale is None else stated_scale(scale)
    read = {text: cell for text in counts if (cell := read_cell(text))}
    read = read if stated else _without_strays(read, counts)
    if isinstance(stated, list):
        levels = _stated_levels(list(map(fold, stated)))
        ratings = Ratings(column, cells, {level: side for level, side in levels.items() if level in counts})
    elif stated or _are_ratings(read, counts):
        ratings = _rated(Ratings(column, cells, {}), read, counts, stated)
    else:
        ratings = Ratings(column, cells, _stances(counts, column))
    if stated and counts and not ratings.side_of:
        raise KpaError(f"No value of column {column!r} is on --rating-scale {scale}. It holds {some_of(counts)}.")
    return replace(ratings, is_stated=bool(stated))


def _stated_levels(levels: Sequence[str]) -> dict[str, str | None]:
    """Each one's side. A scale from "Oppose" to "Support" holds stances, as it does when it is not stated."""
    places, words = Scale(0, len(levels) - 1), [(read_cell(level) or Cell(side=level)).side for level in levels]
    sides = [places.side(place) for place in range(len(levels))]
    if {words[0], words[-1]} in (*FOR_AND_AGAINST, AGREEMENT):
        ends = {NEGATIVE: words[0], POSITIVE: words[-1]}
        own = {words[0]: words[0], words[-1]: words[-1], NEUTRAL: None}
        sides = [own.get(word, ends.get(side or "")) for word, side in zip(words, sides, strict=True)]
    return dict(zip(levels, sides, strict=True))


def _without_strays(read: dict[str, Cell], counts: Counter[str]) -> dict[str, Cell]:
    """A rare number among words would make a scale of them, and a rare "Agree" among ratings would make stances."""
    numbers = {text for text, cell in read.items() if cell.number is not None}
    stances = {text for text, cell in read.items() if cell.side not in (NEUTRAL, *OPPOSITES)} - numbers
    most = STRAY_SHARE * sum(counts[text] for text in read)
    strays = {text for kind in (numbers, stances) if sum(map(counts.__getitem__, kind)) <= most for text in kind}
    rated = {text for text, cell in read.items() if cell.side in OPPOSITES and stances <= strays}  # "1 - Very poor"
    return {text: cell for text, cell in read.items() if text not in strays - rated}


def _are_ratings(read: Mapping[str, Cell], counts: Counter[str]) -> bool:
    non_answers = NonAnswers()
    readable = sum(counts[text] for text in read)
    unknown = [counts[text] for text in counts if not (text in read or is_placeholder(text) or text in non_answers)]
    if all(cell.number is None for cell in read.values()):
        # One unknown word among few may be a side of its own, as "for" and "against" are beside "neutral".
        sides = {cell.side for cell in read.values()} - {NEUTRAL}
        most = STRAY_SHARE * readable if len(sides) > 1 else 0
        most = most if sides <= OPPOSITES.keys() else min(most, MOST_SLIPS)
        if not sides or (len(counts) <= MAX_NAMED_SIDES and max(unknown, default=0) > most):
            return False
    is_one_filler = len(unknown) == 1 and unknown[0] <= readable  # such as "Did not use it"
    return is_one_filler or readable >= LEAST_READABLE * (readable + sum(unknown))


def _stances(counts: Counter[str], column: str) -> dict[str, str | None]:
    names = [text for text in counts if not is_placeholder(text)]
    if len(names) > MAX_NAMED_SIDES:
        raise KpaError(
            f"Column {column!r} holds neither ratings nor at most {MAX_NAMED_SIDES} stances. Name another with "
            "--side-column, list its levels from worst to best with --rating-scale, or use --split-by."
        )
    return {name: name for name in names}


def _rated(ratings: Ratings, read: Mapping[str, Cell], counts: Counter[str], stated: Scale | None) -> Ratings:
    words = {text: None if cell.side == NEUTRAL else cell.side for text, cell in read.items() if cell.number is None}
    rows = [read[text] for text in counts.elements() if text in read]
    bare = Counter(cell.number for cell in rows if cell.number is not None and not cell.top)
    bare = Counter({number: bare[number] for number in bare.keys() - missing_codes(bare)})
    top = _usual_top(Counter(cell.top for cell in rows if cell.top), bare)
    numbers = {
        text: cell.number
        for text, cell in read.items()
        if cell.number is not None and cell.number in (stated or (Scale(0, own) if (own := cell.top or top) else bare))
    }
    if not numbers:
        return replace(ratings, side_of={} if stated else words)
    words = {text: side for text, side in words.items() if side in (None, *OPPOSITES)}  # a stray "Agree" is no side
    scale = stated or (scale_to(top) if top else guessed_scale(bare))
    # A form labels a number wherever it stands. One that is nearly always bare was labelled by its writer.
    forms = {text: one for text, one in numbers.items() if counts[text] >= min(bare[one], 2 + STRAY_SHARE * bare[one])}
    lean = _lean(forms, read, scale)
    sides = {
        text: (scale_to(own) if not stated and (own := read[text].top) else scale).side(number)
        for text, number in numbers.items()
    }
    # Being for a motion is not praise, and a scale around 0 leaves no doubt about its better end.
    is_guess = not (stated or lean) and scale.worst >= 0 and scale.best > 1 and fold(ratings.column) != STANCE
    ratings = replace(ratings, side_of=sides, scale=scale, is_guess=is_guess)
    ratings = ratings.reversed() if lean < 0 and not stated else ratings
    return replace(ratings, side_of={**ratings.side_of, **words, **({} if stated else _labelled(numbers, read))})


def _usual_top(tops: Counter[float], bare: Counter[float]) -> float | None:
    """The 10 of "4/10", if it holds for the `bare` numbers too: not where it is a stray, or more of them exceed it."""
    top = max(tops, key=lambda top: (tops[top], top), default=0)
    beyond = sum(rows for number, rows in bare.items() if number > top)
    return top if tops[top] > max(STRAY_SHARE * bare.total(), beyond) else None


def _lean(numbers: Mapping[str, float], read: Mapping[str, Cell], scale: Scale) -> float:
    """Above 0 if labels such as "5 - Excellent" put the best at the top, below 0 if at the bottom, else 0."""
    good, bad = (
        mean([number for text, number in numbers.items() if read[text].side == side] or [scale.middle])
        for side in (POSITIVE, NEGATIVE)
    )
    return good - bad


def _labelled(numbers: Iterable[str], read: Mapping[str, Cell]) -> dict[str, str | None]:
    """A label knows better than its number: "3 - Good" is praise on any scale."""
    return {text: read[text].side for text in numbers if read[text].side in (POSITIVE, NEGATIVE)}
