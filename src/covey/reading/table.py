"""Read a file into a table whose cells are the strings that were typed."""

import csv
import gzip
import hashlib
import io
import json
import zlib
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import chardet
import clevercsv

from covey.errors import CoveyError

MAX_BYTES = 2**31  # after decompression
_ENCODINGS = [
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256"),
    *("cp932", "cp949", "gb18030", "big5"),
]
_SEPARATORS = [",", ";", "\t", "|"]
_SAMPLE_ROWS = 200


@dataclass(frozen=True)
class Table:
    """A header, and rows that are each as long as it."""

    header: list[str]
    rows: list[list[str]]

    def column(self, index: int) -> list[str]:
        """Return one column's cells."""
        return [row[index] for row in self.rows]

    def digest(self) -> str:
        """Return a hash of the filled cells that no order of rows or columns changes."""
        rows = ("\0".join(sorted(filter(None, map(str.strip, row)))) for row in self.rows)
        hashes = (hashlib.sha256(row.encode(errors="replace")).digest() for row in rows if row)
        return f"{sum(map(int.from_bytes, hashes)) % 16**20:020x}"


def read_table(path: Path) -> Table:
    """Read CSV, TSV, JSON Lines or one text a line, each also gzipped.

    Raises
    ------
    CoveyError
        If the file is missing, of another kind, damaged or empty.
    """
    name = path.name.lower()
    suffix = Path(name.removesuffix(".gz")).suffix
    data = _read_bytes(path, gzipped=name.endswith(".gz"))
    if suffix not in _PARSERS:
        kinds = ", ".join(kind for kind in _PARSERS if kind)
        raise CoveyError(f"Cannot read {suffix} files. Save {path.name} as one of: {kinds}.")
    try:
        found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)
        text = data.decode(found["encoding"] or "utf-8")
        if not text.strip():
            raise CoveyError("it is empty. Give a file with at least one text.")
        return _PARSERS[suffix](text)
    except UnicodeDecodeError:
        raise CoveyError(f"Cannot read {path}: it is not text. Save it as UTF-8.") from None
    except CoveyError as error:
        raise CoveyError(f"Cannot read {path}: {error}") from None


def _read_bytes(path: Path, gzipped: bool) -> bytes:
    data = bytearray()
    try:
        with gzip.open(path) if gzipped else path.open("rb") as file:
            while len(data) <= MAX_BYTES and (block := file.read(2**24)):
                data += block
    except FileNotFoundError:
        raise CoveyError(f"There is no file {path}. Check the path.") from None
    except (OSError, EOFError, zlib.error) as error:
        raise CoveyError(f"Cannot read {path}: {error}. Give a whole, readable file.") from None
    if len(data) > MAX_BYTES:
        raise CoveyError(f"{path} holds over {MAX_BYTES >> 20} MB of text. Split it.")
    return bytes(data)


def _lines(text: str) -> list[str]:
    # str.splitlines would also break at form feeds and U+2028, which occur inside texts.
    return [line.removesuffix("\n") for line in io.StringIO(text, newline=None)]


def _parse_lines(text: str) -> Table:
    return Table(["text"], [[line] for line in _lines(text)])


def _parse_json_lines(text: str) -> Table:
    records: list[dict[str, Any]] = []
    for number, line in enumerate(_lines(text), start=1):
        if not line.strip():
            continue
        try:
            record = json.loads(line, parse_float=_Typed)
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict | str):
            raise CoveyError(f"line {number} is not a JSON object. Put one object on each line.")
        records.append(record if isinstance(record, dict) else {"text": record})
    header = list(dict.fromkeys(key for record in records for key in record))
    return Table(header, [[_cell(record.get(key)) for key in header] for record in records])


class _Typed(float):
    """A JSON number that remembers how it was typed."""

    def __init__(self, typed: str) -> None:
        self.typed = typed


def _cell(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, _Typed):
        return value.typed
    return "" if value is None else json.dumps(value, ensure_ascii=False)


def _parse_csv(text: str) -> Table:
    first, _, rest = text.partition("\n")
    if len(first.strip("\r")) == 5 and first.lower().startswith("sep="):
        separator, text = first[4], "\n" + rest
    else:
        sample = "\n".join(_lines(text[:50_000])[:_SAMPLE_ROWS])
        dialect = clevercsv.Detector().detect(sample, delimiters=_SEPARATORS)
        separator = (dialect and dialect.delimiter) or ","
    rows = _split(text, separator)
    start = _find_header(rows)
    header, body = rows[start], rows[start + 1 :]
    while body and not body[-1]:
        body.pop()
    width = len(header)
    if width == 1:
        # With a single column, a separator is part of the text.
        return Table(header, [[separator.join(row)] for row in body])
    for number, row in enumerate(body, start=start + 2):
        if any(cell.strip() for cell in row[width:]):
            raise CoveyError(
                f"row {number} has {len(row)} cells but the header has {width}. "
                f"Put quotes around texts that contain {separator!r}."
            )
        row[:] = row[:width] + [""] * (width - len(row))
    return Table(header, body)


def _split(text: str, separator: str) -> list[list[str]]:
    csv.field_size_limit(MAX_BYTES - 1)
    # A quote that never closes swallows the rows after it, and with them this last line.
    end = "\0end"
    ended = text + ("" if text.endswith(("\n", "\r")) else "\n") + end
    *rows, last = csv.reader(io.StringIO(ended, newline=""), delimiter=separator)
    if last != [end]:
        raise CoveyError(
            f'a quote in row {len(rows) + 1} never closes. Close it, or double it ("").'
        )
    return rows


def _find_header(rows: list[list[str]]) -> int:
    """Return the index of the header, skipping blank rows and titles above it."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows[:_SAMPLE_ROWS]]
    used = [index for index, count in enumerate(filled) if count]
    if not used:
        raise CoveyError("it has no header and no text. Give a file with at least one text.")
    usual = Counter(filled[index] for index in used).most_common(1)[0][0]
    first = rows[used[0]]
    if len(first) == 1 and first[0].strip().isidentifier() and usual > 1:
        widths = {len(rows[index]) for index in used[1:]}
        if len(widths) > 1 or any(cell.startswith(" ") for cell in rows[used[1]][1:]):
            return used[0]  # one column of unquoted sentences with commas in them
    # A header names every column that is usually filled, but for an unnamed index column.
    return next(
        index
        for index in used
        if filled[index] >= usual - (len(rows[index]) > 1 and not rows[index][0].strip())
    )


_PARSERS = {
    ".csv": _parse_csv,
    ".tsv": _parse_csv,
    ".jsonl": _parse_json_lines,
    ".ndjson": _parse_json_lines,
    ".txt": _parse_lines,
    "": _parse_lines,
}
