"""What reaches MLflow is masked, and a store stays sound when it is shared, moved or refused."""

import json
import shutil
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import mlflow
import pandas as pd
import pytest

import covey
from covey.cli.main import main
from covey.disk.spreadsheet import write_frame
from covey.experiments.results import Result, Trial
from covey.tracking import store as stores
from covey.tracking.comparisons import log_result, log_summary
from covey.tracking.privacy import masked_value
from covey.tracking.registry import Record, Registry, load_registered
from covey.tracking.store import open_store
from tests.support import planted, read_rows, write_rows

ADDRESS, PHONE = "jo.doe@mail.example", "020 7946 0123"
PRIVATE_TEXTS = [f"{ADDRESS} {text} {PHONE}" for text in planted()[0]]


@pytest.fixture(scope="module")
def empty_store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("empty")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        with open_store():
            return folder / "mlruns"


@pytest.fixture
def mlruns(empty_store, tmp_path, monkeypatch):
    shutil.copytree(empty_store, tmp_path / "checkout/mlruns")
    monkeypatch.chdir(tmp_path / "checkout")
    return tmp_path / "checkout/mlruns"


def leaks(folder):
    files = [path for path in folder.rglob("*") if path.is_file()]
    secrets = ADDRESS.encode(), PHONE.encode()
    return [path.name for path in files if any(secret in path.read_bytes() for secret in secrets)]


def register(model, title="first"):
    with open_store() as store:
        return Registry(store, "desk").add(model.model_, Record(title), promote=True)


def test_track_uploads_nothing_private_even_with_no_mask(mlruns, tmp_path):
    file = write_rows(tmp_path / f"from {ADDRESS} .csv", [["text"], *zip(PRIVATE_TEXTS)])
    options = "--method", "tfidf", "--k", "3", "--out", "out", "--no-mask", "--track"
    assert main(["cluster", str(file), *options]) == 0
    assert {"clusters.csv", "report.html", "model.json"} < set(leaks(mlruns.parent / "out"))
    assert leaks(mlruns) == []
    (table,) = mlruns.rglob("clusters.csv")
    assert [(row["size"], row["example"][:8]) for row in read_rows(table)] == [
        ("30", "[e-mail]")
    ] * 3


def test_a_registered_model_is_masked_and_answers_as_before(mlruns):
    model = covey.TextClusterer(n_clusters=3).fit(PRIVATE_TEXTS).rename(0, f"Ask {ADDRESS}")
    model.partial_fit([f"Violins need new strings, says {ADDRESS}"])
    model.save("local")
    assert "says jo.doe" in (mlruns.parent / "local/model.json").read_text()  # the text waits
    changes = pd.DataFrame({"name": [f"Ask {ADDRESS}"]})
    with open_store() as store:
        record = Record(ADDRESS, {"covey.file": ADDRESS}, tables={"changes": changes})
        Registry(store, "desk").add(model.model_, record, promote=True)
    assert leaks(mlruns) == []
    texts = [*PRIVATE_TEXTS, *planted(seed=1)[0], f"Tax law, {ADDRESS}"]
    registered = covey.TextClusterer.around(load_registered("models:/desk@champion"))
    answers = ["cluster", "confidence", "novel"]
    pd.testing.assert_frame_equal(registered.assign(texts)[answers], model.assign(texts)[answers])


@pytest.mark.parametrize("method", ["diffusion", "tfidf", "word2vec", "btm"])
def test_a_key_that_several_texts_quote_is_not_among_a_logged_models_words(mlruns, method):
    texts = [
        f"Key 9x7qv2m4k8z1t5w3 or sk_live_MADEupword at 02079460123, password hunter2x {text}"
        for text in planted()[0][::3]
    ]
    model = covey.TextClusterer(method, 3).fit([*texts, *planted()[0]])
    model.save("local")
    register(model)
    (logged,) = mlruns.rglob("model.json")
    for secret in ("9x7qv2m4k8z1t5w3", "02079460123", "hunter2x"):
        assert f'"{secret}"' in (mlruns.parent / "local/model.json").read_text()
        assert secret not in logged.read_text()
    assert "madeupword" not in logged.read_text().lower()


def test_a_rolled_back_edit_stays_undone_and_a_restored_version_is_a_champion_again(mlruns):
    register(covey.TextClusterer("tfidf", 3).fit(planted()[0]))
    assert main(["rename", "models:/desk@champion", "0", "Oops"]) == 0
    with open_store() as store:
        registry = Registry(store, "desk")
        registry.roll_back()
        assert int(registry.head().version) == 1
        registry.roll_back(to=2)
        registry.add(registry.load(registry.head()), Record("next"), promote=True)
        assert int(registry.roll_back().version) == 2


def test_a_champion_is_split_and_undone_and_no_version_gives_an_id_twice(mlruns):
    register(covey.TextClusterer("tfidf", 2).fit(texts := planted()[0]))
    (source := mlruns.parent / "in.txt").write_text("\n".join(texts))
    champion = "models:/desk@champion"
    assert main(["split", champion, "0", str(source)]) == main(["rollback", "desk"]) == 0
    assert main(["move", champion, texts[0], "--to", "Mine"]) == 0
    assert load_registered(champion).names[3] == "Mine"
    assert main(["undo", champion]) == 0
    assert list(load_registered(champion).names) == [0, 1]


