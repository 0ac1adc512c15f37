"""The flow of one experiment: run the trials that have no result yet, then sum them up."""

import logging
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
from prefect import flow

from covey.errors import CoveyError
from covey.experiments.charts import draw
from covey.experiments.comparison import as_text, leaderboard
from covey.experiments.corpora import disagreements, statistics
from covey.experiments.fingerprint import method_hash
from covey.experiments.grid import Experiment, read_experiment
from covey.experiments.results import Result, Trial
from covey.experiments.settings import read_settings
from covey.files import lock_on
from covey.reading.corpus import Corpus
from covey.spreadsheet import write_frame
from flows import places
from flows.publish import publish
from tasks.trials import read_dataset, run_steps


@flow(name="experiment", flow_run_name="{name}")
def experiment(name: str) -> None:
    """Run an entry of `experiments` in params.yaml. Fails last, if any trial failed."""
    settings = read_settings()
    grid = read_experiment(settings, name)
    corpora = {title: read_dataset(dataset) for title, dataset in grid.datasets.items()}
    results = dict(_result(trial, corpora[trial.dataset]) for trial in grid.trials)

    folder = places.experiment(name)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    board = leaderboard(list(results.values()))
    for title, table in {"leaderboard": board, **_tables(grid, corpora, results)}.items():
        write_frame(folder / f"{title}.csv", table)
    publish(f"{settings.mlflow_experiment}-{name}", results, sorted(folder.glob("*.csv")))
    draw(list(results.values()), folder / "chart.png")
    print(f"\n== {name}\n{as_text(board)}\nSaved in {folder}", flush=True)
    if failed := sum(bool(result.error) for result in results.values()):
        raise CoveyError(f"{failed} of the trials of {name} failed. The next run tries them again.")


def _result(trial: Trial, corpus: Corpus) -> tuple[Path, Result]:
    """Return a trial's folder and result, running it unless an earlier run finished it."""
    folder = places.trial(
        Result(trial, corpus.digest(), method_hash(trial.method, trial.parameters)).key
    )
    with lock_on(folder):  # several experiments may run side by side
        if (folder / "result.json").exists() and not (earlier := Result.read(folder)).error:
            return folder, earlier
        logging.getLogger("covey").info("Running %s on %s", trial.title, trial.dataset)
        return folder, run_steps(trial, corpus, folder, keep_model=False)


def _tables(
    grid: Experiment, corpora: dict[str, Corpus], results: dict[Path, Result]
) -> dict[str, pd.DataFrame]:
    tables = {"corpora": statistics(corpora)}
    for name, corpus in corpora.items():
        pair = {
            result.trial.name: np.load(folder / "labels.npy")
            for folder, result in results.items()
            if result.trial.dataset == name
            and result.trial.name in grid.contrast
            and not result.error
        }
        if len(pair) == 2 and corpus.labelled:
            tables[f"disagreements-{name}"] = disagreements(corpus, pair)
    return tables
