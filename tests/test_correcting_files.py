"""Edits from the command line and from edited tables, and the result folder that follows them."""

import shutil
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import covey
from covey.cli.main import main
from tests.support import SUBJECTS, planted, write_rows

TEXTS, LABELS = planted(SUBJECTS, each=30)
TEXTS[0] = f"=1+1 {TEXTS[0]}"


@pytest.fixture(scope="module")
def results(tmp_path_factory, word_vectors):
    folder = tmp_path_factory.mktemp("results")
    rows = [
        [f"T{n}", text, f"0{1 + n % 3}/02/2026", n % 5, "ab"[n % 2]] for n, text in enumerate(TEXTS)
    ]
    write_rows(folder / "in.csv", [["id", "text", "day", "stars", "theme"], *rows])
    options = "--k 4 --method avg-glove --date-order dmy --score stars --by theme --format xlsx"
    run("cluster", folder / "in.csv", *options.split(), "--out", folder / "out")
    return folder


@pytest.fixture(autouse=True)
def here(results, tmp_path, monkeypatch):
    shutil.copytree(results, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def run(*arguments, status=0):
    assert main(list(map(str, arguments))) == status


def table(name):
    return pd.read_csv(f"out/{name}.csv", dtype=str, keep_default_na=False)


def correct(edited, status=0, **spelling):
    edited.to_csv("edited.csv", index=False, **spelling)
    run("correct", "out/model", "edited.csv", status=status)


def tables():
    return {path.name: path.read_bytes() for path in Path("out").glob("*.csv")}


@pytest.mark.parametrize(
    "edit",
    [
        ["rename", "out/model", 0, "Mine"],
        ["merge", "out/model", 0, 1],
        ["split", "out/model", 0, "in.csv", "--into", 3],
        ["move", "out/model", TEXTS[0], "--to", "Mine"],
        ["aside", "out/model", 0],
        ["theme", "out/model", "Ours", 0, 1],
    ],
    ids=lambda edit: edit[0],
)
def test_the_tables_follow_an_edit_and_are_as_before_once_it_is_undone(edit):
    before = tables()
    run(*edit)
    assert tables() != before
    rows, model = table("assignments"), covey.load("out/model")
    assert list(rows["cluster_name"]) == list(model.assign(TEXTS)["cluster_name"])
    assert list(table("clusters")["size"].astype(int)) == list(model.clusters_["size"])
    run("undo", "out/model")
    assert tables() == before
    assert not Path("out/OUT-OF-DATE.txt").exists()


def test_a_folder_that_cannot_follow_says_so_and_keeps_the_users_file(capsys):
    Path("out/clusters.csv").write_text("my notes")
    run("rename", "out/model", 0, "Mine")
    assert "out of date" in capsys.readouterr().err
    assert Path("out/OUT-OF-DATE.txt").exists()
    Path("out/clusters.csv").rename("notes.txt")
    run("refresh", "out")
    assert (table("clusters")["name"][0], Path("out/OUT-OF-DATE.txt").exists()) == ("Mine", False)


@pytest.mark.parametrize("spelling", [{}, {"sep": ";", "encoding": "cp1252"}])
def test_one_table_renames_swaps_merges_and_sets_aside_as_one_edit(spelling):
    before, edited = tables(), table("clusters")
    first, second = edited["name"][:2]
    edited["name"], edited.loc[0, "theme"] = [second, first, "Café", "café"], "Ours"
    edited.loc[1, "aside"] = "TRUE"
    correct(edited, **spelling)
    assert table("clusters")[["name", "size", "theme"]].to_numpy().tolist() == [
        [second, "30", "Ours"],
        [first, "30", ""],
        ["Café", "60", "Café"],
    ]
    run("undo", "out/model")
    assert tables() == before


def test_rows_move_by_an_edited_id_or_name_and_the_edited_file_is_kept():
    rows = table("assignments")
    others = rows["cluster"][[60, 90]].tolist()
    rows.loc[0, "cluster"], rows.loc[1, "cluster_name"] = others[0], rows["cluster_name"][90]
    rows.loc[2, "cluster_name"] = "Mine"
    rows.to_csv("out/assignments.csv", index=False)
    edited = Path("out/assignments.csv").read_bytes()
    run("correct", "out/model", "out/assignments.csv")
    assert list(table("assignments")["cluster"][:3]) == [*others, "4"]
    assert table("assignments")["cluster"][30:].equals(rows["cluster"][30:])
    assert Path("out/assignments-edited-1.csv").read_bytes() == edited


def test_a_name_replaced_in_every_row_is_a_rename():
    rows = table("assignments")
    correct(rows.replace({"cluster_name": {table("clusters")["name"][2]: "Mine"}}))
    assert covey.load("out/model").edits_ == ["Renamed cluster 2 to “Mine”."]


def test_tables_from_before_later_edits_take_none_of_them_back(capsys):
    old = table("assignments"), table("clusters")
    run("rename", "out/model", 0, "Mine")
    run("merge", "out/model", 1, 2)
    run("split", "out/model", 3, "in.csv")
    run("move", "out/model", TEXTS[0], TEXTS[40], "--to", "Odd")
    edited = tables()
    for stale in old:
        correct(stale)
        assert "nothing to change" in capsys.readouterr().out
    assert tables() == edited


def test_the_workbook_is_taken_back_with_both_its_sheets():
    book = openpyxl.load_workbook("out/results.xlsx")
    cluster = int(table("assignments")["cluster"][100])
    (row,) = (row for row in book["Subjects"].iter_rows() if row[0].value == cluster)
    row[1].value = "Money"
    book["Rows"].cell(
        2, [cell.value for cell in book["Rows"][1]].index("cluster_name") + 1, "money"
    )
    book.save("out/results.xlsx")
    run("correct", "out/model", "out/results.xlsx")
    assert list(table("assignments")["cluster_name"][[0, 100]]) == ["Money", "Money"]


def test_a_code_frame_names_and_gathers_the_subjects_that_it_describes():
    run(
        "cluster",
        "in.csv",
        "--k",
        8,
        "--method",
        "avg-glove",
        "--date-order",
        "dmy",
        "--out",
        "fine",
    )
    codes = [["Money", "loan and savings", "Ours"], ["Sport", "goal, referee", "Ours"]]
    run(
        "correct",
        "fine/model",
        write_rows(Path("codes.csv"), [["Name", "Description", "Theme"], *codes]),
    )
    rows = (
        covey.load("fine/model").assign(TEXTS).groupby(LABELS)[["cluster_name", "theme"]].agg(set)
    )
    assert rows.loc["banking"].tolist() == [{"Money"}, {"Ours"}]
    assert rows.loc["football", "cluster_name"] == {"Sport"}
    assert "Ours" not in rows.loc["space", "theme"]


@pytest.mark.parametrize(
    ("name", "column", "cell", "message"),
    [
        ("assignments", "cluster", "99", "no id of this model"),
        ("clusters", "aside", "perhaps", "true or false"),
    ],
)
def test_a_wrong_cell_is_named_and_changes_nothing(name, column, cell, message, capsys):
    before, edited = Path("out/model/model.json").read_bytes(), table(name)
    edited.loc[1, column] = cell
    correct(edited, status=2)
    assert message in capsys.readouterr().err
    assert Path("out/model/model.json").read_bytes() == before


def test_an_overlapping_export_counts_each_row_once():
    rows = pd.read_csv("in.csv")
    pd.concat([rows[100:], rows[:5].assign(id=list("vwxyz"))]).to_csv("next.csv", index=False)
    run("update", "out/model", "next.csv", "--date-order", "dmy", "--out", "next")
    assert covey.load("next/model").clusters_["size"].sum() == 125
