"""Find the column of dates, without the cost of parsing any."""

import re
from collections.abc import Callable, Container
from itertools import islice

from covey.reading.table import Table

#: The ranges in which a number is a year, a spreadsheet's day, or Unix time in some unit.
YEARS = (1000, 2200)
SERIALS = (1e4, 8e4)
UNIX_SECONDS = (3e8, 5e9)
UNIX_SCALES = (1, 1e3, 1e6, 1e9)

_SPELT = re.compile(
    r"\d\d?([/-])\d\d?\1\d\d|\d\d?\. ?\d\d?\. ?\d{4}|\d\d?\.\d\d?\.\d\d(?:$|[, ])|"
    r"\d{4}[./年년-] ?\d\d?[./月월-] ?\d|\d\d?:\d\d\D{0,9}\d\d?[./-]\d\d?[./-]\d\d|"
    r".{0,16}\b(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)"
    r"[a-z]*\W.{0,7}\d\d(?:[\d\s:.,+apmutcgz-]| at |[a-z]{2}t\b)*(?:\(.*\))?$",
    re.IGNORECASE,
)
_DATE_TITLE = re.compile(
    r"\b(?:dates?|datetime|timestamp|ts|day|month|created|updated|opened|closed|submitted|"
    r"published|posted|received|sent|when|\w*datum|dato|fecha|data|tarih|дата)\b|日期|日付|날짜"
)
_YEAR_TITLE = re.compile(
    r"\b(?:year|yr|py|\w*jahr|jaar|année|año|anno|ano|år|rok|yıl|год)\b|年|년|연도"
)
_OTHER_TITLE = re.compile(r"\b(?:\w*birth\w*|born|dob|geburts\w*|id|by|per|count|amount|bytes)\b")
_SAMPLE_CELLS, _SAMPLE_ROWS = 200, 5000


def date_column(table: Table, texts: Container[int] = ()) -> int | None:
    """Return the first column of spelt dates or, failing that, of numbers titled as dates.

    The columns in `texts` are passed over: a line of a log starts with a date, and is none.
    """
    rows = table.rows[:_SAMPLE_ROWS]
    tests: list[Callable[[str, str], bool]] = [_is_spelt_date, _is_titled_date, _is_titled_year]
    for is_date in tests:
        for index, title in enumerate(table.header):
            words = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", title).lower()
            filled = filter(None, (row[index].strip().replace("\u200f", "") for row in rows))
            cells = list(islice(filled, _SAMPLE_CELLS))
            dated = sum(len(cell) < 70 and is_date(cell, words) for cell in cells)
            if index not in texts and cells and dated >= 0.8 * len(cells):
                return index
    return None


def _is_spelt_date(cell: str, title: str) -> bool:
    return bool(_SPELT.match(cell)) and not re.search("birth|dob|version", title)


def _is_titled_date(cell: str, title: str) -> bool:
    if not _DATE_TITLE.search(title) or _OTHER_TITLE.search(title):
        return False
    if (number := _number(cell)) is None:  # a month, or a date with its month in any language
        return len(cell.split()) < 9 and bool(re.search(r"\b(?:19|20)\d\d\b", cell))
    ranges = [(3e4, 6e4), (19e6, 21e6), (19e12, 21e12)]  # serials, 20260314, and with a time
    ranges += [(UNIX_SECONDS[0] * scale, UNIX_SECONDS[1] * scale) for scale in UNIX_SCALES]
    # "data" is a date in Italian and Portuguese, and anything at all in English.
    return title != "data" and any(low <= number <= high for low, high in ranges)


def _is_titled_year(cell: str, title: str) -> bool:
    titled = _YEAR_TITLE.search(title) or title in ("date", "published")
    number = _number(cell) or 0
    return bool(titled and not _OTHER_TITLE.search(title)) and YEARS[0] <= number <= YEARS[1]


def _number(cell: str) -> float | None:
    return float(cell.replace(",", ".")) if re.fullmatch(r"\d+(?:[.,]\d+)?", cell) else None
