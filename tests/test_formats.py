"""Every form of a file gives the clusters of the clean one, and results keep their cells."""

import csv
import datetime
import gzip
import io
import json
import resource
import subprocess
import sys
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

import covey
from covey import CoveyError
from covey.cli.main import main
from covey.output.formats import write_table
from covey.output.workbook import Sheets
from covey.reading.dates import parse_dates
from covey.reading.sources import read_table
from tests.support import planted, read_rows, write_rows

TEXTS = [f"{text[:-1]}, café." for text in planted(each=8)[0]]
HEADER = ["id", "message", "team"]
ROWS = [[f"{n:03}", text, ["NA", "1e5"][n % 2]] for n, text in enumerate(TEXTS)]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
FRAME = pd.DataFrame(RECORDS)


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def delimited(rows=(HEADER, *ROWS), encoding="utf-8", **options):
    text = io.StringIO()
    csv.writer(text, **options).writerows(rows)
    return text.getvalue().encode(encoding)


def workbook(**sheets):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(data)
    return data.getvalue()


def pdf(text):
    from matplotlib.figure import Figure

    figure, data = Figure((14, 1)), io.BytesIO()
    figure.text(0, 0.5, text)
    figure.savefig(data, format="pdf")
    return data.getvalue()


FORMS = {
    "semicolons.csv": delimited(delimiter=";"),
    "bom.csv": delimited(encoding="utf-8-sig"),
    "windows.csv": delimited(encoding="cp1252"),
    "spaced.csv": "\n".join(
        ["id, message, team", *(f'{n}, "{t}", {c}' for n, t, c in ROWS)]
    ).encode(),
    "nul.csv": delimited([HEADER, *ROWS[:-1], ["9", TEXTS[-1], "a\0b"]]),
    "mac.csv": delimited(lineterminator="\r"),
    "sep.csv": b"sep=|\n" + delimited(delimiter="|"),
    "excel.txt": delimited(encoding="utf-16", delimiter="\t"),
    "titled.txt": delimited([["Ticket export"], [], HEADER, *ROWS], delimiter="\t"),
    "breaks.tsv": delimited(
        [HEADER, *([n, t.replace(". ", ".\n"), c] for n, t, c in ROWS)], delimiter="\t"
    ),
    "title.csv": delimited([["Ticket export", "", ""], [], HEADER, *ROWS]),
    "gaps.csv": delimited([HEADER, *ROWS[:3], [], ["", "", ""], *ROWS[3:]]),
    "repeated.csv": delimited([["id", "message", "id"], *ROWS]),
    "blank-title.csv": delimited([["id", "", "team"], *ROWS]),
    "no-header.csv": delimited(ROWS),
    "one-column-no-header.csv": delimited(zip(TEXTS)),
    "book.xlsx": workbook(tickets=[["Export"], [], HEADER, *ROWS]),
    "table.parquet": FRAME.to_parquet(),
    "list.json": json.dumps(RECORDS, indent=1).encode(),
    "wrapped.json": json.dumps({"count": 24, "tickets": [{"fields": r} for r in RECORDS]}).encode(),
    "columns.json": FRAME.to_json().encode(),
    "strings.json": json.dumps(TEXTS).encode(),
    "lines.json": FRAME.to_json(orient="records", lines=True).encode(),
    "lines.jsonl.gz": gzip.compress(FRAME.to_json(orient="records", lines=True).encode()),
    "plain.txt": "\n".join(TEXTS).encode(),
    "one-column.csv": "\n".join(["text", *TEXTS]).encode(),
}


def clusters_of(*arguments):
    assert main(["cluster", *arguments, "--method", "tfidf", "--k", "3"]) == 0
    rows = read_rows(Path("covey-out/assignments.csv"))
    return pd.factorize(pd.Series([row["cluster"] for row in rows if row["cluster"]]))[0].tolist()


CLEAN = [0] * 8 + [1] * 8 + [2] * 8


@pytest.mark.parametrize("name", FORMS)
def test_each_form_gives_the_clean_files_clusters_from_a_file_and_from_a_pipe(name, monkeypatch):
    Path(name).write_bytes(FORMS[name])
    assert clusters_of(name) == CLEAN
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(FORMS[name])))
    assert [text.strip('"') for text in covey.read("-").texts] == covey.read(name).texts


