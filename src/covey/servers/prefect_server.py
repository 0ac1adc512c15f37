"""One local Prefect server, shared by all the stages of a run and gone when its last user is.

Starting a server takes ten seconds, and DVC runs each stage as a process of its own. So the first
stage starts a keeper (this module, run as a program), and each user leaves a lease named after its
process. The keeper stops the server once no leaseholder is alive.
"""

import os
import signal
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import psutil

from covey.disk.checkout import checkout
from covey.disk.files import lock_on
from covey.servers.loopback import free_port, wait_until_up

HOME = checkout() / ".work/prefect"
_LEASES = HOME / "leases"
_ADDRESS = HOME / "address"
#: `python -m prefect`, without the garbage collections that slow its start.
_PREFECT = (
    "import gc, runpy; gc.set_threshold(200_000); runpy.run_module('prefect', {}, '__main__')"
)
_LINGER_SECONDS = 6  # the server writes task records in batches, every five seconds


def connect() -> str:
    """Point Prefect at a running server and return its address. Call before importing Prefect."""
    os.environ.update(DO_NOT_TRACK="1", PREFECT_SERVER_ANALYTICS_ENABLED="false")
    os.environ.setdefault("PREFECT_LOGGING_TO_API_WHEN_MISSING_FLOW", "ignore")
    if not os.environ.get("PREFECT_API_URL"):
        os.environ["PREFECT_HOME"] = str(HOME.resolve())
        _LEASES.mkdir(parents=True, exist_ok=True)
        with lock_on(HOME):
            (_LEASES / _identity(_leaseholder())).touch()
            os.environ["PREFECT_API_URL"] = f"{_running_address() or _start()}/api"
    return os.environ["PREFECT_API_URL"].rstrip("/").removesuffix("/api")


def _leaseholder() -> psutil.Process:
    """Return the `dvc` process that this one is a stage of, or else this process."""
    if "DVC_STAGE" in os.environ:
        for parent in psutil.Process().parents():
            if any(Path(word).name == "dvc" for word in parent.cmdline()[:3]):
                return parent
    return psutil.Process()


def _identity(process: psutil.Process) -> str:
    """Ids alone are reused. The start counts from boot, since setting the clock moves both."""
    return f"{process.pid}-{process.create_time() - psutil.boot_time():.2f}"


def _alive(identity: str) -> bool:
    try:
        process = psutil.Process(int(identity.partition("-")[0]))
        return _identity(process) == identity and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


def _running_address() -> str | None:
    if not _ADDRESS.exists():
        return None
    keeper, url, home = _ADDRESS.read_text().split(maxsplit=2)
    return url if _alive(keeper) and home == str(HOME.resolve()) else None


def _start() -> str:
    port, log = free_port(4200), HOME / "server.log"
    with log.open("wb") as output:
        keeper = subprocess.Popen(
            [sys.executable, "-m", __name__, str(port)],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            cwd=checkout(),
            env=os.environ | {"COVEY_CHECKOUT": "."},
            start_new_session=True,
        )
    url = f"http://127.0.0.1:{port}"
    wait_until_up(f"{url}/api/health", keeper, log)
    _ADDRESS.write_text(f"{_identity(psutil.Process(keeper.pid))} {url} {HOME.resolve()}")
    return url


def _has_users() -> bool:
    for lease in list(_LEASES.glob("*")):
        if _alive(lease.name):
            return True
        lease.unlink(missing_ok=True)
    return False


def _keep_server(port: str) -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    lock = ExitStack()
    server = subprocess.Popen(
        [sys.executable, "-c", _PREFECT, "server", "start", "--host", "127.0.0.1", "--port", port],
        env={"PREFECT_SERVER_REGISTER_BLOCKS_ON_START": "false"}  # the flows use none
        | os.environ
        | {"PREFECT_API_URL": f"http://127.0.0.1:{port}/api"},
    )
    try:
        used = time.monotonic()
        while server.poll() is None:
            time.sleep(0.5)
            if _has_users():
                used = time.monotonic()
            elif time.monotonic() - used > _LINGER_SECONDS:
                # Held to the end, so that a new user waits and starts afresh.
                lock.enter_context(lock_on(HOME))
                if not _has_users():
                    break
                lock.close()
    finally:
        server.terminate()
        server.wait()
        _ADDRESS.unlink(missing_ok=True)


if __name__ == "__main__":
    _keep_server(sys.argv[1])
