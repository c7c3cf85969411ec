"""The base of the `evaluate` modules. They import it by module, since `evaluate` loads the first class it sees."""

from collections.abc import Iterable
from typing import Any

import evaluate

from kpa.errors import KpaError

Row = dict[str, Any]
_MAY_BE_NONE = ("topic", "stance")  # they only name a group


class RowMetric(evaluate.Metric):
    """A metric whose predictions and references are dicts, which may hold more fields than it declares."""

    def add(self, *, prediction: Any = None, reference: Any = None, **rows: Any) -> None:
        """Take one row of each side. `evaluate.combine` names them in the plural."""
        sides = {"predictions": prediction, "references": reference, **rows}
        self.add_batch(**{side: [row] for side, row in sides.items()})

    def add_batch(self, *, predictions: Iterable[Row], references: Iterable[Row]) -> None:
        """Take rows as they are, other fields included."""
        super().add_batch(
            predictions=self._declared(predictions, "predictions"), references=self._declared(references, "references")
        )

    def _declared(self, rows: Iterable[Row], side: str) -> list[Row]:
        fields = list(self.features[side])
        try:
            declared = [{field: row[field] for field in fields} for row in rows]
        except KeyError as error:
            raise KpaError(f"One of the {side} has no {error}. Each needs {fields}.") from None
        except (TypeError, IndexError):
            raise KpaError(f"The {side} are not a list of dicts. Give each as a dict with {fields}.") from None
        for field in fields:
            if field not in _MAY_BE_NONE and _holds_none([row[field] for row in declared]):
                raise KpaError(f"One of the {side} has None in {field!r}. Give a value, or [] for an empty list.")
        return declared


def _holds_none(value: Any) -> bool:
    return any(map(_holds_none, value)) if isinstance(value, list | tuple) else value is None
