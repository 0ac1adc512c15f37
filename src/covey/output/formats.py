"""Write a table as CSV, Parquet or JSON Lines."""

import json
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from covey.disk.spreadsheet import write_csv
from covey.messages.errors import CoveyError
from covey.reading.table import Table, unique_titles

_XLSX_ROWS, _XLSX_COLUMNS, _XLSX_CHARACTERS = 1_048_575, 16_380, 32_767

Rows = Iterable[Sequence[Any]]


def check_fits(table: Table, formats: Sequence[str]) -> None:
    """Refuse, before any work, a table that xlsx would cut short."""
    if "xlsx" in formats and (
        len(table.rows) > _XLSX_ROWS
        or len(table.header) > _XLSX_COLUMNS
        or max(map(len, chain(table.header, chain.from_iterable(table.rows)))) > _XLSX_CHARACTERS
    ):
        raise CoveyError(
            f"An xlsx sheet holds {_XLSX_ROWS:,} rows and {_XLSX_CHARACTERS:,} characters a cell, "
            "and this input has more. Use --format parquet, or the CSV."
        )


def write_table(path: Path, header: list[str], rows: Rows) -> None:
    """Write by the path's suffix. A string stays a string, and None is an empty cell."""
    _WRITERS[path.suffix](path, header, rows)


def _csv(path: Path, header: list[str], rows: Rows) -> None:
    write_csv(path, header, rows, spell=_rounded)


def _rounded(value: Any) -> str:
    return f"{value:.3f}" if isinstance(value, float) else str(value).lower()


def _json_lines(path: Path, header: list[str], rows: Rows) -> None:
    titles = unique_titles(header)
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="\n") as file:
        for row in rows:
            print(json.dumps(dict(zip(titles, row, strict=True)), ensure_ascii=False), file=file)


def _parquet(path: Path, header: list[str], rows: Rows) -> None:
    import pyarrow
    from pyarrow import parquet

    columns = [list(map(encodable, column)) for column in zip(*rows, strict=True)]
    table = pyarrow.table(columns or [[]] * len(header), names=unique_titles(header))
    parquet.write_table(table, path)


def encodable(value: Any) -> Any:
    """Half an emoji, which JSON can hold, is not valid UTF-8."""
    return value.encode(errors="replace").decode() if isinstance(value, str) else value


_WRITERS = {".csv": _csv, ".parquet": _parquet, ".jsonl": _json_lines}
