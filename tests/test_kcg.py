"""KCG's equations, against cases worked by hand and dense references."""

from itertools import product

import numpy as np
import pytest
import torch
from scipy import sparse

from covey import TextClusterer
from covey.compute.arrays import unit_rows
from covey.grouping.eigenvectors import leading_eigenvectors
from covey.metrics.agreement import label_scores
from covey.representations import training
from covey.representations.bag_of_words import Count, Preprocess
from covey.representations.kcg import graphs
from covey.representations.kcg.keywords import Keywords
from covey.representations.kcg.network import Autoencoder, divergence, edge_loss
from covey.representations.sentences import Sentences
from covey.steps.state import State
from tests.support import hashing_encoder, planted

TEXTS, LABELS = planted(sentences=4)


def test_sentences_join_their_heaviest_keyword_and_the_rest_share_a_node():
    state = State(
        sentences=[["cat cat dog", "dog", "nothing here", "a cat", "bird"], ["?"]],
        sentence_vectors=np.eye(6, dtype=np.float32),
        vocabulary=["bird", "cat", "dog", "fish"],
        term_counts=sparse.csr_matrix(np.ones((2, 4), np.float32)),
        keywords=sparse.csr_matrix([[0, 1, 1, 1], [1, 0, 0, 0]]),
    )
    built = graphs.KeywordGraphs("all", centre=False).fit(state).keyword_graphs
    assert list(built.node_counts) == [3, 1]  # the rest, cat and dog; fish has no sentence
    assert built.nodes.tolist() == [
        [0, 0, 0.5, 0, 0.5, 0],
        [0.5, 0, 0, 0.5, 0, 0],
        [0, 1, 0, 0, 0, 0],
        [0, 0, 0, 0, 0, 1],
    ]
    together = [[1, 0, 0, 0], [0, 1, 1, 0], [0, 1, 1, 0], [0, 0, 0, 1]]
    assert built.edges[1].toarray().tolist() == together


def test_keywords_are_a_documents_own_words_and_the_random_control_ignores_them():
    state = Count().fit(Preprocess().fit(Sentences().fit(State(texts=TEXTS, n_clusters=3))))
    state = Keywords(count=5).fit(state)
    assert 0 < state.keywords.nnz == state.keywords.multiply(state.term_counts).nnz
    assert not state.keywords[:, state.vocabulary.index("today")].nnz  # it is in every text
    state = state.adding(sentence_vectors=np.eye(4 * len(TEXTS), dtype=np.float32))
    real, dealt = (
        graphs.KeywordGraphs(kind).fit(state).keyword_graphs for kind in ("similarity", "random")
    )
    assert list(real.node_counts) == list(dealt.node_counts)
    assert not np.allclose(real.nodes, dealt.nodes)
    assert (dealt.edges[0].nnz, set(dealt.edges[0].data)) == ((dealt.node_counts**2).sum(), {1})


def test_a_similarity_edge_is_the_mean_cosine_between_two_sets_of_sentences():
    one, other = np.split(unit_rows(np.random.default_rng(0).random((5, 4))), [2])
    edges = graphs.similarity_edges(np.array([one.mean(axis=0), other.mean(axis=0)]))
    assert edges[0, 1] == pytest.approx(np.mean([a @ b for a, b in product(one, other)]))


def test_a_position_edge_averages_the_decay_of_both_nodes():
    edges = graphs.position_edges(np.array([0, 1, 0]))
    assert edges[0, 1] == pytest.approx(((1 + np.exp(-0.4)) / 2 + np.exp(-0.2)) / 2)


def test_the_encoder_equals_two_dense_graph_convolutions():
    random = np.random.default_rng(0)
    nodes, half = random.normal(size=(5, 3)).astype("f"), random.random((5, 5), np.float32)
    edges = (half + half.T) / 2
    np.fill_diagonal(edges, 1)
    network = Autoencoder("mtgae", 3, 1, 6, 2, 0.5).eval().requires_grad_(False)
    first, second = (layer[0].lin.weight.numpy().T for layer in network.layers)
    scale = np.diag(edges.sum(axis=1) ** -0.5)
    a = scale @ edges @ scale
    found = network.encode(torch.as_tensor(nodes), torch.as_tensor(edges[None]))[0]
    np.testing.assert_allclose(found, a @ np.maximum(a @ nodes @ first, 0) @ second, atol=1e-5)


