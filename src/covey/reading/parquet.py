"""Parse Parquet, with each value spelt as it was stored."""

import io
from collections.abc import Iterator
from typing import Any

import pyarrow
from pyarrow import parquet, types

from covey.disk.spool import spooled
from covey.messages.errors import CoveyError
from covey.reading import limits
from covey.reading.records import cell_of
from covey.reading.table import Table


def parse_parquet(data: bytes) -> Table:
    """Parse Parquet. A value that is not text is spelt as Python spells it."""
    try:
        # In nanoseconds, Spark's INT96 times would wrap around after the year 2262.
        file = parquet.ParquetFile(io.BytesIO(data), coerce_int96_timestamp_unit="us")
        about, header = file.metadata, file.schema_arrow.names
        limits.check_shape(about.num_rows, about.num_rows * about.num_columns)
        groups = map(about.row_group, range(about.num_row_groups))
        limits.check_bytes(sum(group.total_byte_size for group in groups))
        rows = spooled(_rows(file))
    except (pyarrow.ArrowException, OSError) as error:
        raise CoveyError(f"it is not a whole Parquet file ({error}). Export it again.") from None
    return Table(header, rows)


def _rows(file: Any) -> Iterator[list[str]]:
    size = 0
    for batch in file.iter_batches(batch_size=64):  # a dictionary can expand many times over
        limits.check_bytes(size := size + batch.nbytes)
        columns = (map(cell_of, _values(column)) for column in batch.columns)
        yield from map(list, zip(*columns, strict=True))


def _values(column: Any) -> list[Any]:
    kind = column.type
    if types.is_dictionary(kind):
        return _values(column.dictionary_decode())
    if types.is_float16(kind) or types.is_float32(kind):
        # NumPy prints the fewest digits that give the same narrow float again.
        numbers = column.to_numpy(zero_copy_only=False)
        return [float(str(number)) if number == number else None for number in numbers]
    if types.is_temporal(kind):
        return [_time(column, place) for place in range(len(column))]
    return list(map(_nested, column)) if types.is_nested(kind) else column.to_pylist()


def _time(column: Any, place: int) -> Any:
    try:
        return column[place].as_py()
    except OverflowError, ValueError:  # Python's dates end with the year 9999, and NumPy's do not
        return str(column.to_numpy(zero_copy_only=False)[place]).replace("T", " ")


def _nested(value: Any) -> Any:
    if not value.is_valid:
        return None
    if types.is_struct(value.type):
        return {name: _values(pyarrow.repeat(part, 1))[0] for name, part in value.items()}
    if types.is_map(value.type):
        return [list(pair.values()) for pair in _values(value.values)]
    return _values(value.values)
