"""Open MLflow's and Prefect's UIs on loopback until Ctrl-C."""

import os
import signal
import subprocess
import sys
from pathlib import Path

from covey.experiments.settings import read_settings
from flows import server


def ui() -> None:
    """Start the UIs that are not already running elsewhere, and print their addresses."""
    from covey.tracking.store import open_store, tracking_uri

    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with open_store() as store:
        experiment = store.experiment(read_settings().mlflow_experiment)
    print(f"Prefect: {server.connect()}/runs", flush=True)
    page = f"/#/experiments/{experiment}/runs?workflowType=machine_learning"
    if tracking_uri().startswith("http"):
        print(f"MLflow:  {tracking_uri().rstrip('/')}{page}\nCtrl-C stops.", flush=True)
        signal.pause()
    port, log = str(server.free_port(5000)), Path(".work/mlflow.log")
    log.parent.mkdir(exist_ok=True)
    command = [sys.executable, "-m", "mlflow", "server", "--backend-store-uri", tracking_uri()]
    with log.open("wb") as output:
        mlflow = subprocess.Popen(
            [*command, "--host", "127.0.0.1", "--port", port, "--workers", "1"],
            stdout=output,
            stderr=output,
            env=os.environ | {"MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false"},
        )
    try:
        server.wait_until_up(f"http://127.0.0.1:{port}/health", mlflow, log)
        print(f"MLflow:  http://127.0.0.1:{port}{page}\nCtrl-C stops both.", flush=True)
        mlflow.wait()
    finally:
        mlflow.terminate()
        mlflow.wait()
