"""Find a port for a server, and wait until it answers."""

import socket
import subprocess
import time
import urllib.request
from pathlib import Path

from covey.messages.errors import CoveyError

_START_SECONDS = 180


def free_port(preferred: int = 0) -> int:
    """Return `preferred` if nothing listens there on loopback, or else any free port."""
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind(("127.0.0.1", preferred))
        except OSError:
            probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until_up(url: str, process: subprocess.Popen[bytes], log: Path) -> None:
    """Wait until a server that is starting answers at `url`."""
    deadline = time.monotonic() + _START_SECONDS
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    while process.poll() is None and time.monotonic() < deadline:
        try:
            direct.open(url, timeout=5).close()
        except OSError:
            time.sleep(0.1)
        else:
            return
    process.terminate()
    raise CoveyError(f"The server for {url} did not start. See {log}.")
