"""Write CSV that a spreadsheet opens correctly and never runs."""

import csv
import re
from collections.abc import Callable, Iterable
from itertools import chain
from pathlib import Path
from typing import Any

_FORMULA = re.compile(r"\s*[=+\-@]")
_NUMBER = re.compile(
    r"\s*[+\-][\d\s().,/\-]*+(?:(?:x|ext\.?) ?\d+)?(?:[eE][+\-]?\d+)?%?\s*"
)  # or a phone number


def as_text(cell: str) -> str:
    """Put an apostrophe before a cell that a spreadsheet would take for a formula."""
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def as_typed(cell: str) -> str:
    """Undo `as_text`."""
    return cell[1:] if cell.startswith("'") and as_text(cell[1:]) == cell else cell


def write_csv(
    path: Path,
    header: Iterable[Any],
    rows: Iterable[Iterable[Any]],
    spell: Callable[[Any], str] = str,
) -> None:
    """Write UTF-8 with the byte-order mark by which Excel recognises it.

    None is an empty cell, and `spell` turns any other value that is not a string into one.
    """

    def cell(value: Any) -> str:
        return "" if value is None else as_text(value if isinstance(value, str) else spell(value))

    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        csv.writer(file).writerows(map(cell, row) for row in chain([header], rows))


def write_frame(path: Path, frame: Any) -> None:
    """Write a DataFrame in the same way. Missing values become empty cells."""
    write_csv(path, frame.columns, frame.astype(object).where(frame.notna(), None).to_numpy())
