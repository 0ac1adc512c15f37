"""Cells of binary formats come back as they were stored."""

import datetime
import io

import pyarrow as pa
import pytest
import xlsxwriter
from pyarrow import parquet
from pypdf import PdfWriter

from covey.output.workbook import Sheets
from covey.reading.sources import read_table
from tests.test_formats import pdf


@pytest.mark.parametrize(
    ("value", "kind", "cell"),
    [
        (19.99, pa.float32(), "19.99"),
        (20, pa.float32(), "20.0"),
        ([19.99, None], pa.list_(pa.float32()), "[19.99, null]"),
        ({"price": 0.1}, pa.struct({"price": pa.float32()}), '{"price": 0.1}'),
        ([("a", 0.1)], pa.map_(pa.string(), pa.float32()), '[["a", 0.1]]'),
        (2**63 - 1, pa.timestamp("us"), "294247-01-10 04:00:54.775807"),
        (2**63 - 1, pa.timestamp("ns", "UTC"), "2262-04-11 23:47:16.854775807+00:00"),
        (2**31 - 1, pa.date32(), "5881580-07-11"),
        (datetime.datetime(2026, 3, 1, 9), pa.timestamp("ms"), "2026-03-01 09:00:00"),
    ],
    ids=str,
)
def test_parquet_values(tmp_path, value, kind, cell):
    parquet.write_table(pa.table({"a": pa.array([value, None], kind)}), tmp_path / "a.parquet")
    assert read_table(tmp_path / "a.parquet").column(0) == [cell, ""]


def test_sparks_last_day_stays_in_the_year_9999(tmp_path):
    table = pa.table({"until": [datetime.datetime(9999, 12, 31)]})
    parquet.write_table(table, tmp_path / "a.parquet", use_deprecated_int96_timestamps=True)
    assert read_table(tmp_path / "a.parquet").rows == [["9999-12-31 00:00:00"]]


@pytest.mark.parametrize("cell", ["First_x0020_Name", "ax005F_b", "a\rb", "<r>a & b</r>"])
def test_text_that_looks_like_a_workbooks_own_markup_survives(tmp_path, cell):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        Sheets(book).table("Rows", ["id", "text"], [["1", cell]])
    assert read_table(tmp_path / "a.xlsx").rows == [["1", cell]]


def test_an_encrypted_pdf_is_read_unless_it_needs_a_password(tmp_path):
    for name, password in (("a.pdf", ""), ("b.pdf", "secret")):
        writer = PdfWriter(clone_from=io.BytesIO(pdf("The lift is out of order")))
        writer.encrypt(password, "owner", algorithm="AES-128")
        writer.write(tmp_path / name)
    table = read_table(tmp_path)
    assert table.column(1) == ["The lift is out of order", ""]
    assert "b.pdf: it needs a password" in table.notes[0]
