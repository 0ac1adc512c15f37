"""Open the MLflow store: the one MLFLOW_TRACKING_URI names, or SQLite in the current folder."""

import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import mlflow
from mlflow import MlflowClient
from mlflow.entities import Run
from mlflow.exceptions import MlflowException

from covey.disk.checkout import checkout
from covey.disk.files import hash_of, lock_on, replacing
from covey.messages.errors import CoveyError
from covey.operations.moved_store import artifacts_beside, database_of
from covey.remote.logins import without_logins

WHERE_TO_RUN = "Run this in the checkout that holds mlruns/, or set MLFLOW_TRACKING_URI."
_REFUSALS = {401: "did not accept the login", 403: "does not permit this to the login"}


def tracking_uri() -> str:
    """Return the store's address."""
    local = (checkout() / "mlruns/mlflow.db").resolve()
    return os.environ.get("MLFLOW_TRACKING_URI") or f"sqlite:///{local}"


def all_pages(search: Callable[..., Any]) -> Iterator[Any]:
    """Yield everything that one of MLflow's searches finds."""
    page = search()
    yield from page
    while page.token:
        page = search(page_token=page.token)
        yield from page


@dataclass(frozen=True)
class Store:
    """A connection to MLflow. `database` is the file of a SQLite store."""

    client: MlflowClient
    database: Path | None

    def experiment(self, name: str) -> str:
        """Return an experiment's id, creating or restoring it as needed."""
        experiment = self.client.get_experiment_by_name(name)
        if experiment is None:
            location = artifacts_beside(self.database).as_uri() if self.database else None
            # Without this tag the UI opens the experiment in its view for language models.
            tags = {"mlflow.experimentKind": "custom_model_development"}
            return self.client.create_experiment(name, location, tags)
        if experiment.lifecycle_stage != "active":
            self.client.restore_experiment(experiment.experiment_id)
        return experiment.experiment_id

    def runs(self, experiment: str, where: str = "") -> list[Run]:
        """Return an experiment's runs, newest first."""
        return list(all_pages(partial(self.client.search_runs, [experiment], where)))


@contextmanager
def open_store(create: bool = True) -> Iterator[Store]:
    """Connect to MLflow, for one process at a time, so that none loses another's edit."""
    uri, uri_before = tracking_uri(), os.environ.get("MLFLOW_TRACKING_URI")
    database = database_of(uri)
    if database and not create and not database.exists():
        raise CoveyError(f"There is no MLflow store at {database}. {WHERE_TO_RUN}")
    with lock_on(database.parent if database else _stand_in_for(uri)):
        if database and not database.exists():
            with replacing(database) as draft:  # MLflow cannot mend a database that is half made
                MlflowClient(f"sqlite:///{draft}")
        mlflow.set_tracking_uri(uri)  # logging a model goes through MLflow's global client
        try:
            yield Store(MlflowClient(uri), database)
        except MlflowException as error:
            raise _explained(error, uri) from None
        finally:
            mlflow.set_tracking_uri(uri_before)  # type: ignore[arg-type]  # None unsets it


def _stand_in_for(server: str) -> Path:
    """Return a folder to lock in a server's place, which no working folder changes."""
    identity = hash_of(without_logins(server).rstrip("/"))
    return Path(tempfile.gettempdir(), f"covey-mlflow-{identity}")


def _explained(error: MlflowException, uri: str) -> Exception:
    """A refusal is final. Any other failure is an OSError, which the flows try again."""
    status, store = error.get_http_status_code(), f"MLflow at {without_logins(uri)}"
    if status in _REFUSALS:
        return CoveyError(
            f"{store} {_REFUSALS[status]} (status {status}). Check MLFLOW_TRACKING_USERNAME and "
            "MLFLOW_TRACKING_PASSWORD, or MLFLOW_TRACKING_TOKEN, and that account's rights."
        )
    return OSError(f"{store} failed: {without_logins(error.message)}")
