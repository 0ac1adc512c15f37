"""The commands that run until they are stopped."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from covey.experiments.settings import read_settings
from covey.operations.settings import Ingest, Schedules
from covey.servers import mlflow_server, prefect_server


def ui() -> None:
    """Open MLflow's and Prefect's UIs."""
    with _user_interfaces():
        print("Ctrl-C stops.", flush=True)
        threading.Event().wait()


def serve() -> None:
    """Run the ingest and compare deployments on their schedules."""
    settings = read_settings()
    schedules = settings.section("schedules", Schedules)
    inbox = Path(settings.section("ingest", Ingest).inbox)
    inbox.mkdir(parents=True, exist_ok=True)
    prefect_server.connect()
    import prefect

    from flows.production.scheduled import deployments

    scheduled = deployments(schedules)
    with _user_interfaces():
        print(f"Serving ingest and compare. Put files in {inbox}. Ctrl-C stops.", flush=True)
        prefect.serve(*scheduled, print_starting_message=False)


@contextmanager
def _user_interfaces() -> Iterator[None]:
    """Start the UIs that are not running elsewhere, and print their addresses."""
    from covey.tracking.store import open_store, tracking_uri
    from covey.tracking.view import share_scores

    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with open_store() as store:
        experiment = store.experiment(read_settings().mlflow_experiment)
        view = share_scores(store, experiment)
    print(f"Prefect: {prefect_server.connect()}/runs", flush=True)
    with mlflow_server.serving(tracking_uri()):
        print(f"MLflow:  {mlflow_server.page_of(experiment)}{view}", flush=True)
        yield
