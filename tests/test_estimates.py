"""A fit encodes `budget` texts, and estimates the others' vectors where their words allow it."""

import logging
import zlib

import numpy as np
import pytest

from covey import TextClusterer
from covey.compute.arrays import unit_rows
from covey.encoders import load
from covey.metrics.agreement import label_scores
from tests.support import RecordingEncoder, hashing_encoder, planted

TEXTS, LABELS = planted(each=200)
RARE = ["violin cello harp", "flute oboe tuba", "piano drum organ"]


def fitted(texts, encoder=hashing_encoder, budget=200, **options):
    watched = RecordingEncoder(encoder)
    model = TextClusterer(n_clusters=3, encoder=watched, method_params={"budget": budget})
    return model.fit(texts, **options), watched.texts


def test_the_budget_goes_to_texts_that_words_do_not_explain(caplog):
    with caplog.at_level(logging.INFO, "covey"):
        model, seen = fitted(TEXTS + RARE)
    assert len(seen) == len(set(seen)) == 200
    assert set(RARE) < set(seen)
    assert "Estimated 403 of 603 vectors" in caplog.text
    assert label_scores(LABELS, model.labels_[:600])["acc"] == 1
    vectors = model.embed(TEXTS)
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)
    assert (vectors * unit_rows(hashing_encoder(TEXTS))).sum(axis=1).mean() > 0.95


def test_every_text_is_encoded_where_words_do_not_predict_vectors():
    def unrelated(texts):
        return [np.random.default_rng(zlib.crc32(t.encode())).normal(size=32) for t in texts]

    assert sorted(fitted(TEXTS, unrelated)[1]) == sorted(TEXTS)


@pytest.mark.parametrize(
    "options", [{"budget": 0}, {"budget": 300}, {"examples": ["Food"] + [None] * 599}]
)
def test_no_budget_enough_budget_or_guidance_encodes_every_text(options):
    assert sorted(fitted(TEXTS, **options)[1]) == sorted(TEXTS)


@pytest.mark.parametrize("budget", [1, 2, 5, 299])
def test_any_budget_gives_an_answer(budget):
    assert label_scores(LABELS, fitted(TEXTS, budget=budget)[0].labels_)["acc"] > 0.95


def test_joined_encoders_weigh_alike():
    one = unit_rows(load.encode(load.DEFAULT_ENCODER, TEXTS[:3]))
    both = load.encode("all-MiniLM-L6-v2 + all-MiniLM-L6-v2", TEXTS[:3])
    np.testing.assert_allclose(both, np.hstack([one, one]), atol=1e-6)


def test_estimates_do_not_make_known_subjects_novel():
    model, _ = fitted(planted(each=700)[0], budget=900)
    more = planted(each=150, seed=5)[0]
    assert 0.02 < model.assign(more)["novel"].mean() < 0.15
    assert model.partial_fit(more).n_clusters_ == 3
