"""Names from a language model: a stand-in for an endpoint, and a real local one."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from covey import TextClusterer
from covey.cli.main import main
from tests.support import SUBJECTS, hashing_encoder, planted, read_rows

TEXTS = planted()[0]


@pytest.fixture
def endpoint():
    class StandIn(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            server.requests.append((self.path, self.headers["Authorization"], body))
            prompt = body["messages"][0]["content"]
            subject = next(name for name, words in SUBJECTS.items() if words.split()[0] in prompt)
            reply = f'Title: "All about {subject}"' if "title" in prompt else f"It is {subject}."
            self.send_response(200 if body["model"] == "stand-in" else 404)
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [{"message": {"content": reply}}]}).encode())

    with HTTPServer(("127.0.0.1", 0), StandIn) as server:
        server.requests = []
        threading.Thread(target=server.serve_forever).start()
        yield server
        server.shutdown()


def test_an_endpoint_writes_names_and_summaries_from_masked_texts(endpoint, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COVEY_LLM_API_KEY", "secret")
    (tmp_path / "in.txt").write_text("\n".join(f"{text} me@example.org" for text in TEXTS))
    command = ["cluster", "in.txt", "--method", "tfidf", "--k", "3"]
    url = ["--name-url", f"http://127.0.0.1:{endpoint.server_port}/v1"]
    assert main([*command, *url, "--name-with", "unknown"]) == 2
    assert not (tmp_path / "covey-out").exists()
    assert main([*command, *url, "--name-with", "stand-in"]) == 0
    rows = read_rows(tmp_path / "covey-out/clusters.csv")
    assert ("All about space", "It is space.") in [(row["name"], row["summary"]) for row in rows]
    assert {request[:2] for request in endpoint.requests} == {
        ("/v1/chat/completions", "Bearer secret")
    }
    assert "example.org" not in str(endpoint.requests)


def test_a_persons_name_stays_and_a_useless_reply_changes_none():
    model = TextClusterer(encoder=hashing_encoder).fit(TEXTS).rename(0, "Mine")
    before = list(model.clusters_["name"])
    assert list(model.name_with(lambda _: "word " * 20, TEXTS).clusters_["name"]) == before
    assert list(model.name_with(lambda _: "Same", TEXTS).clusters_["name"]) == [
        "Mine",
        "Same",
        before[2],
    ]
    model.name_with(lambda _: "All the same", TEXTS).partial_fit(planted(["banking"])[0])
    assert list(model.clusters_["summary"])[2:] == ["All the same", ""]


def test_a_local_model_writes_summaries(sample):
    texts = [row["message"] for row in sample if row["label"] in ("app_crash", "password_reset")]
    model = TextClusterer("tfidf", 2).fit(texts).name_with("google/flan-t5-small", texts)
    assert model.clusters_["summary"].str.contains("password").any()
    assert model.clusters_["name"].is_unique
