"""Read a column of dates, however they are spelt, so that no odd cell harms the others."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from covey.messages.errors import CoveyError
from covey.reading.date_column import SERIALS, UNIX_SCALES, UNIX_SECONDS, YEARS
from covey.reading.date_order import Numeric, order_of
from covey.reading.date_spelling import split_date

_DAY = 86_400  # seconds
_YEAR = 366  # days
_SERIAL_OF_1970 = 25_569
#: What databases and spreadsheets store for "no date". A time zone moves each by up to a day.
_PLACEHOLDERS = ("1753-01-01", "1899-12-31", "1904-01-01", "1970-01-01", "2000-01-01", "2099-12-31")
_MOST_STRAY_DAYS = 3
_TRIED_CELLS = 100


def parse_dates(values: Sequence[Any], order: str | None = None) -> pd.Series:
    """Return times in UTC, with NaT for a cell that holds none. `order` is dmy, mdy or ymd."""
    cells = pd.Series(list(values), dtype=object).fillna("").astype(str).str.strip()
    numbers = pd.to_numeric(cells.str.replace(",", "."), errors="coerce").astype(float)
    is_year = numbers.between(*YEARS) & cells.str.fullmatch(r"\d{4}(?:[.,]0+)?")
    is_iso = cells.str.match(r"\d{4}-\d\d-\d\d|(?:19|20)\d\d[01]\d[0-3]\d(?:$|T|[0-2]\d{5}$)")
    times = _from_iso(cells.where(is_iso, "")).fillna(_from_counts(numbers))
    is_spelt = times.isna() & (numbers.isna() | cells.str.fullmatch(r"\d\d\.\d{4}"))
    times = times.fillna(_from_spelling(cells[is_spelt & cells.str.contains(r"\d")], order))
    times = times.where(times.dt.year.between(*YEARS))
    years = _from_iso(cells[is_year].str[:4])
    # Among the dates of a single year, a bare year would only add an empty stretch before them.
    if len(years) > times.count() or times.dt.year.nunique() > 2:
        times = times.fillna(years)
    if times.isna().all():
        raise CoveyError("No cell of the date column holds a date. Name another with --date.")
    days = (times.dropna() - pd.Timestamp(0).as_unit("s")).dt.days
    if 2 * len(years) > len(days):  # a bibliography may well have one work from long ago
        return times.where(times.index.isin(_without_strays(days, 100 * _YEAR).index))
    return times.where(times.index.isin(_without_strays(_without_placeholders(days), 300).index))


def _from_iso(cells: pd.Series) -> pd.Series:
    # With nanoseconds in one cell, pandas could hold no other cell's year before 1677.
    cells = cells.str.replace(r"(:\d\d)[.,]\d+", r"\1", regex=True)
    cells = cells.str.replace(r"^(\d{8})(\d{6})$", r"\1T\2", regex=True)
    times = pd.to_datetime(cells, format="ISO8601", errors="coerce", utc=True)
    return times.dt.tz_localize(None).dt.as_unit("s")


def _from_seconds(seconds: pd.Series) -> pd.Series:
    return seconds.dropna().round().astype("int64").astype("datetime64[s]")


def _from_counts(numbers: pd.Series) -> pd.Series:
    """Read a spreadsheet's days since 1900, and Unix time."""
    seconds = (numbers.where(numbers.between(*SERIALS)) - _SERIAL_OF_1970) * _DAY
    for scale in UNIX_SCALES:
        seconds = seconds.mask((numbers / scale).between(*UNIX_SECONDS), numbers / scale)
    return _from_seconds(seconds)


def _from_spelling(cells: pd.Series, order: str | None) -> pd.Series:
    # Trying every language's months on a whole column of something else would take hours.
    if not any(split_date(cell)[0] for cell in cells[:: 1 + len(cells) // _TRIED_CELLS]):
        cells = cells[:0]
    parts = [split_date(cell) for cell in cells]
    counts = Counter(day for day, _ in parts)
    order = order or order_of(Counter({d: n for d, n in counts.items() if isinstance(d, Numeric)}))
    days = {day: day.read(order) if isinstance(day, Numeric) else day for day in counts}
    midnights = {key: np.datetime64(day, "s").astype(int) for key, day in days.items() if day}
    seconds = [midnights.get(day, np.nan) + clock for day, clock in parts]
    return _from_seconds(pd.Series(seconds, cells.index, dtype=float))


def _without_placeholders(days: pd.Series) -> pd.Series:
    """Drop a well-known placeholder that lies farther from all other dates than they lie apart."""
    marks = np.array(_PLACEHOLDERS, "datetime64[D]").astype(int)
    suspect = days.isin(np.add.outer(marks, [-1, 0, 1]).ravel())
    others = np.unique(days[~suspect])
    if not len(others):
        return days
    # In a sparse old collection, a true date may lie some way beyond the others.
    reach = max(_YEAR, min(3 * np.diff(others).max(initial=0), np.ptp(others)))
    return days[~suspect | days.between(others[0] - reach, others[-1] + reach)]


def _without_strays(days: pd.Series, least_reach: int) -> pd.Series:
    """Drop the few dates, mistyped as a rule, that would stretch the timeline more than tenfold."""
    ordered = np.sort(days)
    few = max(1, len(days) // 20)
    if len(days) < 10:
        return days
    first, last = ordered[few], ordered[-1 - few]
    reach = max(least_reach, 10 * (last - first))
    near = days.between(first - reach, last + reach)
    return days[near] if days[~near].nunique() <= _MOST_STRAY_DAYS else days
