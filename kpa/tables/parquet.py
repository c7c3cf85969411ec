"""Parquet files."""

from io import BytesIO

from kpa.errors import KpaError
from kpa.tables import limits
from kpa.tables.cells import cell_text
from kpa.tables.table import unique_names


def read_parquet(data: bytes, text_column: str | None) -> dict[str, list[str]]:
    """The columns of a Parquet file, whose size is checked before it is unpacked."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        file = pq.ParquetFile(BytesIO(data))
        limits.check_rows(file.metadata.num_rows)
        limits.check_size(sum(file.metadata.row_group(i).total_byte_size for i in range(file.num_row_groups)))
        table = file.read().flatten()
    except (pa.ArrowException, OSError) as error:
        raise KpaError(f"it is a damaged Parquet file ({error}). Export it again.") from None
    columns = ([cell_text(value) for value in column.to_pylist()] for column in table.columns)
    return dict(zip(unique_names(table.column_names), columns, strict=True))
