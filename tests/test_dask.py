"""The flows on a real Dask scheduler, whose workers are processes outside the checkout."""

import json
import os
import re
import shutil
import sys
import time

import numpy as np
import pytest
from distributed import Client
from distributed.system import MEMORY_LIMIT
from threadpoolctl import threadpool_info

import covey
from covey.servers.loopback import free_port
from tests.checkout import Checkout
from tests.support import ROOT, planted, read_rows, write_rows

SHARDS = {"model": "model", "files": "data/shards/**/*.csv", "vectors": True}


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    project = Checkout(
        tmp_path_factory.mktemp("project"),
        datasets={"own": {"file": "data/own.csv", "label": "label", "k": "classes"}},
        methods={"tfidf": {}, "diffusion": {}},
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


@pytest.fixture
def project(template, tmp_path):
    """Another number of threads than the worker's would round sums differently."""
    project = template.copy(tmp_path)
    project.extra["OMP_NUM_THREADS"] = str(os.process_cpu_count())
    return project


def documented(program, address):
    """Return the docs' command that starts `dask scheduler` or `dask worker`, for this address."""
    pages = "\n".join(page.read_text() for page in ROOT.glob("docs/**/*.md")).replace("\\\n", "")
    command = re.search(rf"^(\w+=\S+ +)*dask {program} .*", pages, re.MULTILINE)[0]
    return command.replace("tcp://127.0.0.1:8786", address) + " --dashboard-address 127.0.0.1:0"


@pytest.fixture(scope="module")
def cluster(template, tmp_path_factory):
    """A scheduler and one worker, started as the docs say."""
    folder, port = tmp_path_factory.mktemp("workers"), free_port()
    address = f"tcp://127.0.0.1:{port}"
    shell = {"cwd": folder, "env": template.env, "shell": True}
    del shell["env"]["OMP_NUM_THREADS"]  # the tests' own limit
    with (
        template.running(f"{documented('scheduler', address)} --port {port}", **shell),
        template.running(documented("worker", address), **shell),
        Client(address, timeout=120, set_as_default=False) as client,
    ):
        client.wait_for_workers(1, timeout=120)
        client.folder = folder
        client.settings = {"scheduler": address, "storage": f"file://{folder}/shared"}
        yield client


def files_in(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name[0] != ".")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_the_documented_worker_has_the_machines_memory_and_cores(cluster):
    (worker,) = cluster.scheduler_info()["workers"].values()
    assert worker["memory_limit"] > 0.8 * MEMORY_LIMIT
    libraries = cluster.submit(lambda: np.zeros(0).size or threadpool_info()).result()
    threads = {library["num_threads"] for library in libraries if library["user_api"] == "blas"}
    assert threads == {min(len(os.sched_getaffinity(0)), 64)}  # the most that OpenBLAS takes


def test_shards_get_the_local_result_although_a_worker_is_killed(project, cluster):
    project.set(dask={}, shards=SHARDS | {"out": "local"})
    assert "Files: 6; rows: 726" in project.run(sys.executable, "-m", "flows", "shards")
    rows = read_rows(project.folder / "local/1/2.csv.assignments.csv")
    model, texts = covey.load(project.folder / "model"), [row["text"] for row in rows]
    assert [int(row["cluster"] or -1) for row in rows] == list(model.predict(texts))
    vectors = np.load(project.folder / "local/1/2.csv.vectors.npy")
    np.testing.assert_allclose(vectors, model.embed(texts), atol=1e-3)

    project.set(dask=cluster.settings, shards=SHARDS | {"out": "spread"})
    worker = "dask", "worker", cluster.settings["scheduler"], "--host=127.0.0.1", "--nthreads=1"
    options = "--no-nanny", "--name=doomed", "--no-dashboard", "--dashboard-address=127.0.0.1:0"
    with project.running(*worker, *options, cwd=cluster.folder) as doomed:
        cluster.wait_for_workers(2, timeout=120)
        workers = cluster.scheduler_info()["workers"]
        address = next(address for address in workers if workers[address]["name"] == "doomed")
        run = project.start(sys.executable, "-m", "flows", "shards")
        while not cluster.processing()[address]:
            assert run.poll() is None
            time.sleep(0.05)
        doomed.kill()
    while address in cluster.scheduler_info()["workers"]:
        time.sleep(0.05)
    assert run.wait(300) == 0
    assert files_in(project.folder / "spread") == files_in(project.folder / "local")


def test_the_grid_gets_the_local_result(project, cluster):
    def scores(dask):
        shutil.rmtree(project.folder / "results", ignore_errors=True)
        project.set(dask=dask)
        project.run(sys.executable, "-m", "flows", "experiments")
        files = files_in(project.folder / "results/trials")
        return {n: json.loads(f)["scores"] if "result" in n else f for n, f in files.items()}

    spread = scores(cluster.settings)
    assert sum(name.endswith("model/model.json") for name in spread) == 2  # one for each method
    assert len(list(cluster.folder.glob("shared/trials/*"))) == 4
    assert spread == scores({})
    assert len(project.runs(experiment="covey-grid")) == 4


def test_a_scheduler_that_is_not_one_is_refused(project):
    project.set(dask={"scheduler": "nonsense://"})
    output = project.run(sys.executable, "-m", "flows", "experiments", ok=False)
    assert "No Dask scheduler answers at nonsense://" in output
