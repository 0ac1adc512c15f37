"""Turn input columns of numbers or dates into numbers and dates, where that loses nothing."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from typing import Any

from covey.reading.batch import Batch

#: No leading zero or plus, as in ids and phone numbers, and few enough digits to show in full.
_NUMBER = re.compile(r"-?(?!(?:\d\.?){16})(?:0|[1-9][0-9]{0,10})(?:\.[0-9]+)?")
_ISO_DATE = re.compile(r"[12][0-9]{3}-[0-9]{2}-[0-9]{2}(?:[ T][0-9]{2}:[0-9]{2}(?::[0-9]{2})?)?")
_FIRST_DAY = datetime(1900, 3, 1)  # that spreadsheets agree on


def typed_rows(batch: Batch, rows: Iterable[Sequence[Any]]) -> Iterator[list[Any]]:
    """Convert the input's cells, which come first in each row. The texts always stay text."""
    columns = set(range(len(batch.table.header))) - set(batch.text_columns)
    readers = {c: read for c in columns if (read := _reader(batch.table.column(c)))}
    dated, dates = batch.date_column, [] if batch.dates is None else batch.dates.tolist()
    for number, row in enumerate(map(list, rows)):
        for column, read in readers.items():
            row[column] = read(row[column]) if row[column] else None
        if dated is not None and dated not in readers and dates[number] >= _FIRST_DAY:
            row[dated] = dates[number].to_pydatetime()
        yield row


def _reader(cells: list[str]) -> Callable[[str], Any] | None:
    filled = set(cells) - {""}
    if all(map(_NUMBER.fullmatch, filled)):
        return float
    return datetime.fromisoformat if all(map(_is_date, filled)) else None


def _is_date(cell: str) -> bool:
    try:
        return bool(_ISO_DATE.fullmatch(cell)) and datetime.fromisoformat(cell) >= _FIRST_DAY
    except ValueError:
        return False
