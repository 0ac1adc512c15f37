"""Run and time whole processes, and keep each finished measurement."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from covey.disk.files import hash_of, read_json, write_json

HERE = Path(__file__).parent
# A child's peak memory starts at its parent's, so a small process stands between the two.
_MEASURE = """
import os, subprocess, sys, time
started = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stdout=sys.stderr).pid, 0)
print(time.perf_counter() - started, usage.ru_maxrss)
sys.exit(bool(status))
"""


def bertopic_python(folder: Path) -> Path:
    """Return the Python of the peers' own environment, creating that on first use."""
    python, done = folder / "bin" / "python", folder / "installed"
    if not done.exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        install = [sys.executable, "-m", "uv", "pip", "install", "-q", "--compile-bytecode"]
        needs = HERE / "bertopic-requirements.txt"
        subprocess.run([*install, "--python", python, "-r", needs], check=True)
        done.touch()
    return python


def measure(command: list, cwd: Path | None = None, **variables: str) -> dict[str, float]:
    """Return a command's wall time and peak memory. No vectors are cached unless asked for."""
    with tempfile.TemporaryFile() as log:
        done = subprocess.run(
            [sys.executable, "-c", _MEASURE, *map(str, command)],
            stdout=subprocess.PIPE,
            stderr=log,
            cwd=cwd,
            env=os.environ | {"COVEY_VECTOR_CACHE_MB": "0"} | variables,
        )
        if done.returncode:
            log.seek(0)
            sys.exit(log.read().decode())
    seconds, peak = map(float, done.stdout.split())
    return {"seconds": seconds, "peak_mb": peak / (2**20 if sys.platform == "darwin" else 2**10)}


def kept(benchmark: str, key: list[object], work: Callable[[], dict]) -> dict:
    """Return what `work` gives, from .work/BENCHMARK if an earlier run finished it."""
    path = Path(".work", benchmark, f"{hash_of(key)}.json")
    if not path.exists():
        write_json(path, work())
    return read_json(path)
