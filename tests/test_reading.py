import csv
import gzip
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from covey import CoveyError
from covey.disk.spreadsheet import as_text
from covey.reading.columns import text_columns, texts_of
from covey.reading.sources import read_table
from covey.reading.table import Table

HEADER = ["id", "message", "team"]
ROWS = [
    ["007", "My café order, placed Monday, hasn’t come", "NA"],
    ["1e5", 'The "new" app crashes; twice today', "apps"],
    ["9007199254740993", "Charged £5 twice\nfor one lamp", "apps"],
]


def as_csv(rows, **options):
    text = io.StringIO()
    csv.writer(text, **options).writerows(rows)
    return text.getvalue()


def read(tmp_path, name, content):
    path = tmp_path / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_table(path)


CLEAN = as_csv([HEADER, *ROWS])
JSON_LINES = "".join(json.dumps(dict(zip(HEADER, row, strict=True))) + "\n\n" for row in ROWS)
FORMS = {
    "clean.csv": CLEAN,
    "UPPER.CSV": CLEAN,
    "semicolons.csv": as_csv([HEADER, *ROWS], delimiter=";"),
    "tabs.tsv": as_csv([HEADER, *ROWS], delimiter="\t"),
    "sep-line.csv": "sep=|\r\n" + as_csv([HEADER, *ROWS], delimiter="|"),
    "title.csv": "Ticket export\n\n" + CLEAN,
    "one-word-title.csv": "Tickets\n" + CLEAN,
    "padded-title.csv": "Ticket export,,\n,,\n" + CLEAN,
    "blank-end.csv": CLEAN + "\n\n",
    "bom.csv": CLEAN.encode("utf-8-sig"),
    "utf16.csv": CLEAN.encode("utf-16"),
    "windows.csv": CLEAN.encode("cp1252"),
    "zipped.csv.gz": gzip.compress(CLEAN.encode()),
    "lines.jsonl": JSON_LINES,
    "lines.jsonl.gz": gzip.compress(JSON_LINES.encode()),
}


@pytest.mark.parametrize("name", FORMS)
def test_a_file_as_people_save_it_reads_like_the_clean_one(tmp_path, name):
    table = read(tmp_path, name, FORMS[name])
    assert table == Table(HEADER, ROWS)
    assert text_columns(table, []) == [1]


def test_a_text_file_has_one_item_a_line(tmp_path):
    table = read(tmp_path, "a.txt", 'one, two\r\n\r\n"three\u2028four\n')
    assert table.column(0) == ["one, two", "", '"three\u2028four']


@pytest.mark.parametrize(
    "texts",
    [["late, again", "no commas", "a, b, c"], ["late, again", "broken, sadly"], ["a; b", "c"]],
)
def test_a_single_column_keeps_its_unquoted_separators(tmp_path, texts):
    assert read(tmp_path, "a.csv", "\n".join(["text", *texts])) == Table(
        ["text"], [[t] for t in texts]
    )


SAYINGS = [
    "my card was stolen today at noon",
    "the parcel never came to my door",
    "it broke in two",
]


@pytest.mark.parametrize(
    ("top", "row", "header"),
    [
        ("Customer feedback\n", "Hello, {text}", ["Customer feedback"]),
        ("Q1,Your open comment\n", "{n},{text}", ["Q1", "Your open comment"]),
        ("Customer comment,2024\n", "{text},{n}", ["Customer comment", "2024"]),
        (",,text,\n", "x{n}y,a{n}b,{text},z{n}z", ["", "", "text", ""]),
        ("Exported by,the desk,\n\nid,text,status\n", "{n},{text},open", ["id", "text", "status"]),
        ("Exported by,the desk\nid,text,status\n", "{n},{text},open", ["id", "text", "status"]),
        ("", "{text},x{n}y", ["column_1", "column_2"]),
    ],
)
def test_the_header_is_found_and_no_row_is_lost(tmp_path, top, row, header):
    rows = "\n".join(row.format(n=n, text=text) for n, text in enumerate(SAYINGS))
    table = read(tmp_path, "a.csv", top + rows)
    assert (table.header, len(table.rows)) == (header, 3)


