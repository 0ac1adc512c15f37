"""Keep an MLflow experiment in step with the results on disk."""

import re
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from mlflow.entities import Metric, Param

from covey.experiments.results import Result
from covey.tracking.pyfunc import log_model
from covey.tracking.store import Store

KEY = "covey.key"
STATUS = "covey.status"  # "current" or "superseded"
_BATCH = 1000  # the most metrics that MLflow takes in one call


def reconcile(store: Store, experiment: str, current: Collection[str]) -> set[str]:
    """Tag runs as current or superseded by their keys, and return the keys that have no run."""
    missing = set(current)
    for run in list(store.runs(experiment, f"tags.`{KEY}` != ''")):
        key, status = run.data.tags[KEY], run.data.tags.get(STATUS)
        if status is None:
            store.client.delete_run(run.info.run_id)  # its logging was interrupted
            continue
        wanted = "current" if key in missing else "superseded"
        missing.discard(key)
        if status != wanted:
            store.client.set_tag(run.info.run_id, STATUS, wanted)
    return missing


def discard_unfinished(store: Store, experiment: str, registered: Collection[str | None]) -> None:
    """Delete the runs that were cut off before their model was registered."""
    for run in list(store.runs(experiment, f"tags.`{KEY}` != ''")):
        if run.info.run_id not in registered:
            store.client.delete_run(run.info.run_id)


@contextmanager
def new_run(
    store: Store, experiment: str, name: str, key: str, tags: dict[str, str], failed: bool = False
) -> Iterator[str]:
    """Yield a new run's id. The run counts as logged only once the block has succeeded."""
    run_id = store.client.create_run(experiment, run_name=name, tags={KEY: key, **tags}).info.run_id
    yield run_id
    store.client.set_terminated(run_id, "FAILED" if failed else "FINISHED")
    store.client.set_tag(run_id, STATUS, "current")


def log_values(
    store: Store, run_id: str, parameters: dict[str, object], series: dict[str, list[float]]
) -> None:
    """Log parameters, and metrics that each have one value or a curve of them."""
    now = int(time.time() * 1000)
    metrics = [
        Metric(re.sub(r"\W+", "_", name).lower(), value, now, step)
        for name, values in series.items()
        for step, value in enumerate(values)
    ]
    store.client.log_batch(run_id, params=[Param(name, str(v)) for name, v in parameters.items()])
    for start in range(0, len(metrics), _BATCH):
        store.client.log_batch(run_id, metrics=metrics[start : start + _BATCH])


def log_result(store: Store, experiment: str, result: Result, folder: Path) -> str:
    """Log a trial's result, with the files and the model in `folder`, and return the run's id."""
    trial = result.trial
    tags = {"covey.data_hash": result.data_hash, "covey.code_hash": result.code_hash}
    if result.git_commit:
        tags["mlflow.source.git.commit"] = result.git_commit
    if result.error:
        tags["covey.error"] = result.error[:2000]
    parameters: dict[str, object] = {
        "dataset": trial.dataset,
        "data_hash": result.data_hash,
        "method": trial.method,
        "k": trial.k or "auto",
        "seeds": trial.seeds,
        "protocol": trial.protocol,
        **({"train_share": trial.train_share} if trial.train_share else {}),
        **result.parameters,
    }
    values = result.metrics() | {f"seconds_{name}": s for name, s in result.seconds.items()}
    name = f"{trial.dataset} / {trial.title}" + (
        f" / {trial.train_share:.0%}" if trial.train_share else ""
    )
    with new_run(store, experiment, name, result.key, tags, bool(result.error)) as run_id:
        log_values(store, run_id, parameters, {n: [v] for n, v in values.items()} | result.curves)
        for file in ("result.json", "clusters.csv", "report.html"):
            if (folder / file).exists():
                store.client.log_artifact(run_id, str(folder / file))
        if (folder / "model").exists() and not result.error:
            log_model(run_id, folder / "model")
    return run_id
