"""Time `covey cluster` and default BERTopic on the same CSV, as whole processes.

    python benchmarks/speed.py stackoverflow gnews_ts:idrl

Each program first runs untimed on a few rows, which downloads its model and fills its compiler's
cache. Neither keeps vectors between runs. Run it on an otherwise idle machine.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd

from covey.metrics.agreement import label_scores
from covey.reading.corpus import Dataset, load_corpus

HERE = Path(__file__).parent


def bertopic_python(folder: Path) -> Path:
    """Return the Python of BERTopic's own environment, creating that on first use."""
    python, done = folder / "bin" / "python", folder / "installed"
    if not done.exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        for needs in (["torch==2.13.0"], ["-r", HERE / "bertopic-requirements.txt"]):
            subprocess.run([python, "-m", "pip", "install", "-q", *needs], check=True)
        done.touch()
    return python


def measure(command: list[str | Path]) -> dict[str, float]:
    """Run a command and return its wall time and peak memory."""
    with tempfile.TemporaryFile() as log:
        started = time.perf_counter()
        process = subprocess.Popen(
            command, stdout=log, stderr=log, env=os.environ | {"COVEY_VECTOR_CACHE_MB": "0"}
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        if status:
            log.seek(0)
            sys.exit(log.read().decode())
    return {
        "seconds": seconds,
        "peak_mb": usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10),
    }


def compare(
    name: str, method: str, python: Path, folder: Path, warmed: set[str]
) -> list[dict[str, object]]:
    """Time both programs on one corpus. Neither is told the number of clusters."""
    corpus = load_corpus(Dataset(name))
    source, answers = folder / "input.csv", folder / "assignments.csv"
    covey = [sys.executable, "-m", "covey", "cluster", source, "--method", method, "--out", folder]
    commands: dict[str, list[str | Path]] = {
        f"covey {method}": covey,
        "BERTopic": [python, HERE / "bertopic_run.py", source, answers],
    }
    rows = []
    for program, command in commands.items():
        warm_up = [] if program in warmed else [corpus.texts[:: len(corpus.texts) // 200]]
        warmed.add(program)
        for texts in (*warm_up, corpus.texts):
            answers.unlink(missing_ok=True)
            pd.DataFrame({"text": texts}).to_csv(source, index=False)
            costs = measure(command)
        found = pd.read_csv(answers)["cluster"].to_numpy()
        # BERTopic's outliers (-1) are scored as one more cluster.
        ami = label_scores(corpus.labels, found + 1)["ami"]
        quality = {"ami": ami, "clusters": len(set(found) - {-1}), "outliers": (found < 0).mean()}
        rows.append({"corpus": name, "program": program, **costs, **quality})
    return [row | {"speed_up": costs["seconds"] / row["seconds"]} for row in rows]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("cases", nargs="+", metavar="CORPUS[:METHOD]")
    parser.add_argument("--env", type=Path, default=HERE / ".venv", help="BERTopic's environment")
    arguments = parser.parse_args()
    python = bertopic_python(arguments.env)
    warmed: set[str] = set()
    for case in arguments.cases:
        name, _, method = case.partition(":")
        with tempfile.TemporaryDirectory() as folder:
            rows = compare(name, method or "diffusion", python, Path(folder), warmed)
        print(pd.DataFrame(rows).round(3).to_string(index=False), flush=True)


if __name__ == "__main__":
    main()
