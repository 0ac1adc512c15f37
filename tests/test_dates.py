"""Dates in every ordinary spelling, and columns in which a few cells are odd."""

import datetime

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import covey
from covey import CoveyError
from covey.analysis.periods import Periods
from covey.reading.dates import parse_dates
from tests.support import write_rows

MARCH = [f"2026-03-{day:02}" for day in range(1, 29)] * 2


def spelt(cells, order=None):
    return parse_dates(cells, order).dt.strftime("%Y-%m-%d").fillna("").tolist()


def read(folder, title, cells, **options):
    rows = [[cell, f"The lift on floor {n} is out of order"] for n, cell in enumerate(cells)]
    return covey.read(write_rows(folder / "a.csv", [[title, "text"], *rows]), **options)


@pytest.mark.parametrize(
    "cell",
    [
        "2026/03/15 1:00:00 AM GMT+9",
        "2026/03/15 1:00:00 午前 GMT+9",
        "2026/03/14 11:00:00 a. m. GMT-5",
        "2026-03-14 21:30 UTC+5:30",
        "2026-03-15T01:00:00.123456789+09:00",
        "2026-03-15T01:00:00+09:00[Asia/Tokyo]",
        "2026-03-14 16:00:00 UTC",
        "2026-03-14 17:00:00 +0100",
        "Sun Mar 15 2026 01:00:00 GMT+0900 (Japan Standard Time)",
        "Sat Mar 14 16:00:00 +0000 2026",
        "14/Mar/2026:17:00:00 +0100",
        "March 14, 2026 at 4:00\u202fPM",
        "14. März 2026, 16:00 Uhr",
        "14 de marzo de 2026 16:00",
        "14 mars 2026 à 16h00",
        "14.3.2026 klo 16.00",
        "14.03.26, 16:00",
        "14/03/2026 16.00.00",
        "16:00, 14/03/2026",
        "2026年3月14日 下午4:00",
        "2026. 3. 14. 오후 4:00",
        "١٤/٣/٢٠٢٦، ٤:٠٠ م",
        "14/3/2569 16:00",
        "46095,666667",
        "1773504000000000",
        "20260314160000",
    ],
)
def test_a_moment_in_any_spelling_is_found_and_read_in_utc(tmp_path, cell):
    dates = read(tmp_path, "Date", [cell] * 3).dates
    assert list(dates) == [pd.Timestamp("2026-03-14 16:00")] * 3


@pytest.mark.parametrize(
    ("title", "cells", "first"),
    [
        ("Year", ["2015", "2019", "2022"], "2015-01-01"),
        ("publication_year", ["1665.0", "1905.0", ""], "1665-01-01"),
        ("Jahr", ["1970", "1999", "2020"], "1970-01-01"),
        ("createdAt", ["46083", "46090.5", "46100"], "2026-03-02"),
        ("date", ["Q3 2024", "2024-Q4", "Q1 2025"], "2024-07-01"),
        ("month", ["2026-03", "2026-04", "05/2026"], "2026-03-01"),
    ],
)
def test_years_serials_and_months_are_found_by_their_title(tmp_path, title, cells, first):
    for options in ({}, {"date": title}):
        dates = read(tmp_path, title, cells, **options).dates
        assert (dates[0], dates.count()) == (pd.Timestamp(first), sum(map(bool, cells)))


@pytest.mark.parametrize(
    ("title", "cell"), [("salary", "46083"), ("room", "2015"), ("birth year", "1980")]
)
def test_other_numbers_are_no_dates(tmp_path, title, cell):
    assert read(tmp_path, title, [cell] * 3).dates is None


@pytest.mark.parametrize(
    "odd",
    [
        *("99/99/9999", "00/00/0000", "0000-00-00", "31/02/2026", "1e999", "0", "2026", "n/a"),
        *("1970-01-01", "1969-12-31 19:00", "01/01/1900", "0001-01-01", "9999-12-31", "2062-03-05"),
    ],
)
@pytest.mark.parametrize("form", ["%Y-%m-%d", "%m/%d/%Y", "%d/%m/%y"])
def test_an_odd_cell_is_undated_and_leaves_the_others_alone(odd, form):
    assert spelt([*pd.to_datetime(MARCH).strftime(form), odd]) == [*MARCH, ""]


def test_placeholders_are_undated_however_many_and_the_notes_say_so(tmp_path):
    batch = read(tmp_path, "closed", [*MARCH, *["1970-01-01"] * 90])
    assert batch.dates.count() == len(MARCH)
    assert "Cells counted as undated: 90, such as '1970-01-01'." in batch.notes


@pytest.mark.parametrize(
    "cells",
    [
        [f"{year}-01-01" for year in range(1950, 2020, 5)],
        ["1791-12-15", "1865-12-06", "1920-08-18", "1970-01-01", "1992-05-05"],
        [*MARCH * 10, *(f"{year}-06-05" for year in range(1960, 2020, 6))],
    ],
)
def test_dates_that_really_span_decades_are_all_kept(cells):
    assert spelt(cells) == cells


@pytest.mark.parametrize("periods", [["2023", "2024", "2025"], ["2026-01", "2026-02"]])
def test_years_and_months_are_counted_as_such(periods):
    assert Periods.spanning(parse_dates(periods)).labels == periods


def test_one_cell_never_decides_the_order_of_many():
    cells = [f"03/{day:02}/2026" for day in range(1, 13)] * 3
    with pytest.raises(CoveyError, match=r"'13/03/2026'.*--date-order"):
        parse_dates([*cells, "13/03/2026"])
    assert spelt([*cells, "03/13/2026"])[:13] == [*MARCH[:12], MARCH[0]]
    month = [f"03/{day:02}/2026" for day in range(1, 29)]
    assert spelt([*month, "13/03/2026"]) == [*MARCH[:28], ""]


def test_a_column_in_both_orders_is_refused():
    with pytest.raises(CoveyError, match="'13/03/2026' and '03/14/2026'"):
        parse_dates(["13/03/2026", "03/14/2026"])


@pytest.mark.parametrize("today", ["2010-01-01", "2090-01-01"])
def test_today_changes_nothing(monkeypatch, today):
    monkeypatch.setattr(pd.Timestamp, "now", lambda: pd.Timestamp(today))
    assert spelt(["15/01/25", "15/07/25", "15/01/26"])[0] == "2025-01-15"
    assert spelt(["14-Mar-75"]) == ["1975-03-14"]
    with pytest.raises(CoveyError, match="year first or last"):
        parse_dates(["26/01/15", "26/02/15"])


@given(st.lists(st.text("0123456789/-.: T+", max_size=22), max_size=4))
def test_no_cell_crashes_the_reading(cells):
    assert spelt([*MARCH * 3, *cells], "dmy")[:28] == MARCH[:28]


@given(
    st.dates(datetime.date(1975, 1, 1), datetime.date(2060, 1, 1)),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%m/%d/%y", "%y-%m-%d", "%d/%m/%y"]),
    st.integers(30, 400),
)
def test_consecutive_days_are_read_rightly_or_asked_about(start, form, count):
    days = pd.date_range(start, periods=count)
    try:
        dates = parse_dates(days.strftime(form))
    except CoveyError:
        assert "%y" in form
    else:
        assert list(dates) == list(days)
