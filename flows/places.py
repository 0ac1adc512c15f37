"""Where the stages of dvc.yaml keep their files."""

from pathlib import Path

from covey.experiments.results import Trial

PLAN = Path("results/plan")
LEADERBOARD = Path("results/leaderboard.csv")


def corpus(dataset: str) -> Path:
    return Path("data/corpora", f"{dataset}.jsonl")


def run(trial: Trial) -> Path:
    return Path("results/runs", trial.dataset, trial.name)


def metrics(trial: Trial) -> Path:
    return Path("results/metrics", trial.dataset, f"{trial.name}.json")
