"""`dvc repro` in a real checkout. A test that changes anything does so in a copy of its own."""

import json
import re
import shutil
import subprocess
import sys
import time

import httpx
import psutil
import pytest
from playwright.sync_api import expect, sync_playwright

from covey.servers import prefect_server
from tests.checkout import Checkout
from tests.support import planted, read_rows, write_rows

METHODS = {"tfidf": {"min_texts": 2}, "plain": {"method": "avg-sbert"}}
EVERYTHING = {"labelled / tfidf", "labelled / plain", "bare / tfidf", "bare / plain"}


def names(runs):
    return sorted(run.info.run_name for run in runs)


def write_labelled(project, seed):
    rows = zip(*planted(seed=seed), strict=True)
    write_rows(project.folder / "data/labelled.csv", [("text", "label"), *rows])


@pytest.fixture(scope="module")
def baseline(tmp_path_factory):
    datasets = {
        "labelled": {"file": "data/labelled.csv", "label": "label", "k": "classes"},
        "bare": {"file": "data/bare.txt"},
    }
    project = Checkout(
        tmp_path_factory.mktemp("project"), datasets=datasets, methods=METHODS, seeds=[0, 1]
    )
    write_labelled(project, 0)
    (project.folder / "data/bare.txt").write_text("\n".join(planted(seed=5)[0]))
    project.first_commit = project.commit()
    holder = project.hold_prefect()
    project.first_stages = project.repro()
    project.locked_commit = project.commit()
    yield project
    holder.communicate("\n")


@pytest.fixture
def project(baseline, tmp_path):
    return baseline.copy(tmp_path)


def test_every_result_reaches_mlflow_with_its_provenance(baseline):
    assert len(baseline.first_stages) == 6
    runs = {run.info.run_name: run.data for run in baseline.runs()}
    assert set(runs) == EVERYTHING
    run = runs["labelled / tfidf"]
    assert run.metrics["acc"] == 1
    assert run.metrics["peak_memory_mb"] > 50
    assert {"nmi", "ami_std", "ari", "seconds_preprocess", "seconds_k_means"} < set(run.metrics)
    assert (run.params["min_texts"], run.params["restarts"]) == ("2", "5")
    assert run.params["data_hash"] != runs["bare / tfidf"].params["data_hash"]
    assert run.tags["mlflow.source.git.commit"] == baseline.first_commit
    assert {"modularity", "silhouette", "coherence", "stability"} < set(
        runs["bare / plain"].metrics
    )
    assert "acc" not in runs["bare / plain"].metrics


def test_each_run_has_its_report(baseline):
    for run in baseline.runs():
        assert "report.html" in [
            item.path for item in baseline.mlflow().list_artifacts(run.info.run_id)
        ]


def test_the_leaderboard_and_dvc_metrics_agree(baseline):
    assert "labelled (ranked by acc)" in baseline.output
    board = read_rows(baseline.folder / "results/leaderboard.csv")
    assert {f"{row['dataset']} / {row['method']}" for row in board} == EVERYTHING
    shown = json.loads(baseline.run("dvc", "metrics", "show", "--json"))[""]["data"]
    assert shown["results/metrics/labelled/tfidf.json"]["data"]["acc"] == 1


def test_a_run_leaves_each_texts_cluster_and_dvc_draws_the_scores(baseline):
    rows = read_rows(baseline.folder / "results/runs/labelled/tfidf/assignments.csv")
    assert [row["text"] for row in rows] == planted()[0]
    assert len({(row["label"], row["cluster"]) for row in rows}) == 3
    shown = json.loads(baseline.run("dvc", "plots", "show", "--json"))
    bars = shown["data"]["results/plots/comparison.json"][0]["content"]["data"]["values"]
    scores = {bar["trial"]: bar["score"] for bar in bars}
    assert scores["labelled / tfidf (acc)"] == 1
    assert 0 < scores["bare / tfidf (modularity)"] < 1
    assert not shown.get("errors")


def test_a_file_that_dvc_tracks_starts_the_graph(project):
    project.run("git", "rm", "-q", "--cached", "data/labelled.csv")
    project.run("dvc", "add", "data/labelled.csv")
    assert '"data/labelled.csv.dvc" -> "plan"' in project.run("dvc", "dag", "--dot")


def test_an_experiment_in_a_temporary_copy_reaches_the_checkouts_mlflow(project):
    project.set(datasets={"labelled": project.params["datasets"]["labelled"]})
    for setting in (("user.name", "test"), ("user.email", "test@example.com")):
        project.run("git", "config", *setting)
    project.run("dvc", "exp", "run", "--temp", "-n", "rare", "-S", "methods.tfidf.min_texts=1")
    (run,) = project.runs("experiment")
    assert (run.info.run_name, run.data.params["min_texts"]) == ("labelled / tfidf [rare]", "1")
    assert names(project.runs()) == sorted(EVERYTHING)


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")
def test_mlflows_table_shows_scores_dataset_and_source_at_first_sight(project):
    ui = sys.executable, "-m", "flows", "ui"
    with project.running(*ui, stdout=subprocess.PIPE) as servers, sync_playwright() as driver:
        address = next(line.split()[1] for line in servers.stdout if line.startswith("MLflow:"))
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1920, "height": 900})
        page.goto(address)
        for text in ("acc", "modularity", "tfidf.py", re.compile(r"^labelled \(")):
            expect(page.get_by_text(text, exact=True).first).to_be_in_viewport(timeout=60_000)


