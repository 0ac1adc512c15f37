"""A corpus above `sample` is fitted on a sample, and the rest is placed."""

import copy

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.linear_model import Ridge

import covey
from covey import TextClusterer
from covey.metrics.agreement import label_scores
from covey.model.assigning import placer
from covey.model.corpus import corpus_of
from covey.scaling.ridge import ridge
from tests.support import RecordingEncoder, hashing_encoder, planted

TEXTS, LABELS = planted(each=300)
NEW, _ = planted(each=20, seed=7)
BANKING, _ = planted(["banking"], each=30)


def sampled(encoder=hashing_encoder, k=3, **parameters):
    return TextClusterer(n_clusters=k, encoder=encoder, method_params={"sample": 150} | parameters)


@pytest.fixture(scope="module")
def model():
    return sampled().fit(TEXTS)


def test_every_text_is_placed_and_counted_though_few_are_encoded():
    encoder = RecordingEncoder()
    model = sampled(encoder).fit([*TEXTS, None, *TEXTS[-40:]])
    assert label_scores(LABELS, model.labels_[:900])["acc"] == 1
    assert list(model.clusters_["size"]) == [340, 300, 300]
    assert (model.labels_[900], model.labels_[-1]) == (-1, 0)
    assert len(encoder.texts) == 150
    report = model.report([*TEXTS, None, *TEXTS[-40:]])
    assert [cluster["size"] for cluster in report.content["clusters"]] == [340, 300, 300]
    assert len(encoder.texts) == 150


def test_a_text_whose_words_leave_doubt_is_encoded_once(model):
    doubtful = ["oven goal", "violin cello harp flute oboe viola tuba piano drum oven"]
    watched = copy.deepcopy(model)
    encoder = watched.model_.method.encoding.encoder = RecordingEncoder()
    answers = watched.assign([*doubtful, *NEW])
    assert sorted(encoder.texts) == doubtful
    assert answers["novel"][1]
    assert not answers["novel"][2:].any()
    encoder.texts.clear()
    watched.report([*doubtful, *NEW])
    assert len(encoder.texts) == len(set(encoder.texts))


def test_a_lead_out_of_reach_encodes_every_text():
    encoder = RecordingEncoder()
    sampled(encoder, sure_lead=9.0).fit(TEXTS)
    assert sorted(encoder.texts) == sorted(TEXTS)


def test_row_order_and_blocks_change_nothing(model, monkeypatch):
    monkeypatch.setattr(placer, "_BLOCK", 64)
    other = sampled().fit(TEXTS[::-1])
    assert list(other.labels_[::-1]) == list(model.labels_)
    np.testing.assert_allclose(other.confidence_[::-1], model.confidence_, atol=1e-5)
    np.testing.assert_allclose(other.embed(TEXTS), model.embed(TEXTS), atol=1e-5)


@given(st.lists(st.sampled_from([*NEW[::6], *BANKING[:4], *TEXTS[::100], "oven goal"]), min_size=1))
def test_an_answer_does_not_depend_on_the_other_texts(model, texts):
    assert model.assign(texts).iloc[0].equals(model.assign(texts[:1]).iloc[0])


def test_a_saved_model_recalls_and_places_as_before(model, tmp_path):
    model.save(tmp_path)
    loaded = covey.load(tmp_path, encoder=hashing_encoder)
    assert list(loaded.predict(TEXTS)) == list(model.labels_)
    assert loaded.assign(NEW + BANKING).equals(model.assign(NEW + BANKING))


def test_edits_updates_and_refits_reach_the_texts_outside_the_sample(model):
    merged = copy.copy(model).merge([0, 2], "Both")
    assert set(merged.predict(TEXTS + NEW)) == {0, 1}
    merged.partial_fit(TEXTS[:100] + BANKING)
    assert merged.clusters_["size"].sum() == 1030
    assert set(merged.labels_[100:]) == {3}
    assert set(merged.predict([f"{text} oven" for text in BANKING])) == {3}
    refit = sampled(k=4).fit(TEXTS + BANKING * 2 + planted(["banking"], 300, 5)[0], inherit=merged)
    assert list(refit.clusters_["cluster"]) == [0, 1, 3]
    assert list(refit.labels_[:900]) == list(merged.predict(TEXTS))
    assert model.recut(TEXTS, 2).clusters_["size"].sum() == 900


def test_guiding_rows_are_always_in_the_sample():
    examples = [label if row % 150 == 0 else None for row, label in enumerate(LABELS)]
    assert list(sampled().fit(TEXTS, examples=examples).assign(TEXTS)["cluster_name"]) == LABELS


def test_near_copies_do_not_crowd_the_sample():
    flood = [f"Automatic notice: job {number} has finished" for number in range(3000)]
    model = sampled(k=None).fit(TEXTS + flood)
    held, _ = model.model_.members.locate(corpus_of(TEXTS).digests)
    assert held.sum() == 149
    assert len(set(model.labels_[900:])) == 1


def test_given_vectors_are_all_kept():
    vectors = hashing_encoder(TEXTS)
    model = sampled(None).fit(TEXTS, vectors=vectors)
    assert label_scores(LABELS, model.labels_)["acc"] == 1
    assert not model.assign(TEXTS)["novel"].any()
    unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    np.testing.assert_allclose(model.embed(TEXTS), unit, atol=1e-5)


def test_ridge_agrees_with_scikit_learn():
    rows = sparse.random(200, 60, 0.05, "csr", np.float32, 0)
    wanted = np.eye(4, dtype=np.float32)[np.arange(200) % 4]
    expected = Ridge(fit_intercept=False).fit(rows.toarray(), wanted).coef_.T
    np.testing.assert_allclose(ridge(rows, wanted), expected, atol=1e-3)


def test_a_rare_subject_that_was_named_or_is_described_joins_the_sample(model):
    rare = BANKING[:12]
    earlier = copy.copy(model).partial_fit(rare).rename(3, "Mine")
    refit = sampled(k=4).fit(TEXTS + rare, inherit=earlier)
    described = sampled(k=4).fit(TEXTS + rare, descriptions={"Mine": "loans and mortgages, debt"})
    for found in (refit, described):
        names = found.assign(TEXTS + rare)["cluster_name"]
        assert (names[900:] == "Mine").all()
        assert (names[:900] == "Mine").sum() < 3
