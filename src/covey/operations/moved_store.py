"""An MLflow plugin by which a store that was moved or copied keeps to its own artifacts.

MLflow records absolute places and has no call that changes them. pyproject.toml names this class
as its artifact repository for `file:` addresses, so MLflow's own commands follow a move too.
"""

from pathlib import Path

import mlflow
from mlflow.store.artifact.local_artifact_repo import LocalArtifactRepository


def database_of(tracking_uri: str) -> Path | None:
    """Return the file of a SQLite store, or None for any other kind."""
    if not tracking_uri.startswith("sqlite:///"):
        return None
    return Path(tracking_uri.removeprefix("sqlite:///").partition("?")[0]).resolve()


def artifacts_beside(database: Path) -> Path:
    """Return the folder in which Covey has a SQLite store keep its artifacts."""
    return database.with_name("artifacts")


class ArtifactsBesideDatabase(LocalArtifactRepository):
    """Reads any `mlruns/artifacts` as the one beside the database in use. Other places stay."""

    def __init__(
        self, artifact_uri: str, tracking_uri: str | None = None, registry_uri: str | None = None
    ) -> None:
        database = database_of(tracking_uri or mlflow.get_tracking_uri())
        _, in_a_store, inner_path = artifact_uri.rpartition("/mlruns/artifacts/")
        if in_a_store and database and database.match("mlruns/mlflow.db"):
            artifact_uri = f"{artifacts_beside(database).as_uri()}/{inner_path}"
        super().__init__(artifact_uri, tracking_uri, registry_uri)
