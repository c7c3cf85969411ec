"""The text of a typed value from JSON, Parquet or a workbook, and the errors that a spreadsheet leaves in cells."""

import json
import re
import sys
from datetime import datetime, time

import numpy as np

from kpa.runtime.strings import encodable
from kpa.tables.decoding import unify_line_ends

ERROR_CELL = "spreadsheet error"  # why such a row is skipped

# A workbook stores the English names. A CSV file has those shown: here German, French, Spanish, Italian and Dutch.
_ERROR = re.compile(
    r"#[¡¿]?(NAME|NOM|NOMBRE|NOME|NAAM|REF|BEZUG|RIF|VERW|VALUE|WERT|VALEUR|VALORE?|WAARDE"
    r"|DIV/0|NUM|NULL|SPILL|CALC|FIELD|BLOCKED|CONNECT|BUSY|UNKNOWN|ERROR)[!?]"
    r"|#(N/[ABD]|NV|GETTING_DATA)|Err:\d{3}"
)


def is_error_cell(text: str) -> bool:
    """Whether a cell shows a spreadsheet's error, as it does when Excel took `- more buses` for a formula."""
    return bool(_ERROR.fullmatch(text.strip()))


def cell_text(value: object) -> str:
    """The value as a CSV export would spell it; empty for a missing one."""
    match value:
        case _ if value is None or value is getattr(sys.modules.get("pandas"), "NA", None):
            return ""
        case bytes():
            return cell_text(value.decode("utf-8", "replace"))
        case str():
            return unify_line_ends(encodable(value))
        case np.datetime64():
            return cell_text(value.astype("datetime64[us]").item())
        case float() | np.floating() | datetime() if value != value:  # NaN, and pandas' NaT
            return ""
        case float() | np.floating():
            return str(value).removesuffix(".0")
        case datetime() if value.time() == time():
            return value.date().isoformat()
        case bool() | list() | dict():
            return cell_text(json.dumps(value, ensure_ascii=False, default=str))
        case _:
            return str(value)