def test_stray_quotes_in_a_file_that_quotes_nothing_stay_in_their_rows(tmp_path):
    texts = ['"where is it', "fine", 'the 24" screen', '"Express" delivery']
    content = "id\ttext\n" + "".join(f"{n}\t{text}\n" for n, text in enumerate(texts))
    assert read(tmp_path, "a.tsv", content).column(1) == texts


def test_json_columns_are_aligned_by_key_and_a_lone_record_is_one_row(tmp_path):
    columns = '{"text": {"0": "a", "1": "b"}, "label": {"1": "y", "0": "x"}}'
    assert read(tmp_path, "a.json", columns).rows == [["a", "x"], ["b", "y"]]
    lone = json.dumps({"text": SAYINGS[0], "tags": ["a", "b"]})
    assert read(tmp_path, "a.json", lone).column(0) == SAYINGS[:1]


def test_json_values_stay_as_typed(tmp_path):
    table = read(tmp_path, "a.jsonl", '{"a": 1.50, "b": null}\n{"c": [1, "é"], "a": true}')
    assert table == Table(["a", "b", "c"], [["1.50", "", ""], ["true", "", '[1, "é"]']])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", "empty"),
        ("a.csv", 'id,text\n1,fine\n2,"never closed\n3,lost\n', "quote in row 3"),
        ("a.csv", "id,text\n1,a b\n2,c d\n3,e, f\n4,g h\n", "row 4 has 3 cells"),
        ("a.jsonl", '{"text": "a"}\n{"text": \n', "line 2"),
        ("a.jsonl", "[" * 100_000, "nested over"),
        ("a.jsonl.gz", gzip.compress(b'{"text": "a"}' * 50)[:-9], "Cannot read"),
        ("a.pptx", "PK", "pptx files are not supported"),
        ("a.csv", bytes(range(256)) * 4, "not text"),
        ("a.xlsx", "not a workbook", "damaged"),
        ("a.parquet", "PAR1 cut short", "not a whole Parquet file"),
        ("a.json", '{"a": [{"b": 1}], "c": [{"d": 2}]}', "several lists: a, c"),
        ("a.csv", 'id,text\n1,"a, b"\n2,"open\n3,a 24" screen\n', "row 3 closes in the middle"),
        ("a.json", '{"texts": ["a", "b"], "meta": [{"by": "c"}]}', "several lists"),
        ("a.json", "[1, 2]", "not a list of objects"),
        ("a.pdf", "%PDF", "Name the folder"),
    ],
    ids=range(15),
)
def test_a_bad_file_gets_a_message_that_names_the_cause(tmp_path, name, content, message):
    with pytest.raises(CoveyError, match=message):
        read(tmp_path, name, content)


def test_two_plausible_columns_are_listed_and_named_ones_are_joined():
    table = Table(["Subject ", "Body"], [["Lamp is broken", "It came in two pieces"]])
    with pytest.raises(CoveyError, match="'Subject ', 'Body'"):
        text_columns(table, [])
    columns = text_columns(table, ["subject", "BODY"])
    assert list(texts_of(table, columns)) == ["Lamp is broken\nIt came in two pieces"]


def test_chinese_text_is_told_from_its_category():
    table = Table(["类别", "标题"], [["体育", "足球联赛今晚开幕"], ["体育", "球队签下新的前锋"]])
    assert text_columns(table, []) == [1]


CELLS = st.text(
    st.characters(codec="utf-8", exclude_categories=["Cc"]) | st.sampled_from('\n,;"\t|')
)


@given(st.lists(st.lists(CELLS, min_size=3, max_size=3), min_size=1), st.sampled_from(",;\t"))
def test_any_cells_survive_the_round_trip(tmp_path_factory, rows, separator):
    content = as_csv([HEADER, *rows], delimiter=separator)
    assert read(tmp_path_factory.mktemp("csv"), "a.csv", content) == Table(HEADER, rows)


@pytest.mark.parametrize("cell", ["=1+1", "@SUM(A1)", "+cmd|' /C calc'!A0", "-2+3", "\t=A1"])
def test_a_formula_is_written_as_text(cell):
    assert as_text(cell) == f"'{cell}"


@pytest.mark.parametrize(
    "cell", ["-12.50", "+44 20 7946 0958", "+1 555 0100 x12", "-1e-5", "a=b", "007", "-", ""]
)
def test_numbers_and_plain_text_are_written_as_typed(cell):
    assert as_text(cell) == cell
