"""Read Parquet files."""

from typing import Any

import polars as pl
from numpy.typing import NDArray

from swarm.errors import InputError
from workers.tables.labels import as_text
from workers.tables.options import Reading, ReadOptions, check_shape, check_size
from workers.tables.table import unique_names


def read_parquet(content: bytes, options: ReadOptions, max_bytes: int) -> Reading:
    scan = pl.scan_parquet(content).drop("__index_level_0__", strict=False)  # pandas' row numbers
    schema, rows = scan.collect_schema(), scan.select(pl.len()).collect().item()
    if not rows or not schema:
        raise InputError("the file has no rows")
    for name, dtype in schema.items():
        if dtype.is_nested():
            raise InputError(f"column {name!r} holds lists or records; save one value per cell")
    check_shape(rows, len(schema), max_bytes)
    size = 8 * rows * len(schema)
    check_size(size, max_bytes)
    table = {}
    notes: list[str] = []
    for name, column in zip(unique_names(schema.names(), notes), scan.collect(), strict=True):
        table[name], text_bytes = _column(column)
        size += text_bytes
        check_size(size, max_bytes)
    return Reading(table, notes)


def _column(column: pl.Series) -> tuple[NDArray[Any], int]:
    """The column's values, and the bytes that its text takes."""
    if column.dtype == pl.Duration:
        column = column.dt.total_seconds(fractional=True)
    if column.dtype in (pl.Date, pl.Datetime):
        return column.to_numpy().astype("datetime64[us]"), 0
    if column.dtype == pl.Time:
        return column.cast(pl.Duration("us")).to_numpy(writable=True), 0
    # Identifiers of more digits would be rounded.
    exact = not column.dtype.is_integer() or not (column.cast(pl.Float64).abs() > 2**53).any()
    if (column.dtype.is_numeric() and exact) or column.dtype in (pl.Boolean, pl.Null):
        return column.cast(pl.Float64).to_numpy(writable=True), 0
    text = column.cast(pl.String)
    return as_text(text), int(text.str.len_bytes().cast(pl.Int64).sum())
