"""One checkout serves a model. The tests build on one another, in order."""

import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest

from flows.server import free_port
from tests.checkout import Checkout
from tests.support import planted, read_rows, write_rows

INGEST = {"model": "desk", "label": "label", "k": 3, "settle_seconds": 0}
COVEY = sys.executable, "-m", "covey"


def eventually(question, seconds=240):
    deadline = time.monotonic() + seconds
    while not (answer := question()):
        assert time.monotonic() < deadline
        time.sleep(0.5)
    return answer


@contextmanager
def running(project, *command):
    process = project.start(*command, start_new_session=True)
    try:
        yield process
    finally:
        os.killpg(process.pid, signal.SIGTERM)
        process.wait()


def answers(url):
    try:
        return httpx.get(url).is_success
    except httpx.TransportError:
        return False


def drop(project, name, texts, labels):
    (project.folder / "data/inbox").mkdir(exist_ok=True)
    rows = [("text", "label"), *zip(texts, labels, strict=True)]
    write_rows(project.folder / name, rows).rename(project.folder / "data/inbox" / name)


def ingest(project):
    return project.run(sys.executable, "-m", "flows", "ingest")


def champion(project):
    return int(project.mlflow().get_model_version_by_alias("desk", "champion").version)


def version(project, number):
    found = project.mlflow().get_model_version("desk", number)
    return found.tags | project.mlflow().get_run(found.run_id).data.metrics


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Checkout(
        tmp_path_factory.mktemp("served"),
        datasets={"own": {"file": "data/own.txt"}},
        methods={"tfidf": {}},
        seeds=[0],
        schedules={"timezone": "Europe/London", "ingest": "* * * * * */20", "compare": "0 3 1 1 *"},
        ingest=INGEST,
    )
    (project.folder / "data/own.txt").write_text("\n".join(planted()[0]))
    holder = project.hold_prefect()
    yield project
    holder.communicate("\n")


def test_a_dropped_file_is_ingested_on_schedule_and_answered_over_http(project):
    def find(kind, **where):
        return httpx.post(f"{project.prefect}/api/{kind}/filter", json=where, timeout=60).json()

    def finished(name):
        done = {"state": {"type": {"any_": ["COMPLETED"]}}}
        return find("flow_runs", flow_runs=done, deployments={"name": {"any_": [name]}})

    with running(project, sys.executable, "-m", "flows", "serve"):
        drop(project, "first.csv", *planted())
        (summary,) = eventually(lambda: [a for a in find("artifacts") if "first" in a["data"]])
        eventually(lambda: summary["flow_run_id"] in [run["id"] for run in finished("ingest")])
        assert all(run["auto_scheduled"] for run in finished("ingest"))
        deployments = {item["name"]: item for item in find("deployments")}
        assert deployments["ingest"]["schedules"][0]["schedule"]["timezone"] == "Europe/London"
        address = f"{project.prefect}/api/deployments"
        httpx.post(f"{address}/{deployments['ingest']['id']}/pause_deployment")
        httpx.post(f"{address}/{deployments['compare']['id']}/create_flow_run", json={})
        eventually(lambda: finished("compare"))
    assert project.mlflow().get_model_version("desk", "1").run_id in summary["data"]
    assert version(project, "1")["covey.data_hash"]
    assert (project.folder / "data/inbox/done/first.csv").exists()
    assert len(project.runs()) == 1

    port = free_port()
    url = f"http://127.0.0.1:{port}"
    serve = "mlflow", "models", "serve", "-m", "models:/desk@champion", "--env-manager", "local"
    store = f"MLFLOW_TRACKING_URI=sqlite:///{project.folder}/mlruns/mlflow.db"
    with running(project, "env", store, *serve, "--port", str(port)):
        eventually(lambda: answers(f"{url}/ping"))

        def ask(request):
            return httpx.post(f"{url}/invocations", json=request, timeout=60)

        known, odd, empty = ask({"inputs": [planted(seed=9)[0][0], "tax law", ""]}).json()[
            "predictions"
        ]
        assert list(known) == ["cluster", "cluster_name", "confidence", "novel"]
        assert known["confidence"] > odd["confidence"]
        assert (odd["novel"], empty["cluster"], empty["confidence"]) == (True, -1, None)
        records = ask({"dataframe_records": [{"id": 1, "text": "tax law"}]})
        assert records.json()["predictions"] == [odd]
        for bad in ({"inputs": [1, 2]}, {"inputs": {"a": ["x"], "b": ["y"]}}, {"texts": ["x"]}):
            assert ask(bad).status_code == 400


