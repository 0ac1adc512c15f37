"""The baselines that Covey writes itself, on planted models and against references."""

import sys

import numpy as np
import pytest
from scipy import linalg, sparse
from scipy.optimize import linear_sum_assignment

from covey import CoveyError, TextClusterer
from covey.compute.arrays import stochastic
from covey.encoders.word_vectors import load_word_vectors
from covey.grouping.wasserstein import transport
from covey.metrics.agreement import label_scores
from covey.representations.topics.btm import sample_btm
from covey.representations.topics.factors import locality_axes
from covey.representations.topics.gsdmm import log_posterior, sample_gsdmm
from tests.support import planted

TOPICS = np.random.default_rng(0).dirichlet(np.full(60, 0.1), 3)


def distance_to_planted(counts):
    """The largest total variation between a planted topic and the one matched with it."""
    gaps = abs(stochastic(counts.T)[:, None] - TOPICS).sum(axis=2) / 2
    return gaps[linear_sum_assignment(gaps)].max()


def draw_texts(count, length):
    random = np.random.default_rng(1)
    return np.array([random.choice(60, length, p=TOPICS[n % 3]) for n in range(count)])


def test_the_biterm_sampler_recovers_planted_topics():
    first, second = draw_texts(9000, 2).T
    _, counts = sample_btm(first, second, 60, 3, 1.0, 0.01, 100, np.random.default_rng(0))
    assert distance_to_planted(counts) < 0.1


def test_the_mixture_sampler_recovers_planted_topics_and_empties_spare_ones():
    terms = sparse.csr_matrix([np.bincount(text, minlength=60) for text in draw_texts(900, 8)])
    parts = terms.indptr, terms.indices, terms.data.astype(np.float32)
    sizes, counts = sample_gsdmm(*parts, 60, 8, 0.1, 0.1, 15, np.random.default_rng(0))
    assert distance_to_planted(counts) < 0.1
    assert np.sort(sizes) == pytest.approx([0] * 5 + [300] * 3, abs=15)


def test_the_mixtures_posterior_of_a_text_with_a_repeated_word():
    counts, sizes = np.array([[3.0, 0], [1, 2]]), np.array([2.0, 1])
    model = sizes, counts.sum(axis=0), counts, np.log(counts + 0.5)
    found = np.exp(log_posterior(np.array([0]), np.array([2.0]), *model, 1.0, 0.5))
    assert found == pytest.approx([3 * 3.5 * 4.5 / (5 * 6), 2 * 0.5 * 1.5 / (3 * 4)])


def test_the_transport_plan_nears_the_best_matching():
    costs = np.random.default_rng(0).random((4, 4))
    plan = transport(np.full(4, 0.25), np.exp(-costs / 0.01), 2000)
    assert [*plan.sum(axis=0), *plan.sum(axis=1)] == pytest.approx([0.25] * 8, abs=1e-3)
    best = costs[linear_sum_assignment(costs)].mean()
    assert (plan * costs).sum() == pytest.approx(best, abs=0.01)


def test_lpp_solves_its_generalised_eigenproblem():
    points = np.random.default_rng(0).normal(size=(30, 4))
    half = sparse.random(30, 30, 0.3, "csr", random_state=0)
    weights = (half + half.T).toarray()
    degrees = np.diag(weights.sum(axis=1))
    expected = linalg.eigh(points.T @ (degrees - weights) @ points, points.T @ degrees @ points)[1]
    np.testing.assert_allclose(abs(locality_axes(points, half + half.T)), abs(expected), atol=1e-5)


def test_sif_leaves_nothing_of_the_common_direction(word_vectors):
    texts = ["oven flour", "oven butter", "rocket orbit", "goal oven"]
    model = TextClusterer("sif", 2).fit(texts)
    assert abs(model.transform(texts) @ model.model_.method.representation[-1].common_).max() < 1e-5


@pytest.mark.parametrize("method", ["avg-glove", "sif", "d2c"])
def test_real_glove_vectors_group_texts_that_share_no_word(method, shared):
    texts = ["cat kitten", "dog puppy", "rabbit hamster", "bank loan", "debt tax", "credit fund"]
    texts += ["violin cello", "flute piano", "guitar trumpet"]
    source = {"word_vectors": str(shared / "glove.6B.50d.top100k.txt.gz")}
    model = TextClusterer(method, 3, method_params=source).fit(texts)
    assert label_scores([*"aaabbbccc"], model.labels_)["acc"] == 1


@pytest.mark.parametrize("binary", [False, True])
def test_word2vec_files_are_read_as_text_and_as_binary(tmp_path, binary):
    from gensim.models import KeyedVectors

    vectors = KeyedVectors(8)
    vectors.add_vectors(["cat", "dog"], np.random.default_rng(0).normal(size=(2, 8)))
    vectors.save_word2vec_format(str(tmp_path / "own"), binary=binary)
    rows, found = load_word_vectors(str(tmp_path / "own"))
    np.testing.assert_allclose(found[rows["dog"]], vectors["dog"])


def test_a_missing_vector_file_gets_the_remedy():
    with pytest.raises(CoveyError, match="COVEY_WORD_VECTORS"):
        TextClusterer("sif", method_params={"word_vectors": "gone.txt"}).fit(["a cat"])


@pytest.mark.parametrize("method", ["word2vec", "doc2vec", "avg-glove"])
def test_a_method_that_needs_gensim_says_how_to_get_it(method, monkeypatch, tmp_path):
    (tmp_path / "vectors.txt").write_text("butter 0.1 0.2\nflour 0.2 0.1\n")
    monkeypatch.setenv("COVEY_WORD_VECTORS", str(tmp_path / "vectors.txt"))
    monkeypatch.setitem(sys.modules, "gensim", None)
    with pytest.raises(CoveyError, match=r"scripts/build_gensim\.py"):
        TextClusterer(method, 3).fit(planted()[0])
