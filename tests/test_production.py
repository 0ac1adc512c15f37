"""Files go into a registered model, which is served. Each test has a store of its own."""

import shutil
import sys
import time
from pathlib import Path

import httpx
import pytest

import covey
from covey.cli.main import main
from covey.operations.inbox import arrivals, file_away, read_batch, stamp_of
from covey.operations.settings import Ingest
from covey.servers.loopback import free_port, wait_until_up
from covey.tracking.registry import Registry
from covey.tracking.store import open_store
from tasks import ingest
from tests.checkout import Checkout
from tests.support import planted, read_rows, write_rows

INGEST = {"model": "desk", "label": "label", "k": 3, "settle_seconds": 0}


def drop(name, texts, labels, folder=Path()):
    (folder / "data/inbox").mkdir(parents=True, exist_ok=True)
    rows = [("text", "label"), *zip(texts, labels, strict=True)]
    return write_rows(folder / name, rows).rename(folder / "data/inbox" / name)


def take_in(path, **settings):
    """Do what the flow does with a file, without the seconds that Prefect needs."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ingest, "as_task", lambda name, work, retry: work())
        return ingest.take_in(path, Ingest(**INGEST | settings)).outcome


def champion():
    """Return the champion's number and metrics."""
    with open_store() as store:
        version = Registry(store, "desk").find()
        return int(version.version), store.client.get_run(version.run_id).data.metrics


def eventually(question, seconds=240):
    deadline = time.monotonic() + seconds
    while not (answer := question()):
        assert time.monotonic() < deadline
        time.sleep(0.5)
    return answer


@pytest.fixture(scope="module")
def first_version(tmp_path_factory):
    folder = tmp_path_factory.mktemp("first")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        assert "Version 1 is the champion" in take_in(drop("first.csv", *planted()))
    return folder / "mlruns"


@pytest.fixture(autouse=True)
def _in_a_copy_of_the_store(first_version, tmp_path, monkeypatch):
    shutil.copytree(first_version, tmp_path / "mlruns")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def project(tmp_path):
    return Checkout(
        tmp_path,
        datasets={"own": {"file": "data/own.txt"}},
        methods={"tfidf": {}},
        seeds=[0],
        schedules={"timezone": "Europe/London", "ingest": "* * * * * */20", "compare": "0 3 1 1 *"},
        ingest=INGEST,
    )


def test_a_dropped_file_is_ingested_on_schedule_and_the_comparison_runs_on_demand(project):
    def find(kind, **where):
        return httpx.post(f"{project.prefect}/api/{kind}/filter", json=where, timeout=60).json()

    def finished(name):
        done = {"state": {"type": {"any_": ["COMPLETED"]}}}
        return find("flow_runs", flow_runs=done, deployments={"name": {"any_": [name]}})

    Path("data/own.txt").write_text("\n".join(planted()[0]))
    drop("second.csv", *planted(["banking", "space"], seed=1))
    holder = project.hold_prefect()
    with project.running(sys.executable, "-m", "flows", "serve"):
        (summary,) = eventually(lambda: [a for a in find("artifacts") if "second" in a["data"]])
        eventually(lambda: summary["flow_run_id"] in [run["id"] for run in finished("ingest")])
        assert all(run["auto_scheduled"] for run in finished("ingest"))
        deployments = {item["name"]: item for item in find("deployments")}
        assert deployments["ingest"]["schedules"][0]["schedule"]["timezone"] == "Europe/London"
        address = f"{project.prefect}/api/deployments"
        httpx.post(f"{address}/{deployments['ingest']['id']}/pause_deployment")
        httpx.post(f"{address}/{deployments['compare']['id']}/create_flow_run", json={})
        eventually(lambda: finished("compare"))
    holder.communicate("\n")
    version = project.mlflow().get_model_version("desk", "2")
    assert version.run_id in summary["data"]
    assert version.tags["covey.data_hash"]
    assert Path("data/inbox/done/second.csv").exists()
    assert len(project.runs()) == 1


def test_the_champion_answers_over_http(project):
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    serve = "mlflow", "models", "serve", "-m", "models:/desk@champion", "--env-manager", "local"
    project.extra["MLFLOW_TRACKING_URI"] = "sqlite:///mlruns/mlflow.db"
    with project.running(*serve, "--port", str(port)) as server:
        wait_until_up(f"{url}/ping", server, Path("the output"))

        def ask(request):
            return httpx.post(f"{url}/invocations", json=request, timeout=60)

        known, odd, empty = ask({"inputs": [planted(seed=9)[0][0], "tax law", ""]}).json()[
            "predictions"
        ]
        assert list(known)[:4] == ["cluster", "cluster_name", "confidence", "novel"]
        assert known["confidence"] > odd["confidence"]
        assert (odd["novel"], empty["cluster"], empty["confidence"]) == (True, -1, None)
        records = ask({"dataframe_records": [{"id": 1, "text": "tax law"}]})
        assert records.json()["predictions"] == [odd]
        for bad in ({"inputs": [1, 2]}, {"inputs": {"a": ["x"], "b": ["y"]}}, {"texts": ["x"]}):
            assert ask(bad).status_code == 400


