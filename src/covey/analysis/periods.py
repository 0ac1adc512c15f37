"""Cut the time that a file spans into hours, days, weeks, months or years."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from covey.compute.arrays import Array

_NEARLY_WHOLE = 0.9  # of a period


class _Unit(NamedTuple):
    code: str
    most: float  # periods; beyond them the next unit is used
    label: str
    phrase: str  # after "since"


_UNITS = {
    "hour": _Unit("h", 60, "%Y-%m-%d %H:00", "%H:00 on %Y-%m-%d"),
    "day": _Unit("D", 45, "%Y-%m-%d", "%Y-%m-%d"),
    "week": _Unit("W", 18, "%Y-%m-%d", "the week of %Y-%m-%d"),
    "month": _Unit("M", 120, "%Y-%m", "%B %Y"),
    "year": _Unit("Y", np.inf, "%Y", "%Y"),
}


@dataclass(frozen=True, eq=False)
class Periods:
    """Consecutive periods of one `unit`. With `ends_early`, the times stop within the last one."""

    unit: str
    index: pd.PeriodIndex
    ends_early: bool

    @classmethod
    def spanning(cls, times: pd.Series) -> Self:
        """Take the finest unit that the times have, and of which they do not span too many."""
        units = list(_UNITS)
        finest = _precision(times)
        for unit in units[units.index(finest) :]:
            first, last = (time.to_period(_UNITS[unit].code) for time in (times.min(), times.max()))
            if last.ordinal - first.ordinal < _UNITS[unit].most:
                break
        reached = times.max().to_period(_UNITS[finest].code).end_time
        share = (reached - last.start_time) / (last.end_time - last.start_time)
        return cls(unit, pd.period_range(first, last), share < _NEARLY_WHOLE)

    @property
    def labels(self) -> list[str]:
        """Each period's start, in a spelling that sorts."""
        return list(self.index.start_time.strftime(_UNITS[self.unit].label))

    def phrase(self, place: int) -> str:
        """Return a period as a sentence names it."""
        return str(self.index[place].start_time.strftime(_UNITS[self.unit].phrase))

    def places(self, times: pd.Series) -> Array:
        """Return each time's period, or -1 where it is missing."""
        return self.index.get_indexer(pd.PeriodIndex(times.dt.to_period(self.index.freq)))


def _precision(times: pd.Series) -> str:
    """Years alone, or months alone, are read as their first days."""
    if (times != times.dt.normalize()).any():
        return "hour"
    if times.nunique() > 1 and times.dt.is_month_start.all():
        return "year" if times.dt.is_year_start.all() else "month"
    return "day"
