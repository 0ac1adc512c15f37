"""People who share a model take turns at it, whatever their caches and rights."""

import os
import shutil
import subprocess
import sys
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import pytest

import covey
from covey import TextClusterer
from covey.cli.main import main
from covey.disk import bundle
from covey.disk.files import cache_folder, lock_on
from tests.support import planted

TEXTS = planted()[0]

# Root may write anywhere, so it becomes another user: after a rehearsal that does the imports,
# since that user may not be able to read the code.
AS_USER = """
import os, sys
import covey
from covey.cli.main import main

def become(user, cache):
    os.environ["COVEY_CACHE"] = cache
    if not os.getuid():
        os.setgroups([]), os.setgid(user), os.setuid(user)
"""
RENAMES = f"""{AS_USER}
cluster = sys.argv[1]
assert not main(["rename", "model", cluster, "Rehearsal"])
become(60000 + int(cluster), f"cache-{{cluster}}")
while name := sys.stdin.readline().strip():
    print("status", main(["rename", "model", cluster, name]), file=sys.stderr, flush=True)
"""
READ_ONLY = f"""{AS_USER}
def work(out):
    model = covey.load("model")
    assert len(set(model.predict(open("in.txt").readlines()))) == 3
    model.save(f"{{out}}/saved")
    assert not main(["assign", "model", "in.txt", "--out", f"{{out}}/assigned"])
    assert not main(["cluster", "in.txt", "--k", "3", "--out", f"{{out}}/clustered"])

work("rehearsal")
become(60000, "cache")
os.environ["COVEY_VECTOR_CACHE_MB"] = "10"
work("out")
"""
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs users and permission bits")


@pytest.fixture
def common_folder(monkeypatch):
    """A working folder that every user may write to, which pytest's own are not."""
    with tempfile.TemporaryDirectory() as folder, monkeypatch.context() as patch:
        Path(folder).chmod(0o777)
        patch.chdir(folder)
        yield Path(folder)


@posix_only
def test_two_users_who_rename_at_once_lose_nothing(common_folder):
    TextClusterer("tfidf", 3).fit(TEXTS).save("model")
    Path("model").chmod(0o777)
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, "umask": 0o022}
    with ExitStack() as stack:
        users = [
            stack.enter_context(subprocess.Popen([sys.executable, "-c", RENAMES, cluster], **pipes))
            for cluster in "01"
        ]
        for turn in range(10):
            names = [f"First {turn}", f"Second {turn}"]
            for user, name in zip(users, names, strict=True):
                print(name, file=user.stdin, flush=True)
            assert [user.stderr.readline() for user in users] == ["status 0\n"] * 2
            assert list(covey.load("model").clusters_["name"])[:2] == names
    assert [path.name for path in common_folder.iterdir()] == ["model"]
    assert sorted(path.suffix for path in Path("model").iterdir()) == [".json", ".npz"]


def test_a_load_during_a_rename_gets_the_renamed_model(tmp_path, monkeypatch):
    model = TextClusterer("tfidf", 3).fit(TEXTS)
    model.save(tmp_path)
    read_json = bundle.read_json

    def read_then_rename(path):
        content = read_json(path)
        monkeypatch.setattr(bundle, "read_json", read_json)
        model.rename(0, "Renamed").save(tmp_path)
        return content

    monkeypatch.setattr(bundle, "read_json", read_then_rename)
    assert covey.load(tmp_path).clusters_["name"][0] == "Renamed"


@posix_only
def test_a_read_only_model_and_cache_stop_no_work(common_folder):
    texts = planted(each=40)[0]
    Path("in.txt").write_text("\n".join(texts))
    TextClusterer(n_clusters=3).fit(texts).save("model")
    for export in (cache_folder() / "encoders").glob("all-MiniLM-L6-v2-*"):
        shutil.copytree(export, Path("cache/encoders", export.name))
    for path in (Path("cache"), Path("model"), *Path("cache").rglob("*"), *Path("model").iterdir()):
        path.chmod(0o555)
    done = subprocess.run([sys.executable, "-c", READ_ONLY], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert done.stderr.count("Cannot add to the cache") == 1
    assert covey.load("out/clustered/model").n_clusters_ == 3


def test_threads_take_turns_at_a_folder_that_comes_and_goes(tmp_path):
    folder, inside = tmp_path / "out", threading.Lock()

    def take_turn(_):
        with lock_on(folder), lock_on(folder):
            assert inside.acquire(blocking=False)
            (folder / "draft").touch()
            (folder / "draft").unlink()
            inside.release()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(take_turn, range(100)))


def test_a_refused_run_leaves_no_folder(tmp_path):
    (source := tmp_path / "in.txt").write_text("\n".join(TEXTS))
    out = str(tmp_path / "new/out")
    assert main(["cluster", str(source), "--method", "tfidf", "--k", "999", "--out", out]) == 2
    assert main(["rename", out, "0", "Name"]) == 2
    assert list(tmp_path.iterdir()) == [source]
