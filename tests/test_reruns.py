"""A rerun takes from the cache all that does not depend on k, and loads only what it needs."""

import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from covey import TextClusterer
from covey.disk import disk_cache
from covey.disk.files import cache_folder
from covey.encoders.load import DEFAULT_ENCODER, load_encoder
from tests.support import hashing_encoder, planted, read_rows, write_rows

ROWS = np.arange(2000.0).reshape(1000, 2)
TEXTS = planted(each=250)[0]


@pytest.fixture
def cache(tmp_path, monkeypatch):
    load_encoder(DEFAULT_ENCODER)
    (folder := tmp_path / "cache").mkdir()
    (folder / "encoders").symlink_to(cache_folder() / "encoders")
    monkeypatch.setenv("COVEY_CACHE", str(folder))
    monkeypatch.delenv(disk_cache.VARIABLE)


@pytest.fixture
def doubled(cache):
    @disk_cache.remembered
    def work(rows, *others):
        calls.append(others)
        return 2 * rows, rows[:0]

    work.calls = calls = []
    return work


def test_a_result_is_worked_out_once_for_each_set_of_arguments(doubled):
    links = sparse.eye(3, format="csr")
    variants = [(), (1,), (1, 2), (12,), (["a", "b"],), (["ab"],), (links,), (2 * links,)]
    for _ in range(2):
        for others in variants:
            twice, none = doubled(ROWS, *others)
            np.testing.assert_array_equal(twice, 2 * ROWS)
            assert none.shape == (0, 2)
        doubled(ROWS.reshape(500, 4))
        doubled(ROWS.view(np.int64))
    assert len(doubled.calls) == len(variants) + 2


def test_a_numpy_number_is_the_same_argument_as_a_plain_one(doubled):
    doubled(ROWS, np.int64(10), np.float32(0.5))
    doubled(ROWS, 10, 0.5)
    assert len(doubled.calls) == 1


def test_a_cache_that_cannot_be_written_fails_no_run_and_is_named_once(doubled, caplog):
    disk_cache.folder().touch()
    for number in (1, 2):
        np.testing.assert_array_equal(doubled(ROWS, number)[0], 2 * ROWS)
    assert caplog.text.count("Cannot add to the cache") == 1


def test_other_code_does_not_get_the_results_of_this(doubled, monkeypatch):
    doubled(ROWS)
    monkeypatch.setattr(disk_cache, "_code_stamp", lambda: ["another release"])
    doubled(ROWS)
    assert len(doubled.calls) == 2


def test_a_damaged_result_is_worked_out_again(doubled):
    doubled(ROWS)
    (entry,) = disk_cache.entries()
    whole = entry.read_bytes()

    @given(st.integers(0, len(whole) - 1), st.booleans())
    def check(place, cut):
        entry.write_bytes(
            whole[:place] + (bytes([whole[place] ^ 255]) + whole[place + 1 :]) * (not cut)
        )
        twice, _ = doubled(ROWS)
        np.testing.assert_array_equal(twice, 2 * ROWS)

    check()


def test_the_cache_keeps_the_entries_used_last_and_can_be_off(doubled, monkeypatch):
    monkeypatch.setattr(disk_cache, "_MOST_ENTRIES", 2)
    monkeypatch.setenv(disk_cache.VARIABLE, "1")
    for number in (1, 2, 1, 3, 1, 2):
        doubled(ROWS, number)
        for entry in disk_cache.entries():  # the file system's clock may be too coarse to tell
            os.utime(entry, (entry.stat().st_mtime - 1,) * 2)
    assert doubled.calls == [(1,), (2,), (3,), (2,)]
    monkeypatch.setenv(disk_cache.VARIABLE, "0")
    doubled(ROWS, 2)
    assert len(doubled.calls) == 5


def test_the_cache_changes_no_result_and_holds_no_word(cache, monkeypatch):
    def outcome(k):
        options = {"encoder": hashing_encoder, "method_params": {"budget": 200}}
        model = TextClusterer(n_clusters=k, **options).fit(TEXTS)
        return (
            model.confidence_.tolist(),
            model.model_.novelty_threshold,
            model.report(TEXTS).content,
        )

    outcome(None)
    stored, again = disk_cache.entries(), outcome(5)
    assert stored == disk_cache.entries()
    assert len(stored) >= 7
    assert not any(b"goal" in entry.read_bytes() for entry in stored)
    monkeypatch.setenv(disk_cache.VARIABLE, "0")
    assert outcome(5) == again


def test_the_command_loads_no_library_that_it_can_do_without(cache, tmp_path):
    source = write_rows(tmp_path / "in.csv", [["text"], *([text] for text in TEXTS)])
    code = "import sys; from covey.cli.main import main; assert not main(); print(*sys.modules)"

    def loaded(k):
        command = [sys.executable, "-c", code, "cluster", source, "--k", k, "--out", tmp_path / k]
        output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
        assert len(read_rows(tmp_path / k / "clusters.csv")) == int(k)
        slow = {"numba", "onnxruntime", "sklearn", "nltk", "scipy.stats", "torch"}
        return slow.intersection(output.split())

    assert loaded("3") == {"numba", "onnxruntime"}
    assert loaded("4") <= {"numba", "onnxruntime"}  # new names and clauses are encoded