def test_a_folder_of_documents_and_what_was_skipped():
    writers = {
        "txt": lambda text: text.encode("utf-16"),
        "MD": lambda text: f"# {text}".encode(),
        "html": lambda text: f"<head><style>p {{}}</style></head><p>{text}</p>".encode(),
        "pdf": pdf,
    }
    Path("in/deep").mkdir(parents=True)
    for number, text in enumerate(TEXTS):
        suffix = list(writers)[number % 4]
        Path(f"in/{number:02}.{suffix}").write_bytes(writers[suffix](text))
    Path("in/deep/scan.pdf").write_bytes(pdf(""))
    Path("in/deep/photo.jpg").write_bytes(b"\xff")
    assert clusters_of("in") == CLEAN
    assert main(["cluster", "in", "--method", "tfidf", "--out", "in/results"]) == 0
    batch = covey.read("in")
    assert batch.texts[2] == TEXTS[2]
    assert [row[0] for row in batch.table.rows[24:]] == ["deep/scan.pdf"]
    assert "Skipped .jpg files: 1." in batch.notes
    assert "no text layer" in batch.notes[-1]


def test_a_workbook_with_two_sheets_asks_which_and_keeps_values_as_typed():
    values = [7, 12.5, True, datetime.datetime(2026, 3, 1), "two_x000D_lines", "some words here"]
    Path("a.xlsx").write_bytes(workbook(Tickets=[HEADER, *ROWS], Other=[[*"abcdef"], values]))
    with pytest.raises(CoveyError, match=r"'Tickets', 'Other'.*--sheet"):
        read_table("a.xlsx")
    assert clusters_of("a.xlsx", "--sheet", " tickets") == CLEAN
    assert read_table("a.xlsx", "Other").rows[0][:5] == [
        "7",
        "12.5",
        "TRUE",
        "2026-03-01",
        "two\rlines",
    ]


def test_a_repeated_title_is_named_by_its_place():
    write_rows(Path("a.csv"), [["note", "note"], ["one text", "another text"]])
    with pytest.raises(CoveyError, match="column_1 or column_2"):
        covey.read("a.csv", "note")
    assert covey.read("a.csv", "column_2").texts == ["another text"]


def test_a_surveys_questions_are_its_header():
    header = ["Respondent", "What did you dislike about the service?", "2026"]
    rows = [[str(n), text, "5"] for n, text in enumerate(TEXTS)]
    assert read_table(write_rows(Path("a.csv"), [header, *rows])).header == header


def test_every_output_format_keeps_the_cells_and_runs_no_formula():
    odd = ["007", "=SUM(A1)", "-12.50", "+44 20 7946 0958", "9007199254740993", "NA"]
    rows = [[text, odd[n % 6]] for n, text in enumerate([*TEXTS, ""])]
    write_rows(Path("a.csv"), [["text", "Confidence"], *rows])
    formats = ["--format", "xlsx", "--format", "parquet", "--format", "jsonl"]
    assert clusters_of("a.csv", *formats) == CLEAN
    files = {"results.xlsx": "Rows", "assignments.parquet": None, "assignments.jsonl": None}
    for name, sheet in files.items():
        table = read_table(f"covey-out/{name}", sheet)
        assert table.header[:5] == [
            "text",
            "Confidence_input",
            "cluster",
            "cluster_name",
            "confidence",
        ]
        assert [row[:2] for row in table.rows] == rows
        assert table.rows[-1][2:] == [""] * 6
    sheet = openpyxl.load_workbook("covey-out/results.xlsx")["Rows"]
    assert [cell.data_type for cell in sheet[3][:5]] == ["s", "s", "n", "s", "n"]
    assert read_table("covey-out/assignments.csv").column(1)[:6] == ["007", "'=SUM(A1)", *odd[2:]]


def test_a_text_that_xlsx_would_cut_is_refused(capsys):
    Path("a.txt").write_text("word " * 7000)
    assert main(["cluster", "a.txt", "--format", "xlsx"]) == 2
    assert "32,767" in capsys.readouterr().err


CELLS = st.text(st.characters(codec="utf-8", exclude_categories=["Cn"]), min_size=1, max_size=12)


@given(st.lists(st.tuples(CELLS, CELLS), min_size=1), st.sampled_from(["xlsx", "parquet", "jsonl"]))
def test_any_cells_survive_each_format(tmp_path_factory, rows, suffix):
    rows = [[str(n), *row] for n, row in enumerate(rows)]
    path = tmp_path_factory.mktemp("table") / f"a.{suffix}"
    if suffix == "xlsx":
        with xlsxwriter.Workbook(path) as book:
            Sheets(book).table("Rows", HEADER, rows)
    else:
        write_table(path, HEADER, rows)
    assert read_table(path).rows == rows