def test_pairs_from_other_documents_weigh_as_much_as_pairs_from_one():
    same = torch.eye(3, dtype=torch.bool)
    logits = torch.where(same, 2.0, 1.0)[None]
    own, strangers = np.log(1 + np.exp(-2)), np.log(1 + np.exp(1))
    assert edge_loss(logits, same[None].float(), same, False).item() == pytest.approx(own)
    with_contrast = edge_loss(logits, same[None].float(), same, True)
    assert with_contrast.item() == pytest.approx(own + strangers)


def test_the_multi_task_loss_is_the_edge_loss_plus_the_feature_loss():
    nodes, edges, same = torch.rand(4, 3), torch.eye(4)[None], torch.eye(4, dtype=torch.bool)
    losses = {}
    for kind in ("mtgae", "gae", "ae"):
        with training.seeded(0):
            network = Autoencoder(kind, 3, 1, 6, 2, 0.5).eval()
        losses[kind] = network.loss(nodes, edges, (nodes, edges), same, True).item()
    assert losses["mtgae"] == pytest.approx(losses["gae"] + losses["ae"])
    rebuilt = network.feature_decoder(network.encode(nodes, edges)[0]).sigmoid()
    entropy = -(nodes * rebuilt.log() + (1 - nodes) * (1 - rebuilt).log()).mean()
    assert losses["ae"] == pytest.approx(entropy.item(), rel=1e-5)


def test_the_divergence_equals_torchs():
    mean, log_std = torch.tensor([[0.5, -1], [2, 0]]), torch.tensor([[0.1, -0.3], [0, 1]])
    normal = torch.distributions.Normal
    expected = torch.distributions.kl_divergence(normal(mean, log_std.exp()), normal(0, 1))
    assert divergence(mean, log_std).item() == pytest.approx(expected.sum(dim=1).mean().item())


def test_sparse_eigenvalues_equal_dense_ones_on_a_graph_in_pieces():
    pieces = [sparse.random(40, 40, 0.3, random_state=seed) for seed in range(3)]
    graph = sparse.block_diag([piece + piece.T for piece in pieces], "csr")
    walk = graph.toarray() / graph.toarray().sum(axis=1, keepdims=True)
    values, vectors = leading_eigenvectors(graph, 5, 0)
    np.testing.assert_allclose(values, np.sort(np.linalg.eigvals(walk).real)[::-1][:5], atol=1e-4)
    np.testing.assert_allclose(walk @ vectors, vectors * values, atol=1e-3)


def test_early_stopping_keeps_the_weights_of_the_best_epoch():
    network, losses = torch.nn.Linear(1, 1), iter([5.0, 3, 4, 3.5, 1])

    def epoch():
        network.bias.data.fill_(loss := next(losses))
        return {"held_out_loss": loss}

    weights, curves = training.train(network, epoch, 5, patience=2, tolerance=0)
    assert (weights["bias"][0], curves["held_out_loss"]) == (3, [5, 3, 4, 3.5])


@pytest.mark.parametrize(
    "parameters",
    [
        {"edges": "co-occurrence", "autoencoder": "vgae"},
        {"edges": "position", "autoencoder": "gae", "keywords": 10},
        {"edges": "all", "keyword_model": "lda", "deep_decoder": True, "decoder_bias": False},
        {"autoencoder": "ae", "node_features": "word-vectors"},
    ],
    ids=str,
)
def test_each_variant_finds_the_subjects_and_keeps_every_document(parameters, word_vectors):
    model = TextClusterer("kcg", 3, encoder=hashing_encoder, method_params=parameters)
    labels = model.fit_predict([*TEXTS, "Oven.", "?"])
    assert label_scores(LABELS, labels[:-2])["acc"] > 0.9
    assert labels.min() >= 0
    vectors = model.transform(TEXTS)
    assert (vectors @ vectors.T).min() < 0.5  # a collapsed encoder gives every text one direction
