"""The choices behind a summary. Each is a flag of `kpa summarize` and a keyword of `kpa.summarize`."""

from dataclasses import dataclass, field, fields
from typing import Any

from kpa.errors import KpaError
from kpa.hierarchy.builders import BUILDERS
from kpa.runtime.hardware import PRECISIONS

STRICTNESSES = ("loose", "normal", "strict")


def _option(default: Any, help: str, **more: Any) -> Any:
    """`help` and `more` are given to argparse."""
    return field(default=default, metadata={"help": help, **more})


@dataclass(frozen=True)
class Settings:
    text_column: str | None = _option(
        None, "the column of comments; repeat it to summarise several questions", action="append", metavar="COLUMN"
    )
    key_points: tuple[str, ...] = _option(
        (), "count against these: a list, a codebook, an edited sheet or an earlier summary", metavar="FILE_OR_DIR"
    )
    extend: bool = _option(False, "extract further key points beside those supplied", action="store_true")
    max_key_points: int | None = _option(None, "at most this many key points in all", type=int, metavar="N")
    min_count: int | None = _option(
        None, "the fewest comments for an extracted key point; by default it grows with the file", type=int, metavar="N"
    )
    granularity: str = _option("normal", "how finely points are told apart", choices=("coarse", "normal", "fine"))
    strictness: str = _option("normal", "how close a match must be", choices=STRICTNESSES)
    threshold: float | None = _option(None, "the least score of a match, in place of --strictness", type=float)
    topic: str | None = _option(
        None, "what all comments are about, or a column that says so; it then doesn't count towards a match"
    )
    sides: str = _option("auto", "summarise praise and complaint apart", choices=("auto", "always", "never"))
    side_column: str | None = _option(None, "a column of stances or ratings that gives the sides", metavar="COLUMN")
    compare_by: str | tuple[str, ...] | None = _option(
        None, "compare the shares of this column's groups; may be repeated", action="append", metavar="COLUMN"
    )
    weight_column: str | None = _option(None, "survey weights, applied to shares", metavar="COLUMN")
    model: str = _option("default", "default, accurate (slower), multilingual, a folder or a Hub id", metavar="ID")
    revision: str | None = _option(None, "the Hub revision of --model")
    precision: str = _option("auto", "of the models' arithmetic", choices=PRECISIONS)
    scorer: str = _option(
        "auto",
        "what relates key points: bininc, weedsprec, clarkede, binc, apinc, text (a model, from the wordings), "
        "combined (that model with the sentences too; auto's choice), or a scorer: default, multilingual, "
        "a folder or a Hub id",
        metavar="NAME",
    )
    builder: str = _option("tncf", "what arranges them", choices=tuple(BUILDERS))
    question: str | None = _option(None, "what people were asked, or a column that holds it", metavar="TEXT")
    export: str = _option("none", "a further copy of coded.csv: sav is for SPSS", choices=("none", "sav"))
    non_answer: tuple[str, ...] = _option(
        (), "skip comments that say only this, like n/a; may be repeated", action="append", metavar="TEXT"
    )
    period: str = _option(
        "auto",
        "how --compare-by groups dates; none leaves them as written",
        choices=("auto", "day", "month", "quarter", "year", "none"),
    )
    date_order: str = _option("auto", "how to read a date such as 01/02/25", choices=("auto", "dmy", "mdy", "ymd"))
    title: str | None = _option(None, "the report's heading, in place of the question", metavar="TEXT")
    rating_scale: str | None = _option(
        None, "the ratings from worst to best: 1..5, 7..1, or levels such as low,medium,high", metavar="WORST..BEST"
    )
    where: tuple[str, ...] = _option(
        (), "keep only these rows, or drop them with !=; may be repeated", action="append", metavar="COLUMN=VALUE"
    )
    sheet: str | None = _option(None, "the sheet of a workbook, by its name or its number from 1", metavar="NAME")
    judge: str = _option(
        "auto",
        "what checks the matches: auto (a shipped verifier), none, a matcher's ID, or a model at --judge-url",
        metavar="ID",
    )
    coded_column: str | None = _option(
        None, "where some rows are coded already, by code or label, with | between several", metavar="COLUMN"
    )
    flat: bool = _option(False, "put no key point under another, unless it is supplied so", action="store_true")
    scorer_revision: str | None = _option(None, "the Hub revision of --scorer", metavar="REVISION")

    @property
    def compared_columns(self) -> tuple[str, ...]:
        """`compare_by` is a plain string where it names one column."""
        return (self.compare_by,) if isinstance(self.compare_by, str) else tuple(self.compare_by or ())

    def check(self) -> None:
        for setting in fields(self):
            value, choices = getattr(self, setting.name), setting.metadata.get("choices")
            if choices and value not in choices:
                raise KpaError(f"{flag_of(setting.name)} is {value!r}. Choose from {', '.join(choices)}.")
            is_count = setting.metadata.get("type") is int and value is not None
            if is_count and not (isinstance(value, int) and value >= 1):
                raise KpaError(f"{flag_of(setting.name)} is {value!r}, and must be a whole number from 1 up.")
        if self.threshold is not None and not (isinstance(self.threshold, int | float) and 0 < self.threshold <= 1):
            raise KpaError(f"--threshold is {self.threshold!r}, and must be above 0 and at most 1.")
        if self.max_key_points and len(self.key_points) > self.max_key_points:
            raise KpaError(
                f"{len(self.key_points)} key points are supplied, and --max-key-points is {self.max_key_points}. "
                "Raise it, or supply fewer."
            )


def flag_of(name: str) -> str:
    return "--" + name.replace("_", "-")
