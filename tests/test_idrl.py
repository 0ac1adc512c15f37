"""IDRL's equations, against cases worked by hand and dense references."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from covey import TextClusterer
from covey.compute.arrays import unit_rows
from covey.representations.idrl.features import nmf_loss, random_factors, symmetric_nmf
from covey.representations.idrl.network import Sage, negative_sampling_loss
from covey.representations.idrl.sampling import Sampler, negative_distribution
from covey.representations.idrl.word_graph import co_occurrence, weigh_edges
from tests.support import planted

TEXTS, LABELS = planted()


def random_graph(size, seed):
    half = sparse.triu(sparse.random(size, size, 0.5, "csr", np.float32, seed), 1)
    ring = sparse.eye(size, k=1, dtype=np.float32)
    return (half + ring + (half + ring).T).tocsr()


@pytest.fixture(scope="module")
def model():
    return TextClusterer("idrl", 3).fit(TEXTS)


def test_the_window_links_near_words_of_one_text():
    counts = co_occurrence(np.array([0, 1, 2, 0, 3, 3]), np.array([0, 4, 6]), 4, window=1)
    assert counts.toarray().tolist() == [[0, 1, 1, 0], [1, 0, 1, 0], [1, 1, 0, 0], [0, 0, 0, 0]]
    wider = co_occurrence(np.array([0, 1, 2, 0]), np.array([0, 4]), 3, window=2)
    assert wider.toarray().tolist() == [[0, 2, 2], [2, 0, 1], [2, 1, 0]]
    assert weigh_edges(wider, "normalised")[0, 1] == pytest.approx(2 / (4 * 3) ** 0.5)


@given(st.integers(0, 1000))
def test_the_nmf_loss_equals_the_dense_formula_and_falls(seed):
    graph = random_graph(12, seed)
    start = random_factors(graph, 3, seed)
    losses = []
    for rounds in (0, 5, 50):
        x = symmetric_nmf(graph, start, 0.1, rounds)
        losses.append(((graph.toarray() - x @ x.T) ** 2).sum() + 0.1 * (x**2).sum())
        assert nmf_loss(graph, x, 0.1) == pytest.approx(losses[-1], rel=1e-4)
        assert x.min() >= 0
    assert losses == sorted(losses, reverse=True)


def test_nmf_stops_where_the_gradient_of_its_loss_vanishes():
    graph = random_graph(10, 0)
    x = symmetric_nmf(graph, random_factors(graph, 2, 0), 0.5, 2000)
    gradient = 4 * (x @ x.T - graph.toarray()) @ x + 2 * 0.5 * x
    assert abs(gradient * x).max() < 1e-3


def test_the_literal_layers_equal_the_papers_mean_aggregator():
    graph = random_graph(8, 1).sign()
    features = np.random.default_rng(0).random((8, 3), np.float32)
    network = Sage(3, 4, "sigmoid", squash_output=True, root_weight=False)
    links = network.neighbourhoods(graph)
    expected, with_itself = features, graph.toarray() + np.eye(8)
    for layer in network.layers:
        mean = with_itself @ expected / with_itself.sum(axis=1, keepdims=True)
        expected = unit_rows(1 / (1 + np.exp(-mean @ layer.lin_l.weight.detach().numpy().T)))
    found = network(torch.as_tensor(features), links, links)
    np.testing.assert_allclose(found.detach(), expected, atol=1e-5)


def test_a_root_weight_adds_the_word_itself_to_the_weighted_mean():
    graph, features = random_graph(8, 2), np.random.default_rng(0).random((8, 3), np.float32)
    network = Sage(3, 4, "tanh", squash_output=False, root_weight=True)
    first = network.layers[0].requires_grad_(False)
    mean = graph.toarray() @ features / graph.toarray().sum(axis=1, keepdims=True)
    summed = mean @ first.lin_l.weight.numpy().T + features @ first.lin_r.weight.numpy().T
    given = torch.as_tensor(features)
    found = network.layer(0, given, given, network.neighbourhoods(graph))
    np.testing.assert_allclose(found, unit_rows(np.tanh(summed)), atol=1e-5)


def test_the_loss_of_one_pair_and_two_negatives():
    target, context = torch.tensor([[1.0, 0]]), torch.tensor([[0.6, 0.8]])
    negatives = torch.tensor([[[0.0, 1], [-1, 0]]])
    expected = np.log(1 + np.exp(-0.6)) + np.log(2) + np.log(1 + np.exp(-1))
    assert negative_sampling_loss(target, context, negatives, 1).item() == pytest.approx(expected)


def test_negatives_follow_degree_to_the_three_quarters_and_neighbours_are_capped():
    star = sparse.lil_matrix((17, 17), dtype=np.float32)
    star[0, 1:] = star[1:, 0] = 1
    assert negative_distribution(star.tocsr())[:2] == pytest.approx([8 / 24, 1 / 24])
    sampler = Sampler(star.tocsr(), 0)
    assert (sampler.negatives(4000, 5) == 0).mean() == pytest.approx(1 / 3, abs=0.02)
    sampled = sampler.neighbours(4)
    assert 2 <= sampled[0].nnz <= 4
    assert sampled[0, 0] == 0
    assert (sampled[1:, 0].toarray() == 1).all()


def test_training_lowers_the_loss_and_stops_by_itself(model):
    curve = model.model_.method.representation[-1].loss_curves()["train_loss"]
    assert min(curve) < curve[0]
    assert len(curve) < 100


def test_an_unseen_word_contributes_what_its_neighbours_say():
    model = TextClusterer("idrl", 3, method_params={"window": 5, "spelling": False}).fit(TEXTS)
    plain, by_oven, by_rocket = model.transform(
        [
            "oven flour butter dough sugar garlic orbit planet comet lunar nebula rocket",
            "zyzzyva oven flour butter dough sugar garlic orbit planet comet lunar nebula rocket",
            "oven flour butter dough sugar garlic orbit planet comet lunar nebula rocket zyzzyva",
        ]
    )
    cooking, space = model.transform(["oven flour", "rocket orbit"])
    leaning = cooking - space
    assert by_oven @ leaning > plain @ leaning + 0.02
    assert by_rocket @ leaning < plain @ leaning - 0.02


def test_texts_that_share_an_unseen_word_come_together_in_any_batch(model):
    cooking, space, other = model.transform(["oven zyzzyva", "rocket zyzzyva", "rocket quokka"])
    assert cooking @ space > cooking @ other + 0.03
    np.testing.assert_allclose(model.transform(["rocket zyzzyva"])[0], space, atol=1e-6)
    assert np.linalg.norm(model.transform(["zyzzyva"])) == pytest.approx(1)


def test_the_vertex_features_can_be_swapped():
    ranks = []

    def own(adjacency, rank, seed):
        ranks.append(rank)
        return adjacency.toarray()

    for features in ("svd", "encoder", own):
        swapped = TextClusterer("idrl", 3, method_params={"features": features}).fit(TEXTS)
        assert list(swapped.clusters_["size"]) == [30, 30, 30]
    assert ranks == [19]  # twice the root of 90 texts