def test_a_comparison_is_masked_but_for_its_numbers_and_hashes(mlruns, tmp_path):
    trial = Trial("own", "sif", "sif", {"word_vectors": f"{ADDRESS}/words.txt"}, [0])
    result = Result(trial, "1" * 20, "2" * 20, "3" * 40, f"Cannot read {PHONE}", trial.parameters)
    table = pd.DataFrame({"size": [12345678], "share": [0.12345678], "example": [PHONE]})
    write_frame(tmp_path / "clusters.csv", table[["size", "example"]])
    with open_store() as store:
        log_result(store, store.experiment("covey"), result, tmp_path)
        log_summary(store, "covey", [result], {"disagreements": table})
        (run,) = store.runs(store.experiment("covey"))
    assert leaks(mlruns) == []
    assert run.data.params["data_hash"] == "1" * 20
    assert run.data.tags["mlflow.source.git.commit"] == "3" * 40
    assert json.loads(next(mlruns.rglob("result.json")).read_text())["code_hash"] == "2" * 20
    assert read_rows(next(mlruns.rglob("disagreements.csv"))) == [
        {"size": "12345678", "share": "0.12345678", "example": "[number]"}
    ]


def test_half_an_address_at_the_end_of_a_shortened_example_is_dropped():
    assert masked_value("Please write to jo.do…") == "Please write to …"


def test_a_summary_in_prefect_is_masked():
    from flows.production import summary

    table = summary.table(pd.DataFrame({"name": [f"Ask {ADDRESS}"], "size": [12345678]}))
    assert table.splitlines()[-1] == "| Ask &#91;e&#45;mail&#93; | 12345678 |"


@pytest.mark.parametrize("uri", ["sqlite:///{mlruns}/mlflow.db", "http://127.0.0.1:{port}"])
def test_users_in_different_folders_take_turns_at_one_store(mlruns, server, monkeypatch, uri):
    monkeypatch.setenv("MLFLOW_TRACKING_URI", uri.format(mlruns=mlruns, port=server.server_port))
    entered = threading.Event()

    def enter():
        with open_store():
            entered.set()

    other = threading.Thread(target=enter)
    with open_store():
        monkeypatch.chdir(mlruns)
        other.start()
        assert not entered.wait(1)
    other.join()
    assert entered.is_set()


def test_an_interrupted_creation_leaves_no_database(tmp_path, monkeypatch):
    def interrupted(uri):
        stores.database_of(uri).write_bytes(b"half")
        raise KeyboardInterrupt

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(stores, "MlflowClient", interrupted)
    with pytest.raises(KeyboardInterrupt), open_store():
        pass
    assert not (tmp_path / "mlruns/mlflow.db").exists()


def test_a_copied_store_writes_only_to_its_new_place_and_loads_from_it(
    mlruns, tmp_path, monkeypatch
):
    model = covey.TextClusterer("tfidf", 3).fit(planted()[0])
    first = register(model)
    old_files = set(mlruns.rglob("*"))
    shutil.copytree(mlruns, tmp_path / "copy/mlruns")
    monkeypatch.chdir(tmp_path / "copy")
    assert main(["rename", "models:/desk@champion", "0", "Renamed"]) == 0
    assert set(mlruns.rglob("*")) == old_files

    shutil.rmtree(mlruns)
    assert load_registered("models:/desk@champion").names[0] == "Renamed"
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"sqlite:///{tmp_path}/copy/mlruns/mlflow.db")
    monkeypatch.setattr(sys, "path", sys.path)  # MLflow adds the logged code
    for uri in ("models:/desk/1", f"runs:/{first.run_id}/model"):
        answers = mlflow.pyfunc.load_model(uri).predict(["oven flour"])
        assert list(answers["cluster"]) == list(model.predict(["oven flour"]))


class Refusing(BaseHTTPRequestHandler):
    def do_GET(self):
        status, body = self.server.reply
        self.send_response(status)
        self.end_headers()
        self.wfile.write(body.encode())


@pytest.fixture
def server():
    with HTTPServer(("127.0.0.1", 0), Refusing) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize(
    ("status", "body", "message"),
    [
        (401, "Log in first", "did not accept the login (status 401)"),
        (403, "Permission denied", "does not permit this to the login (status 403)"),
        (403, '{"error_code": "PERMISSION_DENIED"}', "(status 403)"),
        (403, '{"message": "The proxy forbids it"}', "The proxy forbids it"),
        (404, '{"error_code": "RESOURCE_DOES_NOT_EXIST"}', "has no version 'champion'"),
    ],
)
def test_a_servers_refusal_is_reported_as_what_it_is(server, monkeypatch, status, body, message):
    server.reply = status, body
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"http://me:sesame@127.0.0.1:{server.server_port}")
    with pytest.raises((covey.CoveyError, OSError)) as refusal:
        load_registered("models:/desk@champion")
    assert message in str(refusal.value)
    assert "sesame" not in str(refusal.value)
