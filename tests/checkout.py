"""A throwaway copy of the project, in which the real DVC, Prefect and MLflow run."""

import copy
import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import yaml

from tests.support import ROOT


class Checkout:
    def __init__(self, folder, **params):
        self.folder = folder
        for name in ("src", "flows", "tasks"):
            shutil.copytree(ROOT / name, folder / name)
        for name in ("dvc.yaml", ".gitignore", ".dvcignore", ".dvc/config", ".dvc/.gitignore"):
            (folder / name).parent.mkdir(exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
        (folder / "data").mkdir()
        self.params = {}
        self.set(**params)
        self.extra = {}
        self.run("git", "init", "-q")

    @property
    def env(self):
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        inherited = {
            name: value for name, value in os.environ.items() if not name.startswith("MLFLOW_TR")
        }
        return inherited | {"PATH": path, "PYTHONPATH": str(self.folder / "src")} | self.extra

    def copy(self, folder):
        """Return a checkout in the same state for one test to change. Both use one Prefect."""
        other = copy.deepcopy(self)
        other.folder = folder
        ignored = shutil.ignore_patterns(".work")
        shutil.copytree(self.folder, folder, ignore=ignored, dirs_exist_ok=True)
        other.extra["PREFECT_API_URL"] = f"{self.prefect}/api"
        return other

    def set(self, **params):
        self.params |= params
        (self.folder / "params.yaml").write_text(yaml.safe_dump(self.params, sort_keys=False))

    def run(self, *command, ok=True):
        done = subprocess.run(
            command, cwd=self.folder, env=self.env, capture_output=True, text=True, timeout=600
        )
        output = done.stdout + done.stderr
        assert (done.returncode == 0) == ok, output
        return output

    def start(self, *command, **options):
        return subprocess.Popen(
            command, **{"cwd": self.folder, "env": self.env, "text": True} | options
        )

    @contextmanager
    def running(self, *command, **options):
        """Keep a server running, and then stop it with its children."""
        process = self.start(*command, start_new_session=True, **options)
        try:
            yield process
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGTERM)
            process.wait()

    def repro(self, ok=True):
        """Run `dvc repro` and return the stages that did work."""
        self.output = self.run("dvc", "repro", ok=ok)
        return set(re.findall(r"Running stage '(.*)'", self.output)) - {"plan", "report"}

    def commit(self):
        self.run("git", "add", "-A")
        self.run(
            "git",
            "-c",
            "user.name=test",
            "-c",
            "user.email=test@example.com",
            "commit",
            "-qm",
            "step",
        )
        return self.run("git", "rev-parse", "HEAD").strip()

    def mlflow(self):
        from mlflow import MlflowClient

        local = f"sqlite:///{self.folder}/mlruns/mlflow.db"
        return MlflowClient(self.extra.get("MLFLOW_TRACKING_URI", local))

    def runs(self, status="current", experiment="covey"):
        client = self.mlflow()
        experiment_id = client.get_experiment_by_name(experiment).experiment_id
        return client.search_runs([experiment_id], f"tags.`covey.status` = '{status}'")

    def hold_prefect(self):
        """Keep the checkout's Prefect server up until the returned process's input closes."""
        # Not on the usual port, which two test processes that start at once would both find free.
        code = (
            "from covey.servers import loopback, prefect_server as server; "
            "server.free_port = lambda usual: loopback.free_port(); "
            "print(server.connect()); input()"
        )
        holder = self.start(
            sys.executable, "-uc", code, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self.prefect = holder.stdout.readline().strip()
        assert self.prefect.startswith("http://127.0.0.1:")
        return holder
