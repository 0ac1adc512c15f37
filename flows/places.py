"""Where the flows keep their files."""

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


def trial(key: str) -> Path:
    return Path("results/trials", key)


def experiment(name: str) -> Path:
    return Path("results/experiments", name)
