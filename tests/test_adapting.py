"""High effort trains the encoder on the corpus."""

import numpy as np
import pytest
from sklearn.base import clone

import covey
from covey import TextClusterer
from covey.encoders.load import DEFAULT_ENCODER
from covey.encoders.original import load_original
from covey.encoders.tuning import Pairs, tune
from covey.metrics.agreement import label_scores
from covey.model.config import Config
from covey.representations import adapt
from tests.support import SUBJECTS, planted

TEXTS, LABELS = planted(SUBJECTS, each=12, sentences=1)
UNSEEN, UNSEEN_LABELS = planted(SUBJECTS, each=3, seed=1, sentences=1)


@pytest.fixture(scope="module", autouse=True)
def small_batches():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(adapt, "_PAIRS", 8)
        patch.setattr(adapt, "_FEWEST_TEXTS", 32)
        yield


@pytest.fixture(scope="module")
def model(small_batches):
    parameters = {"adapted_encoder": DEFAULT_ENCODER}
    return TextClusterer(n_clusters=4, method_params=parameters).fit(TEXTS)


def adapting_step(model):
    return model.model_.method.representation[0]


def test_training_brings_paired_texts_together_whatever_they_meant_before():
    texts, encoder = TEXTS[::4], load_original(DEFAULT_ENCODER).model

    def partners_found():
        cosines = np.corrcoef(encoder.encode(texts)) - 2 * np.eye(12)
        return (cosines.argmax(axis=1) == np.roll(np.arange(12), 6)).sum()

    assert partners_found() == 0
    tune(encoder, [Pairs(texts, np.arange(12))] * 40, seed=0)
    assert partners_found() >= 8


def test_texts_of_one_group_are_not_pushed_apart():
    encoder = load_original(DEFAULT_ENCODER).model
    assert tune(encoder, [Pairs(TEXTS[:4], np.zeros(4))], seed=0) == [0]


def test_a_fit_trains_a_copy_of_the_encoder_and_places_unseen_texts(model):
    pretrained = load_original(DEFAULT_ENCODER).model.encode(UNSEEN)
    assert (adapting_step(model).tuned_vectors(UNSEEN) * pretrained).sum(axis=1).max() < 0.97
    assert (model.embed(UNSEEN) * pretrained).sum(axis=1).min() > 0.97
    found = np.r_[model.labels_, model.predict(UNSEEN)]
    assert label_scores(LABELS + UNSEEN_LABELS, found)["acc"] == 1


def test_a_saved_model_keeps_what_the_encoder_learned(model, tmp_path):
    model.save(tmp_path)
    loaded = covey.load(tmp_path)
    np.testing.assert_array_equal(loaded.transform(UNSEEN), model.transform(UNSEEN))
    assert loaded.assign(UNSEEN).equals(model.assign(UNSEEN))


def test_a_seed_repeats_the_training_and_a_recut_trains_too(model):
    losses = adapting_step(model).losses_
    assert adapting_step(clone(model).fit(TEXTS)).losses_ == pytest.approx(losses, rel=1e-3)
    assert len(adapting_step(model.recut(TEXTS, 3)).losses_) == len(losses) == 12


def test_too_few_texts_train_nothing_and_the_run_says_so(model, caplog):
    with caplog.at_level("INFO", "covey"):
        assert adapting_step(clone(model).fit(TEXTS[::2])).weights_ is None
    assert "not adapted" in caplog.text


@pytest.mark.parametrize(("language", "encoder"), [("en", "all-MiniLM"), ("de", "multilingual")])
def test_high_effort_adapts_the_languages_encoder_even_after_a_move(language, encoder):
    config = Config(effort="high")
    for settings in (config, config.with_encoder("a/moved/folder", language)):
        assert encoder in settings.new_method(language).representation[0].encoder
