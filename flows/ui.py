"""Open MLflow's and Prefect's UIs on loopback."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from covey.experiments.settings import read_settings
from covey.remote.logins import without_logins
from flows import server

#: Tells the scheduled flows where their summaries should link to.
MLFLOW_UI = "COVEY_MLFLOW_UI"


def ui() -> None:
    """Keep both UIs up until Ctrl-C."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with user_interfaces():
        print("Ctrl-C stops.", flush=True)
        threading.Event().wait()


@contextmanager
def user_interfaces() -> Iterator[str]:
    """Start the UIs that are not running elsewhere, print their addresses, and yield MLflow's."""
    from covey.tracking.store import open_store, tracking_uri

    with open_store() as store:
        experiment = store.experiment(read_settings().mlflow_experiment)
    print(f"Prefect: {server.connect()}/runs", flush=True)
    with _mlflow_server(tracking_uri()) as address:
        page = f"#/experiments/{experiment}/runs?workflowType=machine_learning"
        print(f"MLflow:  {without_logins(address)}/{page}", flush=True)
        yield address


@contextmanager
def _mlflow_server(store: str) -> Iterator[str]:
    if store.startswith("http"):
        yield store.rstrip("/")
        return
    port, log = str(server.free_port(5000)), Path(".work/mlflow.log")
    log.parent.mkdir(exist_ok=True)
    command = [sys.executable, "-m", "mlflow", "server", "--backend-store-uri", store]
    with log.open("wb") as output:
        mlflow = subprocess.Popen(
            [*command, "--host", "127.0.0.1", "--port", port, "--workers", "1"],
            stdout=output,
            stderr=output,
            env=os.environ | {"MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false"},
            start_new_session=True,
        )
    try:
        server.wait_until_up(f"http://127.0.0.1:{port}/health", mlflow, log)
        yield f"http://127.0.0.1:{port}"
    finally:
        if mlflow.poll() is None:
            os.killpg(mlflow.pid, signal.SIGTERM)  # its worker outlives a signal to it alone
        mlflow.wait()
