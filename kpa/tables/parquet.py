"""Parquet files."""

from io import BytesIO
from typing import Any

from kpa.errors import KpaError
from kpa.tables import limits
from kpa.tables.cells import cell_text
from kpa.tables.table import Table, unique_names

_BATCH_ROWS = 1024


def read_parquet(data: bytes) -> Table:
    """The columns of a Parquet file, whose size is checked before it is unpacked."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        _check_unpacked_size(data)
        table = pq.ParquetFile(BytesIO(data)).read().flatten()
    except (pa.ArrowException, OSError) as error:
        raise KpaError(f"it is a damaged Parquet file ({error}). Export it again.") from None
    columns = ([cell_text(value) for value in _values(column)] for column in table.columns)
    return Table(dict(zip(unique_names(table.column_names), columns, strict=True)))


def _values(column: Any) -> list[Any]:
    """A database writes a date beyond Python's range for "never" or "not yet"."""
    try:
        return list(column.to_pylist())
    except OverflowError:
        return list(map(_value, column))


def _value(scalar: Any) -> Any:
    try:
        return scalar.as_py()
    except OverflowError:
        return "out of range"


def _check_unpacked_size(data: bytes) -> None:
    """The sizes that a file states count a repeated value once, so the repeats are added up, a batch at a time."""
    import pyarrow.parquet as pq

    about = pq.read_metadata(BytesIO(data))
    groups = [about.row_group(number) for number in range(about.num_row_groups)]
    chunks = [group.column(number) for group in groups for number in range(group.num_columns)]
    limits.check_rows(about.num_rows)
    limits.check_size(sum(group.total_byte_size for group in groups))
    limits.check_shape(sum(chunk.num_values for chunk in chunks), 1)
    coded = {chunk.path_in_schema for chunk in chunks if chunk.has_dictionary_page}
    file, size = pq.ParquetFile(BytesIO(data), read_dictionary=list(coded)), 0
    for group in range(len(groups)):
        for batch in file.iter_batches(_BATCH_ROWS, row_groups=[group]):
            limits.check_size(size := size + sum(map(_unpacked_size, batch.columns)))


def _unpacked_size(array: Any) -> int:
    import pyarrow as pa
    import pyarrow.compute as pc

    if pa.types.is_dictionary(array.type):
        return int(pc.sum(pc.binary_length(array.dictionary).take(array.indices), min_count=0).as_py())
    if pa.types.is_struct(array.type):
        return sum(map(_unpacked_size, array.flatten()))
    return _unpacked_size(array.values) if pa.types.is_nested(array.type) else int(array.nbytes)