def test_a_file_updates_the_model_once_whatever_it_is_called():
    second = planted(["banking", "space"], seed=1)
    assert "Version 2 is the champion" in take_in(drop("second.csv", *second))
    assert "Taken in before" in take_in(drop("again.csv", *second))
    number, metrics = champion()
    assert (number, metrics["texts"], metrics["clusters"]) == (2, 150, 4)
    assert metrics["ami"] >= metrics["champion_ami"]
    (results,) = Path("data/outbox").iterdir()
    assert len(read_rows(results / "assignments.csv")) == 60


def test_a_bad_file_is_set_aside_and_an_unfinished_one_waits():
    broken = drop("broken.csv", [], [])
    broken.write_text('id,text\n1,"never closed\n')
    with (growing := broken.with_name("growing.csv")).open("w"):
        assert arrivals(Ingest(**INGEST)) == ([broken], [growing])
    assert "Set aside" in take_in(broken)
    assert "never closes" in Path("data/inbox/rejected/broken.csv.reason.txt").read_text()


def test_a_file_is_taken_in_once_if_the_run_dies_after_registering(monkeypatch):
    def die_once_registered(registry):
        if len(registry.versions()) == 2:
            raise KeyboardInterrupt

    path = drop("second.csv", *planted(each=5, seed=2))
    with monkeypatch.context() as patch:
        patch.setattr(Registry, "settle", die_once_registered)
        with pytest.raises(KeyboardInterrupt):
            take_in(path)
    assert champion()[0] == 1
    assert "Taken in before" in take_in(path)
    number, metrics = champion()
    assert (number, metrics["texts"]) == (2, 105)


def test_a_retried_registration_makes_no_second_version(monkeypatch):
    def twice(name, work, retry):
        if name == "register":
            work()
        return work()

    monkeypatch.setattr(ingest, "as_task", twice)
    receipt = ingest.take_in(drop("second.csv", *planted(each=5, seed=2)), Ingest(**INGEST))
    assert "Version 2 is the champion" in receipt.outcome


def test_a_worse_candidate_is_refused_but_its_texts_stay_and_a_rollback_skips_it():
    # The held-out labels say that the new subject belongs wherever the champion puts it.
    texts = [f"violin cello flute oboe {number}" for number in range(40)]
    write_rows(Path("held.csv"), [["text"], *zip(texts[:10] + planted(each=10, seed=3)[0])])
    assert main(["assign", "models:/desk@champion", "held.csv", "--out", "held"]) == 0
    rows = [(row["text"], row["cluster"]) for row in read_rows(Path("held/assignments.csv"))]
    write_rows(Path("held.csv"), [("text", "label"), *rows])
    music = drop("music.csv", texts[10:], ["music"] * 30)
    assert "Version 2 was refused" in take_in(music, held_out="held.csv")
    assert champion()[0] == 1

    take_in(drop("third.csv", *planted(each=5, seed=4)))
    number, metrics = champion()
    assert (number, metrics["texts"]) == (3, 135)
    assert main(["rollback", "desk"]) == 0
    assert champion()[0] == 1


def test_a_remote_mlflow_server_holds_versions_and_tracked_runs(project, monkeypatch):
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    Path("mlruns/mlflow.db").rename("remote.db")  # a new one takes seconds to make
    options = "--backend-store-uri", "sqlite:///remote.db", "--artifacts-destination", "uploads"
    project.extra["MLFLOW_SERVER_ENABLE_JOB_EXECUTION"] = "false"
    with project.running("mlflow", "server", *options, "--workers=1", f"--port={port}") as server:
        wait_until_up(f"{url}/health", server, Path("the output"))
        monkeypatch.setenv("MLFLOW_TRACKING_URI", url)
        project.extra["MLFLOW_TRACKING_URI"] = url
        assert "Version 1 is the champion" in take_in(drop("own.csv", *planted()), model="remote")
        file = "data/inbox/done/own.csv"
        assert main(["assign", "models:/remote@champion", file, "--out", "assigned"]) == 0
        for _ in ("logged", "found"):
            assert main(["cluster", file, "--method", "tfidf", "--track"]) == 0
        (run,) = project.runs(experiment="covey-cli")
        assert run.data.params["file"] == "own.csv"
    assert len(list(Path("uploads").rglob("model.json"))) == 2


def test_a_file_that_is_replaced_while_it_is_taken_in_stays_in_the_inbox(tmp_path):
    (path := tmp_path / "daily.csv").write_text("text\nMonday's rows")
    stamp = stamp_of(path)
    path.write_text("text\nThe rows of Tuesday")
    file_away(path, stamp)
    assert path.exists()
    file_away(path, stamp_of(path))
    assert (tmp_path / "done/daily.csv").exists()


def test_texts_that_differ_only_in_their_apostrophes_are_one_text_to_the_inbox(tmp_path):
    (path := tmp_path / "a.txt").write_text("I can't log in\nI can’t log in\nrefund please")
    with pytest.raises(covey.CoveyError, match="has 2 distinct texts"):
        read_batch(path, Ingest(), least=3)
