"""The flows on a real Dask scheduler, whose workers are processes outside the checkout."""

import json
import shutil
import subprocess
import sys
import time

import numpy as np
import pytest
from distributed import Client

import covey
from flows.server import free_port
from tests.checkout import Checkout
from tests.support import planted, read_rows, write_rows

SHARDS = {"model": "model", "files": "data/shards/**/*.csv", "vectors": True}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Checkout(
        tmp_path_factory.mktemp("project"),
        datasets={"own": {"file": "data/own.csv", "label": "label", "k": "classes"}},
        methods={"tfidf": {}, "lsi": {}, "diffusion": {}},
        seeds=[0, 1],
        experiments={"grid": {"sweep": {"k": [2, 5]}}},
    )
    write_rows(project.folder / "data/own.csv", [("text", "label"), *zip(*planted(), strict=True)])
    covey.TextClusterer(n_clusters=3).fit(planted()[0]).save(project.folder / "model")
    for number in range(6):
        (folder := project.folder / f"data/shards/{number % 2}").mkdir(parents=True, exist_ok=True)
        texts = planted(each=40, seed=number + 1)[0]
        write_rows(folder / f"{number // 2}.csv", [("id", "text"), *enumerate(["", *texts])])
    holder = project.hold_prefect()
    yield project
    holder.communicate("\n")


@pytest.fixture(scope="module")
def cluster(project, tmp_path_factory):
    folder, address = tmp_path_factory.mktemp("workers"), f"tcp://127.0.0.1:{free_port()}"

    def start(*command):
        command = [sys.executable, "-m", "dask", *command, "--no-dashboard"]
        command += ["--dashboard-address", "127.0.0.1:0"]
        return subprocess.Popen(command, cwd=folder, env=project.env, stderr=subprocess.DEVNULL)

    processes = [start("scheduler", "--host", address)]
    worker = ["worker", address, "--host", "127.0.0.1", "--nthreads", "1", "--no-nanny", "--name"]
    processes += [start(*worker, name) for name in ("doomed", "spared")]
    try:
        with Client(address, timeout=120, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
            client.doomed = processes[1]
            client.settings = {"scheduler": address, "storage": f"file://{folder}/shared"}
            yield client
    finally:
        for process in processes:
            process.kill()
            process.wait()


def files_in(folder):
    found = (path for path in folder.rglob("*") if path.is_file() and path.name[0] != ".")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}


def test_shards_get_the_local_result_although_a_worker_is_killed(project, cluster):
    project.set(dask={}, shards=SHARDS | {"out": "local"})
    assert "Files: 6; rows: 726" in project.run(sys.executable, "-m", "flows", "shards")
    rows = read_rows(project.folder / "local/1/2.csv.assignments.csv")
    model, texts = covey.load(project.folder / "model"), [row["text"] for row in rows]
    assert [int(row["cluster"] or -1) for row in rows] == list(model.predict(texts))
    vectors = np.load(project.folder / "local/1/2.csv.vectors.npy")
    np.testing.assert_allclose(vectors, model.embed(texts), atol=1e-3)

    project.set(dask=cluster.settings, shards=SHARDS | {"out": "spread"})
    run = project.start(sys.executable, "-m", "flows", "shards")
    workers = cluster.scheduler_info()["workers"]
    doomed = next(address for address, worker in workers.items() if worker["name"] == "doomed")
    while not cluster.processing()[doomed]:
        assert run.poll() is None
        time.sleep(0.05)
    time.sleep(0.5)
    assert cluster.processing()[doomed]
    cluster.doomed.kill()
    assert run.wait(300) == 0
    assert files_in(project.folder / "spread") == files_in(project.folder / "local")


def test_the_grid_gets_the_local_result(project, cluster):
    def scores(dask):
        shutil.rmtree(project.folder / "results", ignore_errors=True)
        project.set(dask=dask)
        project.run(sys.executable, "-m", "flows", "experiments")
        files = files_in(project.folder / "results/trials")
        return {n: json.loads(f)["scores"] if n.endswith("json") else f for n, f in files.items()}

    spread = scores(cluster.settings)
    assert len(spread) == 6 * 3
    assert not (project.folder / ".work/steps").exists()  # no trial ran here
    assert spread == scores({})
    assert len(project.runs(experiment="covey-grid")) == 6


def test_a_scheduler_that_is_not_one_is_refused(project):
    project.set(dask={"scheduler": "nonsense://"})
    output = project.run(sys.executable, "-m", "flows", "experiments", ok=False)
    assert "No Dask scheduler answers at nonsense://" in output
