"""Write CSV that a spreadsheet opens correctly and never runs."""

import csv
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

_FORMULA = re.compile(r"\s*[=+\-@]")
_NUMBER = re.compile(
    r"\s*[+\-][\d\s().,/\-]*+(?:(?:x|ext\.?) ?\d+)?(?:[eE][+\-]?\d+)?%?\s*"
)  # or a phone number


def as_text(cell: str) -> str:
    """Put an apostrophe before a cell that a spreadsheet would take for a formula."""
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def write_csv(path: Path, header: Iterable[str], rows: Iterable[Iterable[str]]) -> None:
    """Write UTF-8 with the byte-order mark by which Excel recognises it."""
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(as_text, header))
        writer.writerows(map(as_text, row) for row in rows)


def write_frame(path: Path, frame: Any) -> None:
    """Write a DataFrame in the same way. Missing values become empty cells."""
    cells = frame.astype(object).where(frame.notna(), "")
    write_csv(path, map(str, frame.columns), (map(str, row) for row in cells.to_numpy()))
