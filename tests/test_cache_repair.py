"""A damaged cache mends itself, stays bounded, and can be turned off."""

import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
from scipy import sparse

from covey.cli.main import main
from covey.compute.cores import meanwhile, on_all_cores
from covey.disk import disk_cache
from covey.encoders import word_vectors
from covey.encoders.load import encode
from covey.encoders.vector_cache import cached
from tests.small_encoders import save_small_encoder
from tests.support import hashing_encoder, planted

TEXTS = list(dict.fromkeys(planted(each=40)[0]))
ROWS = np.arange(2000.0).reshape(1000, 2)


def truncate(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


def zero(path):
    content, quarter = path.read_bytes(), path.stat().st_size // 4
    path.write_bytes(content[:quarter] + bytes(quarter) + content[2 * quarter :])


DAMAGE = pytest.mark.parametrize("damage", [truncate, zero, os.remove])


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("COVEY_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("COVEY_DEVICE", "cpu")
    monkeypatch.setenv(disk_cache.VARIABLE, "100")
    return tmp_path / "cache"


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    """A small model, its vectors, and the folder of its export."""
    folder = tmp_path_factory.mktemp("first")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("COVEY_CACHE", str(folder / "cache"))
        patch.setenv("COVEY_DEVICE", "cpu")
        name = save_small_encoder(folder / "model")
        vectors = encode(name, TEXTS[:5])
    (export,) = (folder / "cache/encoders").iterdir()
    return name, vectors, export


@pytest.fixture
def exports(first_run, monkeypatch):
    """The exports made during a test. Each copies the first one, since a real one takes long."""
    made = []

    def export(original, folder):
        made.append(folder)
        for file in ("model.onnx", "tokenizer.json", "weights.bin"):
            shutil.copy(first_run[2] / file, folder)

    monkeypatch.setattr("covey.encoders.export.export", export)
    return made


@DAMAGE
@pytest.mark.parametrize("file", ["model.onnx", "weights.bin", "tokenizer.json", "export.json"])
def test_a_damaged_export_is_made_again_once(first_run, exports, cache, file, damage):
    name, vectors, export = first_run
    damage(shutil.copytree(export, cache / "encoders" / export.name) / file)
    for _ in range(2):
        np.testing.assert_array_equal(encode(name, TEXTS[:5]), vectors)
    assert len(exports) == 1


def test_an_encoder_is_prepared_elsewhere_if_the_cache_cannot_hold_it(
    first_run, exports, cache, caplog
):
    name, vectors, _ = first_run
    cache.touch()
    for _ in range(2):
        np.testing.assert_array_equal(encode(name, TEXTS)[:5], vectors)
    assert len(exports) == caplog.text.count("Set COVEY_CACHE") == 1


def test_a_new_export_prunes_old_ones_and_nothing_else(first_run, exports, cache):
    unused = [cache / f"encoders/model-v3-{number:020}" for number in range(12)]
    for age, folder in enumerate(
        [*unused, cache / f"encoders/model-{0:020}", cache / "encoders/mine"]
    ):
        folder.mkdir(parents=True)
        os.utime(folder, (1e9 - age,) * 2)
    (cache / "locks").mkdir()
    (cache / f"locks/{0:020}").touch()
    encode(first_run[0], TEXTS[:5])
    assert set(cache.glob("*/*")) == {*exports, *unused[:-1], cache / "encoders/mine"}
    assert not (cache / "locks").exists()


def test_clearing_drops_vectors_exports_and_word_vectors(first_run, exports, cache, tmp_path):
    (tmp_path / "words.txt").write_text("cat 1 2\ndog 3 4\n")
    word_vectors.load_word_vectors(str(tmp_path / "words.txt"))
    vectors = encode(first_run[0], TEXTS)
    assert main(["cache", "--clear"]) == 0
    assert not [path for path in cache.rglob("*") if path.is_file()]
    np.testing.assert_array_equal(encode(first_run[0], TEXTS), vectors)


def counting_encoder(calls):
    return lambda texts: calls.append(len(texts)) or hashing_encoder(texts).astype(np.float16)


def zero_one_vector(path):
    np.load(path, mmap_mode="r+")["vector"][7] = 0


@pytest.mark.parametrize("damage", [truncate, zero, zero_one_vector])
def test_damaged_vectors_are_encoded_again_once(damage):
    encoder = counting_encoder(calls := [])
    vectors = cached("encoder", TEXTS, encoder)
    damage(*disk_cache.entries())
    for _ in range(2):
        np.testing.assert_array_equal(cached("encoder", TEXTS, encoder), vectors)
    assert len(calls) == 2


@DAMAGE
def test_damaged_word_vectors_are_parsed_again(cache, tmp_path, damage):
    (source := tmp_path / "words.txt").write_text("cat 1 2\ndog 3 4\n")
    word_vectors.load_word_vectors(str(source))
    for file in cache.glob("word-vectors/*/*"):
        damage(file)
    word_vectors._load.cache_clear()
    rows, vectors = word_vectors.load_word_vectors(str(source))
    assert vectors[rows["dog"]].tolist() == [3, 4]


@pytest.mark.parametrize("kind", [np.array, sparse.csr_matrix])
def test_a_single_array_or_sparse_matrix_is_remembered(kind):
    calls = []
    work = disk_cache.remembered(lambda rows: calls.append(1) or kind(rows))
    fresh, kept = work(ROWS), work(ROWS)
    assert (type(kept), kept.shape, len(calls)) == (type(fresh), fresh.shape, 1)
    assert abs(kept - fresh).max() == 0


def test_a_block_without_the_cache_neither_reads_nor_adds_in_any_of_its_threads():
    encoder = counting_encoder(calls := [])
    doubled = disk_cache.remembered(lambda rows: calls.append(1) or 2 * rows)

    def work(number=0):
        return cached(f"encoder-{number}", TEXTS, encoder), doubled(ROWS + number)

    work()
    stored = disk_cache.entries()
    with disk_cache.turned_off(), meanwhile(work):
        list(on_all_cores(work, [0, 1]))
    work()
    assert (len(calls), disk_cache.entries()) == (8, stored)


def test_a_run_trims_the_cache_once_at_its_end(cache):
    (old := cache / "vectors/results/old").parent.mkdir(parents=True)
    old.write_bytes(bytes(10**6))
    os.utime(old, (1e9, 1e9))
    code = (
        "import numpy as np; from covey.disk import disk_cache as cache;"
        "[cache.remembered(lambda rows: -rows)(np.full(500, n)) for n in range(3)];"
        "assert len(cache.entries()) == 4"
    )
    subprocess.run(
        [sys.executable, "-c", code], check=True, env=os.environ | {disk_cache.VARIABLE: "1"}
    )
    assert len(disk_cache.entries()) == 3
    assert not old.exists()
