"""Log what `covey cluster --track` did."""

from inspect import signature
from pathlib import Path

from covey import __version__
from covey.files import hash_of, hash_of_file
from covey.model.core import Model
from covey.output.folder import MODEL
from covey.output.results import Outcome
from covey.tracking.pyfunc import log_model
from covey.tracking.runs import KEY, STATUS, log_values, new_run
from covey.tracking.store import open_store

EXPERIMENT = "covey-cli"


def log_outcome(outcome: Outcome, folder: Path, seconds: float) -> str:
    """Log a run with the results in `folder`, unless an equal one is there. Return its id."""
    name = outcome.batch.name
    parameters = {
        "file": name,
        "data_hash": outcome.batch.table.digest(),
        **{name: getattr(outcome.model, name) for name in signature(Model).parameters},
    }
    key = hash_of([__version__, parameters, outcome.scores, hash_of_file(folder / "clusters.csv")])
    metrics = {**outcome.scores, "clusters": outcome.model.n_clusters_, "seconds": seconds}
    with open_store() as store:
        experiment = store.experiment(EXPERIMENT)
        for earlier in store.runs(experiment, f"tags.`{KEY}` = '{key}' and tags.`{STATUS}` != ''"):
            return earlier.info.run_id
        with new_run(store, experiment, f"{name} / {outcome.model.method}", key, {}) as run:
            log_values(store, run, parameters, {name: [value] for name, value in metrics.items()})
            for file in (folder / "clusters.csv", folder / "report.html"):
                store.client.log_artifact(run, str(file))
            log_model(run, folder / MODEL)
        return run
