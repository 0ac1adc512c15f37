"""What every method promises."""

import copy

import numpy as np
import pytest
from sklearn.metrics import homogeneity_score

import covey
from covey.compute.arrays import dense
from covey.methods.registry import METHODS, defaults_of
from covey.metrics.agreement import label_scores
from covey.model.saving.storage import load_model
from covey.steps.state import State
from tests.support import hashing_encoder, planted

TEXTS, LABELS = planted()
NEW, NEW_LABELS = planted(each=8, seed=1)

pytestmark = pytest.mark.usefixtures("word_vectors")


def build(method, k=3, seed=0):
    encoder = hashing_encoder if "encoder" in defaults_of(method) else None
    # GSDMM's topics can only die out. With none to spare, one seed in eight merges two subjects.
    spare = {"rank": 8} if method == "gsdmm" else None
    return covey.TextClusterer(method, k, seed, encoder=encoder, method_params=spare)


@pytest.fixture(scope="module", params=METHODS)
def model(request, word_vectors):
    return build(request.param).fit(TEXTS)


def test_it_finds_planted_subjects(model):
    assert label_scores(LABELS, model.labels_)["acc"] >= 0.9
    assert list(model.clusters_["size"]) == sorted(np.bincount(model.labels_), reverse=True)
    assert ((model.confidence_ >= 0) & (model.confidence_ <= 1)).all()


def test_unseen_texts_join_their_subject(model):
    clusters = np.concatenate([model.labels_, model.predict(NEW)])
    assert label_scores(LABELS + NEW_LABELS, clusters)["acc"] >= 0.9


def test_no_vector_holds_numbers_so_small_that_arithmetic_crawls(model):
    sizes = abs(dense(model.transform([" ".join(NEW[:8]), *NEW])))
    assert sizes[sizes > 0].min() > 1e-18


def test_the_steps_put_a_fitted_text_into_its_fitted_cluster(model):
    # `predict` would only look the texts up by their hashes.
    method = model.model_.method
    groups = method.place(method.preprocess(State(texts=TEXTS))).groups
    assert (model.model_.cluster_of_group[groups] == model.labels_).all()


def test_an_answer_does_not_depend_on_the_batch_and_leaves_the_model_alone(model):
    texts = [*NEW[::4], "rocket zyzzyva", "zyzzyva quux oven", "?!", TEXTS[0]]
    together = dense(model.transform(texts))
    alone = np.vstack([dense(model.transform([text])) for text in texts[::-1]])[::-1]
    np.testing.assert_allclose(alone, together, atol=1e-4)
    assert [model.predict([text])[0] for text in texts] == list(model.predict(texts))


def test_empty_texts_get_minus_one_and_zeros(model):
    assert list(model.predict([None, " ", np.nan, NEW[0]]) == -1) == [True, True, True, False]
    assert not dense(model.transform(["", NEW[0]]))[0].any()
    assert len(model.predict([])) == 0


def test_saving_changes_no_answer(model, tmp_path):
    model.save(tmp_path)
    assert {path.suffix for path in tmp_path.iterdir()} == {".json", ".npz"}
    loaded = covey.load(tmp_path, encoder=model.encoder)
    assert loaded.assign(NEW + TEXTS).equals(model.assign(NEW + TEXTS))
    assert loaded.clusters_.equals(model.clusters_)
    np.testing.assert_array_equal(dense(loaded.transform(NEW)), dense(model.transform(NEW)))


def test_each_step_comes_back_as_its_own_class(model, tmp_path):
    def classes(method):
        parts = method.cleaning, method.preprocessing, method.representation, method.grouping
        return [type(method.encoding), *(type(step) for part in parts for step in part)]

    model.save(tmp_path)
    assert classes(load_model(tmp_path).method) == classes(model.model_.method)


def test_row_order_and_repeats_change_nothing(model):
    again = build(model.method).fit(TEXTS[::-1] * 2)
    assert (again.labels_[: len(TEXTS)] == model.labels_[::-1]).all()
    assert (again.predict(NEW) == model.predict(NEW)).all()


def test_it_works_without_k(model):
    chosen = copy.copy(model).set_params(n_clusters=None).fit(TEXTS)
    assert 3 <= chosen.n_clusters_ <= len(TEXTS) / 3
    assert homogeneity_score(LABELS, chosen.labels_) > 0.75


@pytest.mark.parametrize(
    ("texts", "k"),
    [(["one text"], None), (["the", "of", "?!"], 2), (["Cat", "cat", "CAT!", "dog food"], 4)],
    ids=["one", "no words", "k equals n"],
)
def test_tiny_inputs_get_an_answer(model, texts, k):
    tiny = build(model.method, k).fit(texts)
    assert sorted(set(tiny.labels_)) == list(range(k or 1))
    assert tiny.clusters_["name"].is_unique
    assert tiny.predict(["a dog barks"])[0] >= 0
