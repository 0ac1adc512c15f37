"""A fitted model keeps the settings of its fit, through saves, recuts and scikit-learn's calls."""

import copy

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.pipeline import make_pipeline

import covey
from covey import TextClusterer
from covey.encoders import load
from tests.support import SUBJECTS, hashing_encoder, planted

TEXTS, _ = planted(SUBJECTS)
NEW, _ = planted(SUBJECTS, each=5, seed=1)


@pytest.fixture(scope="module")
def fitted():
    return TextClusterer(n_clusters=4, encoder=hashing_encoder).fit(TEXTS)


@given(
    st.fixed_dictionaries(
        {},
        optional={
            "method": st.sampled_from(["tfidf", "avg-sbert", "no such method"]),
            "method_params": st.sampled_from([{"clean": False}, {"unknown": 1}]),
            "effort": st.just("high"),
            "language": st.just("de"),
            "n_clusters": st.just(2),
        },
    )
)
def test_settings_changed_after_a_fit_reach_neither_the_saved_model_nor_an_update(
    fitted, tmp_path_factory, settings
):
    changed, folder = copy.copy(fitted).set_params(**settings), tmp_path_factory.mktemp("model")
    changed.save(folder)
    loaded = covey.load(folder, encoder=hashing_encoder)
    assert loaded.get_params() == fitted.get_params()
    assert loaded.assign(NEW).equals(fitted.assign(NEW))
    assert list(changed.partial_fit(NEW).clusters_["size"]) == [35] * 4


def test_a_high_effort_model_loaded_with_its_encoder_named_saves_and_refits(tmp_path, monkeypatch):
    pair = f"{load.DEFAULT_ENCODER} + {load.DEFAULT_ENCODER}"  # quicker than the larger encoder
    monkeypatch.setitem(load._ENCODERS, (True, "high"), pair)
    model = TextClusterer(n_clusters=4, effort="high").fit(TEXTS)
    model.save(tmp_path)
    covey.load(tmp_path, encoder=pair).save(tmp_path)
    loaded = covey.load(tmp_path)
    assert loaded.assign(NEW).equals(model.assign(NEW))
    assert list(clone(loaded).fit_predict(TEXTS)) == list(model.labels_)


def test_a_recut_of_estimated_vectors_flags_the_same_texts_as_novel():
    texts, unseen = planted(each=700)[0], planted(each=150, seed=5)[0]
    model = TextClusterer(n_clusters=3, encoder=hashing_encoder, method_params={"budget": 900})
    novel = model.fit(texts).assign(unseen)["novel"]
    assert 0.02 < novel.mean() < 0.15
    assert model.recut(texts, 6).assign(unseen)["novel"].equals(novel)
    assert model.recut(texts[::2], 6).assign(unseen)["novel"].mean() < 0.15


@pytest.mark.parametrize("k", [4, 8])
def test_a_recut_keeps_what_people_named_and_merged(fitted, k):
    cooking, football, space, banking = fitted.labels_[::30].tolist()
    edited = copy.copy(fitted).rename(cooking, "Kitchen").merge([football, space], "Outdoors")
    other = edited.recut(TEXTS, k)
    names = other.assign(TEXTS)["cluster_name"]
    assert set(names[30:90]) == {"Outdoors"}
    assert "Kitchen" in set(names[:30]) - set(names[30:])
    assert list(other.clusters_["cluster"]) == list(range(other.n_clusters_))
    assert other.clusters_["size"].is_monotonic_decreasing
    assert set(other.recut(TEXTS, 5).assign(TEXTS[30:90])["cluster_name"]) == {"Outdoors"}
    assert edited.clusters_["cluster"].tolist() == sorted([cooking, football, banking])


def test_a_recut_does_not_count_a_batch_again(fitted):
    updated = copy.copy(fitted).partial_fit(NEW)
    assert updated.recut(TEXTS + NEW, 6).partial_fit(NEW).clusters_["size"].sum() == 140


def test_the_vectors_can_come_as_a_table_with_named_columns(fitted):
    texts = pd.Series(TEXTS, index=range(500, 620))
    pipeline = make_pipeline(clone(fitted)).set_output(transform="pandas")
    table = pipeline.fit_transform(texts)
    assert list(table.columns) == [f"textclusterer{number}" for number in range(48)]
    assert list(pipeline.get_feature_names_out()) == list(table.columns)
    assert table.index.equals(texts.index)
    np.testing.assert_allclose(pipeline.transform(NEW), fitted.transform(NEW), atol=1e-6)


def test_a_refit_or_recut_passes_over_only_the_batches_that_it_holds():
    texts = planted()[0]
    model = covey.TextClusterer(encoder=hashing_encoder).fit(texts, source="Monday")
    recut = model.recut(texts, 4).partial_fit(texts, source="Tuesday")
    assert recut.clusters_["size"].sum() == 2 * len(texts)
    model.partial_fit(texts[:50])
    refit = covey.TextClusterer(encoder=hashing_encoder).fit(texts, inherit=model)
    assert refit.partial_fit(texts[:50]).clusters_["size"].sum() == len(texts) + 50
