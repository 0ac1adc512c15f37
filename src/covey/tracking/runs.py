"""Write MLflow runs. Everything that Covey logs goes through here, and is masked on the way."""

import os
import re
import tempfile
import time
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from mlflow import MlflowClient
from mlflow.entities import Dataset, DatasetInput, Metric, Param
from mlflow.models.model import ModelInfo

from covey.disk.checkout import is_temporary_copy
from covey.disk.spreadsheet import write_frame
from covey.model.model import Model
from covey.model.saving.storage import save_model
from covey.tracking import pyfunc
from covey.tracking.privacy import masked_model, masked_table, masked_value
from covey.tracking.store import Store

KEY = "covey.key"
STATUS = "covey.status"  # "current", "superseded", or "experiment" if DVC ran it in a copy
_SUPERSEDED = "superseded: "  # before the run's name, since the UI shows no tags at first
_METRICS_PER_CALL = 1000  # the most that MLflow takes


@dataclass(frozen=True)
class OpenRun:
    """A run that is being logged."""

    client: MlflowClient
    id: str

    def log_parameters(self, parameters: Mapping[str, object]) -> None:
        shown = masked_value(dict(parameters))
        self.client.log_batch(self.id, params=[Param(name, str(shown[name])) for name in shown])

    def log_dataset(self, name: str, digest: str) -> None:
        dataset = Dataset(masked_value(name), digest[:8], source_type="code", source='{"tags": {}}')
        self.client.log_inputs(self.id, [DatasetInput(dataset)])

    def log_metrics(self, values: Mapping[str, float]) -> None:
        self.log_curves({name: [value] for name, value in values.items()})

    def log_curves(self, curves: Mapping[str, list[float]]) -> None:
        now = int(time.time() * 1000)
        metrics = [
            Metric(re.sub(r"\W+", "_", name).lower(), value, now, step)
            for name, values in curves.items()
            for step, value in enumerate(values)
        ]
        for start in range(0, len(metrics), _METRICS_PER_CALL):
            self.client.log_batch(self.id, metrics=metrics[start : start + _METRICS_PER_CALL])

    def log_table(self, name: str, table: pd.DataFrame) -> None:
        """Log a table as NAME.csv."""
        with self.new_file(f"{name}.csv") as path:
            write_frame(path, masked_table(table))

    def log_model(self, model: Model) -> ModelInfo:
        with tempfile.TemporaryDirectory() as scratch:
            save_model(masked_model(model), Path(scratch, "model"))
            return pyfunc.log_model(self.id, Path(scratch, "model"))

    @contextmanager
    def new_file(self, name: str) -> Iterator[Path]:
        """Yield a path whose content is then logged as it is, so it must be masked already."""
        with tempfile.TemporaryDirectory() as scratch:
            yield Path(scratch, name)
            self.client.log_artifact(self.id, str(Path(scratch, name)))


@contextmanager
def new_run(
    store: Store, experiment: str, name: str, key: str, tags: dict[str, str], failed: bool = False
) -> Iterator[OpenRun]:
    """Yield a new run. It counts as logged only once the block has succeeded."""
    if dvc_name := os.environ.get("DVC_EXP_NAME"):
        name, tags = f"{name} [{dvc_name}]", tags | {"dvc.experiment": dvc_name}
    tags = masked_value(tags) | {KEY: key}
    run_id = store.client.create_run(experiment, run_name=masked_value(name), tags=tags).info.run_id
    yield OpenRun(store.client, run_id)
    store.client.set_terminated(run_id, "FAILED" if failed else "FINISHED")
    store.client.set_tag(run_id, STATUS, "experiment" if is_temporary_copy() else "current")


def reconcile(store: Store, experiment: str, current: Collection[str]) -> set[str]:
    """Tag runs as current or superseded by their keys, and return the keys that have no run.

    What runs in a temporary copy of the checkout supersedes nothing, and is never superseded.
    """
    missing = set(current)
    for run in store.runs(experiment, f"tags.`{KEY}` != ''"):
        key, status = run.data.tags[KEY], run.data.tags.get(STATUS)
        if status is None:
            store.client.delete_run(run.info.run_id)  # its logging was interrupted
            continue
        wanted = "current" if key in missing else "superseded"
        missing.discard(key)
        if is_temporary_copy() or status == wanted:
            continue
        name = run.info.run_name.removeprefix(_SUPERSEDED)
        if wanted == "current" or status != "experiment":
            mark = _SUPERSEDED if wanted == "superseded" else ""
            store.client.update_run(run.info.run_id, name=mark + name)
            store.client.set_tag(run.info.run_id, STATUS, wanted)
    return missing


def discard_unfinished(store: Store, experiment: str, registered: Collection[str | None]) -> None:
    """Delete the runs that were cut off before their model was registered."""
    for run in store.runs(experiment, f"tags.`{KEY}` != ''"):
        if run.info.run_id not in registered:
            store.client.delete_run(run.info.run_id)
