"""Read a column of ratings as numbers."""

import re
from collections.abc import Sequence
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from covey.compute.arrays import Array
from covey.messages.errors import CoveyError

#: A number, alone or before its scale or its meaning: "4,5", "4/5", "4 stars", "5 - Very good".
_RATING = re.compile(
    r"([-+]?\d{1,9}(?:\.\d+|,\d{1,2})?)"
    r"(?:\s*(?:/|of|out of)\s*\d+(?:\s*stars?)?|\s*%|(?:\s*[-–:=.(]\s*|\s+)[^\W\d]\D*)?"
)
_STARS = re.compile(r"([★⭐]+)☆*")


class Score(NamedTuple):
    """A column of ratings, with NaN for a row that has none."""

    title: str
    values: Array


def parse_scores(cells: Sequence[Any], title: str) -> tuple[Array, list[str]]:
    """Return each cell's number or NaN, and a note on the filled cells that hold none."""
    spellings = [cell if isinstance(cell, str) else _spelt(cell) for cell in cells]
    numbers = {cell: _number(cell.strip().replace("\ufe0f", "")) for cell in set(spellings)}
    scores = np.array([numbers[cell] for cell in spellings], float)
    unread = [cell for cell in spellings if cell.strip() and np.isnan(numbers[cell])]
    if len(unread) >= np.isfinite(scores).sum():
        found = f"most of its cells are like {unread[0][:40]!r}" if unread else "it is empty"
        raise CoveyError(
            f"The score {title!r} must hold numbers, and {found}. Give a column of numbers, or "
            "break the subjects down by this one with --by."
        )
    note = (
        f"Cells counted as unrated: {len(unread):,}, such as {unread[0][:40]!r}." if unread else ""
    )
    return scores, [note] if note else []


def _spelt(value: Any) -> str:
    is_number = isinstance(value, Real | np.bool_) and np.isfinite(float(value))
    return np.format_float_positional(float(value), trim="-") if is_number else ""


def _number(cell: str) -> float:
    if stars := _STARS.fullmatch(cell):
        return len(stars[1])
    rating = _RATING.fullmatch(cell.replace("−", "-"))
    return float(rating[1].replace(",", ".")) if rating else np.nan
