"""Long tables lie on disk, and read the same."""

import pickle
import tracemalloc
from functools import partial
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import covey
from covey.cli.main import main
from covey.disk import spool
from covey.model.assigning import placer
from covey.report import backdrop
from tests.support import planted, read_rows, write_rows

TEXTS = [*planted(each=70)[0], "", " padded\r\nand broken ", "café ’", "café ’"]
TABLE = pd.DataFrame({"id": [f"{n:04}" for n in range(len(TEXTS))], "message": TEXTS})


@given(
    st.lists(st.lists(st.text(st.characters(), max_size=3), max_size=2), max_size=200), st.data()
)
def test_a_spool_acts_as_its_list(items, data):
    on_disk = spool.Spool(iter(items))
    assert (list(on_disk), len(on_disk)) == (items, len(items))
    assert pickle.loads(pickle.dumps(on_disk)) == items == on_disk != [*items, []]
    part = data.draw(st.slices(len(items)))
    assert on_disk[part] == items[part]
    assert list(zip(on_disk, reversed(on_disk), strict=True)) == list(
        zip(items, reversed(items), strict=True)
    )


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "parquet", "txt"])
def test_assign_writes_the_same_from_disk_and_in_blocks(suffix, tmp_path, monkeypatch):
    source = tmp_path / f"in.{suffix}"
    {
        "csv": lambda: TABLE.to_csv(source, index=False),
        "jsonl": lambda: TABLE.to_json(source, orient="records", lines=True),
        "parquet": lambda: TABLE.to_parquet(source),
        "txt": lambda: source.write_text("\n".join(TEXTS), "utf-8"),
    }[suffix]()
    covey.TextClusterer("tfidf", 3).fit(planted(seed=3)[0]).save(tmp_path / "model")
    command = ["assign", str(tmp_path / "model"), str(source), "--out"]
    assert main([*command, str(tmp_path / "whole")]) == 0
    monkeypatch.setattr(spool, "IN_MEMORY", 10)
    monkeypatch.setattr(placer, "_BLOCK", 50)
    monkeypatch.setattr(backdrop, "KEPT_VECTORS", 2)  # a sample that misses a cluster
    assert isinstance(covey.read(source, on_disk=True).texts, spool.Spool)
    assert isinstance(covey.read(source).texts, list)
    assert main([*command, str(tmp_path / "streamed")]) == 0
    for name in ("assignments.csv", "clusters.csv"):
        assert read_rows(tmp_path / "streamed" / name) == read_rows(tmp_path / "whole" / name)


def test_a_long_table_is_not_held_in_memory(tmp_path, monkeypatch):
    monkeypatch.setattr(spool, "IN_MEMORY", 10)
    rows = ([f"row {number} says " + "word " * 60, number] for number in range(5000))
    source = write_rows(tmp_path / "in.csv", [["message", "id"], *rows])
    covey.read(source)  # imports and caches
    tracemalloc.start()
    batch = covey.read(source, on_disk=True)
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert len(batch.texts) == 5000
    assert held < source.stat().st_size / 4


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_temporary_disk_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(spool, "IN_MEMORY", 10)
    monkeypatch.setattr(spool.tempfile, "TemporaryFile", partial(Path("/dev/full").open, "wb", 0))
    TABLE.to_parquet(tmp_path / "in.parquet")
    with pytest.raises(covey.CoveyError, match="set TMPDIR"):
        covey.read(tmp_path / "in.parquet")