def test_bad_repeated_and_unfinished_files_do_not_stop_the_others(project):
    inbox = project.folder / "data/inbox"
    (inbox / "broken.csv").write_text('id,text\n1,"never closed\n')
    drop(project, "again.csv", *planted())
    drop(project, "second.csv", *planted(["banking", "space"], seed=1))
    with (inbox / "growing.csv").open("w"):
        output = ingest(project)
    (inbox / "growing.csv").unlink()
    assert "never closes" in (inbox / "rejected/broken.csv.reason.txt").read_text()
    assert "again.csv: Taken in before" in output
    assert champion(project) == 2
    second = version(project, "2")
    assert (second["texts"], second["clusters"]) == (150, 4)
    assert second["ami"] >= second["champion_ami"]
    (results,) = (project.folder / "data/outbox").glob("second-*")
    assert len(read_rows(results / "assignments.csv")) == 60


def test_a_file_is_taken_in_once_if_the_run_dies_after_registering(project):
    drop(project, "third.csv", *planted(each=5, seed=2))
    crash = (
        "import os; from flows import server; server.connect(); import tasks.ingest;"
        "tasks.ingest.Registry.settle = lambda self: len(self.versions()) > 2 and os._exit(9);"
        "from flows.scheduled import ingest; ingest()"
    )
    project.run(sys.executable, "-c", crash, ok=False)
    assert champion(project) == 2
    assert "third.csv: Taken in before" in ingest(project)
    assert (champion(project), version(project, "3")["texts"]) == (3, 165)


def test_a_worse_candidate_is_refused_and_its_texts_reach_later_ones(project):
    # The held-out labels say that the new subject belongs wherever the champion puts it.
    texts = [f"{text} {number}" for number, text in enumerate(["violin cello flute oboe"] * 40)]
    known = planted(each=10, seed=3)[0]
    write_rows(project.folder / "held.csv", [["text"], *zip(texts[:10] + known)])
    project.run(*COVEY, "assign", "models:/desk@champion", "held.csv", "--out", "held")
    rows = [(r["text"], r["cluster"]) for r in read_rows(project.folder / "held/assignments.csv")]
    write_rows(project.folder / "held.csv", [("text", "label"), *rows])
    project.set(ingest=INGEST | {"held_out": "held.csv"})
    drop(project, "music.csv", texts[10:], ["music"] * 30)
    assert "Version 4 was refused" in ingest(project)
    assert champion(project) == 3

    project.set(ingest=INGEST)
    drop(project, "fifth.csv", *planted(each=5, seed=4))
    ingest(project)
    assert (champion(project), version(project, "5")["texts"]) == (5, 210)


def test_a_rollback_skips_refused_versions(project):
    assert "Version 3 is the champion" in project.run(*COVEY, "rollback", "desk")
    assert champion(project) == 3


def test_a_moved_checkout_edits_its_champion_and_writes_only_to_its_new_place(project, tmp_path):
    old, before = project.folder, set(project.folder.glob("mlruns/**/*"))
    shutil.copytree(old, tmp_path / "moved", ignore=shutil.ignore_patterns(".work"))
    project.folder = tmp_path / "moved"
    try:
        project.run(*COVEY, "rename", "models:/desk@champion", "0", "Renamed")
        assert set(old.glob("mlruns/**/*")) == before
        source = project.mlflow().get_model_version_download_uri("desk", str(champion(project)))
        assert (
            "Renamed"
            in (Path(source.removeprefix("file://")) / "data/model/model.json").read_text()
        )
    finally:
        project.folder = old


def test_a_dvc_remote_and_a_remote_mlflow_server(project, tmp_path):
    project.run("dvc", "remote", "add", "-d", "shelf", str(tmp_path / "shelf"))
    project.run("dvc", "push")
    for folder in (".dvc/cache", "results/runs"):
        shutil.rmtree(project.folder / folder)
    project.run("dvc", "pull")
    assert (project.folder / "results/runs/own/tfidf/model/model.json").exists()

    port = free_port()
    options = "--backend-store-uri", f"sqlite:///{tmp_path}/remote.db", "--workers", "1"
    options += "--artifacts-destination", str(tmp_path / "artifacts"), "--port", str(port)
    with running(
        project, "env", "MLFLOW_SERVER_ENABLE_JOB_EXECUTION=false", "mlflow", "server", *options
    ):
        project.extra["MLFLOW_TRACKING_URI"] = url = f"http://127.0.0.1:{port}"
        eventually(lambda: answers(f"{url}/health"))
        assert project.repro() == set()
        assert len(project.runs()) == 1
        drop(project, "remote.csv", *planted())
        assert "Version 1 is the champion" in ingest(project)
        project.run(*COVEY, "assign", "models:/desk@champion", "held.csv", "--out", "held")
        track = *COVEY, "cluster", project.folder / "data/own.txt", "--method", "tfidf", "--track"
        for _ in ("logged", "found"):
            subprocess.run(track, cwd=tmp_path, env=project.env, check=True)
        (run,) = project.runs(experiment="covey-cli")
        assert run.data.params["file"] == "own.txt"
    assert len(list(tmp_path.glob("artifacts/**/model.json"))) == 3
