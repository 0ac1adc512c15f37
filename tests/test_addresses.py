"""Shards lie wherever fsspec can name, and a login goes to its server and nowhere else."""

import threading
import zipfile

import fsspec
import numpy as np
import pytest
from pyftpdlib.authorizers import DummyAuthorizer
from pyftpdlib.handlers import FTPHandler
from pyftpdlib.servers import FTPServer

import covey
from covey.remote.logins import without_logins
from covey.remote.settings import Shards
from covey.remote.shards import shards_of, share_model
from covey.remote.storage import Address
from tests.support import planted, read_rows

PASSWORD = "open-sesame"
TWO_TEXTS = b"oven flour\ngoal striker"


@pytest.fixture(scope="module")
def model():
    return covey.TextClusterer("lsi", 3).fit(planted()[0]).model_


@pytest.fixture
def ftp(tmp_path):
    """The address, login included, of a server for `tmp_path`."""
    logins = DummyAuthorizer()
    logins.add_user("me", PASSWORD, str(tmp_path), perm="elradfmw")
    handler = type("Handler", (FTPHandler,), {"authorizer": logins, "auth_failed_timeout": 0})
    server, done = FTPServer(("127.0.0.1", 0), handler), threading.Event()

    def serve():
        while not done.is_set():
            server.ioloop.loop(0.01, blocking=False)

    thread = threading.Thread(target=serve)
    thread.start()
    yield f"ftp://me:{PASSWORD}@127.0.0.1:{server.address[1]}"
    done.set()
    thread.join()
    server.close_all()


def jobs(model, files, out, **options):
    shared = share_model(model, Address.of(out) / "shared")
    return shards_of(Shards("model", files, out, **options), shared)


@pytest.mark.parametrize(
    ("files", "out"),
    [
        ("{ftp}/**/*.txt", "{ftp}/out"),
        ("simplecache::{ftp}/**/*.txt", "simplecache::{ftp}/out"),
        ("zip://**/*.txt::{ftp}/all.zip", "{ftp}/out"),
        ("zip://**/*.txt::all.zip", "out"),
        ("simplecache::**/*.txt", "out"),
    ],
)
def test_an_address_keeps_its_host_login_and_chain(model, ftp, tmp_path, monkeypatch, files, out):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.txt").write_bytes(TWO_TEXTS)
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr("in/a.txt", TWO_TEXTS)
    monkeypatch.chdir(tmp_path)
    (shard,) = jobs(model, files.format(ftp=ftp), out.format(ftp=ftp))
    monkeypatch.chdir(tmp_path / "in")  # a worker has another working folder
    assert shard()["rows"] == 2
    assert len(read_rows(tmp_path / "out/in/a.txt.assignments.csv")) == 2
    assert PASSWORD not in (tmp_path / "out/in/a.txt.receipt.json").read_text() + repr(shard)


def test_no_message_shows_a_password(model, ftp, tmp_path):
    (tmp_path / "empty.txt").touch()
    (shard,) = jobs(model, f"{ftp}/*.txt", f"{ftp}/out")
    assert shard() == {
        "refused": "Cannot read empty.txt: it is empty. Give a file with at least one text."
    }
    wrong_login, wrong_protocol = ftp.replace("me:", "you:"), ftp.replace("ftp:", "fpt:")
    for server in (ftp, wrong_login, wrong_protocol):
        with pytest.raises(covey.CoveyError, match=r"://127\.0\.0\.1:\d+/\*\.csv") as refusal:
            jobs(model, f"{server}/*.csv", f"{ftp}/out")
        assert PASSWORD not in str(refusal.value)


def test_a_shard_is_done_again_only_when_it_changes(model, tmp_path, monkeypatch):
    system, root = fsspec.filesystem("memory"), f"memory:///{tmp_path.name}"
    system.pipe({f"{root}/a.txt": TWO_TEXTS, f"{root}/_SUCCESS": b""})
    (shard,) = jobs(model, f"{root}/**", f"{root}/out")
    assert shard()["rows"] == 2
    assert jobs(model, f"{root}/**", f"{root}/out") == [shard]
    with monkeypatch.context() as patch:
        patch.setattr("covey.remote.shards.read", None)
        assert shard()["rows"] == 2
    system.pipe(f"{root}/a.txt", TWO_TEXTS + b"\norbit")
    assert shard()["rows"] == 3
    system.pipe(f"{root}/a.txt", b"")
    assert "refused" in shard()
    assert not system.glob(f"{root}/out/a.txt*")


def test_a_shard_with_only_a_header_counts_as_empty(model, tmp_path):
    (tmp_path / "part.csv").write_text("id,text\n")
    (shard,) = jobs(model, f"{tmp_path}/*.csv", f"{tmp_path}/out", vectors=True)
    assert shard()["rows"] == 0
    written = (tmp_path / "out/part.csv.assignments.csv").read_text("utf-8-sig")
    assert (
        written.strip().removeprefix("id,text,")
        == "cluster,cluster_name,confidence,novel,theme,other_clusters,other_cluster_names"
    )
    assert np.load(tmp_path / "out/part.csv.vectors.npy").shape == (
        0,
        covey.TextClusterer.around(model).embed(["a"]).shape[1],
    )


def test_shards_are_read_in_the_encoding_that_is_set(model, tmp_path):
    (tmp_path / "part.txt").write_bytes("caf\u00e9".encode())
    (shard,) = jobs(model, f"{tmp_path}/*.txt", f"{tmp_path}/out", encoding="cp1252")
    shard()
    assert read_rows(tmp_path / "out/part.txt.assignments.csv")[0]["text"] == "caf\u00c3\u00a9"


@pytest.mark.parametrize(
    ("address", "shown"),
    [
        ("postgresql://bob:pa/ss@db/x", "postgresql://db/x"),
        ("zip://a.csv::ftp://me:p@w@host:21/x", "zip://a.csv::ftp://host:21/x"),
        ("http://host:5000/models/a@champion", "http://host:5000/models/a@champion"),
    ],
)
def test_a_login_is_taken_out_whatever_its_marks(address, shown):
    assert without_logins(address) == shown
