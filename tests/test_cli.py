import os
import pty
import subprocess
import sys

import pytest

import covey
from covey.cli.main import main
from covey.methods.registry import METHODS
from tests.support import planted, read_rows, write_rows

TEXTS, LABELS = planted()


@pytest.fixture
def source(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [(f"{n:03}", *row) for n, row in enumerate(zip(TEXTS, LABELS, strict=True))]
    return write_rows(tmp_path / "in.csv", [("id", "note", "cluster"), *rows, ("=A1", "", "x")])


def test_cluster_returns_every_row_with_its_answer(source, tmp_path, capsys):
    assert main(["cluster", "in.csv", "--label", "cluster"]) == 0
    shown = capsys.readouterr()
    assert "ACC 1.000" in shown.out
    assert "rows with no text: 1" in shown.out
    *rows, last = read_rows(tmp_path / "covey-out/assignments.csv")
    assert list(last) == [
        *("id", "note", "cluster_input", "cluster", "cluster_name", "confidence"),
        *("theme", "other_clusters", "other_cluster_names"),
    ]
    assert list(last.values()) == ["'=A1", "", "x", *[""] * 6]
    assert [row["note"] for row in rows] == TEXTS
    assert rows[7]["id"] == "007"
    clusters = read_rows(tmp_path / "covey-out/clusters.csv")
    assert list(clusters[0]) == [
        *("cluster", "name", "size", "parent", "keywords", "example"),
        *("aside", "theme", "mentions"),
    ]
    assert {(r["cluster"], r["cluster_name"]) for r in rows} == {
        (c["cluster"], c["name"]) for c in clusters
    }
    assert list(covey.load("covey-out/model").predict(TEXTS)) == [int(r["cluster"]) for r in rows]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["gone.csv"], "no file gone.csv"),
        (["in.csv", "--text", "notes"], "Did you mean 'note'"),
        (["in.csv", "--label", "topic"], "Unknown column 'topic'"),
        (["in.csv", "--method", "magic"], "Unknown method"),
        (["in.csv", "--k", "91"], "90 distinct"),
        (["blank.csv", "--text", "text"], "no usable text"),
        (["in.csv", "--out", "in.csv/out"], "is a file"),
    ],
)
def test_a_refusal_exits_2_with_one_line_and_writes_nothing(
    source, tmp_path, capsys, arguments, message
):
    write_rows(tmp_path / "blank.csv", [("id", "text"), ("1", " ")])
    assert main(["cluster", *arguments]) == 2
    shown = capsys.readouterr()
    assert message in shown.err
    assert (shown.out, shown.err[shown.err.index("covey: ") :].count("\n")) == ("", 1)
    assert {path.name for path in tmp_path.iterdir()} == {"in.csv", "blank.csv"}


def test_only_coveys_own_results_are_replaced(source, tmp_path):
    command = ["cluster", "--method", "tfidf", "--text", "note"]
    assert main([*command, "in.csv", "--k", "2"]) == main([*command, "in.csv", "--k", "3"]) == 0
    assert len(read_rows(tmp_path / "covey-out/clusters.csv")) == 3
    assert main([*command, "covey-out/assignments.csv"]) == 2
    (tmp_path / "clusters.csv").write_text("mine")
    assert main([*command, "in.csv", "--out", "."]) == 2
    assert (tmp_path / "clusters.csv").read_text() == "mine"


def test_a_failed_write_leaves_the_earlier_result(source, tmp_path, monkeypatch):
    def contents():
        return {p: p.read_bytes() for p in (tmp_path / "covey-out").rglob("*") if p.is_file()}

    def full(*_, **__):
        raise OSError(28, "No space left on device")

    main(["cluster", "in.csv", "--method", "tfidf", "--k", "2"])
    before = contents()
    monkeypatch.setattr("numpy.savez", full)
    assert main(["cluster", "in.csv", "--method", "tfidf", "--k", "3"]) == 1
    assert contents() == before


def test_two_runs_into_one_folder_leave_one_whole_result(source, tmp_path):
    command = [sys.executable, "-m", "covey", "cluster", "in.csv", "--method", "tfidf", "--k"]
    assert [run.wait() for run in [subprocess.Popen([*command, k]) for k in "23"]] == [0, 0]
    written = {row["cluster"] for row in read_rows(tmp_path / "covey-out/assignments.csv")} - {""}
    assert len(written) == len(read_rows(tmp_path / "covey-out/clusters.csv"))
    assert len(written) == covey.load("covey-out/model").n_clusters_


def test_an_interrupted_run_leaves_nothing(source, tmp_path, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr("numpy.savez", interrupt)
    assert main(["cluster", "in.csv", "--method", "tfidf"]) == 130
    assert list(tmp_path.iterdir()) == [source]


def test_a_terminal_that_cannot_show_a_name_stops_nothing(source):
    source.write_text("text\ncafé crème\ncafé noir\n", encoding="utf-8")
    command = [sys.executable, "-m", "covey", "cluster", "in.csv", "--method", "tfidf"]
    assert b"caf?" in subprocess.check_output(
        command, env=os.environ | {"PYTHONIOENCODING": "ascii"}
    )


def test_guidance_names_its_clusters(source, tmp_path):
    write_rows(source, [("text", "hint"), (TEXTS[0], "Food"), *((text, "") for text in TEXTS[1:])])
    assert (
        main(["cluster", "in.csv", "--guide", "hint", "--describe", "Sky=stars and planets"]) == 0
    )
    names = [row["cluster_name"] for row in read_rows(tmp_path / "covey-out/assignments.csv")]
    assert (set(names[:30]), set(names[60:]), len(set(names))) == ({"Food"}, {"Sky"}, 3)


def test_methods_are_listed_without_importing_numpy():
    code = (
        "import sys; from covey.cli.main import main;"
        "main(['methods']); sys.exit('numpy' in sys.modules)"
    )
    shown = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert [line.split()[0] for line in shown.splitlines()] == list(METHODS)


def test_a_terminal_shows_progress_bars(source):
    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "covey", "cluster", "in.csv", "--method", "tfidf"]
    process = subprocess.Popen(command, stderr=terminal, env=os.environ | {"TERM": "xterm"})
    os.close(terminal)
    shown = b""
    while b"Wrote" not in shown:
        shown += os.read(screen, 4096)
    assert process.wait() == 0
    assert b"k-means" in shown