@pytest.mark.parametrize(
    "cells",
    [
        ["2026-03-02", "2026-03-14T09:30:00Z"],
        ["02/03/2026", "14/03/2026 09:30"],
        ["3/2/26", "3/14/26 9:30 AM"],
        ["02.03.2026", "2026/03/14"],
        ["2 March 2026", "Sat, 14 Mar 2026 10:30:00 +0100"],
        ["20260302", "Mar 14, 2026"],
        ["03/02/2026 10:00 PM EST", "03/14/2026 9:00 AM PST"],
        [46083, 1773480600],
        [datetime.date(2026, 3, 2), pd.Timestamp("2026-03-14")],
    ],
    ids=str,
)
def test_dates_in_any_spelling(cells):
    dates = parse_dates([*cells, "", "unknown"])
    assert list(dates[:2].dt.strftime("%F")) == ["2026-03-02", "2026-03-14"]
    assert dates[2:].isna().all()


def test_day_and_month_are_never_guessed():
    write_rows(Path("a.csv"), [["text", "when"], *zip(TEXTS, ["01/02/2026"] * 24, strict=True)])
    with pytest.raises(CoveyError, match=r"'01/02/2026'.*--date-order"):
        covey.read("a.csv", date="when")
    assert covey.read("a.csv").dates is None
    assert covey.read("a.csv", date_order="dmy").dates[0].month == 2


def zipped(start, block, times):
    return gzip.compress(start) + gzip.compress(block, 1) * times


def swollen_workbook():
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("xl/sharedStrings.xml", "")
        archive.filelist[0].file_size = 2**31
    return data.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("size.csv.gz", lambda: zipped(b"text\n", b"a b\n" * 2**22, 200), "over 1,024 MB"),
        ("size.xlsx", swollen_workbook, "over 1,024 MB"),
        ("cell.csv.gz", lambda: zipped(b"text\n", b"a" * 2**24, 30), "10,000,000 characters"),
        (
            "quote.csv.gz",
            lambda: zipped(b'text\n"', b"a b c\n" * 2**20, 3),
            "10,000,000 characters",
        ),
        ("rows.jsonl.gz", lambda: zipped(b"", b'"a"\n' * 2**20, 20), "5,000,000 rows"),
        ("rows.txt.gz", lambda: zipped(b"", b"a b\n" * 2**20, 20), "5,000,000 rows"),
        ("cells.json.gz", lambda: zipped(b"[", b"[]," * 2**20, 50), "30,000,000 cells"),
        ("deep.json", lambda: b'[{"a":' + b"[" * 200 + b"]" * 200 + b"}]", "100 levels"),
    ],
    ids=lambda value: value if "." in str(value)[:20] else "",
)
def test_input_past_a_limit_is_refused_within_two_gigabytes(name, content, message):
    Path(name).write_bytes(content())
    done = subprocess.run(
        [sys.executable, "-m", "covey", "cluster", name],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2 * 10**9, 2 * 10**9)),
    )
    assert message in done.stderr
    assert done.returncode == 2


@pytest.mark.parametrize("mark", "-/.")
@pytest.mark.parametrize(
    "days",
    [
        [(26, 1, 15)],
        [(26, 1, 15), (26, 2, 15)],
        [(25, 12, 31), (26, 1, 1)],
        [(9, 1, 15), (9, 1, 28), (9, 2, 3)],
    ],
    ids=str,
)
def test_a_two_digit_year_in_front_is_not_taken_for_the_day(mark, days):
    cells = [mark.join(f"{number:02}" for number in day) for day in days]
    with pytest.raises(CoveyError, match=r"year first.*--date-order ymd"):
        parse_dates(cells)
    assert [(date.year - 2000, date.month, date.day) for date in parse_dates(cells, "ymd")] == days


@pytest.mark.parametrize(
    "cells",
    [["31/12/24", "31/12/25"], ["15/01/25", "15/07/25", "15/01/26"], ["01.12.25", "01.01.26"]],
    ids=str,
)
def test_monthly_and_yearly_dates_with_the_day_first_need_no_option(cells):
    assert list(parse_dates(cells).dt.strftime("%d%m%y")) == [c[:2] + c[3:5] + c[6:] for c in cells]
