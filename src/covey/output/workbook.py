"""Write results.xlsx: the summary with charts, the subjects, trends, breakdowns and all rows."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

import pandas as pd
import xlsxwriter

from covey.analysis.findings import Findings
from covey.analysis.summary import plain, summary_of
from covey.output.formats import encodable
from covey.output.typed_cells import typed_rows
from covey.reading.batch import Batch

_CHARTED = 15
_WIDTHS = 9, 70  # the least and the most, in characters
_MEASURED_ROWS = 500
_BLUE = "#1763A6"
_STYLES: dict[str, dict[str, Any]] = {
    "plain": {},
    "title": {"bold": True, "font_size": 16},
    "sentence": {"text_wrap": True, "valign": "top"},
    "header": {"bold": True, "bg_color": _BLUE, "font_color": "white"},
    "share": {"num_format": "0.0%"},
    "above": {"num_format": '0.0% "▲"', "bg_color": "#D6E8F8"},
    "below": {"num_format": '0.0% "▼"', "bg_color": "#FBE7CF"},
    "score": {"num_format": "0.00"},
    "impact": {"num_format": "+0.000;-0.000;0"},
    "day": {"num_format": "yyyy-mm-dd"},
    "time": {"num_format": "yyyy-mm-dd hh:mm:ss"},
}
_STYLE_OF_COLUMN = {
    **dict.fromkeys(["share", "share_before", "share_now"], "share"),
    **dict.fromkeys(["score_mean", "score_interval"], "score"),
    "score_impact": "impact",
}


def write_workbook(
    path: Path, findings: Findings, batch: Batch, header: list[str], rows: Iterable[Sequence[Any]]
) -> None:
    """Write the workbook. `header` and `rows` are those of assignments.csv."""
    try:
        with xlsxwriter.Workbook(path, {"tmpdir": path.parent, "use_zip64": True}) as book:
            sheets = Sheets(book)
            _summary(sheets, findings)
            sheets.frame("Subjects", _subjects(findings))
            if findings.periods:
                sheets.frame("Trends", findings.trends_table)
                _over_time(sheets, findings)
            for number, column in enumerate(findings.breakdowns, start=1):
                _breakdown(sheets, findings, column, number)
            if len(findings.changes):
                sheets.frame("Changes", findings.changes)
            sheets.table("Rows", header, typed_rows(batch, rows))
    except xlsxwriter.exceptions.FileCreateError as error:
        raise OSError(str(error)) from None


class Sheets:
    """Writes cells by their Python type, so that no string is read as a formula or a link."""

    def __init__(self, book: Any) -> None:
        self.book = book
        self.styles = {name: book.add_format(style) for name, style in _STYLES.items()}

    def put(self, sheet: Any, row: int, column: int, value: Any, style: str = "plain") -> None:
        if isinstance(value, str):
            if value:
                sheet.write_string(row, column, encodable(value), self.styles[style])
        elif isinstance(value, datetime):
            is_day = not (value.hour or value.minute or value.second)
            sheet.write_datetime(row, column, value, self.styles["day" if is_day else "time"])
        elif pd.notna(value):
            sheet.write(row, column, value, self.styles[style])

    def table(
        self,
        name: str,
        header: Sequence[str],
        rows: Iterable[Sequence[Any]],
        styles: Sequence[str] = (),
    ) -> Any:
        """Add a sheet with a frozen header, filters, and columns as wide as their first cells."""
        sheet, last = self.book.add_worksheet(name), 0
        styles, widths = styles or ["plain"] * len(header), [len(title) + 4 for title in header]
        for column, title in enumerate(header):
            self.put(sheet, 0, column, title, "header")
        for last, row in enumerate(rows, start=1):
            for column, value in enumerate(row):
                self.put(sheet, last, column, value, styles[column])
                if last <= _MEASURED_ROWS and not isinstance(value, float):
                    widths[column] = max(widths[column], len(str(value)) + 1)
        for column, width in enumerate(widths):
            sheet.set_column(column, column, min(max(width, _WIDTHS[0]), _WIDTHS[1]))
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, last, len(header) - 1)
        return sheet

    def frame(self, name: str, table: pd.DataFrame) -> None:
        styles = [_STYLE_OF_COLUMN.get(column, "plain") for column in table]
        self.table(name, list(table), table.itertuples(index=False), styles)

    def chart(self, kind: str, title: str, categories: list[Any], values: list[Any]) -> Any:
        chart = self.book.add_chart({"type": kind})
        series = {"categories": categories, "values": values, "fill": {"color": _BLUE}, "gap": 40}
        chart.add_series(series)
        chart.set_title({"name": title, "name_font": {"size": 12}})
        chart.set_legend({"none": True})
        chart.set_size({"width": 760, "height": 400})
        return chart


def _subjects(findings: Findings) -> pd.DataFrame:
    """The subjects come from the largest down, and then what is set aside."""
    table = findings.subjects
    if findings.ratings is not None:
        table = table.join(findings.ratings[["mean", "interval", "impact"]].add_prefix("score_"))
    if findings.assignment.kind == "update":
        table = table.assign(size_in_all_files=findings.assignment.clusters["size"].to_numpy())
    first = ["cluster", "name", "size", "share", "theme"]
    last = ["keywords", "example"]
    columns = [*first, *table.columns.drop([*first, *last, "parent"]), *last]
    return table[columns].sort_values("share", ascending=False, kind="stable")


def _summary(sheets: Sheets, findings: Findings) -> None:
    sheet, sentences = sheets.book.add_worksheet("Summary"), summary_of(findings)
    sheet.hide_gridlines(2)
    sheet.set_column(0, 0, 110)
    sheets.put(sheet, 0, 0, findings.context.title, "title")
    sheets.put(sheet, 1, 0, f"{findings.subjects['size'].sum():,} texts")
    for row, sentence in enumerate(sentences, start=3):
        sheets.put(sheet, row, 0, plain(sentence), "sentence")
    top, count = len(sentences) + 4, max(1, min(_CHARTED, int(findings.is_subject.sum())))
    names, shares = (["Subjects", 1, column, count, column] for column in (1, 3))
    chart = sheets.chart("bar", "The largest subjects, as a share of the texts", names, shares)
    chart.set_y_axis({"reverse": True})
    sheet.insert_chart(top, 0, chart)
    if periods := findings.periods:
        labels, totals = (["Over time", 1, column, len(periods.index), column] for column in (0, 1))
        chart = sheets.chart("column", f"Texts per {periods.unit}", labels, totals)
        sheet.insert_chart(top + 21, 0, chart)


def _over_time(sheets: Sheets, findings: Findings) -> None:
    assert findings.periods is not None
    subjects = _subjects(findings)[:1000]
    counts = findings.counts_by_period
    rows = zip(
        findings.periods.labels,
        counts.sum(axis=0).tolist(),
        *counts[subjects.index].tolist(),
        strict=True,
    )
    sheets.table("Over time", [findings.periods.unit, "all texts", *subjects["name"]], rows)


def _breakdown(sheets: Sheets, findings: Findings, column: str, number: int) -> None:
    """Each category's texts, as shares by subject. The header has the category's total."""
    breakdown, subjects = findings.breakdowns[column], _subjects(findings).dropna(subset="share")
    totals = zip(breakdown.categories.names, breakdown.totals, strict=True)
    header = ["subject", "all", *(f"{name} ({total:,})" for name, total in totals)]
    name = "".join(letter for letter in column if letter.isalnum() or letter == " ")[:24]
    rows = subjects[["name", "share"]].itertuples(index=False)
    title = f"By {name}" if len(findings.breakdowns) == 1 else f"{number}. By {name}"
    sheet = sheets.table(title.strip(), header, rows, ["plain", "share"])
    for row, place in enumerate(subjects.index, start=1):
        cells = zip(breakdown.shares[place].tolist(), breakdown.marks[place], strict=True)
        for code, (share, mark) in enumerate(cells, start=2):
            sheets.put(sheet, row, code, share, {1: "above", -1: "below", 0: "share"}[mark])
