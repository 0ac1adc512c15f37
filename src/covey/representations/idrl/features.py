"""Step two: give each word the features that regularised symmetric NMF finds in the graph."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from sklearn.utils.extmath import randomized_svd

from covey.compute.arrays import Array, Sparse, unit_rows
from covey.encoders.load import checked_vectors, default_encoder, encode
from covey.messages import progress
from covey.messages.errors import CoveyError, check_choice
from covey.representations.idrl.word_graph import weigh_edges
from covey.steps.state import State
from covey.steps.step import Stage, Step

#: Takes the adjacency matrix, the rank and a seed; returns one row per word.
Extractor = Callable[[Sparse, int, int], Array]


def nmf_loss(adjacency: Sparse, factors: Array, alpha: float) -> float:
    """Return |M - X X^T|^2 + alpha |X|^2 (equation 1), without forming X X^T."""
    x = factors.astype(np.float64)
    fit = (adjacency.data.astype(np.float64) ** 2).sum() - 2 * np.vdot(adjacency @ x, x)
    return float(fit + ((x.T @ x) ** 2).sum() + alpha * np.vdot(x, x))


def random_factors(adjacency: Sparse, rank: int, seed: int) -> Array:
    """Return a start whose product X X^T has the same mean as M."""
    size = adjacency.shape[0]
    scale = 2 * (adjacency.sum() / size**2 / rank) ** 0.5
    return np.random.default_rng(seed).random((size, rank), np.float32) * np.float32(scale)


def symmetric_nmf(adjacency: Sparse, start: Array, alpha: float, rounds: int) -> Array:
    """Minimise `nmf_loss` by the damped update X <- X (1/2 + M X / (2 X X^T X + alpha X))."""
    x, rank = start.copy(), start.shape[1]
    for done in range(rounds):
        np.maximum(x, 1e-10, out=x)  # a zero never recovers, and subnormal numbers are slow
        gram = 2 * (x.T @ x) + alpha * np.eye(rank, dtype=np.float32)
        step = adjacency @ x
        step /= np.maximum(x @ gram, 1e-30)
        step += 0.5
        x *= step
        progress.advance(done / rounds)
    return x


def _svd(adjacency: Sparse, rank: int, seed: int) -> Array:
    vectors, values, _ = randomized_svd(adjacency, rank, random_state=seed)
    return vectors * np.sqrt(values)


def _lengths(features: Array) -> Array:
    return np.linalg.norm(features, axis=1)


@dataclass(eq=False)
class VertexFeatures(Step):
    """`features` is "nmf", "svd", "encoder", or an `Extractor` of the user's own.

    A word's strength is the length of its features. Pretrained features say nothing of this corpus,
    so they take the length of the word's NMF features. The default `rank` is k or, if that is more,
    twice the root of the number of texts, since one subject can be several communities of words.
    """

    name = "NMF"
    stage = Stage.NMF
    features: str | Extractor = "nmf"
    rank: int | None = None
    alpha: float = 0.01
    edge_weights: str = "normalised"
    normalise: bool = True
    rounds: int = 60

    def __post_init__(self) -> None:
        if not callable(self.features):
            check_choice("features", self.features, ["nmf", "svd", "encoder"])

    def fit(self, state: State) -> State:
        adjacency = weigh_edges(state.word_graph, self.edge_weights)
        rank = self.rank or max(state.n_clusters or 1, math.ceil(2 * len(state.tokens) ** 0.5))
        if callable(self.features):
            features = self.features(adjacency, rank, state.seed)
        elif self.features == "svd":
            features = _svd(adjacency, rank, state.seed)
        else:
            start = random_factors(adjacency, rank, state.seed)
            features = self.factors_ = symmetric_nmf(adjacency, start, self.alpha, self.rounds)
        if self.features == "encoder":
            pretrained = encode(default_encoder(state.language, "normal"), state.vocabulary)
            features = unit_rows(pretrained - pretrained.mean(axis=0)) * _lengths(features)[:, None]
        return self._with(state, adjacency, features)

    def update(self, state: State) -> State:
        """Carry on from the old factors, with more of them in step with the vocabulary."""
        if self.features != "nmf":
            raise CoveyError("idrl can update only with NMF features. Refit it instead.")
        adjacency = weigh_edges(state.word_graph, self.edge_weights)
        words, rank = self.factors_.shape
        start = random_factors(
            adjacency, rank + math.ceil(rank * (1 - words / adjacency.shape[0])), state.seed
        )
        start[:words, :rank] = np.maximum(self.factors_, start[:words, :rank] / 10)
        self.factors_ = symmetric_nmf(adjacency, start, self.alpha, self.rounds // 3)
        return self._with(state, adjacency, self.factors_)

    def _with(self, state: State, adjacency: Sparse, features: Array) -> State:
        features = (
            checked_vectors(features, adjacency.shape[0]) * (adjacency.getnnz(axis=1) > 0)[:, None]
        )
        return state.adding(
            word_vectors=unit_rows(features) if self.normalise else features,
            word_strengths=_lengths(features),
        )

    def transform(self, state: State) -> State:
        return state
