"""Tasks of a comparison: read a dataset, run a trial's steps, log to MLflow."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from covey.experiments.results import Result, Trial
from covey.reading.corpus import Corpus, Dataset, load_corpus
from tasks.stages import STAGES, perform
from tasks.work import as_task

if TYPE_CHECKING:
    from covey.tracking.store import Store

SHARED_STEPS = Path(".work/steps")


def read_dataset(dataset: Dataset) -> Corpus:
    """Read or download a dataset."""
    return as_task("read dataset", partial(load_corpus, dataset))


def run_steps(trial: Trial, corpus: Corpus, folder: Path, keep_model: bool = True) -> Result:
    """Run a trial with one task for each step of its method, and one for each evaluation."""
    from covey.experiments.trial import run_trial

    by_name = lambda name, work: perform(name if name in STAGES else "baselines", name, work)  # noqa: E731
    return run_trial(trial, corpus, folder, SHARED_STEPS, by_name, keep_model)


def log_to_mlflow(store: "Store", experiment: str, result: Result, folder: Path) -> None:
    """Log one result."""
    from covey.tracking.comparisons import log_result

    as_task("log to MLflow", partial(log_result, store, experiment, result, folder))
