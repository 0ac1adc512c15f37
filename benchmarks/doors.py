"""Time the other ways into Covey: starting, rerunning, assigning, Python, serving, DVC."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import httpx
import pandas as pd
import psutil
from inputs import corpus_of
from processes import HERE, measure

from covey.disk.files import cache_folder
from covey.servers.loopback import free_port, wait_until_up

COVEY = [sys.executable, "-m", "covey"]
_FIT = "import sys, covey; covey.TextClusterer().fit(covey.read(sys.argv[1]).texts)"
_TRIALS = """
from covey.cli.main import tune_process
tune_process()
from pathlib import Path
from covey.experiments.settings import read_settings
from covey.experiments.trial import run_trial
from covey.reading.dataset import load_dataset
settings = read_settings()
corpora = {name: load_dataset(settings.dataset(name)) for name in settings.datasets}
for trial in settings.trials():
    folder = Path("plain", trial.dataset, trial.name)
    assert not run_trial(trial, corpora[trial.dataset], folder).error
"""


def written(texts: list[str], folder: str) -> Path:
    pd.DataFrame({"text": texts}).to_csv(path := Path(folder, "in.csv"), index_label="id")
    return path


def start() -> dict:
    commands = {
        "`covey --help`": [*COVEY, "--help"],
        "`import covey`": [sys.executable, "-c", "import covey"],
        "`import pandas`": [sys.executable, "-c", "import pandas"],
    }
    return {
        title: sorted((measure(command) for _ in range(5)), key=lambda run: run["seconds"])[2]
        for title, command in commands.items()
    }


def rerun() -> dict:
    rows = {}
    for case in ("stackoverflow-2500", "stackoverflow"):
        with tempfile.TemporaryDirectory() as folder:
            source = written(texts := corpus_of(case).texts, folder)
            shutil.copytree(cache_folder() / "encoders", Path(folder, "cache/encoders"))
            cache = {"COVEY_CACHE": f"{folder}/cache", "COVEY_VECTOR_CACHE_MB": ""}
            command, size = [*COVEY, "cluster", source, "--out", f"{folder}/out"], len(texts)
            rows[f"`covey cluster`, {size:,} titles"] = measure(command, **cache)
            rows[f"The {size:,} again, with `--k 40`"] = measure([*command, "--k", 40], **cache)
            rows[f"`fit` in Python on the {size:,}"] = measure([sys.executable, "-c", _FIT, source])
    return rows


def assign() -> dict:
    texts = corpus_of("stackoverflow-1030000").texts
    with tempfile.TemporaryDirectory() as folder:
        measure([*COVEY, "cluster", written(texts[:30_000], folder), "--out", f"{folder}/fit"])
        command = [*COVEY, "assign", f"{folder}/fit/model", written(texts[30_000:], folder)]
        costs = measure([*command, "--out", f"{folder}/out"])
    return {"`covey assign`, 1,000,000 new rows, with a model of 30,000": costs}


def served() -> dict:
    texts = corpus_of("banking77-1300").texts
    port = free_port()
    tools = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    with tempfile.TemporaryDirectory() as folder, httpx.Client(trust_env=False) as client:
        source = written(corpus_of("stackoverflow").texts, folder)
        measure([*COVEY, "cluster", source, "--track"], Path(folder), MLFLOW_TRACKING_URI="")
        (model,) = Path(folder).rglob("MLmodel")
        command = ["mlflow", "models", "serve", "-m", model.parent, "--env-manager", "local"]
        variables = {"PATH": tools, "COVEY_VECTOR_CACHE_MB": "0", "MLFLOW_DISABLE_TELEMETRY": "1"}
        url, log, started = f"http://127.0.0.1:{port}", Path(folder, "log"), time.perf_counter()
        with log.open("wb") as output:
            server = psutil.Popen(
                [*command, "--port", str(port)],
                cwd=folder,
                env=os.environ | variables,
                stdout=output,
                stderr=output,
            )

        def timed(requests: list[list[str]], since: float) -> dict:
            for inputs in requests:
                reply = client.post(f"{url}/invocations", json={"inputs": inputs}, timeout=120)
                assert len(reply.json()["predictions"]) == len(inputs)
            used = sum(part.memory_info().rss for part in (server, *server.children(True)))
            return {"seconds": time.perf_counter() - since, "peak_mb": used / 2**20}

        try:
            wait_until_up(f"{url}/ping", server, log)
            rows = {"`mlflow models serve`, to its first answer": timed([texts[:1]], started)}
            singles = [[text] for text in texts[200:300]]
            rows["Served: 100 requests of one text"] = timed(singles, time.perf_counter())
            rows["Served: one request of 1,000 texts"] = timed([texts[300:]], time.perf_counter())
        finally:
            for part in (*server.children(True), server):
                part.kill()
            server.wait()
    return rows


def pipeline() -> dict:
    dvc = [sys.executable, "-m", "dvc"]
    with tempfile.TemporaryDirectory() as name:
        subprocess.run(["git", "clone", "-q", HERE.parent, folder := Path(name)], check=True)
        (folder / ".venv").symlink_to(sys.prefix)
        commands = {
            "The trials of `params.yaml` in one plain process": [sys.executable, "-c", _TRIALS],
            "`dvc repro` from clean": [*dvc, "repro"],
            "`dvc repro` unchanged": [*dvc, "repro"],
            "`dvc status`": [*dvc, "status"],
        }
        return {title: measure(command, folder) for title, command in commands.items()}


DOORS = start, rerun, served, pipeline
SLOW_DOORS = (assign,)
