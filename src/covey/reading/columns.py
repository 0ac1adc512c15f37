"""Find the text and the labels in a table."""

import re
from collections.abc import Iterable, Iterator, Sequence

from covey.errors import CoveyError, unknown
from covey.reading.table import Table, place_name, unique_titles

_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff\u0e00-\u0e7f]|(?:^|(?<=\s))\W{0,3}[^\W\d_]{2}")
_SAMPLE = 2000
_DATE = re.compile(
    r"(?:\d\d?([/-])\d\d?\1\d\d|\d\d?\.\d\d?\.\d{4}|\d\d\.\d\d\.\d\d(?!\.))|\d{4}[./-]\d\d?[./-]\d|.{0,16}\b(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)"
    r"[a-z]*\W.{0,7}\d\d[\d\s:.+apmutcgz-]*$",
    re.IGNORECASE,
)


def find_column(table: Table, name: str) -> int:
    """Return the index of the column called `name`, whatever its letter case and padding."""
    found = [index for index, title in enumerate(table.header) if title == name] or [
        index
        for index, title in enumerate(table.header)
        if title.strip().casefold() == name.strip().casefold()
    ]
    found = found or [index for index in range(len(table.header)) if place_name(index) == name]
    if not found:
        raise unknown("column", name, unique_titles(table.header))
    if len(found) > 1:
        places = " or ".join(map(place_name, found))
        raise CoveyError(f"{len(found)} columns are called {name!r}. Name one as {places}.")
    return found[0]


def has_column(table: Table, name: str) -> bool:
    """Say whether `find_column` would know the name."""
    return name.strip().casefold() in (title.strip().casefold() for title in table.header)


def text_columns(table: Table, names: str | Sequence[str], *others: str | None) -> list[int]:
    """Return the named columns or, with no names, the only one that plausibly holds the texts.

    `others` names the columns that serve another purpose.
    """
    if names:
        return [find_column(table, name) for name in ([names] if isinstance(names, str) else names)]
    if not table.rows:
        raise CoveyError("The file has a header but no rows. Give a file with at least one text.")
    if table.text_column is not None:
        return [table.text_column]
    taken = {find_column(table, name) for name in others if name}
    candidates = [index for index in range(len(table.header)) if index not in taken]
    if len(candidates) == 1:
        return candidates
    wordiness = {index: _wordiness(row[index] for row in table.rows) for index in candidates}
    best = max(wordiness.values(), default=0.0)
    if best == 0:
        raise CoveyError(f"No column holds text. Name one with --text: {', '.join(table.header)}.")
    plausible = [index for index, score in wordiness.items() if score >= min(3, best / 2)]
    if len(plausible) > 1:
        titles = ", ".join(repr(unique_titles(table.header)[index]) for index in plausible)
        raise CoveyError(f"Several columns could hold the text: {titles}. Name one with --text.")
    return plausible


def count_words(cell: str) -> int:
    """Count the words at the start of a cell. Numbers and ids are none."""
    return len(_WORD.findall(cell[:1000]))


def _wordiness(cells: Iterable[str]) -> float:
    """Return the words per filled cell, counting a repeated value once.

    Ids and dates have no words and categories repeat, so free text stands out.
    """
    distinct: set[str] = set()
    filled = 0
    for filled, cell in enumerate(filter(str.strip, cells), start=1):  # noqa: B007
        distinct.add(cell)
        if len(distinct) == _SAMPLE:
            break
    if not distinct:
        return 0.0
    words = sum(map(count_words, distinct)) / len(distinct)
    variety = len(distinct) / min(filled, _SAMPLE)
    # Long values are text even when they repeat.
    return words if words >= 6 else words * variety


def date_column(table: Table) -> int | None:
    """Return the first column whose cells look like dates."""
    for index in range(len(table.header)):
        cells = [row[index].strip() for row in table.rows[:200] if row[index].strip()]
        if cells and sum(len(c) < 50 and bool(_DATE.match(c)) for c in cells) >= 0.8 * len(cells):
            return index
    return None


def texts_of(table: Table, columns: Sequence[int]) -> Iterator[str]:
    """Yield each row's text: its cells in `columns`, one under the other."""
    return ("\n".join([row[i] for i in columns if row[i].strip()]) for row in table.rows)


def labels_of(table: Table, name: str | None, required: bool = True) -> list[str]:
    """Return a label column, if one is named. An empty label marks a row that is not scored."""
    if not name:
        return [""] * len(table.rows)
    labels = [cell.strip() for cell in table.column(find_column(table, name))]
    if required and not any(labels):
        raise CoveyError(f"The label column {name!r} is empty. Name another, or leave it out.")
    return labels
