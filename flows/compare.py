"""The flows of the comparison that `dvc repro` runs."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from prefect import flow

from covey.errors import CoveyError
from covey.experiments.results import Result
from covey.experiments.settings import read_settings
from covey.files import write_json
from covey.reading.corpus import Corpus
from flows import places
from tasks.trials import log_to_mlflow, read_dataset, run_steps

if TYPE_CHECKING:
    from covey.tracking.store import Store


@flow(name="prepare", flow_run_name="prepare {dataset}")
def prepare(dataset: str) -> None:
    """Bring a dataset into the form that trials read."""
    read_dataset(read_settings().datasets[dataset]).write(places.corpus(dataset))


@flow(name="cluster", flow_run_name="{method} on {dataset}")
def cluster(dataset: str, method: str) -> None:
    """Run one method on one dataset, once per seed."""
    trial = read_settings().trial(dataset, method)
    result = run_steps(trial, Corpus.read(places.corpus(dataset)), places.run(trial))
    write_json(places.metrics(trial), {name: round(v, 4) for name, v in result.metrics().items()})
    if result.error:
        raise CoveyError(result.error)


def publish(store: "Store", experiment: str, results: Mapping[Path, Result]) -> None:
    """Log results to MLflow."""

    @flow(name="publish")
    def log_all() -> None:
        for folder, result in results.items():
            log_to_mlflow(store, experiment, result, folder)

    log_all()
