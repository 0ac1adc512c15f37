import gzip
import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.error import URLError

import pytest

from covey import CoveyError
from covey.reading import catalog

ENTRIES = catalog.catalog()


@pytest.fixture
def serve(monkeypatch, tmp_path):
    """Serve a folder on loopback, and point one catalog entry's addresses at it."""
    monkeypatch.setenv("COVEY_CACHE", str(tmp_path / "cache"))
    servers = []

    def start(name, folder):
        handler = partial(SimpleHTTPRequestHandler, directory=folder)
        server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        servers.append(server)
        base = f"http://127.0.0.1:{server.server_port}"
        files = {
            f"{base}/{url.rpartition('/')[2]}": sha for url, sha in ENTRIES[name]["files"].items()
        }
        monkeypatch.setattr(catalog, "catalog", lambda: {name: ENTRIES[name] | {"files": files}})
        return base

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


def test_eleven_corpora_carry_credit_and_terms():
    assert len(ENTRIES) == 11
    assert all(entry["credit"] and entry["terms"] for entry in ENTRIES.values())


@pytest.mark.parametrize("name", sorted(set(ENTRIES) - {"20ng"}))
def test_a_download_parses_to_the_reference_corpus(name, shared, serve):
    serve(name, shared / "upstream" / name)
    with gzip.open(shared / f"{name}.jsonl.gz") as file:
        expected = [(row["text"].strip(), row["label"]) for row in map(json.loads, file)]
    assert [(text.strip(), label) for text, label in catalog.fetch(name)] == expected
    assert len(expected) == ENTRIES[name]["rows"]


@pytest.mark.parametrize(("content", "reason"), [(None, "404"), ("tampered", "SHA256")])
def test_a_missing_or_altered_source_names_the_address_and_the_mirror(
    serve, tmp_path, content, reason
):
    if content:
        (tmp_path / "Tweet").write_text(content)
    base = serve("tweet", tmp_path)
    with pytest.raises(CoveyError, match=f"{base}/Tweet.*{reason}.*COVEY_DATA_MIRROR"):
        catalog.fetch("tweet")


def test_a_mirror_is_read_instead(monkeypatch, tmp_path):
    (tmp_path / "20ng.jsonl.gz").write_bytes(gzip.compress(b'{"label": "a", "text": "one"}\n'))
    monkeypatch.setenv("COVEY_DATA_MIRROR", str(tmp_path))
    assert catalog.fetch("20ng") == [("one", "a")]


def test_newsgroups_keep_their_subject_and_lose_the_other_headers(monkeypatch):
    post = "From: someone\nSubject: Orbits\nNewsgroups: sci.space\n\nThey are\n\nround.\n"
    posts = SimpleNamespace(data=[post], target=[0], target_names=["sci.space"])
    monkeypatch.setattr("sklearn.datasets.fetch_20newsgroups", lambda **_: posts)
    assert catalog.fetch("20ng") == [("Orbits\n\nThey are\n\nround.", "sci.space")]


def test_unreachable_newsgroups_name_the_mirror(monkeypatch):
    def fail(**_):
        raise URLError("no route")

    monkeypatch.setattr("sklearn.datasets.fetch_20newsgroups", fail)
    with pytest.raises(CoveyError, match=r"https://.*COVEY_DATA_MIRROR"):
        catalog.fetch("20ng")
