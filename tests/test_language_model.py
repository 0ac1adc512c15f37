"""Names from a language model: a stand-in for an endpoint, and a real local one."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

import covey
from covey import TextClusterer
from covey.cli.main import main
from covey.description.language_model import name_and_summary, open_writer
from tests.small_encoders import save_small_encoder
from tests.support import SUBJECTS, hashing_encoder, planted, read_rows

TEXTS = planted()[0]


@pytest.fixture
def endpoint(tmp_path, monkeypatch):
    """A server that gives the (status, body) in `script` for the request of that number."""

    class StandIn(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            server.requests.append(
                (self.path, {k.lower(): v for k, v in self.headers.items()}, body)
            )
            prompt = body["messages"][0]["content"]
            subject = next(name for name, words in SUBJECTS.items() if words.split()[0] in prompt)
            reply = f'Title: "All about {subject}"' if "title" in prompt else f"It is {subject}."
            status, answer = server.script.get(len(server.requests), (200, completion(reply)))
            self.send_response(status)
            self.send_header("Retry-After-Ms", "1")
            self.send_header("Location", "/elsewhere")
            self.end_headers()
            self.wfile.write(answer.encode())

    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.txt").write_text("\n".join(f"{text} me@example.org" for text in TEXTS))
    with HTTPServer(("127.0.0.1", 0), StandIn) as server:
        server.requests, server.script = [], {}
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def completion(content, **choice):
    return json.dumps({"choices": [{"message": {"content": content}, **choice}]})


def cluster(url):
    options = ["--method", "tfidf", "--k", "3", "--name-with", "stand-in", "--name-url", url]
    return main(["cluster", "in.txt", *options])


def written():
    rows = read_rows(Path("covey-out/clusters.csv"))
    return [(row["name"], row["summary"]) for row in rows if row["name"].startswith("All about")]


def test_an_endpoint_writes_names_and_summaries_from_masked_texts(endpoint, monkeypatch):
    monkeypatch.setenv("COVEY_LLM_API_KEY", "secret")
    assert cluster(f"{endpoint.url}/chat/completions?api-version=1") == 0
    assert ("All about space", "It is space.") in written()
    assert {(path, headers["authorization"]) for path, headers, _ in endpoint.requests} == {
        ("/v1/chat/completions?api-version=1", "Bearer secret")
    }
    assert "example.org" not in str(endpoint.requests)


def test_a_busy_server_is_asked_again(endpoint):
    endpoint.script = {2: (429, "slow down"), 3: (503, ""), 5: (500, "")}
    assert cluster(endpoint.url) == 0
    assert (len(written()), len(endpoint.requests)) == (3, 9)


@pytest.mark.parametrize("status", [200, 307, 401, 429])
def test_a_failure_keeps_the_fit_and_the_names_so_far_and_quotes_the_server(
    endpoint, status, capsys, monkeypatch
):
    monkeypatch.setenv("COVEY_LLM_API_KEY", "secret")
    endpoint.script = dict.fromkeys(range(3, 20), (status, '{"error": "No credit for secret"}'))
    assert cluster(endpoint.url) == 0
    assert len(written()) == 1
    assert covey.load("covey-out/model").n_clusters_ == 3
    assert re.search(r"after 1 of 3 clusters.*No credit for \[key\]", capsys.readouterr().err)
    assert {path for path, _, _ in endpoint.requests} == {"/v1/chat/completions"}


@pytest.mark.parametrize("key", ["", "secret"])
def test_settings_meant_for_openai_are_not_sent(endpoint, key, monkeypatch):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "private")
    monkeypatch.setenv("OPENAI_BASE_URL", f"{endpoint.url}/private")
    headers = "X-Team: private\nauthorization: private\nuser-agent: private"
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", headers)
    monkeypatch.setenv("COVEY_LLM_API_KEY", key)
    assert cluster(endpoint.url) == 0
    assert "private" not in str(endpoint.requests)
    assert endpoint.requests[0][1].get("authorization") == ("Bearer secret" if key else None)


@pytest.mark.parametrize(
    "url", ["127.0.0.1/v1", "http:///v1", "http://127.0.0.1:port", "http://[::1", "http://a b/"]
)
def test_a_wrong_address_is_refused_before_the_fit(endpoint, url, capsys):
    assert main(["cluster", "in.txt", "--k", "999", "--name-with", "a", "--name-url", url]) == 2
    assert "address must start with" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("answer", "reply"),
    [
        (completion("Let me see", finish_reason="length"), ""),
        (completion([{"type": "thinking"}, {"type": "text", "text": "Ovens"}]), "Ovens"),
    ],
)
def test_an_endpoints_unmarked_reasoning_is_no_reply(endpoint, answer, reply):
    endpoint.script = {1: (200, answer)}
    assert open_writer("stand-in", endpoint.url)("oven") == reply


@pytest.mark.parametrize(
    ("reply", "name"),
    [
        ("<think>\nLet me see\n</think>\n\nLost cards", "Lost cards"),
        ("Let me see\n</think>\nLost cards", "Lost cards"),
        ("<think>Let me see", ""),
        ("<think>Cards</think><think>Or not", ""),
        ("<Thinking>Let me see</Thinking><answer>Lost cards</answer>", "Lost cards"),
        ("[THINK]Let me see[/THINK]Lost cards", "Lost cards"),
        ("<|channel|>analysis<|message|>Let me see", ""),
        ("<|channel|>analysis<|message|>So<|end|><|channel|>final<|message|>Cards", "Cards"),
        ("**Thinking Process:**\n1. Read the texts", ""),
        ("Reasoning about cards", "Reasoning about cards"),
    ],
)
def test_reasoning_is_never_a_name(reply, name):
    assert name_and_summary(lambda _: reply, "cards", ["I lost my card"])[0] == name


def test_a_local_model_whose_template_opens_the_reasoning_names_nothing(tmp_path):
    from transformers import AutoTokenizer, GPT2Config, GPT2LMHeadModel

    tokenizer = AutoTokenizer.from_pretrained(save_small_encoder(tmp_path / "encoder"))
    model = GPT2LMHeadModel(GPT2Config(vocab_size=len(tokenizer), n_embd=8, n_layer=1, n_head=1))
    model.generation_config.suppress_tokens = tokenizer.all_special_ids
    model.save_pretrained(tmp_path)
    replies = []
    for ending in ("", "<think>\n"):
        tokenizer.chat_template = "{{ messages[0].content }}" + ending
        tokenizer.save_pretrained(tmp_path)
        replies.append(bool(open_writer(str(tmp_path))("ovens")))
    assert replies == [True, False]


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


def test_a_language_model_answers_a_review_until_it_gives_neither_yes_nor_no(endpoint, capsys):
    assert main(["cluster", "in.txt", "--method", "tfidf", "--k", "9"]) == 0
    replies = ["<think>no?</think> Yes.", "**No**", "Perhaps"]
    endpoint.script |= {n: (200, completion(reply)) for n, reply in enumerate(replies, start=1)}
    review = ["review", "covey-out/model", "in.txt", "--name-with", "m", "--name-url", endpoint.url]
    assert main(review) == 0
    assert "stopped early" in capsys.readouterr().err
    assert [answer.is_same for answer in covey.load("covey-out/model").model_.answers] == [
        True,
        False,
    ]
    assert len(read_rows(Path("covey-out/clusters.csv"))) < 9
    assert "me@example.org" not in str(endpoint.requests)
