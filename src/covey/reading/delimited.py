"""Parse CSV, TSV, and text with one item a line."""

import csv
import io
from collections.abc import Iterator
from itertools import chain, islice

import chardet
import clevercsv

from covey.errors import CoveyError
from covey.reading import limits
from covey.reading.columns import count_words
from covey.reading.header import SAMPLE_ROWS, table_of
from covey.reading.table import Table

_ENCODINGS = [
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256"),
    *("cp932", "cp949", "gb18030", "big5"),
]
_SEPARATORS = [",", ";", "\t", "|"]
_SAMPLE_CHARACTERS = 50_000


def decoded(data: bytes, newline: str | None = None) -> io.TextIOWrapper:
    """Return the text of `data` as a stream."""
    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)
    return io.TextIOWrapper(io.BytesIO(data), found["encoding"] or "utf-8", newline=newline)


def lines_of(data: bytes) -> io.TextIOWrapper:
    """Like `decoded`, with line ends as they are, after refusing what no table could hold."""
    longest = 4 * limits.MAX_CELL_CHARACTERS
    for start in range(0, len(data) - longest, longest):
        if all(data.find(end, start, start + longest) < 0 for end in (b"\n", b"\r")):
            limits.check_cell(longest)
    limits.check_shape(cells=max(data.count(mark.encode()) for mark in [*_SEPARATORS, "\n"]))
    return decoded(data, newline="")


def parse_csv(data: bytes) -> Table:
    """Parse a table with any common separator."""
    stream = lines_of(data)
    return _parse(stream, _separator(stream, _SEPARATORS) or ",")


def parse_text(data: bytes, separators: str = "\t") -> Table:
    """Parse one text a line, or a table if nearly all lines have the same number of cells."""
    stream = lines_of(data)
    if separator := _separator(stream, list(separators)):
        sample = stream.read(_SAMPLE_CHARACTERS)
        rows = [row for row in csv.reader(io.StringIO(sample, ""), delimiter=separator) if row]
        widths = [len(row) for row in rows if any(row[1:])]
        stream.seek(0)
        # In prose a comma has a space after it, and a tab has nothing before it.
        if (
            len(widths) >= 0.75 * len(rows) > 0
            and widths.count(max(set(widths), key=widths.count)) >= 0.9 * len(widths) - 1
            and any(row[0] for row in rows)
            and not any(cell[:1] == " " for cell in next(row for row in rows if any(row[1:])))
        ):
            return _parse(stream, separator)
    lines = [[line.rstrip("\r\n")] for line in islice(stream, limits.MAX_ROWS + 1)]
    return Table(["text"], lines)


def parse_unnamed(data: bytes) -> Table:
    """Parse text that has no file name to say whether it is a table."""
    table = parse_text(data, "".join(_SEPARATORS))
    first, *others = table.column(0)[:SAMPLE_ROWS] or [""]
    lone_word = first.isascii() and first.isidentifier() and others
    if table.header == ["text"] and lone_word and all(count_words(o) != 1 for o in others):
        return parse_csv(data)  # one column, under its header
    return table


def _separator(stream: io.TextIOWrapper, choices: list[str]) -> str | None:
    sample = list(islice(io.StringIO(stream.read(_SAMPLE_CHARACTERS), None), SAMPLE_ROWS))
    stream.seek(0)
    if sample and (stated := _stated_separator(sample[0])):
        return stated
    dialect = clevercsv.Detector().detect("".join(sample), delimiters=choices) if sample else None
    return dialect.delimiter if dialect else None


def _stated_separator(line: str) -> str | None:
    line = line.rstrip("\r\n").strip('"')
    return line[4] if len(line) == 5 and line.lower().startswith("sep=") else None


def _parse(stream: Iterator[str], separator: str) -> Table:
    csv.field_size_limit(limits.MAX_CELL_CHARACTERS)
    first = next(stream, "")
    # A quote that never closes swallows the rows after it, and with them this last line.
    end = "\0end"
    lines = chain(["\n" if _stated_separator(first) else first], stream, [end])
    try:
        *rows, last = islice(csv.reader(lines, delimiter=separator), limits.MAX_ROWS + SAMPLE_ROWS)
    except csv.Error:  # the only fault that a lenient reader finds
        limits.check_cell(limits.MAX_CELL_CHARACTERS + 1)
    if last != [end]:
        limits.check_shape(len(rows))
        raise CoveyError(
            f'a quote in row {len(rows) + 1} never closes. Close it, or double it ("").'
        )
    return table_of(rows, separator)
