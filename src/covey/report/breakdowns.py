"""Count each cluster's rows by period, by category and by label."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from covey.compute.arrays import Array

#: The finest period that gives no more than _MOST_PERIODS is used.
_PERIODS = [
    ("hour", "h", "%Y-%m-%d %H:00"),
    ("day", "D", "%Y-%m-%d"),
    ("week", "W", "%Y-%m-%d"),
    ("month", "M", "%Y-%m"),
    ("year", "Y", "%Y"),
]
_MOST_PERIODS = 80
_MOST_CELLS = 200_000


def timeline(dates: pd.Series, clusters: Array, count: int) -> dict[str, Any] | None:
    """Return clusters x periods counts. `clusters` is -1 for a row with no text."""
    dated = dates.notna().to_numpy() & (clusters >= 0)
    if not dated.any():
        return None
    times = dates[dated]
    whole_days = bool((times == times.dt.normalize()).all())
    finest = int(whole_days)
    if whole_days and times.nunique() > 1 and times.dt.is_month_start.all():
        finest = -1 if times.dt.is_year_start.all() else -2  # years alone, or months alone
    for name, code, spelling in _PERIODS[finest:]:  # noqa: B007
        first, last = times.min().to_period(code), times.max().to_period(code)
        if last.ordinal - first.ordinal < _MOST_PERIODS:
            break
    periods = pd.period_range(first, last)
    places = pd.PeriodIndex(times.dt.to_period(code)).asi8 - first.ordinal
    return {
        "unit": name,
        "periods": list(periods.start_time.strftime(spelling)),
        "counts": _counts(clusters[dated], places, count, len(periods)).tolist(),
        "undated": int((clusters >= 0).sum() - dated.sum()),
    }


def cross_table(values: Sequence[Any], clusters: Array, count: int, most: int) -> dict[str, Any]:
    """Return clusters x values counts for the `most` commonest values, and one for the rest."""
    most = max(2, min(most, _MOST_CELLS // count))
    cells = pd.Series(list(values), dtype=object).fillna("").astype(str).str.strip()[clusters >= 0]
    keys = cells.str.casefold()
    common = keys.value_counts().index[:most]
    codes = common.get_indexer(keys) % (len(common) + 1)  # -1, for the rest, goes last
    names = [name or "(empty)" for name in cells.groupby(keys).first()[common]]
    names += ["(other)"] * int(codes.max() == len(common))
    return {
        "values": names,
        "counts": _counts(clusters[clusters >= 0], codes, count, len(names)).tolist(),
    }


def _counts(rows: Array, columns: Array, height: int, width: int) -> Array:
    return np.bincount(rows * width + columns, minlength=height * width).reshape(height, width)
