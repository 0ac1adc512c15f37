"""MLflow's UI: the user's own server if MLFLOW_TRACKING_URI names one, or else one started here."""

import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from covey.remote.logins import without_logins
from covey.servers.loopback import free_port, wait_until_up

#: Tells the flows that a served deployment starts where their summaries should link to.
_ADDRESS_VARIABLE = "COVEY_MLFLOW_UI"
_USUAL_PORT = 5000
_LOG = Path(".work/mlflow.log")


@contextmanager
def serving(store: str) -> Iterator[None]:
    """Keep a UI up for the store at this tracking address."""
    if store.startswith("http"):
        yield
        return
    port = str(free_port(_USUAL_PORT))
    address = os.environ[_ADDRESS_VARIABLE] = f"http://127.0.0.1:{port}"
    _LOG.parent.mkdir(exist_ok=True)
    command = [sys.executable, "-m", "mlflow", "server", "--backend-store-uri", store]
    # The tracking address tells the plugin for moved stores which database is in use.
    variables = {"MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false", "MLFLOW_TRACKING_URI": store}
    with _LOG.open("wb") as output:
        server = subprocess.Popen(
            [*command, "--host", "127.0.0.1", "--port", port, "--workers", "1"],
            stdout=output,
            stderr=output,
            env=os.environ | variables,
            start_new_session=True,
        )
    try:
        wait_until_up(f"{address}/health", server, _LOG)
        yield
    finally:
        if server.poll() is None:
            os.killpg(server.pid, signal.SIGTERM)  # its worker outlives a signal to it alone
        server.wait()


def page_of(experiment: str, run: str | None = None) -> str:
    """Return the address of a run's page, or of the list of an experiment's runs."""
    server = os.environ.get("MLFLOW_TRACKING_URI", "")
    if not server.startswith("http"):
        server = os.environ.get(_ADDRESS_VARIABLE, f"http://127.0.0.1:{_USUAL_PORT}")
    page = f"experiments/{experiment}/runs" + (f"/{run}" if run else "")
    return f"{without_logins(server).rstrip('/')}/#/{page}?workflowType=machine_learning"
