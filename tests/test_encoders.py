import logging
import os
import subprocess
import sys

import numpy as np
import pytest
from huggingface_hub import constants

from covey import CoveyError
from covey.cli.main import main
from covey.compute.arrays import unit_rows
from covey.encoders import load
from covey.encoders.hub import prepare_hub
from covey.encoders.onnx_encoder import OnnxEncoder
from covey.encoders.original import load_original


@pytest.fixture(scope="module")
def encoder():
    return load.load_encoder(load.DEFAULT_ENCODER)


@pytest.fixture(scope="module")
def original():
    return load_original(load.DEFAULT_ENCODER).model


@pytest.fixture
def folder(original, tmp_path, monkeypatch):
    """A one-layer model with CLS pooling and a prompt, in a folder, with an empty cache."""
    import copy

    model = copy.deepcopy(original)
    del model[0].auto_model.encoder.layer[1:]
    model[0].auto_model.config.num_hidden_layers = 1
    model.prompts["query"], model.default_prompt_name = "query: ", "query"
    model.save(str(tmp_path / "model"), create_model_card=False)
    monkeypatch.setenv("COVEY_CACHE", str(tmp_path / "cache"))
    return str(tmp_path / "model")


def test_the_export_agrees_with_the_original_on_texts_it_was_not_checked_on(
    encoder, original, messages
):
    assert isinstance(encoder, OnnxEncoder)
    texts = [*messages[:60], " ".join(messages)]
    cosines = np.sum(encoder.encode(texts).astype("f") * original.encode(texts), axis=1)
    assert cosines.mean() > 0.99
    assert cosines.min() > 0.98


def test_a_vector_does_not_depend_on_its_batch(encoder, messages):
    together = encoder.encode(messages[:200])
    alone = np.vstack([encoder.encode([text]) for text in messages[:200]])
    np.testing.assert_array_equal(alone, together)


def test_cached_vectors_equal_fresh_ones_and_only_new_texts_are_encoded(
    encoder, messages, tmp_path, monkeypatch
):
    fresh, computed, compute = encoder.encode(messages[:150]), [], encoder.compute
    monkeypatch.setenv("COVEY_CACHE", str(tmp_path))
    monkeypatch.setenv("COVEY_VECTOR_CACHE_MB", "1")
    monkeypatch.setattr(
        encoder, "compute", lambda texts: computed.append(len(texts)) or compute(texts)
    )
    encoder.encode(messages[30:150])
    np.testing.assert_array_equal(encoder.encode(messages[:150]), fresh)
    assert main(["cache", "--clear"]) == 0
    encoder.encode(messages[:100])
    assert computed == [120, 30, 100]


def test_later_runs_work_offline_and_do_not_import_torch(encoder):
    code = (
        "import sys, covey; covey.TextClusterer().fit(['a cat', 'a dog', 'tax law']);"
        "assert not {'torch', 'prefect', 'mlflow', 'dvc'} & set(sys.modules)"
    )
    subprocess.run(
        [sys.executable, "-c", code], check=True, env=os.environ | {"HF_HUB_OFFLINE": "1"}
    )


def test_a_folder_is_exported_with_its_prompt(folder, messages):
    exported = load.load_encoder(folder)
    assert isinstance(exported, OnnxEncoder)
    expected = load_original(folder).model.encode(messages[:20])
    assert np.sum(unit_rows(exported.encode(messages[:20])) * expected, axis=1).min() > 0.99


def test_an_unfaithful_export_runs_the_original_and_says_so(folder, monkeypatch, caplog):
    monkeypatch.setattr("covey.encoders.quantise._WEIGHT_LIMIT", 1)
    with caplog.at_level(logging.WARNING):
        vectors = load.encode(folder, ["hello there"])
    assert "runs through sentence-transformers" in caplog.text
    expected = load_original(folder).model.encode(["hello there"])
    np.testing.assert_allclose(vectors, expected.astype(np.float16).astype(np.float32))


def test_an_encoder_that_cannot_be_loaded_gets_the_remedy(tmp_path):
    with pytest.raises(CoveyError, match=r"Cannot load the encoder .* give the folder"):
        load.load_encoder(str(tmp_path))


def test_an_endless_timeout_for_the_hub_becomes_one_that_sockets_accept(monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_ETAG_TIMEOUT", 1_500_000_000)
    prepare_hub()
    assert 3600 <= constants.HF_HUB_ETAG_TIMEOUT < 2**31 / 1000
