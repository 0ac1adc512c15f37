"""The commands that use and change a saved model."""

import itertools
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import covey
from covey.cli.main import main
from tests.support import ROOT, planted, read_rows, write_rows

BATCH = planted(["banking"], each=20, seed=7)[0] + planted(each=4, seed=2)[0]


@pytest.fixture(autouse=True)
def first(tmp_path, monkeypatch, word_vectors):
    monkeypatch.chdir(tmp_path)
    write_rows(Path("old.csv"), [["text"], *zip(planted()[0])])
    write_rows(Path("new.csv"), [["text"], *zip(BATCH), [""], ["goal oven"]])
    assert main(["cluster", "old.csv", "--method", "avg-glove", "--k", "3", "--out", "first"]) == 0


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def test_assign_and_update_leave_the_model_as_it_was(capsys):
    before = contents("first")
    assert main(["assign", "first/model", "new.csv", "--out", "assigned"]) == 0
    rows = read_rows(Path("assigned/assignments.csv"))
    assert list(rows[0])[:5] == ["text", "cluster", "cluster_name", "confidence", "novel"]
    assert [row["novel"] for row in rows[:20]] == ["true"] * 20
    assert set(rows[-2].values()) == {""}
    assert not Path("assigned/model").exists()

    assert main(["update", "first/model", "new.csv", "--out", "second"]) == 0
    assert "new         3" in capsys.readouterr().out
    assert {row["cluster"] for row in read_rows(Path("second/assignments.csv"))[:20]} == {"3"}
    assert main(["update", "second/model", "new.csv", "--out", "third"]) == 0
    assert Path("third/clusters.csv").read_text() == Path("second/clusters.csv").read_text()
    assert main(["update", "first/model", "new.csv", "--out", "first"]) == 2
    assert contents("first") == before


def test_edits_from_the_command_line_reach_an_inheriting_refit():
    assert main(["rename", "first/model", "2", "Mine"]) == 0
    assert main(["merge", "first/model", "0", "1", "--name", "Both"]) == 0
    assert main(["rename", "first/model", "1", "Gone"]) == 2
    assert (
        main(["cluster", "old.csv", "--method", "tfidf", "--out", "first"]) == 2
    )  # would lose them
    assert list(covey.load("first/model").hierarchy_["name"]) == ["Both / Mine"]
    assert main(["cluster", "old.csv", "--method", "tfidf", "--inherit", "first/model"]) == 0
    clusters = read_rows(Path("covey-out/clusters.csv"))
    assert [(row["cluster"], row["name"]) for row in clusters] == [("0", "Both"), ("2", "Mine")]


# Forks before it starts any thread, and is killed just before its nth change to a file.
KILLED_UPDATE = """
import os, signal, sys
import covey.cli.commands, covey.methods.avg_glove, covey.estimator.clusterer, nltk
from covey.cli.main import main

def count(event, arguments):
    global left
    writes = event == "open" and arguments[2] & os.O_CREAT
    if writes or event in ("os.rename", "os.remove", "os.mkdir", "os.rmdir"):
        left -= "locks" not in str(arguments[0])
        if not left:
            os.kill(os.getpid(), signal.SIGKILL)

for line in sys.stdin:
    if not (child := os.fork()):
        left, sys.stdout = int(line), sys.stderr
        sys.addaudithook(count)
        os._exit(main(["update", "first/model", "new.csv", "--out", "out"]))
    print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
"""


def test_an_update_killed_at_any_point_leaves_a_whole_model_and_can_be_rerun():
    def tables(folder):
        return {path.name: path.read_bytes() for path in Path(folder).glob("*.csv")}

    update = ["update", "first/model", "new.csv", "--out"]
    assert main([*update, "whole"]) == 0
    old, new, sizes = tables("first"), tables("whole"), set()
    with subprocess.Popen(
        [sys.executable, "-c", KILLED_UPDATE],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | {"PYTHONPATH": str(ROOT / "src"), "PYTHONDONTWRITEBYTECODE": "1"},
    ) as runner:
        for point in itertools.count(1):
            shutil.rmtree("out", ignore_errors=True)
            shutil.copytree("first", "out")
            print(point, file=runner.stdin, flush=True)
            if not (status := int(runner.stdout.readline())):
                break
            assert status == -signal.SIGKILL
            sizes.add(covey.load("out/model").n_clusters_)
            assert tables("out").items() <= old.items() or tables("out").items() <= new.items()
            assert main([*update, "out"]) == 0
            assert tables("out") == new
            assert covey.load("out/model").clusters_.equals(covey.load("whole/model").clusters_)
    assert sizes == {3, 4}
