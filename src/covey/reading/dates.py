"""Read a column of dates, however they are spelt, without guessing between day and month."""

import warnings
from collections.abc import Sequence
from typing import Any

import pandas as pd

from covey.errors import CoveyError

_NUMERIC = r"^\s*(\d{1,2})([./-])(\d{1,2})\2\d{2}"
_PAIRS = r"^(\d\d)[./-](\d\d)[./-](\d\d)(?!\d)"
#: The ranges in which a number is a spreadsheet's day, or Unix seconds or milliseconds.
_COUNTS = [(2e4, 8e4, "D", "1899-12-30"), (3e8, 5e9, "s", "unix"), (3e11, 5e12, "ms", "unix")]


def parse_dates(values: Sequence[Any], order: str | None = None) -> pd.Series:
    """Return times in UTC, with NaT for a cell that holds none. `order` is dmy, mdy or ymd."""
    cells = pd.Series(list(values), dtype=object).fillna("").astype(str).str.strip()
    # A zone's abbreviation can mean several offsets, so its time is taken as written.
    cells = cells.str.replace(r"(?<=[\dM]) [A-Z]{1,3}T$", "", regex=True)
    numbers = pd.to_numeric(cells, errors="coerce")
    # Year-first dates come first: a day-first reading would swap their month and day too.
    spelt = cells.where(numbers.isna() | numbers.between(19000101, 21001231), "")
    dates = _parse(spelt, format="ISO8601")
    for low, high, unit, origin in _COUNTS:
        dates = dates.fillna(_parse(numbers[numbers.between(low, high)], unit=unit, origin=origin))
    if len(rest := spelt[dates.isna() & spelt.str.contains(r"\d.*\d.*\d")]):
        order = order or _order_of(rest)
        leading_year = rest.str.match(r"\d{4}")
        for part, own in ((rest[leading_year], "ymd"), (rest[~leading_year], order)):
            hints = {"dayfirst": own == "dmy", "yearfirst": own == "ymd"}
            dates = dates.fillna(_parse(part, format="mixed", **hints))
    if dates.isna().all():
        raise CoveyError("No cell of the date column holds a date. Name another with --date.")
    return dates.dt.tz_localize(None)


def _parse(values: pd.Series, **options: Any) -> pd.Series:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # pandas remarks on each zone name that it does not know
        dates = pd.to_datetime(values, errors="coerce", utc=True, **options)
    return dates.dt.as_unit("s").where(dates.dt.year.between(1800, 2200))


def _order_of(cells: pd.Series) -> str:
    pairs = cells.str.extract(_PAIRS).dropna().astype(int)
    if len(pairs) and _may_lead_with_the_year(pairs, pd.Timestamp.now().year % 100):
        raise CoveyError(
            f"A date such as {cells[pairs.index[0]]!r} could have the year first or last. "
            "Say which with --date-order ymd, dmy or mdy."
        )
    parts = cells.str.extract(_NUMERIC).dropna()
    first, second = parts[0].astype(int), parts[2].astype(int)
    days, months = (first > 12).any(), (second > 12).any()
    if days != months:
        return "dmy" if days else "mdy"
    if not days and ((first == second) | (parts[1] == ".")).all():
        return "dmy"  # nobody writes month.day.year with dots
    example = cells[parts.index[first != second][0]]
    raise CoveyError(
        f"A date such as {example!r} could have the day or the month first. "
        "Say which with --date-order dmy or mdy."
    )


def _may_lead_with_the_year(pairs: pd.DataFrame, this_year: int) -> bool:
    """It may if that gives past dates, and the usual reading gives older ones or far-off ones."""
    first, middle, last = (pairs[column] for column in pairs)
    possible = first.max() <= this_year and middle.max() <= 12 and last.between(1, 31).all()
    return bool(possible and (last.min() < first.min() or last.max() > this_year + 1))
