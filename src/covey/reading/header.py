"""Find the header in a grid of cells from a spreadsheet or a delimited file."""

import re
import statistics
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from covey.disk.spool import IN_MEMORY, View, spooled
from covey.messages.errors import CoveyError
from covey.reading import limits
from covey.reading.columns import count_words
from covey.reading.exports import export_header
from covey.reading.table import Table, place_name

SAMPLE_ROWS = 200
_FIGURE = re.compile(r"[\W_]*(?:[A-Z]{1,5}-?)?\d[\d\W_TZ]*")  # a number, a date or an id
_SENTENCE_WORDS = 4
_ASKS = re.compile(
    r"[?:]|^(?:please|tell|describe|any|what|why|how)\b|\byour?\b|^(?:\S+ ){0,4}\w+$", re.I
)


def table_of(rows: Sequence[list[str]], separator: str | None = None) -> Table:
    """Return the table below any titles. A `separator` says that the rows were split from text."""
    export = export_header(rows[:SAMPLE_ROWS])
    start = export.last_row if export else _header_row(rows, separator)
    notes = [f"Rows above the header, skipped: {start}."] if start else []
    first, end = export.titles if export else rows[start], len(rows)
    while end > start + 1 and not rows[end - 1]:
        end -= 1

    def body() -> Iterator[list[str]]:
        for row in islice(rows, start + 1, end):
            # With a single column, a separator is part of the text.
            yield [separator.join(row)] if len(first) == 1 and separator else row

    header, above, number = first, [], start + 2
    if export:
        notes = [f"Rows that make up the header: {start + 1}."]
    elif _is_data(first, list(islice(body(), SAMPLE_ROWS))):
        # With no header to stand above, a sparse first row is data too.
        header, above, number = list(map(place_name, range(len(first)))), [*rows[: start + 1]], 1
        notes = ["There is no header, so the columns are called column_1, column_2 and so on."]
    if separator is None:  # a spreadsheet has no stray separators, only columns with no title
        header = header + [""] * (max(map(len, chain(above, body())), default=0) - len(header))
    count = len(above) + end - start - 1
    limits.check_shape(count, count * len(header))
    questions = [*export.questions, *header[len(export.questions) :]] if export else []
    if count > IN_MEMORY and not above and set(map(len, rows)) == {len(header)}:
        evened: Sequence[list[str]] = View(count, lambda row: rows[start + 1 + row])  # no copy
    else:
        evened = spooled(_evened(enumerate(chain(above, body()), number), len(header), separator))
    return Table(header, evened, notes, questions=questions)


def _evened(
    numbered: Iterable[tuple[int, list[str]]], width: int, separator: str | None
) -> Iterator[list[str]]:
    for number, row in numbered:
        if len(row) > width and any(cell.strip() for cell in row[width:]):
            raise CoveyError(
                f"row {number} has {len(row)} cells but the header has {width}. "
                f"Put quotes around texts that contain {separator!r}."
            )
        yield row if len(row) == width else row[:width] + [""] * (width - len(row))


def _header_row(rows: Sequence[list[str]], separator: str | None) -> int:
    """Return the header or, if there is none, the first full row."""
    sample = rows[:SAMPLE_ROWS]
    filled = [sum(bool(cell.strip()) for cell in row) for row in sample]
    used = [index for index, count in enumerate(filled) if count]
    if not used:
        raise CoveyError("it has no header and no text. Give a file with at least one text.")
    usual = Counter(filled[index] for index in used).most_common(1)[0][0]
    first, split = rows[used[0]], [row for row in sample if any(row[1:])]
    if separator and len(first) == 1 and split:
        spaced = sum(any(cell[:1] == " " for cell in row[1:]) for row in split)
        ragged = first[0].isidentifier() and len({len(rows[index]) for index in used[1:]}) > 1
        if ragged or 2 * spaced > len(split):
            return used[0]  # one column of unquoted sentences with commas in them
    full = next(index for index in used if filled[index] >= usual)
    if full == used[0] or not _is_data(rows[full], sample[full + 1 :]):
        return full
    # The first full row is data, so the header is a row above it with a blank title or two.
    above = [index for index in used if index < full and len(rows[index]) > 1]
    return next((i for i in above if not _is_data(rows[i], sample[i + 1 :])), full)


def _is_data(first: list[str], body: Sequence[list[str]]) -> bool:
    """Say whether some cell of the first row is of a kind with those below, and none is a title."""
    alike = False
    for index, cell in enumerate(map(str.strip, first)):
        below = [row[index].strip() for row in body if index < len(row) and row[index].strip()]
        if not cell or not below:
            continue
        words, usual = count_words(cell), statistics.median(map(count_words, below))
        if all(map(_FIGURE.fullmatch, below)):
            as_long = (other for other in below if abs(len(other) - len(cell)) < 3)
            kin = (other[0].isalpha() == cell[0].isalpha() for other in as_long)
            if not (_FIGURE.fullmatch(cell) and any(kin)):
                return False
            alike = True
        elif usual >= _SENTENCE_WORDS and words <= 1:
            return False
        else:
            # A survey's header is a sentence as well, but one that asks for something.
            sentence = words >= _SENTENCE_WORDS and (len(first) == 1 or not _ASKS.search(cell))
            alike |= sentence or (below.count(cell) > 1 and first not in body)
    return alike
