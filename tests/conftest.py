import csv
import os

import pytest
from hypothesis import settings

from tests.browser import browser, page  # noqa: F401
from tests.support import ROOT, SHARED, SUBJECTS, hashing_encoder

settings.register_profile("quick", max_examples=40, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")

# The tests must never write to a developer's own servers, or read their data.
for name in list(os.environ):
    if name.startswith(("MLFLOW_", "PREFECT_", "COVEY_")) and name != "COVEY_CACHE":
        del os.environ[name]
os.environ.update(MLFLOW_DISABLE_TELEMETRY="true", DO_NOT_TRACK="1", DVC_NO_ANALYTICS="1")
# Two test processes share the cores, and OpenMP's waiting threads would spin against each other.
os.environ["OMP_NUM_THREADS"] = "1"
os.environ["COVEY_VECTOR_CACHE_MB"] = "0"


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


@pytest.fixture(scope="module")
def word_vectors(tmp_path_factory):
    """Point COVEY_WORD_VECTORS at a GloVe file in which a subject's words lie together."""
    path = tmp_path_factory.mktemp("vectors") / "planted.txt"
    with path.open("w") as file:
        for subject, words in SUBJECTS.items():
            for word in words.split():
                print(word, *hashing_encoder([f"{subject} {word}"])[0].round(4), file=file)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("COVEY_WORD_VECTORS", str(path))
        yield path
