"""One checkout goes through a user's day. The tests build on one another, in order."""

import json
import shutil
import sys
import time

import httpx
import pytest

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
def project(tmp_path_factory):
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
    project.baseline = project.commit()
    yield project
    holder.communicate("\n")


def test_every_result_reaches_mlflow_with_its_provenance(project):
    assert len(project.first_stages) == 6
    runs = {run.info.run_name: run.data for run in project.runs()}
    assert set(runs) == EVERYTHING
    run = runs["labelled / tfidf"]
    assert run.metrics["acc"] == 1
    assert run.metrics["peak_memory_mb"] > 50
    assert {"nmi", "ami_std", "ari", "seconds_preprocess", "seconds_k_means"} < set(run.metrics)
    assert (run.params["min_texts"], run.params["restarts"]) == ("2", "5")
    assert run.params["data_hash"] != runs["bare / tfidf"].params["data_hash"]
    assert run.tags["mlflow.source.git.commit"] == project.first_commit
    assert {"silhouette", "coherence", "stability"} < set(runs["bare / plain"].metrics)
    assert "acc" not in runs["bare / plain"].metrics


def test_each_run_has_its_report(project):
    for run in project.runs():
        assert "report.html" in [
            item.path for item in project.mlflow().list_artifacts(run.info.run_id)
        ]


def test_the_leaderboard_and_dvc_metrics_agree(project):
    assert "labelled (ranked by acc)" in project.output
    board = read_rows(project.folder / "results/leaderboard.csv")
    assert {f"{row['dataset']} / {row['method']}" for row in board} == EVERYTHING
    shown = json.loads(project.run("dvc", "metrics", "show", "--json"))[""]["data"]
    assert shown["results/metrics/labelled/tfidf.json"]["data"]["acc"] == 1


def test_prefect_shows_each_step_by_name(project):
    wanted = {"preprocess", "weight", "encode", "k-means", "evaluation", "log to MLflow"}
    for _ in range(60):
        tasks = httpx.post(f"{project.prefect}/api/task_runs/filter", json={}).json()
        if wanted <= (seen := {task["name"] for task in tasks}):
            break
        time.sleep(0.5)
    assert wanted <= seen


def test_the_logged_model_predicts_from_a_list_of_strings(project):
    run = next(run for run in project.runs() if run.info.run_name == "labelled / plain")
    code = (
        "import mlflow; mlflow.set_tracking_uri('sqlite:///mlruns/mlflow.db');"
        f"model = mlflow.pyfunc.load_model('runs:/{run.info.run_id}/model');"
        "print(model.predict(['bake a cake', 'knead bread', 'fly to Mars']).cluster.tolist())"
    )
    lines = project.run(sys.executable, "-c", code).splitlines()
    first, second, third = json.loads(next(line for line in lines if line.startswith("[")))
    assert first == second != third


def test_an_unchanged_run_trains_nothing_and_refills_a_deleted_store(project):
    assert project.repro() == set()
    assert names(project.runs()) == sorted(EVERYTHING)
    shutil.rmtree(project.folder / "mlruns")
    assert project.repro() == set()
    forget_connections()
    assert names(project.runs()) == sorted(EVERYTHING)


def forget_connections():
    import gc

    from sqlalchemy import Engine

    for engine in [item for item in gc.get_objects() if type(item) is Engine]:
        engine.dispose()


def test_a_changed_parameter_or_dataset_reruns_only_what_depends_on_it(project):
    project.set(methods=METHODS | {"tfidf": {"min_texts": 1}})
    write_labelled(project, 1)
    assert project.repro() == {
        *("prepare@labelled", "cluster@labelled-plain"),
        *("cluster@labelled-tfidf", "cluster@bare-tfidf"),
    }
    assert names(project.runs()) == sorted(EVERYTHING)
    assert names(project.runs("superseded")) == sorted(EVERYTHING - {"bare / plain"})
    assert "results/metrics/bare/tfidf.json" in project.run("dvc", "metrics", "diff")
    project.commit()


def test_checking_out_an_earlier_commit_brings_back_its_data_and_results(project):
    corpus = project.folder / "data/corpora/labelled.jsonl"
    assert planted(seed=1)[0][0] in corpus.read_text()
    project.run("git", "checkout", "-q", project.baseline)
    project.run("dvc", "checkout")
    assert planted(seed=0)[0][0] in corpus.read_text()
    assert project.repro() == set()
    assert {run.data.params.get("min_texts") for run in project.runs()} == {"2", None}
    assert (len(project.runs()), len(project.runs("superseded"))) == (4, 3)


def test_changed_code_reruns_its_method_alone_and_a_failure_is_recorded_then_retried(project):
    project.set(datasets={"labelled": project.params["datasets"]["labelled"]}, methods=METHODS)
    source = project.folder / "src/covey/methods/tfidf.py"
    broken = '    import os\n    assert not os.environ.get("BROKEN"), "planted fault"\n    return ['
    source.write_text(source.read_text().replace("    return [", broken))
    project.extra["BROKEN"] = "1"
    assert project.repro(ok=False) == {"cluster@labelled-tfidf"}
    assert "Failed: tfidf on labelled" in project.output
    states = {run.info.run_name: run.info.status for run in project.runs()}
    assert states == {"labelled / tfidf": "FAILED", "labelled / plain": "FINISHED"}

    del project.extra["BROKEN"]
    assert project.repro() == {"cluster@labelled-tfidf"}
    assert [run.info.status for run in project.runs()] == ["FINISHED"] * 2


def test_a_mistake_in_params_stops_the_run_before_any_work(project):
    project.set(methods={"tfdif": {}})
    assert project.repro(ok=False) == set()
    assert "Did you mean 'tfidf'?" in project.output
