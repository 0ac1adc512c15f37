"""The flow of one experiment: run the trials that have no result yet, then sum them up."""

import logging
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
from prefect import flow

from covey.disk.files import lock_on
from covey.disk.spreadsheet import write_frame
from covey.experiments.charts import draw
from covey.experiments.comparison import as_text, leaderboard
from covey.experiments.corpora import disagreements, statistics
from covey.experiments.fingerprint import method_hash
from covey.experiments.grid import Experiment, read_experiments
from covey.experiments.results import Result, Trial
from covey.experiments.settings import read_settings
from covey.experiments.trial import git_commit
from covey.messages.errors import CoveyError
from covey.reading.dataset import LabelledTexts
from covey.remote.settings import Dask
from covey.remote.storage import Address
from covey.remote.trials import RemoteTrial, share_corpus
from flows.comparison import places
from flows.comparison.publish import publish
from flows.workers import spread
from tasks.trials import read_dataset, run_steps

logger = logging.getLogger("covey")


@flow(name="experiment", flow_run_name="{name}")
def experiment(name: str, prepared: bool = False) -> None:
    """Run an entry of `experiments` in params.yaml. Fails last, if any trial failed.

    With `prepared`, it reads the corpora that DVC's `prepare` stages wrote.
    """
    settings = read_settings()
    (grid,) = read_experiments(settings, [name])
    corpora = {
        title: LabelledTexts.read(places.corpus(title))
        if prepared
        else read_dataset(grid.dataset(title))
        for title in grid.datasets
    }
    results = _run_missing(grid.trials(), corpora, settings.section("dask", Dask))

    folder = places.experiment(name)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    board = leaderboard(list(results.values()))
    tables = {"leaderboard": board, **_tables(grid, corpora, results)}
    for title, table in tables.items():
        write_frame(folder / f"{title}.csv", table)
    publish(f"{settings.mlflow_experiment}-{name}", results, tables)
    draw(list(results.values()), folder / "chart.png")
    print(f"\n== {name}\n{as_text(board)}\nSaved in {folder}", flush=True)
    if failed := sum(bool(result.error) for result in results.values()):
        raise CoveyError(f"{failed} of the trials of {name} failed. The next run tries them again.")


def _run_missing(
    trials: list[Trial], corpora: dict[str, LabelledTexts], dask: Dask
) -> dict[Path, Result]:
    """Return each trial's folder and result, running those that no earlier run finished."""
    digests, commit = {name: corpus.digest() for name, corpus in corpora.items()}, git_commit()
    planned = (
        Result(trial, digests[trial.dataset], method_hash(trial.method, trial.parameters), commit)
        for trial in trials
    )
    wanted = {places.grid_trial(result.key): result for result in planned}
    missing = {folder: result for folder, result in wanted.items() if not _succeeded(folder)}
    if dask.scheduler:
        shared = Address.of(dask.storage)
        for name in {result.trial.dataset for result in missing.values()}:
            share_corpus(corpora[name], shared)
        jobs = {folder: RemoteTrial(result, shared) for folder, result in missing.items()}
        named = [(_title(job.wanted.trial), job) for job in jobs.values()]
        for (folder, job), _ in zip(jobs.items(), spread(named, dask), strict=True):
            with lock_on(folder):
                job.fetch(folder)
            logger.info("Finished %s", _title(job.wanted.trial))
    else:
        for folder, result in missing.items():
            with lock_on(folder):  # several experiments may run side by side
                if not _succeeded(folder):
                    logger.info("Running %s", _title(result.trial))
                    run_steps(result.trial, corpora[result.trial.dataset], folder)
    return {folder: Result.read(folder) for folder in wanted}


def _succeeded(folder: Path) -> bool:
    result = Result.find(folder)
    return result is not None and not result.error


def _title(trial: Trial) -> str:
    return f"{trial.title} on {trial.dataset}"


def _tables(
    grid: Experiment, corpora: dict[str, LabelledTexts], results: dict[Path, Result]
) -> dict[str, pd.DataFrame]:
    tables = {"corpora": statistics(corpora)}
    for name, corpus in corpora.items():
        contrasted = {
            result.trial.name: np.load(folder / "labels.npy")
            for folder, result in results.items()
            if result.trial.dataset == name
            and result.trial.name in grid.contrast
            and not result.error
        }
        if len(contrasted) == len(grid.contrast) > 1 and corpus.labelled:
            tables[f"disagreements-{name}"] = disagreements(corpus, contrasted)
    return tables