def test_prefect_shows_each_step_by_name(baseline):
    wanted = {"preprocess", "weight", "encode", "k-means", "evaluation", "log to MLflow"}
    for _ in range(60):
        tasks = httpx.post(f"{baseline.prefect}/api/task_runs/filter", json={}).json()
        if wanted <= (seen := {task["name"] for task in tasks}):
            break
        time.sleep(0.5)
    assert wanted <= seen


def test_the_logged_model_predicts_from_a_list_of_strings(baseline):
    run = next(run for run in baseline.runs() if run.info.run_name == "labelled / plain")
    code = (
        "import mlflow; mlflow.set_tracking_uri('sqlite:///mlruns/mlflow.db');"
        f"model = mlflow.pyfunc.load_model('runs:/{run.info.run_id}/model');"
        "print(model.predict(['bake a cake', 'knead bread', 'fly to Mars']).cluster.tolist())"
    )
    lines = baseline.run(sys.executable, "-c", code).splitlines()
    first, second, third = json.loads(next(line for line in lines if line.startswith("[")))
    assert first == second != third


def test_making_everything_again_leaves_the_lock_file_as_it_was(project):
    project.set(datasets={"labelled": project.params["datasets"]["labelled"]})
    locked = (project.folder / "dvc.lock").read_text()
    project.run("dvc", "repro", "--force", "--single-item", "cluster@labelled-plain")
    assert (project.folder / "dvc.lock").read_text() == locked


def test_results_pulled_from_a_remote_train_nothing_and_fill_a_new_store(project, tmp_path_factory):
    project.run("dvc", "remote", "add", "-d", "shelf", str(tmp_path_factory.mktemp("shelf")))
    project.run("dvc", "push")
    for folder in (".dvc/cache", "results", "mlruns"):
        shutil.rmtree(project.folder / folder)
    project.run("dvc", "pull")
    assert project.repro() == set()
    assert names(project.runs()) == sorted(EVERYTHING)


def test_a_change_reruns_what_depends_on_it_and_an_earlier_commit_comes_back(project):
    project.set(methods=METHODS | {"tfidf": {"min_texts": 1}})
    write_labelled(project, 1)
    assert project.repro() == {
        *("prepare@labelled", "cluster@labelled-plain"),
        *("cluster@labelled-tfidf", "cluster@bare-tfidf"),
    }
    assert names(project.runs()) == sorted(EVERYTHING)
    assert names(project.runs("superseded")) == [
        f"superseded: {name}" for name in sorted(EVERYTHING - {"bare / plain"})
    ]
    compared = project.run("dvc", "metrics", "diff", "--all").splitlines()
    assert ["results/metrics/bare/tfidf.json", "clusters", "3.0", "3.0", "0.0"] in map(
        str.split, compared
    )
    project.commit()

    project.run("git", "checkout", "-q", project.locked_commit)
    project.run("dvc", "checkout")
    assert planted(seed=0)[0][0] in (project.folder / "results/corpora/labelled.jsonl").read_text()
    assert project.repro() == set()
    assert {run.data.params.get("min_texts") for run in project.runs()} == {"2", None}
    assert (names(project.runs()), len(project.runs("superseded"))) == (sorted(EVERYTHING), 3)


def test_changed_code_reruns_its_method_alone_and_a_failure_is_retried_until_it_passes(project):
    project.set(datasets={"labelled": project.params["datasets"]["labelled"]})
    source = project.folder / "src/covey/methods/tfidf.py"
    fault = '    import os\n    assert not os.environ.get("BROKEN"), "planted fault"\n    return '
    source.write_text(source.read_text().replace("    return ", fault))
    project.extra["BROKEN"] = "1"
    assert project.repro(ok=False) == {"cluster@labelled-tfidf"}
    assert "Failed: tfidf on labelled" in project.output
    states = {run.info.run_name: run.info.status for run in project.runs()}
    assert states == {"labelled / tfidf": "FAILED", "labelled / plain": "FINISHED"}

    del project.extra["BROKEN"]
    assert project.repro() == {"cluster@labelled-tfidf"}
    assert project.repro() == set()
    assert [run.info.status for run in project.runs()] == ["FINISHED"] * 2


def test_a_mistake_in_params_stops_the_run_before_any_work(project):
    project.set(methods={"tfdif": {}})
    assert project.repro(ok=False) == set()
    assert "Did you mean 'tfidf'?" in project.output


def test_a_lease_on_the_server_outlasts_a_change_of_the_clock(monkeypatch):
    lease, booted = prefect_server._identity(psutil.Process()), psutil.boot_time()
    monkeypatch.setattr(psutil._psplatform, "boot_time", lambda: booted + 3600)
    assert prefect_server._alive(lease)
