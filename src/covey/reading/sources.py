"""The one reader behind every door: from a file, a folder or standard input to a table."""

import gzip
import io
import os
import re
import sys
import zlib
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from covey.errors import CoveyError
from covey.reading import delimited, documents, limits, records
from covey.reading.table import Table

STANDARD_INPUT = "-"
_PARSERS = {
    **dict.fromkeys([".csv", ".tsv"], delimited.parse_csv),
    **dict.fromkeys([".jsonl", ".ndjson"], records.parse_json_lines),
    ".json": records.parse_json,
    ".parquet": records.parse_parquet,
    ".txt": delimited.parse_text,
    "": delimited.parse_unnamed,
}
_WORKBOOKS = (".xlsx", ".xlsm")
#: How data with no file name begins.
_SIGNATURES = {".xlsx": rb"PK\x03\x04", ".parquet": rb"PAR1", ".json": rb'\W{0,9}[\[{]\s*["{]'}
_BLOCK = 2**24


def read_table(source: str | os.PathLike[str], sheet: str | None = None) -> Table:
    """Read a file, a folder of documents, or "-" for standard input. See docs/files.md.

    Raises
    ------
    CoveyError
        If the input is missing, of another kind, damaged, empty or past a limit.
    """
    path = Path(source)
    if str(path) != STANDARD_INPUT and not path.exists():
        raise CoveyError(f"There is no file {path}. Check the path.")
    try:
        table = documents.read_documents(path) if path.is_dir() else _read_file(path, sheet)
        limits.check_shape(len(table.rows))
        limits.check_cell(max(map(len, chain.from_iterable(table.rows)), default=0))
    except UnicodeError:
        raise CoveyError(f"Cannot read {path}: it is not text. Save it as UTF-8.") from None
    except (OSError, EOFError, zlib.error) as error:
        raise CoveyError(f"Cannot read {path}: {error}. Give a whole, readable file.") from None
    except CoveyError as error:
        raise CoveyError(f"Cannot read {path}: {error}") from None
    return table


def _read_file(path: Path, sheet: str | None) -> Table:
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix in documents.SUFFIXES and suffix not in _PARSERS:
        raise CoveyError("it is a single document. Name the folder that holds the documents.")
    if suffix not in [*_PARSERS, *_WORKBOOKS]:
        kinds = ", ".join(filter(None, [*_PARSERS, *_WORKBOOKS]))
        raise CoveyError(f"{suffix} files are not supported. Save it as one of: {kinds}.")
    if str(path) == STANDARD_INPUT:
        data = _whole(sys.stdin.buffer)
    else:
        limits.check_bytes(path.stat().st_size)
        with path.open("rb") as file:
            data = _whole(file)
    if data.startswith(b"\x1f\x8b"):
        data = _whole(gzip.GzipFile(fileobj=io.BytesIO(data)))
    if not data or data.isspace():
        raise CoveyError("it is empty. Give a file with at least one text.")
    suffix = suffix or next((s for s, start in _SIGNATURES.items() if re.match(start, data)), "")
    if suffix in _WORKBOOKS:
        from covey.reading.workbook import parse_workbook

        return parse_workbook(data, sheet)
    if sheet:
        raise CoveyError("only a workbook has sheets. Leave out --sheet.")
    return _PARSERS[suffix](data)


def _whole(stream: io.BufferedIOBase | BinaryIO) -> bytes:
    data = io.BytesIO()
    while block := stream.read(_BLOCK):
        limits.check_bytes(data.tell() + len(block))
        data.write(block)
    return data.getvalue()
