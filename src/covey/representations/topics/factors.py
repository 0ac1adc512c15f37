"""Linear projections and non-negative factors of the TF-IDF matrix."""

import warnings
from dataclasses import dataclass

import numpy as np
from scipy import linalg
from sklearn.decomposition import NMF
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.extmath import randomized_svd

from covey.compute.arrays import Array, Sparse, row_sums, unit_rows
from covey.metrics.neighbours import neighbour_graph
from covey.steps.state import State
from covey.steps.step import Stage, Step, rank_of

_LPP_INPUT = 200  # dimensions kept before LPP, which needs a matrix of full rank


@dataclass(eq=False)
class LatentSemantics(Step):
    """Project on the leading singular vectors."""

    name = "LSI"
    stage = Stage.BASELINES
    rank: int | None = None

    def fit(self, state: State) -> State:
        self.axes_ = self._axes(state)
        return self.transform(state)

    def _axes(self, state: State) -> Array:
        return _singular_axes(state.term_weights, rank_of(self.rank, state), state.seed)

    def transform(self, state: State) -> State:
        return state.adding(vectors=unit_rows(state.term_weights @ self.axes_))


@dataclass(eq=False)
class LocalityPreserving(LatentSemantics):
    """Solve X^T L X a = lambda X^T D X a for the smallest lambda, on a neighbour graph."""

    name = "LPP"
    neighbours: int = 15

    def _axes(self, state: State) -> Array:
        rank = rank_of(self.rank, state)
        axes = _singular_axes(state.term_weights, max(_LPP_INPUT, 2 * rank), state.seed)
        graph = neighbour_graph(state.term_weights, count=self.neighbours)
        return (axes @ locality_axes(state.term_weights @ axes, graph)[:, :rank]).astype(np.float32)


def locality_axes(points: Array, graph: Sparse) -> Array:
    """Return LPP's directions, the most locality-preserving first. L = D - W."""
    x = points.astype(np.float64)
    spread = x.T @ (row_sums(graph)[:, None] * x) + 1e-6 * np.eye(x.shape[1])
    return linalg.eigh(x.T @ (graph @ x), spread)[1][:, ::-1]


def _singular_axes(terms: Sparse, rank: int, seed: int) -> Array:
    return np.ascontiguousarray(randomized_svd(terms, rank, n_iter=5, random_state=seed)[2].T)


def nmf_topics(terms: Sparse, rank: int, seed: int) -> Array:
    """Return H of X ~ W H, as topics x words with rows of length 1."""
    start = "nndsvda" if rank <= min(terms.shape) else "random"
    if not terms.nnz:
        return np.zeros((rank, terms.shape[1]), np.float32)
    # Rounding can make the error of an exact fit negative, and scikit-learn takes its root.
    with warnings.catch_warnings(), np.errstate(invalid="ignore"):
        warnings.simplefilter(
            "ignore", ConvergenceWarning
        )  # the topics settle long before the loss
        return unit_rows(
            NMF(rank, init=start, max_iter=60, random_state=seed).fit(terms).components_
        )


def nmf_weights(terms: Sparse, topics: Array) -> Array:
    """Return the W >= 0 that minimises |X - W H|, by W <- W (X H^T) / (W H H^T).

    A fixed number of rounds keeps a text's weights independent of its batch, which scikit-learn's
    stopping rule does not.
    """
    overlap, gram = terms @ topics.T, topics @ topics.T
    weights = overlap.copy()
    for _ in range(50):
        weights *= overlap / np.maximum(weights @ gram, 1e-12)
        weights[weights < 1e-10] = 0  # subnormal numbers are slow
    return weights


@dataclass(eq=False)
class NonNegativeFactors(Step):
    """A document's weights on the NMF topics."""

    name = "topic NMF"
    stage = Stage.BASELINES
    rank: int | None = None

    def fit(self, state: State) -> State:
        self.topics_ = nmf_topics(state.term_weights, rank_of(self.rank, state), state.seed)
        return self.transform(state)

    def transform(self, state: State) -> State:
        return state.adding(vectors=unit_rows(nmf_weights(state.term_weights, self.topics_)))
