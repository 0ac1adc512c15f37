import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import covey
from covey import CoveyError, TextClusterer
from covey.metrics.agreement import label_scores
from tests.support import RecordingEncoder, hashing_encoder, planted

TEXTS, LABELS = planted()


@pytest.fixture(scope="module")
def model():
    return TextClusterer(encoder=hashing_encoder).fit(TEXTS)


def test_the_default_finds_and_names_the_sample_subjects(sample, messages):
    model = TextClusterer().fit(messages)
    assert label_scores([row["label"] for row in sample], model.labels_)["ami"] > 0.6
    assert 6 <= model.n_clusters_ <= 24
    names = " ".join(model.clusters_["name"])
    assert all(word in names for word in ("refund", "password", "cancel", "app"))
    assert set(model.clusters_["example"]) <= set(messages)


@pytest.mark.parametrize(
    "container",
    [tuple, iter, np.array, pd.DataFrame, lambda t: pd.Series(t, index=range(900, 990))],
)
def test_any_container_of_texts_gives_the_same_clusters(model, container):
    assert (clone(model).fit_predict(container(TEXTS)) == model.labels_).all()


def test_it_works_at_the_end_and_in_the_middle_of_a_pipeline():
    lower = FunctionTransformer(lambda texts: [text.lower() for text in texts])
    last = make_pipeline(lower, TextClusterer("tfidf")).set_params(textclusterer__n_clusters=3)
    assert label_scores(LABELS, last.fit_predict(TEXTS))["acc"] == 1
    middle = make_pipeline(TextClusterer("tfidf", 3), LogisticRegression()).fit(TEXTS, LABELS)
    assert middle.score(*planted(seed=3)) == 1


def test_duplicates_are_encoded_once_and_counted_each_time():
    encoder = RecordingEncoder()
    model = TextClusterer(encoder=encoder).fit([*TEXTS, *[TEXTS[0]] * 1000, None])
    assert sorted(encoder.texts) == sorted(TEXTS)
    assert list(model.clusters_["size"]) == [1030, 30, 30]


def test_a_word_processors_spaces_and_quotes_make_no_other_text(model):
    assert model.assign(["it’s\u00a0“new”"]).equals(model.assign(['it\'s "new"']))


def test_precomputed_vectors_replace_the_encoder(model, tmp_path):
    given = TextClusterer().fit(TEXTS, vectors=hashing_encoder(TEXTS))
    assert (given.labels_ == model.labels_).all()
    given.save(tmp_path)
    new = planted(seed=2)[0]
    for fitted in (given, covey.load(tmp_path)):
        assert (fitted.predict(new, vectors=hashing_encoder(new)) == model.predict(new)).all()
        with pytest.raises(CoveyError, match="your own vectors"):
            fitted.predict(new)
        with pytest.raises(CoveyError, match="48 numbers, not 5"):
            fitted.predict(new, vectors=np.ones((len(new), 5)))


def test_a_transformer_of_the_users_own_is_a_method(tmp_path):
    model = TextClusterer(CountVectorizer(), 3).fit(TEXTS)
    assert label_scores(LABELS, model.predict(planted(seed=4)[0]))["acc"] == 1
    assert not hasattr(model.method, "vocabulary_")
    with pytest.raises(CoveyError, match="cannot be saved"):
        model.save(tmp_path)


@pytest.mark.parametrize(
    ("settings", "texts", "options", "message"),
    [
        ({}, "one string", {}, "list of texts"),
        ({}, np.ones((4, 3)), {}, "vectors="),
        ({}, [["a"], ["b"]], {}, "must be a string"),
        ({}, ["", None], {}, "no usable text"),
        ({"n_clusters": 3}, ["a", "a", "b"], {}, "2 distinct"),
        ({"n_clusters": 0}, TEXTS, {}, "whole number"),
        ({"random_state": -1}, TEXTS, {}, "seed"),
        ({"method": "difusion"}, TEXTS, {}, "Did you mean 'diffusion'"),
        ({"method_params": {"neighbors": 5}}, TEXTS, {}, "Did you mean 'neighbours'"),
        ({"method_params": {"rounds": "many"}}, TEXTS, {}, "whole number"),
        ({"method": "tfidf", "encoder": "x"}, TEXTS, {}, "uses no encoder"),
        ({"method": "tfidf"}, ["a"], {"vectors": [[1.0]]}, "precomputed"),
        ({}, ["a", "b"], {"vectors": [[1.0]]}, "each of 2 texts"),
        ({}, ["a"], {"vectors": [[np.nan]]}, "NaN"),
    ],
)
def test_bad_input_is_refused_with_its_cause(settings, texts, options, message):
    with pytest.raises(CoveyError, match=message):
        TextClusterer(**settings).fit(texts, **options)


def test_an_unfitted_model_says_so():
    with pytest.raises(NotFittedError):
        TextClusterer().predict(["a"])


def test_a_foreign_newer_or_damaged_folder_is_refused(model, tmp_path):
    index = tmp_path / "model.json"
    index.write_text('{"mine": 1}')
    with pytest.raises(CoveyError, match="not a Covey model"):
        covey.load(tmp_path)
    with pytest.raises(CoveyError, match="not a Covey model"):
        model.save(tmp_path)
    index.unlink()

    model.save(tmp_path)
    saved = json.loads(index.read_text())
    index.write_text(json.dumps(saved | {"format_version": 99}))
    with pytest.raises(CoveyError, match="newer"):
        covey.load(tmp_path)

    model.save(tmp_path)
    (arrays,) = tmp_path.glob("*.npz")
    arrays.write_bytes(arrays.read_bytes()[:-100])
    with pytest.raises(CoveyError, match="damaged"):
        covey.load(tmp_path)


@given(st.lists(st.none() | st.text(max_size=30), min_size=1, max_size=25))
def test_any_texts_get_a_cluster_and_equal_texts_the_same_one(texts):
    texts = [*texts, "anchor", *texts]
    model = TextClusterer(encoder=hashing_encoder).fit(texts)
    assert list(model.labels_ == -1) == [not (text or "").strip() for text in texts]
    assert list(model.labels_[: len(texts) // 2]) == list(model.labels_[len(texts) // 2 + 1 :])
    assert model.clusters_["size"].sum() == (model.labels_ >= 0).sum()
