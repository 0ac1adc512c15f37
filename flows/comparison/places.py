"""Where the flows keep their files."""

from pathlib import Path

from covey.experiments.results import Trial

LEADERBOARD = Path("results/leaderboard.csv")
#: Seconds, memory and commits. Among DVC's outputs they would change dvc.lock with every run.
CIRCUMSTANCES = Path("results/circumstances")
PLOTS = Path("results/plots")


def dataset_plan(dataset: str) -> Path:
    return Path("results/plan/datasets", f"{dataset}.json")


def trial_plan(trial: Trial) -> Path:
    return Path("results/plan/trials", trial.dataset, f"{trial.name}.json")


def experiment_plan(name: str) -> Path:
    return Path("results/plan/experiments", f"{name}.json")


def corpus(dataset: str) -> Path:
    return Path("results/corpora", f"{dataset}.jsonl")


def run(trial: Trial) -> Path:
    return Path("results/runs", trial.dataset, trial.name)


def metrics(trial: Trial) -> Path:
    return Path("results/metrics", trial.dataset, f"{trial.name}.json")


def grid_trial(key: str) -> Path:
    return Path("results/trials", key)


def experiment(name: str) -> Path:
    return Path("results/experiments", name)
