import csv
import os

import pytest
from hypothesis import settings

from tests.support import ROOT, SHARED

settings.register_profile("quick", max_examples=40, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")

# The tests must never write to a developer's own servers, or read their data.
for name in list(os.environ):
    if name.startswith(("MLFLOW_", "PREFECT_", "COVEY_")) and name != "COVEY_CACHE":
        del os.environ[name]
os.environ.update(MLFLOW_DISABLE_TELEMETRY="true", DO_NOT_TRACK="1", DVC_NO_ANALYTICS="1")
# Two test processes share the cores, and OpenMP's waiting threads would spin against each other.
os.environ["OMP_NUM_THREADS"] = "1"


@pytest.fixture(scope="session")
def sample():
    with (ROOT / "data/sample.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="session")
def messages(sample):
    return [row["message"] for row in sample]


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("needs the public corpora in ../shared/data")
    return SHARED
