"""Log what `covey cluster --track` did."""

from dataclasses import replace
from inspect import signature
from pathlib import Path

from covey import __version__
from covey.files import hash_of, hash_of_file
from covey.model.core import Model
from covey.output.folder import MODEL
from covey.output.results import Outcome
from covey.tracking.runs import KEY, STATUS, new_run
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
        if earlier := store.runs(experiment, f"tags.`{KEY}` = '{key}' and tags.`{STATUS}` != ''"):
            return earlier[0].info.run_id
        with new_run(store, experiment, f"{name} / {outcome.model.method}", key, {}) as run:
            run.log_parameters(parameters)
            run.log_metrics(metrics)
            run.log_table("clusters", outcome.clusters)
            with run.new_file("report.html") as path:
                (outcome if outcome.mask else replace(outcome, mask=True)).report.save(path)
            run.log_model(folder / MODEL)
        return run.id
