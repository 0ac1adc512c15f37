"""A pin holds a model to the encoder, the revision and the prompt that it was fitted with."""

import json
import os
import shutil
import subprocess
import sys

import huggingface_hub
import numpy as np
import pytest
from sentence_transformers import SentenceTransformer

import covey
from covey import CoveyError
from covey.encoders import pretrained
from covey.encoders.load import DEFAULT_ENCODER, encode
from covey.encoders.pin import EncoderPin, check_pin, encode_pinned, pin_of
from tests.small_encoders import publish, save_small_encoder
from tests.support import hashing_encoder, planted

TEXTS = ["a lost parcel", "the price of bread and milk in the north of the country this winter"]
NAME, FIRST, SECOND = "makers/small", "1" * 40, "2" * 40
REFUSAL = "gives other vectors than the one this model was fitted with.*fit again"


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """An offline hub cache. The originals run, which spares each test an export."""
    monkeypatch.setenv("SENTENCE_TRANSFORMERS_HOME", str(tmp_path / "hub"))
    monkeypatch.setenv("COVEY_DEVICE", "cpu:0")
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    restart()
    return tmp_path / "hub"


def restart():
    pretrained._original_on.cache_clear()


def assert_vectors_of(folder, vectors, prompt=""):
    expected = SentenceTransformer(str(folder), device="cpu").encode(TEXTS, prompt=prompt)
    np.testing.assert_allclose(vectors, expected, atol=2e-3)


def test_a_pin_survives_json_and_changes_no_vector_of_the_default_encoder():
    pin = pin_of(DEFAULT_ENCODER)
    assert EncoderPin.from_content(json.loads(json.dumps(pin.content()))) == pin
    assert (pin.prompts, len(pin.revisions[0])) == (("",), 40)
    pinned = encode_pinned(DEFAULT_ENCODER, TEXTS, pin)
    np.testing.assert_array_equal(pinned, encode(DEFAULT_ENCODER, TEXTS))


def test_the_pin_of_an_export_fits_the_original_on_a_device(monkeypatch):
    pin = pin_of(DEFAULT_ENCODER)
    check_pin(lambda texts: encode(DEFAULT_ENCODER, texts), pin)
    monkeypatch.setenv("COVEY_DEVICE", "cpu:0")
    assert encode_pinned(DEFAULT_ENCODER, TEXTS, pin).shape == (2, 384)


def test_a_warm_check_opens_no_model_and_no_hub():
    pin_of(DEFAULT_ENCODER)
    code = (
        f"import sys; from covey.encoders.pin import *; name = {DEFAULT_ENCODER!r};"
        "check_pin(name, pin_of(name));"
        "assert not {'torch', 'onnxruntime', 'huggingface_hub'} & set(sys.modules)"
    )
    subprocess.run(
        [sys.executable, "-c", code], check=True, env=os.environ | {"COVEY_DEVICE": "cpu"}
    )


@pytest.mark.parametrize("change", [{"seed": 1}, {"pooling": "max"}, {"length": 64}])
def test_another_model_in_the_same_folder_is_refused(hub, tmp_path, change):
    pin = pin_of(folder := save_small_encoder(tmp_path / "model"))
    shutil.rmtree(folder)
    save_small_encoder(folder, **change)
    with pytest.raises(CoveyError, match=REFUSAL):
        encode_pinned(folder, TEXTS, pin)


@pytest.mark.parametrize("method", ["diffusion", "avg-bert"])
def test_a_saved_model_refuses_another_encoder_under_the_same_name(hub, tmp_path, method):
    folder = save_small_encoder(tmp_path / "encoder")
    model = covey.TextClusterer(method, 3, encoder=folder).fit(planted(each=5)[0])
    model.save(tmp_path / "model")
    assert covey.load(tmp_path / "model").assign(TEXTS).equals(model.assign(TEXTS))
    shutil.rmtree(folder)
    save_small_encoder(folder, seed=1)
    with pytest.raises(CoveyError, match=REFUSAL):
        covey.load(tmp_path / "model").predict(TEXTS)


def test_a_model_cannot_be_loaded_with_another_function_of_the_same_width(tmp_path):
    covey.TextClusterer(encoder=hashing_encoder).fit(planted()[0]).save(tmp_path)
    with pytest.raises(CoveyError, match=REFUSAL):
        covey.load(tmp_path, encoder=lambda texts: hashing_encoder([t[::-1] for t in texts]))


def test_a_fit_uses_the_encoders_clustering_prompt(hub, tmp_path):
    folder = save_small_encoder(tmp_path / "encoder", prompts={"clustering": "group: "})
    vectors = covey.TextClusterer("avg-sbert", 2, encoder=folder).fit(TEXTS).embed(TEXTS)
    original = SentenceTransformer(folder, device="cpu")
    expected = original.encode(TEXTS, prompt="group: ", normalize_embeddings=True)
    np.testing.assert_allclose(vectors, expected, atol=2e-3)


