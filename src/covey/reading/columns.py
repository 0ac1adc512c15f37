"""Find the text and the labels in a table."""

import re
from collections.abc import Iterable, Iterator, Sequence

from covey.messages.errors import CoveyError, unknown
from covey.reading.date_column import date_column
from covey.reading.people import Names, names_in
from covey.reading.table import Table, place_name

_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff\u0e00-\u0e7f]|(?:^|(?<=\s))\W{0,3}[^\W\d_]{2}")
_SAMPLE = 2000
_SENTENCE_WORDS = 3
#: The title and the abstract, as tables from Web of Science and Scopus call them.
_PAPERS = [("TI", "AB"), ("Article Title", "Abstract"), ("Title", "Abstract")]


def find_column(table: Table, name: str) -> int:
    """Return the index of the column called `name`, whatever its letter case and padding."""
    matches = _called(table, name) or [
        index for index in range(len(table.header)) if place_name(index) == name
    ]
    if not matches:
        raise unknown("column", name, table.titles)
    if len(matches) > 1:
        places = " or ".join(map(place_name, matches))
        raise CoveyError(f"{len(matches)} columns are called {name!r}. Name one as {places}.")
    return matches[0]


def has_column(table: Table, name: str) -> bool:
    """Say whether a column has the name as its title or its question."""
    return bool(_called(table, name))


def first_column(table: Table, names: Sequence[str]) -> int | None:
    """Return the column of the first of some names that the table has."""
    return next((find_column(table, name) for name in names if has_column(table, name)), None)


def _called(table: Table, name: str) -> list[int]:
    def plain(title: str) -> str:
        return " ".join(title.casefold().split())

    for titles in (table.header, table.questions):
        exact = [index for index, title in enumerate(titles) if title == name]
        if matches := exact or [i for i, title in enumerate(titles) if plain(title) == plain(name)]:
            return matches
    return []


def text_columns(table: Table, names: str | Sequence[str], *others: str | None) -> list[int]:
    """Return the named columns or, with no names, the only one that plausibly holds the texts.

    `others` names the columns that serve another purpose.
    """
    if names:
        return [find_column(table, name) for name in ([names] if isinstance(names, str) else names)]
    if not table.rows:
        raise CoveyError("The file has a header but no rows. Give a file with at least one text.")
    if table.text_titles:
        return [table.header.index(title) for title in table.text_titles]
    taken = {find_column(table, name) for name in others if name}
    for paper in _PAPERS:
        if set(paper) <= {title for i, title in enumerate(table.header) if i not in taken}:
            return [table.header.index(title) for title in paper]
    candidates = [index for index in range(len(table.header)) if index not in taken]
    return candidates if len(candidates) == 1 else [_wordiest(table, candidates)]


def _wordiest(table: Table, candidates: list[int]) -> int:
    """Return the one column of free text. Where the choice is in doubt, ask for it."""
    titles, sample = table.titles, table.rows[:_SAMPLE]
    names = {i: names_in(titles[i], [row[i] for row in sample]) for i in candidates}
    wordiness = {
        index: _wordiness(row[index] for row in table.rows)
        for index in candidates
        if names[index] is not Names.SURELY
    }
    if any(score >= _SENTENCE_WORDS and names[i] is Names.NO for i, score in wordiness.items()):
        wordiness = {i: score for i, score in wordiness.items() if names[i] is Names.NO}
    best = max(wordiness.values(), default=0.0)
    if best == 0:
        raise CoveyError(f"No column holds text. Name one with --text: {', '.join(titles)}.")
    plausible = [i for i, score in wordiness.items() if score >= min(_SENTENCE_WORDS, best / 2)]
    if len(plausible) > 1 and (dated := date_column(table)) in plausible:
        plausible.remove(dated)  # the names of days, months and zones are words too
    if len(plausible) > 1:
        listed = ", ".join(repr(titles[index]) for index in plausible)
        raise CoveyError(f"Several columns could hold the text: {listed}. Name one with --text.")
    if names[plausible[0]] is Names.PERHAPS:
        raise CoveyError(
            f"The wordiest column, {titles[plausible[0]]!r}, may hold people's names. "
            f"Name the text with --text: {', '.join(titles)}."
        )
    return plausible[0]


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
