"""The shared numerical pieces, against references and cases worked by hand."""

import tracemalloc
from unittest import mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse, stats
from scipy.cluster import hierarchy
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import adjusted_rand_score

from covey.experiments.comparison import interval, paired_p
from covey.grouping.merge_tree import cut, merge_order, modularity
from covey.grouping.mixture import WordModel
from covey.metrics.agreement import label_scores
from covey.metrics.label_free import coherence
from covey.metrics.neighbours import Index, neighbour_graph
from covey.text import terms
from covey.text.words import tokenise


@given(st.integers(0, 1000), st.integers(2, 300))
def test_neighbours_equal_those_of_the_full_matrix(seed, size):
    vectors = np.random.default_rng(seed).normal(size=(size, 5)).astype(np.float32)
    words = sparse.random(size, 20, 0.2, "csr", np.float32, seed)
    full = vectors @ vectors.T + (words @ words.T).toarray()
    with mock.patch.multiple("covey.metrics.neighbours", _HEIGHT=32, _WIDTH=128):
        index = Index(vectors, words)
        rows, found = index.search_itself(4)
        queried = index.search(vectors, words, count=2)[1]
    np.testing.assert_allclose(queried, -np.sort(-full)[:, :2], atol=1e-4)
    np.fill_diagonal(full, -np.inf)
    np.testing.assert_allclose(found, -np.sort(-full)[:, : min(4, size - 1)], atol=1e-4)
    np.testing.assert_allclose(np.take_along_axis(full, rows, 1), found, atol=1e-4)


def test_the_graph_is_built_without_an_n_by_n_matrix(monkeypatch):
    monkeypatch.setattr("covey.compute.cores.core_count", lambda: 2)
    vectors = np.random.default_rng(0).normal(size=(15_000, 4)).astype(np.float32)
    tracemalloc.start()
    neighbour_graph(vectors, count=5)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(vectors) ** 2 * 4 / 5


@given(st.integers(0, 1000), st.integers(1, 20))
def test_merging_with_exponent_one_is_wards_method(seed, count):
    points = np.random.default_rng(seed).normal(size=(20, 3))
    expected = hierarchy.fcluster(hierarchy.ward(points), count, "maxclust")
    assert adjusted_rand_score(expected, cut(merge_order(points, np.ones(20), 1), count)) == 1


@given(st.integers(0, 1000))
def test_a_left_out_score_equals_that_of_a_model_without_the_text(seed):
    present = sparse.random(12, 6, 0.6, "csr", np.float32, seed).sign()
    labels, counts = np.arange(12) % 3, present.toarray()
    prior = 0.1 * 6 * counts.sum(axis=0) / counts.sum() + 1e-12
    others = counts[3::3].sum(axis=0)
    expected = counts[0] @ np.log((others + prior) / (others + prior).sum() / prior)
    assert WordModel.of(present, labels).left_out(present, labels)[0] == pytest.approx(
        expected, abs=1e-3
    )


def test_modularity_of_two_triangles_joined_by_an_edge():
    links = np.kron(np.eye(2), 1 - np.eye(3))
    links[2, 3] = links[3, 2] = 1
    assert modularity(links, np.array([0, 0, 0, 1, 1, 1])) == pytest.approx(6 / 7 - 1 / 2)


def test_tfidf_equals_scikit_learns(messages):
    tokens = tokenise(messages)
    counts = terms.count_terms(tokens, terms.index_of(terms.vocabulary_of(tokens, 2)))
    expected = TfidfVectorizer(analyzer=list, min_df=2, sublinear_tf=True).fit_transform(tokens)
    assert abs(terms.tfidf(counts, terms.inverse_frequency(counts)) - expected).max() < 1e-6


def test_accuracy_matches_clusters_one_to_one_and_skips_unscorable_rows():
    scores = label_scores([*"aaaabb", "", "b"], np.array([0, 0, 1, 1, 2, 2, 0, -1]))
    assert scores["acc"] == pytest.approx(4 / 6)


def test_coherence_is_one_for_inseparable_words_and_minus_one_for_strangers():
    texts = ["cats purr", "a cat purrs", "dogs bark"]
    assert coherence(texts, ["cats, purr"]) == pytest.approx(1)
    assert coherence(texts, ["cats, bark"]) == -1
    chinese = ["我的银行密码错误", "银行密码忘记了", "今天天气很好"]
    assert coherence(chinese, ["银行, 密码"], "zh") == pytest.approx(1)


def test_intervals_and_paired_tests_equal_scipys():
    first, second = [0.7, 0.74, 0.71, 0.8], [0.69, 0.7, 0.72, 0.71]
    assert paired_p(first, second) == pytest.approx(stats.ttest_rel(first, second).pvalue)
    low, high = stats.ttest_1samp(first, 0).confidence_interval()
    assert interval(first) == pytest.approx((high - low) / 2)
