"""Take a date that is spelt for people apart, into its day and its time of day in UTC."""

import re
from datetime import date, datetime
from functools import cache, lru_cache
from typing import Any

from covey.reading.date_order import Numeric

_MORNING, _AFTERNOON = (
    r"a\.? ?m\b\.?|上午|凌晨|早上|午前|오전|ص",
    r"p\.? ?m\b\.?|下午|晚上|午後|오후|م",
)
_HALF = rf"{_MORNING}|{_AFTERNOON}"
_CLOCK = re.compile(
    rf"(?:(?P<before>{_HALF}) ?|T|:)?(?<!\d)(?P<hour>\d\d?)"
    # With dots, a time is told from a date by the whole date that comes before it.
    r"(?:[:h時时]|(?<=[ T]\d)\.|(?<=[ T]\d\d)\.)(?P<minute>\d\d)"
    r"(?:[:.分](?P<second>\d\d)(?:[.,]\d+)?)?"
    rf"(?!\d|\.\d)[分秒]?(?: ?(?P<after>{_HALF}))?(?: ?Uhr)?"
    r"(?: ?\(?(?:GMT|UTC?|Z)?(?: ?(?P<sign>[+−-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?(?!\d))?\)?)"
    # A zone's name can mean several offsets, so without an offset the time is taken as written.
    r"(?: ?(?:\([^()]*\)?|\[.*\]|(?-i:[A-Z]{1,4}T)\b|[a-z]+/\w+))?",
    re.IGNORECASE,
)
_NUMERIC = re.compile(r"(?<!\d)(\d{1,4})([./年년 -]) ?(\d\d?)[./月월 -] ?(\d{1,4})(?!\d)")
_YEAR_AND_MONTH = re.compile(r"(\d{4})[./年-](\d\d?)月?|(\d\d?)[./-](\d{4})")
_QUARTER = re.compile(r"(\d{4})[ /-]?Q([1-4])|Q([1-4])[ /-]?(\d{4})")
_LONGEST = 70


def split_date(cell: str) -> tuple[Numeric | date | None, int]:
    """Return the day, which may still be in any order, and the seconds after its midnight."""
    cell = " ".join(re.sub("[\u200e\u200f]", "", cell).split())
    if len(cell) > _LONGEST:
        return None, 0
    if not (clock := _CLOCK.search(cell)):
        return _day(cell), 0
    hour, minute, second, hours, minutes = (
        int(clock[part] or 0) for part in ("hour", "minute", "second", "hours", "minutes")
    )
    if hour > 24 or minute > 59:
        return None, 0
    if half := clock["before"] or clock["after"]:
        hour = hour % 12 + 12 * bool(re.match(_AFTERNOON, half, re.IGNORECASE))
    offset = (60 * hours + minutes) * (1 if clock["sign"] == "+" else -1)
    day = _day(f"{cell[: clock.start()]} {cell[clock.end() :]}".strip(" ,"))
    return day, 3600 * hour + 60 * (minute - offset) + second


@lru_cache(maxsize=2**16)
def _day(text: str) -> Numeric | date | None:
    if numeric := _NUMERIC.search(text):
        return Numeric(numeric[1], numeric[3], numeric[4], numeric[2])
    if month := _YEAR_AND_MONTH.fullmatch(text):
        return Numeric(month[1] or month[4], month[2] or month[3], "1", "-")
    if quarter := _QUARTER.fullmatch(text):
        first_month = 3 * int(quarter[2] or quarter[3]) - 2
        return Numeric(quarter[1] or quarter[4], str(first_month), "1", "-")
    has_year = re.search(r"\d{4}|\d\D+\d\d|^\w{3}-\d\d$", text)
    if has_year and re.search(r"[^\W\d_]{3}", text) and len(text.split()) < 9:
        named = _month_name_parser().get_date_data(text).date_obj
        return named.date() if named else None
    return None


@cache
def _month_name_parser() -> Any:
    from dateparser.date import DateDataParser

    return DateDataParser(
        settings={
            "PARSERS": ["absolute-time"],
            "REQUIRE_PARTS": ["month", "year"],
            "PREFER_DAY_OF_MONTH": "first",
            "RELATIVE_BASE": datetime(2000, 1, 1),  # or the clock would fill in what is missing
        }
    )
