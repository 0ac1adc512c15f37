"""Open the MLflow store: the one MLFLOW_TRACKING_URI names, or SQLite in the current folder."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import mlflow
from mlflow import MlflowClient
from mlflow.entities import Run

from covey.errors import CoveyError
from covey.files import lock_on

FOLDER = Path("mlruns")
#: Every column in which MLflow keeps the absolute place of artifacts.
_LOCATIONS = {
    "experiments": "artifact_location",
    "runs": "artifact_uri",
    "logged_models": "artifact_location",
    "model_versions": "storage_location",
}


def tracking_uri() -> str:
    """Return the store's address."""
    return os.environ.get("MLFLOW_TRACKING_URI") or _local_uri()


def _local_uri() -> str:
    return f"sqlite:///{(FOLDER / 'mlflow.db').resolve()}"


@dataclass(frozen=True)
class Store:
    """A connection to MLflow."""

    client: MlflowClient
    local: bool

    def experiment(self, name: str) -> str:
        """Return an experiment's id, creating or restoring it as needed."""
        found = self.client.get_experiment_by_name(name)
        if found is None:
            location = (FOLDER.resolve() / "artifacts").as_uri() if self.local else None
            # Without this tag the UI opens the experiment in its view for language models.
            tags = {"mlflow.experimentKind": "custom_model_development"}
            return self.client.create_experiment(name, location, tags)
        if found.lifecycle_stage != "active":
            self.client.restore_experiment(found.experiment_id)
        return found.experiment_id

    def runs(self, experiment: str, where: str = "") -> Iterator[Run]:
        """Yield an experiment's runs, newest first."""
        token = None
        while True:
            page = self.client.search_runs([experiment], where, page_token=token)
            yield from page
            if not (token := page.token):
                return


@contextmanager
def open_store(create: bool = True) -> Iterator[Store]:
    """Connect to MLflow, for one process at a time: two that create a database at once crash."""
    uri, before = tracking_uri(), os.environ.get("MLFLOW_TRACKING_URI")
    local = uri == _local_uri()
    if local and not create and not (FOLDER / "mlflow.db").exists():
        raise CoveyError(
            "There is no MLflow store here. Run this in the checkout that holds mlruns/, or set "
            "MLFLOW_TRACKING_URI."
        )
    with lock_on(FOLDER):
        if local:
            FOLDER.mkdir(exist_ok=True)
            _follow_move()
        mlflow.set_tracking_uri(uri)  # logging a model goes through MLflow's global client
        try:
            yield Store(MlflowClient(uri), local)
        finally:
            mlflow.set_tracking_uri(before)  # type: ignore[arg-type]  # None unsets it


def _follow_move() -> None:
    """Point artifact locations at this folder, if it was moved or copied since the last use."""
    note, here = FOLDER / "location", FOLDER.resolve().as_uri()
    before = note.read_text() if note.exists() else here
    if before != here and (FOLDER / "mlflow.db").exists():
        with closing(sqlite3.connect(FOLDER / "mlflow.db")) as database, database:
            for table, column in _LOCATIONS.items():
                database.execute(
                    f"UPDATE {table} SET {column} = :new || substr({column}, length(:old) + 1) "
                    f"WHERE substr({column}, 1, length(:old)) = :old",
                    {"old": f"{before}/", "new": f"{here}/"},
                )
    note.write_text(here)
