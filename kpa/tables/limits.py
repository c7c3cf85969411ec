"""How large an input may be. Each limit is far above a real survey."""

from kpa.errors import KpaError

MAX_BYTES = 500_000_000
MAX_ROWS = 2_000_000
MAX_CELLS = 200_000_000
MAX_CELL_LENGTH = 1_000_000


def check_size(size: int) -> None:
    """Refuse a file, or the unpacked content of one, of too many bytes."""
    if size > MAX_BYTES:
        raise KpaError(
            f"it holds over {MAX_BYTES // 10**6} MB, the limit. Split it, or drop the columns you don't need."
        )


def check_rows(rows: int) -> None:
    """Refuse a table of too many rows."""
    if rows > MAX_ROWS:
        raise KpaError(f"it has over {MAX_ROWS:,} rows, the limit. Split it, or take a sample.")


def check_shape(rows: int, columns: int) -> None:
    """Refuse a table of too many cells. Empty ones take no room in most files, but do in memory."""
    if rows * columns > MAX_CELLS:
        raise KpaError(f"it has over {MAX_CELLS:,} cells, the limit. Split it, or drop the columns you don't need.")


def check_column(column: str, cells: list[str]) -> None:
    """Refuse a column with too many cells, or too long a one."""
    check_rows(len(cells))
    for number, cell in enumerate(cells, start=1):
        if len(cell) > MAX_CELL_LENGTH:
            raise KpaError(
                f"data row {number} has {len(cell):,} characters in column {column!r}, and the limit is "
                f"{MAX_CELL_LENGTH:,}. Give each comment a row of its own."
            )