def test_a_folder_may_move(hub, tmp_path):
    pin = pin_of(save_small_encoder(tmp_path / "here"))
    moved = (tmp_path / "here").rename(tmp_path / "there")
    assert pin.revisions == (None,)
    assert_vectors_of(moved, encode_pinned(str(moved), TEXTS, pin))


def test_the_pinned_revision_is_used_for_as_long_as_the_hub_has_it(hub):
    first = publish(hub, NAME, FIRST)
    pin = pin_of(NAME)
    second = publish(hub, NAME, SECOND, seed=1)
    restart()
    assert_vectors_of(first, encode_pinned(NAME, TEXTS, pin))
    assert_vectors_of(second, encode_pinned(NAME, TEXTS, pin_of(NAME)))
    shutil.rmtree(first)
    restart()
    with pytest.raises(CoveyError, match=f"other vectors.*revision {FIRST}"):
        encode_pinned(NAME, TEXTS, pin)


def test_each_of_two_joined_encoders_is_pinned(hub, tmp_path):
    publish(hub, NAME, FIRST)
    folder = save_small_encoder(tmp_path / "model", seed=1, prompts={"query": "ask "})
    pin = pin_of(both := f"{NAME} + {folder}")
    assert (pin.revisions, pin.prompts) == ((FIRST, None), ("", "ask "))
    assert encode_pinned(both, TEXTS, pin).shape == (2, 64)
    for other in (NAME, f"{NAME} + {NAME}"):
        with pytest.raises(CoveyError, match=REFUSAL):
            encode_pinned(other, TEXTS, pin)


@pytest.mark.parametrize(
    ("prompts", "chosen"),
    [
        ({"query": "ask ", "Clustering": "sort "}, "sort "),
        ({"query": "ask "}, "ask "),
        ({}, "say "),
    ],
)
def test_a_new_fit_takes_the_clustering_prompt_and_an_unpinned_model_the_default(
    hub, tmp_path, prompts, chosen
):
    folder = save_small_encoder(tmp_path, prompts=prompts | {"a": "say "}, default_prompt_name="a")
    assert_vectors_of(folder, encode_pinned(folder, TEXTS, pin_of(folder)), chosen)
    assert_vectors_of(folder, encode_pinned(folder, TEXTS, None), "say ")


def test_the_pinned_prompt_outlives_the_models_own(hub, tmp_path):
    pin = pin_of(save_small_encoder(tmp_path / "old", prompts={"query": "ask "}))
    folder = save_small_encoder(tmp_path / "new", prompts={"query": "find "})
    assert_vectors_of(folder, encode_pinned(folder, TEXTS, pin), "ask ")


def test_a_users_own_encoder_is_checked_on_request_and_otherwise_sees_only_their_texts():
    pin, seen = pin_of(hashing_encoder), []
    check_pin(hashing_encoder, pin)
    with pytest.raises(CoveyError, match=REFUSAL):
        check_pin(lambda texts: hashing_encoder(texts)[:, ::-1], pin)
    encode_pinned(lambda texts: seen.extend(texts) or hashing_encoder(texts), TEXTS, pin)
    assert seen == TEXTS
    assert pin_of(lambda texts: [{"known": [1.0]}[text] for text in texts]) is None


def leave_only_what_transformers_downloads(snapshot):
    shutil.rmtree(snapshot / "1_Pooling")
    for file in ("modules.json", "sentence_bert_config.json", "config_sentence_transformers.json"):
        (snapshot / file).unlink()


def test_a_hub_cache_without_the_pooling_is_not_guessed_at_offline(hub):
    leave_only_what_transformers_downloads(publish(hub, NAME, FIRST, pooling="max"))
    with pytest.raises(CoveyError, match=r"lacks its modules\.json.*Run once with a connection"):
        encode(NAME, TEXTS)


def test_a_hub_cache_without_the_pooling_is_completed_from_the_hub(hub, tmp_path, monkeypatch):
    snapshot = publish(hub, NAME, FIRST, pooling="max")
    whole = shutil.copytree(snapshot, tmp_path / "whole")
    leave_only_what_transformers_downloads(snapshot)

    def download(*_, **__):
        shutil.copytree(whole, snapshot, dirs_exist_ok=True)

    monkeypatch.setattr(huggingface_hub, "snapshot_download", download)
    assert_vectors_of(whole, encode(NAME, TEXTS))


def test_a_model_whose_pooling_file_is_lost_is_refused(hub):
    shutil.rmtree(publish(hub, NAME, FIRST, pooling="max") / "1_Pooling")
    with pytest.raises(CoveyError, match="Cannot load the encoder"):
        encode(NAME, TEXTS)
