"""The text of a typed value from JSON, Parquet or a workbook."""

import json
import math
from datetime import datetime, time

from kpa.tables.decoding import unify_line_ends


def cell_text(value: object) -> str:
    """The value as a CSV export would spell it; empty for a missing one."""
    match value:
        case None:
            return ""
        case bytes():
            return cell_text(value.decode("utf-8", "replace"))
        case str():
            # JSON can hold half an emoji, which no output file could.
            return unify_line_ends(value.encode("utf-8", "replace").decode())
        case float() if math.isnan(value):
            return ""
        case float():
            return str(value).removesuffix(".0")
        case datetime() if value.time() == time():
            return value.date().isoformat()
        case bool() | list() | dict():
            return cell_text(json.dumps(value, ensure_ascii=False, default=str))
        case _:
            return str(value)
