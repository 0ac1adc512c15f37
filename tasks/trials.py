"""Tasks of a comparison: read a dataset, run a trial's steps, log to MLflow."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from covey.experiments.results import Result, Trial
from covey.reading.dataset import Dataset, LabelledTexts, load_dataset
from tasks.stages import perform
from tasks.work import as_task

if TYPE_CHECKING:
    from covey.tracking.store import Store


def read_dataset(dataset: Dataset) -> LabelledTexts:
    """Read or download a dataset."""
    return as_task("read dataset", partial(load_dataset, dataset))


def run_steps(trial: Trial, corpus: LabelledTexts, folder: Path) -> Result:
    """Run a trial with one task for each step of its method, and one for each evaluation."""
    from covey.experiments.trial import run_trial

    return run_trial(trial, corpus, folder, perform)


def log_to_mlflow(store: Store, experiment: str, result: Result, folder: Path) -> None:
    """Log one result."""
    from covey.tracking.comparisons import log_result

    as_task("log to MLflow", partial(log_result, store, experiment, result, folder))
