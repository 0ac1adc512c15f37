"""Fork the stages of one `dvc repro` from a process that has already made their imports.

DVC starts a new Python for each stage, and importing Prefect and scikit-learn takes longer than
most trials. So the first stage with work starts a parent (this module, run as a program), which
lasts as long as that `dvc`. Each stage hands it arguments and streams, and waits for the status.
"""

import gc
import json
import os
import signal
import socket
import subprocess
import sys
import threading
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from covey.cli.main import tune_process
from flows import server
from flows.commands import run

#: Not torch or MLflow, which would count towards every method's peak memory.
_IMPORTS = (
    *("flows.compare", "flows.stages", "prefect.flow_engine", "prefect.task_engine", "fastapi"),
    *("covey.experiments.trial", "covey.report.content", "covey.report.page", "nltk", "clevercsv"),
)


def run_stage(arguments: list[str], start: bool) -> int | None:
    """Return the stage's exit status, or None if it has to run in this process."""
    if sys.platform != "linux" or not (dvc := server.dvc_identity()):
        return None  # elsewhere, system libraries do not survive a fork
    address = server.HOME / f"{dvc}.socket"
    with socket.socket(socket.AF_UNIX) as line:
        try:
            if start and not address.exists():
                _start_parent(address)
            line.connect(str(address))
            socket.send_fds(
                line, [json.dumps([arguments, os.environ["DVC_STAGE"]]).encode()], [1, 2]
            )
            return int(line.recv(16) or 1)
        except OSError:  # no parent took the request. Any fault of its own shows again here.
            return None


def _start_parent(address: Path) -> None:
    address.parent.mkdir(parents=True, exist_ok=True)
    with socket.socket(socket.AF_UNIX) as door, (server.HOME / "stages.log").open("wb") as log:
        door.bind(str(address))
        address.chmod(0o600)
        door.listen()
        command = [sys.executable, "-m", __name__, str(door.fileno())]
        subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, pass_fds=[door.fileno()]
        )


@cache
def _prepare() -> None:
    """Do once what every stage would. Start no thread, since none would survive the fork."""
    for name in _IMPORTS:
        import_module(name)
    from covey.deferred import load_libraries
    from covey.experiments.fingerprint import code_hash

    code_hash("covey.experiments.trial")
    load_libraries()


def _use_the_wait() -> None:
    """While Prefect's server starts, also create the database that the last stage will need."""
    _prepare()
    if not (Path("mlruns").exists() or os.environ.get("MLFLOW_TRACKING_URI") or os.fork()):
        try:
            os.setsid()  # Ctrl-C would leave half a database
            from covey.tracking.store import open_store

            with open_store():
                pass
        finally:
            os._exit(0)  # any fault shows again in that stage


def _serve(door: socket.socket) -> None:
    dvc = Path(door.getsockname()).stem
    server.connect(meanwhile=_use_the_wait)
    _prepare()
    gc.freeze()
    door.settimeout(0.5)
    while server.alive(dvc):
        with suppress(TimeoutError), door.accept()[0] as line:
            if not os.fork():
                _become_stage(line)


def _become_stage(line: socket.socket) -> NoReturn:
    def end_with_the_caller() -> None:
        line.recv(1)
        if not done.is_set():
            os.kill(os.getpid(), signal.SIGINT)

    done = threading.Event()
    request, streams, *_ = socket.recv_fds(line, 2**16, 2)
    for stream, number in zip(streams, (1, 2), strict=True):
        os.dup2(stream, number)
        os.close(stream)
    arguments, os.environ["DVC_STAGE"] = json.loads(request)
    threading.Thread(target=end_with_the_caller, daemon=True).start()
    status = run(arguments)
    done.set()
    # DVC can go on while Prefect sends its last events. A stage that dies sends nothing.
    sys.stdout.flush()
    with suppress(OSError):
        line.sendall(str(status).encode())
    gc.freeze()  # spares the sweep at exit
    sys.exit(status)


if __name__ == "__main__":
    tune_process()
    listening, parent = socket.socket(fileno=int(sys.argv[1])), os.getpid()
    try:
        _serve(listening)
    finally:
        if os.getpid() == parent:
            Path(listening.getsockname()).unlink(missing_ok=True)
