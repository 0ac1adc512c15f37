"""Find the header in a grid of cells from a spreadsheet or a delimited file."""

import re
import statistics
from collections import Counter

from covey.errors import CoveyError
from covey.reading import limits
from covey.reading.columns import count_words
from covey.reading.table import Table, place_name

SAMPLE_ROWS = 200
_FIGURE = re.compile(r"[\W_]*(?:[A-Z]{1,5}-?)?\d[\d\W_TZ]*")  # a number, a date or an id
_SENTENCE_WORDS = 4


def table_of(rows: list[list[str]], separator: str | None = None) -> Table:
    """Return the table below any titles. A `separator` says that the rows were split from text."""
    start = _first_full_row(rows, separator)
    notes = [f"Rows above the header, skipped: {start}."] if start else []
    first, body = rows[start], rows[start + 1 :]
    while body and not body[-1]:
        body.pop()
    if len(first) == 1 and separator:  # with a single column, a separator is part of the text
        body = [[separator.join(row)] for row in body]
    if _is_data(first, body[:SAMPLE_ROWS]):
        # With no header to stand above, a sparse first row is data too.
        body, start = [*rows[:start], first, *body], -1
        first = [place_name(index) for index in range(len(first))]
        notes = ["There is no header, so the columns are called column_1, column_2 and so on."]
    if separator is None:  # a spreadsheet has no stray separators, only columns with no title
        first = first + [""] * (max(map(len, body), default=0) - len(first))
    width = len(first)
    limits.check_shape(len(body), len(body) * width)
    for number, row in enumerate(body, start=start + 2):
        if len(row) != width:
            if any(cell.strip() for cell in row[width:]):
                raise CoveyError(
                    f"row {number} has {len(row)} cells but the header has {width}. "
                    f"Put quotes around texts that contain {separator!r}."
                )
            row[:] = row[:width] + [""] * (width - len(row))
    return Table(first, body, notes)


def _first_full_row(rows: list[list[str]], separator: str | None) -> int:
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows[:SAMPLE_ROWS]]
    used = [index for index, count in enumerate(filled) if count]
    if not used:
        raise CoveyError("it has no header and no text. Give a file with at least one text.")
    usual = Counter(filled[index] for index in used).most_common(1)[0][0]
    first = rows[used[0]]
    if separator and len(first) == 1 and first[0].strip().isidentifier() and usual > 1:
        widths = {len(rows[index]) for index in used[1:]}
        if len(widths) > 1 or any(cell.startswith(" ") for cell in rows[used[1]][1:]):
            return used[0]  # one column of unquoted sentences with commas in them
    # A header names every column that is usually filled, but for a blank or two. A title is alone.
    least = max(min(usual, 2), usual - max(1, usual // 4))
    return next(
        index
        for index in used
        if filled[index] >= least or (usual == 2 == len(rows[index]) and not rows[index][0].strip())
    )


def _is_data(first: list[str], body: list[list[str]]) -> bool:
    """Say whether some cell of the first row is of a kind with those below, and none is a title."""
    alike = False
    for index, cell in enumerate(map(str.strip, first)):
        below = [row[index].strip() for row in body if index < len(row) and row[index].strip()]
        if not cell or not below:
            continue
        words, usual = count_words(cell), statistics.median(map(count_words, below))
        if all(map(_FIGURE.fullmatch, below)):
            if not _FIGURE.fullmatch(cell):
                return False
            alike = True
        elif usual >= _SENTENCE_WORDS and words <= 1:
            return False
        else:
            # A survey's header is a sentence as well, so one counts only where it stands alone.
            repeated = below.count(cell) > 1 and first not in body
            alike |= repeated or (len(first) == 1 and words >= _SENTENCE_WORDS)
    return alike
