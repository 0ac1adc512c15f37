"""The papers' protocols, through the real flows and MLflow."""

import shutil
import sys

import numpy as np
import yaml

from covey.experiments.corpora import disagreements
from covey.experiments.grid import read_experiments
from covey.experiments.results import Trial
from covey.experiments.settings import read_settings
from covey.experiments.trial import run_trial
from covey.experiments.yardstick import Yardstick
from covey.reading.dataset import LabelledTexts
from covey.representations.bag_of_words import Preprocess
from tests.checkout import Checkout
from tests.support import ROOT, planted, read_rows, write_rows

CORPUS = LabelledTexts(*planted())


def test_an_inductive_fit_never_sees_the_held_out_texts(tmp_path, monkeypatch):
    fitted = []
    monkeypatch.setattr(
        Preprocess, "fit", lambda self, state: fitted.append(state.texts) or self.transform(state)
    )
    trial = Trial(
        "d", "lsi", "lsi", {}, [0, 1], "classes", "classification", 0.3, keeps_model=False
    )
    result = run_trial(trial, CORPUS, tmp_path)
    assert min(result.scores["micro_f1"] + result.scores["macro_f1"]) > 0.9
    assert [len(texts) for texts in fitted] == [27, 27]  # one fit for each split
    assert fitted[0] != fitted[1]


def test_without_labels_the_ranking_prefers_the_planted_subjects():
    yardstick = Yardstick.of(CORPUS.texts * 2)
    subjects, mixed = np.arange(180) // 30 % 3, np.arange(180) % 3
    assert yardstick.score(subjects) > 0.6 > 0.1 > yardstick.score(mixed)
    assert Yardstick.of(["one text"]).score(np.array([0])) == 0


def test_disagreements_list_the_texts_that_only_one_run_places_rightly():
    runs = {"one": np.array([0, 0, 1, 1, 0]), "other": np.array([1, 0, 0, 0, 0])}
    table = disagreements(LabelledTexts([*"vwxyz"], [*"aabbb"]), runs)
    assert table[["text", "right"]].to_numpy().tolist() == [["w", "one"], ["z", "other"]]
    table = disagreements(LabelledTexts([*"vwxyz"], [*"aabbb"]), runs | {"third": runs["one"]})
    assert list(table["right"]) == ["one + third", "other"]


def test_the_papers_stages_version_their_corpora_and_log_a_model_of_each_method(tmp_path):
    project = Checkout(tmp_path)
    ignored = shutil.ignore_patterns("results", "cache", "tmp", "dvc.lock")
    shutil.copytree(ROOT / "papers", tmp_path / "papers", ignore=ignored)
    (tmp_path / "benchmarks").mkdir()
    (tmp_path / "benchmarks/papers.py").touch()
    write_rows(tmp_path / "data/own.csv", [("text", "label"), *zip(*planted(), strict=True)])
    grid = {"protocol": "inductive-clustering", "train_shares": [0.5, 0.7], "regroup": True}
    params = {
        "datasets": {"own": {"file": "../data/own.csv", "label": "label", "k": "classes"}},
        "methods": {"tfidf": {}, "lsi": {"k": 2}},
        "experiments": {"grid": grid | {"timed": False}},
    }
    (tmp_path / "papers/params.yaml").write_text(yaml.safe_dump(params))
    assert "Running stage 'experiment@grid'" in project.run("dvc", "--cd", "papers", "repro")
    assert "Running stage 'experiment" not in project.run("dvc", "--cd", "papers", "repro")
    assert "results/corpora/own.jsonl" in (tmp_path / "papers/dvc.lock").read_text()
    runs = project.runs(experiment="covey-grid")
    with_models = sorted(run.info.run_name for run in runs if run.outputs.model_outputs)
    assert (len(runs), with_models) == (4, ["own / lsi / 50%", "own / tfidf / 50%"])
    best, worst = read_rows(tmp_path / "papers/results/experiments/grid/leaderboard.csv")[:2]
    assert (best["method"], best["acc"], best["spectral_acc"]) == ("tfidf", "1.0", "1.0")
    assert float(worst["acc"]) < 0.8  # it was told to make two clusters of three subjects
    assert "seconds" not in best


def test_the_papers_own_experiments_are_valid_and_name_prepared_corpora():
    settings = read_settings(ROOT / "papers/params.yaml")
    for grid in read_experiments(settings, []):
        assert all(grid.dataset(name) == settings.dataset(name) for name in grid.datasets)


def test_a_grid_records_a_failure_finishes_the_rest_and_resumes(tmp_path):
    project = Checkout(
        tmp_path,
        datasets={"own": {"file": "data/own.csv", "label": "label", "k": "classes"}},
        methods={"tfidf": {}},
        seeds=[0, 1],
        experiments={
            "whole": {
                "methods": {"sif": {"word_vectors": "words.txt"}, "idrl": {}, "lsi": {}},
                "contrast": ["idrl", "lsi"],
            },
            "sweep": {"protocol": "inductive-clustering", "sweep": {"k": [2, 3]}},
        },
    )
    write_rows(tmp_path / "data/own.csv", [("text", "label"), *zip(*planted(), strict=True)])
    command = sys.executable, "-m", "flows", "experiments"
    holder = project.hold_prefect()
    assert "Failed: whole." in project.run(*command, ok=False)
    runs = {run.info.run_name: run for run in project.runs(experiment="covey-whole")}
    assert [runs[f"own / {name}"].info.status for name in ("sif", "idrl")] == ["FAILED", "FINISHED"]
    assert (
        len(project.mlflow().get_metric_history(runs["own / idrl"].info.run_id, "train_loss")) > 3
    )
    best, worst = read_rows(tmp_path / "results/experiments/sweep/leaderboard.csv")
    assert (best["method"], worst["method"]) == ("tfidf k=3", "tfidf k=2")
    assert float(worst["ci95"]) >= 0 <= float(worst["p_vs_leader"]) <= 1

    (tmp_path / "words.txt").write_text("oven 1 0 0\ngoal 0 1 0\norbit 0 0 1\n")
    output = project.run(*command)
    holder.communicate("\n")
    assert [line for line in output.splitlines() if "Running" in line] == ["Running sif on own"]
    assert [run.info.status for run in project.runs(experiment="covey-whole")] == ["FINISHED"] * 3
    (summary,) = project.runs(experiment="covey-whole-summary")
    logged = {item.path for item in project.mlflow().list_artifacts(summary.info.run_id)}
    assert logged == {"chart.png", "corpora.csv", "leaderboard.csv", "disagreements-own.csv"}
