"""Reading a cell as a date, as exports spell it. The time of day and its zone are ignored."""

import re
import unicodedata
from dataclasses import dataclass
from datetime import UTC, date, datetime
from functools import lru_cache

GRAINS = ("day", "month", "quarter", "year")

_TIME = re.compile(
    r"(?:T|\b)\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?(?:\s?(?i:[ap]\.?m\b\.?))?"
    r"(?: ?\(?[A-Z]{1,5}\b\)?)?(?: ?[-+]\d\d?:?\d{0,2})?"  # the zone
    r"|\([月火水木金土日월화수목금토일]\)"  # a weekday in Japanese or Korean
)
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_CERTAIN = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"{_YEAR}(?:[-/.年년] ?(?P<month>\d\d?)(?:[-/.月월] ?(?:(?P<day>\d\d?)[.日일]?)?)?)?",
        rf"(?P<month>\d\d?)[-/.]{_YEAR}",
        rf"{_YEAR}[-/ ]?Q(?P<quarter>[1-4])",
        rf"Q(?P<quarter>[1-4])[-/ ]?{_YEAR}",
    )
]
# With full stops and a short year, only padded numbers count: 1.2.10 is a version.
_THREE_NUMBERS = re.compile(r"\d\d?([-/])\d\d?\1(\d\d){1,2}|\d\d?\. ?\d\d?\. ?\d{4}|\d\d\.\d\d\.\d\d")
_AMONG_WORDS = re.compile(rf"(?<![\d/-])(?:{_THREE_NUMBERS.pattern})(?![\d/-])")
_HAS_WORD = re.compile(r"(?=.*\d)(?=.*[A-Za-z]{3}).{6,50}")
_DEFAULTS = datetime(1904, 1, 1), datetime(1908, 3, 3)  # what differs under the two is not in the text
_FIRST_SHORT_YEAR = 1969  # as POSIX has it


@dataclass(frozen=True)
class Moment:
    """A day, or the first day of the month, quarter or year that a cell names."""

    start: date
    grain: str = "day"


def without_time(cell: str) -> str:
    return " ".join(_TIME.sub(" ", unicodedata.normalize("NFKC", cell)).split()).strip(" ,")


def read_date(text: str, order: str) -> Moment | None:
    """`order`, such as `dmy`, is for three numbers that don't start with a four-digit year."""
    try:
        if found := next(filter(None, (pattern.fullmatch(text) for pattern in _CERTAIN)), None):
            return _moment(**{name: int(digits) for name, digits in found.groupdict().items() if digits})
        if _THREE_NUMBERS.fullmatch(text):
            parts = dict(zip(order, map(int, re.findall(r"\d+", text)), strict=True))
            year = parts["y"] if parts["y"] > 99 else _FIRST_SHORT_YEAR + (parts["y"] - _FIRST_SHORT_YEAR) % 100
            return Moment(date(year, parts["m"], parts["d"]))
    except ValueError:
        return None
    if not (moment := _HAS_WORD.fullmatch(text) and _with_words(text)):
        return None
    numbers = _AMONG_WORDS.search(text)  # as beside a weekday, where dateutil would guess their order
    return read_date(numbers[0], order) if numbers else moment


def doubtful_as_date(cell: str) -> str:
    """20240315, the seconds or milliseconds since 1970, or Excel's "Mar-24". Each could as well be an id or a day."""
    if month := re.fullmatch(r"([A-Za-z]{3})-(\d\d)", cell):
        return f"{month[1]} 20{month[2]}"
    if re.fullmatch(r"[0-9]{10}([0-9]{3})?", cell):
        return datetime.fromtimestamp(int(cell[:10]), UTC).date().isoformat()
    return re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", cell)


def _moment(year: int, quarter: int | None = None, month: int | None = None, day: int | None = None) -> Moment:
    if quarter is not None:
        return Moment(date(year, 3 * quarter - 2, 1), "quarter")
    if month is None:
        return Moment(date(year, 1, 1), "year")
    return Moment(date(year, month, 1), "month") if day is None else Moment(date(year, month, day))


@lru_cache(maxsize=10_000)
def _with_words(text: str) -> Moment | None:
    from dateutil.parser import parse

    try:
        one, other = (parse(text, default=default, ignoretz=True) for default in _DEFAULTS)
    except (ValueError, OverflowError):
        return None
    if (one.year, one.month) != (other.year, other.month):
        return None
    return _moment(one.year, month=one.month, day=one.day if one.day == other.day else None)
