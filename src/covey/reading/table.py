"""A table whose cells are the strings that were typed."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Table:
    """A header, and rows that are each as long as it. Many rows are kept on disk.

    Attributes
    ----------
    notes
        What the reader skipped or assumed, for the report.
    text_titles
        The columns that hold the texts, where the kind of input says so.
    questions
        For a survey whose header has codes such as Q1, the question of each column.
    """

    header: list[str]
    rows: Sequence[list[str]]
    notes: list[str] = field(default_factory=list, compare=False)
    text_titles: Sequence[str] = field(default=(), compare=False)
    questions: Sequence[str] = field(default=(), compare=False)

    @property
    def titles(self) -> list[str]:
        """A distinct name for each column, as messages show it."""
        return unique_titles(list(self.questions or self.header))

    def column(self, index: int) -> list[str]:
        """Return one column's cells."""
        return [row[index] for row in self.rows]

    def digest(self) -> str:
        """Return a hash of the filled cells that no order of rows or columns changes."""
        rows = ("\0".join(sorted(filter(None, map(str.strip, row)))) for row in self.rows)
        hashes = (hashlib.sha256(row.encode(errors="replace")).digest() for row in rows if row)
        return f"{sum(map(int.from_bytes, hashes)) % 16**20:020x}"


def place_name(index: int) -> str:
    """Return the name by which any column can be called, whatever its header."""
    return f"column_{index + 1}"


def unique_titles(header: list[str]) -> list[str]:
    """Give blank and repeated titles the names of their places."""
    titles: dict[str, None] = {}
    for index, title in enumerate(header):
        if not title.strip() or title in titles:
            title = place_name(index)
            while title in titles or title in header:
                title += "_"
        titles[title] = None
    return list(titles)
