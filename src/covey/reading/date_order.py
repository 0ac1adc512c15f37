"""Tell which part of a date such as 03/01/26 is the day, from the column as a whole."""

from collections import Counter
from contextlib import suppress
from datetime import date, timedelta
from typing import NamedTuple

from covey.messages.errors import CoveyError

_PIVOT = 69  # as in POSIX, the years 69 to 99 are of the twentieth century
#: In a true order, about three dates in five have a day above 12.
_TELLING_SHARE = 0.2
_MONTH = 31


class Numeric(NamedTuple):
    """A date of three numbers, as they were typed, and the mark between them."""

    first: str
    middle: str
    last: str
    mark: str

    def __str__(self) -> str:
        return self.mark.join(self[:3])

    def read(self, order: str) -> date | None:
        """Return the date in an order such as "dmy", or None if it is none in that order."""
        parts = dict(zip("ymd" if len(self.first) == 4 else order, self[:3], strict=True))
        year = int(parts["y"])
        if len(parts["y"]) == 2:
            year += 1900 if year >= _PIVOT else 2000
        elif 2400 < year < 2700:  # Thai phones count the years of the Buddhist era
            year -= 543
        with suppress(ValueError):
            return date(year, int(parts["m"]), int(parts["d"]))
        return None


def order_of(cells: Counter[Numeric]) -> str:
    """Return the order of the counted dates, or raise a CoveyError that names a doubtful one."""
    cells = Counter({cell: count for cell, count in cells.items() if len(cell.first) < 4})
    readings = {
        order: {cell: day for cell in cells if (day := cell.read(order))}
        for order in ("dmy", "mdy", "ymd")
    }
    fitting = {order: sum(cells[cell] for cell in days) for order, days in readings.items()}
    order, rival = sorted(("dmy", "mdy"), key=fitting.__getitem__, reverse=True)
    days, rival_days = readings[order], readings[rival]
    if fitting["ymd"] >= max(1, 0.9 * fitting[order]):
        if 0.9 * fitting["ymd"] > fitting[order]:
            return "ymd"
        if _may_lead_with_the_year(readings["ymd"], days):
            raise CoveyError(
                f"A date such as '{next(iter(readings['ymd']))}' could have the year first or "
                "last. Say which with --date-order ymd, dmy or mdy."
            )
    telling = [cell for cell in days if cell not in rival_days]
    dissenting = [cell for cell in rival_days if cell not in days]
    votes, dissent = (sum(cells[cell] for cell in side) for side in (telling, dissenting))
    if dissent and votes < 3 * dissent:
        raise _ask(f"'{telling[0]}' and '{dissenting[0]}' have day and month in opposite orders.")
    unsure = [cell for cell in days if rival_days.get(cell, days[cell]) != days[cell]]
    if not unsure or votes >= _TELLING_SHARE * fitting[order]:
        return order
    if all(cell.mark == "." for cell in unsure):
        return "dmy"  # nobody writes month.day.year with dots
    if not votes:
        raise _ask(f"A date such as '{unsure[0]}' could have the day or the month first.")
    # A few cells decide for all the others only if that makes the dates lie close together.
    if _span(days) > max(_MONTH, _span(rival_days) / 2):
        raise _ask(f"Only a few dates, such as '{telling[0]}', say whether the day comes first.")
    return order


def _ask(doubt: str) -> CoveyError:
    return CoveyError(f"{doubt} Say which order to read with --date-order dmy or mdy.")


def _span(days: dict[Numeric, date]) -> int:
    """Return the days from first to last. Placeholders such as 01/01/1970 read alike both ways."""
    telling = [day for day in days.values() if day.day != day.month] or [date.min]
    return (max(telling) - min(telling)).days


def _may_lead_with_the_year(leading: dict[Numeric, date], trailing: dict[Numeric, date]) -> bool:
    """It may if the dates then lie much closer together, or about as close and are later."""
    if all((day + timedelta(1)).day == 1 for day in trailing.values()):
        return False  # the ends of months
    later = min(int(cell.last) for cell in leading) < min(d.year % 100 for d in leading.values())
    span, rival_span = _span(leading), _span(trailing)
    return 20 * span < rival_span or (later and span <= 3 * rival_span)
