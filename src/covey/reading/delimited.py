"""Parse CSV, TSV, and text with one item a line."""

import csv
import io
from collections.abc import Iterator
from itertools import chain, count, islice
from typing import Any

from covey.disk.spool import spooled
from covey.messages.errors import CoveyError
from covey.reading import limits
from covey.reading.columns import count_words
from covey.reading.decoding import lines_of
from covey.reading.header import SAMPLE_ROWS, table_of
from covey.reading.table import Table

_SEPARATORS = [",", ";", "\t", "|"]
_SAMPLE_CHARACTERS = 50_000


def counted_lines(data: bytes) -> io.TextIOWrapper:
    """Return the lines with their ends as they are, after refusing what no table could hold."""
    limits.check_shape(cells=max(data.count(mark.encode()) for mark in [*_SEPARATORS, "\n"]))
    return lines_of(data)


def parse_csv(data: bytes) -> Table:
    """Parse a table with any common separator."""
    stream = counted_lines(data)
    return _parse(stream, _separator(stream, _SEPARATORS) or ",")


def parse_text(data: bytes, separators: str = "\t") -> Table:
    """Parse one text a line, or a table if nearly all lines have the same number of cells."""
    stream = counted_lines(data)
    if separator := _separator(stream, list(separators)):
        sample = stream.read(_SAMPLE_CHARACTERS)
        rows = [row for row in csv.reader(io.StringIO(sample, ""), delimiter=separator) if row]
        widths = [len(row) for row in rows if any(row[1:])]
        first = next((row for row in rows if any(row[1:])), [])
        stream.seek(0)
        # In prose a comma has a space after it, and a tab has nothing before it.
        if (
            len(widths) >= 0.75 * len(rows) > 0
            and widths.count(max(set(widths), key=widths.count)) >= 0.9 * len(widths) - 1
            and any(row[0] for row in rows)
            and (_spaced(first) or not any(cell[:1] == " " for cell in first))
        ):
            return _parse(stream, separator)
    return parse_lines(data)


def parse_lines(data: bytes) -> Table:
    """Parse one text a line."""
    lines = islice(counted_lines(data), limits.MAX_ROWS + 1)
    return Table(["text"], spooled([line.rstrip("\r\n")] for line in lines))


def parse_unnamed(data: bytes) -> Table:
    """Parse text that has no file name to say whether it is a table."""
    table = parse_text(data, "".join(_SEPARATORS))
    first, *others = [row[0] for row in table.rows[:SAMPLE_ROWS]] or [""]
    lone_word = first.isascii() and first.isidentifier() and others
    if table.header == ["text"] and lone_word and all(count_words(o) != 1 for o in others):
        return parse_csv(data)  # one column, under its header
    return table


def _spaced(titles: list[str]) -> bool:
    """Say whether a row is a header typed with a space after each separator."""
    return (
        len(titles) > 1
        and all(t[:1] == " " for t in titles[1:])
        and all(count_words(t) < 3 or t.rstrip().endswith("?") for t in titles)
    )


def _separator(stream: io.TextIOWrapper, choices: list[str]) -> str | None:
    top = stream.read(_SAMPLE_CHARACTERS).replace("\0", "")
    sample = list(islice(io.StringIO(top, None), SAMPLE_ROWS))
    stream.seek(0)
    if sample and (stated := _stated_separator(sample[0])):
        return stated
    import clevercsv  # slow to import, and other formats do without it

    dialect = clevercsv.Detector().detect("".join(sample), delimiters=choices) if sample else None
    return dialect.delimiter if dialect else None


def _stated_separator(line: str) -> str | None:
    line = line.rstrip("\r\n").strip('"')
    return line[4] if len(line) == 5 and line.lower().startswith("sep=") else None


def _parse(stream: io.TextIOWrapper, separator: str) -> Table:
    csv.field_size_limit(limits.MAX_CELL_CHARACTERS)
    numbers = count(1)
    try:
        counted = zip(_rows(stream, separator, strict=True), numbers, strict=False)
        rows = spooled(row for row, _ in counted)
    except csv.Error as error:
        if "field limit" in str(error):
            limits.check_cell(limits.MAX_CELL_CHARACTERS + 1)
        # Some programs never quote a cell, so that a text may start with a quote of its own.
        number, unclosed = next(numbers), "end of data" in str(error)
        rows = spooled(_rows(stream, separator, quoting=csv.QUOTE_NONE))
        widths = [len(row) for row in rows if row]
        if (unclosed and separator != "\t") or (widths[0] > 1 and len(set(widths)) > 1):
            fault = "never closes" if unclosed else "closes in the middle of a cell"
            raise CoveyError(
                f'a quote in row {number} {fault}. Mend it, or double it ("").'
            ) from None
    limits.check_shape(len(rows) - SAMPLE_ROWS + 1)
    return table_of(rows, separator)


def _rows(stream: io.TextIOWrapper, separator: str, **options: Any) -> Iterator[list[str]]:
    stream.seek(0)
    first = next(stream, "")
    spaced = _spaced(first.split(separator))
    lines = chain(["\n" if _stated_separator(first) else first], stream)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=spaced, **options)
    return islice(reader, limits.MAX_ROWS + SAMPLE_ROWS)
