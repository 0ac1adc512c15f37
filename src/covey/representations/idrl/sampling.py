"""The random draws of training: neighbours, positive pairs and negative words."""

import numpy as np
from scipy import sparse

from covey.compute.arrays import Array, Sparse, row_sums, stochastic


def negative_distribution(graph: Sparse, power: float = 0.75) -> Array:
    """Return P(v) = degree(v)^power / sum of that over all words (equation 4)."""
    weights = graph.getnnz(axis=1).astype(np.float64) ** power
    return weights / weights.sum()


class Sampler:
    """Draws from a weighted graph that has at least one edge."""

    def __init__(self, graph: Sparse, seed: int) -> None:
        self._graph = graph
        self._random = np.random.default_rng(seed)
        self._edge_totals = np.cumsum(graph.data, dtype=np.float64)
        self._word_totals = np.cumsum(negative_distribution(graph))
        self._sources = np.repeat(np.arange(graph.shape[0]), np.diff(graph.indptr))
        self._strengths = row_sums(graph.astype(np.float64))

    def neighbours(self, most: int) -> Sparse:
        """Return each word's neighbours as shares of 1: all, or `most` draws if it has more."""
        graph = self._graph
        crowded = np.flatnonzero(graph.getnnz(axis=1) > most)
        before = np.cumsum(self._strengths) - self._strengths
        shares = self._random.random((len(crowded), most))
        drawn = np.searchsorted(
            self._edge_totals, before[crowded, None] + shares * self._strengths[crowded, None]
        ).clip(graph.indptr[crowded, None], graph.indptr[crowded + 1, None] - 1)
        weights = np.where(graph.getnnz(axis=1)[self._sources] > most, 0, graph.data)
        weights += np.bincount(drawn.ravel(), minlength=graph.nnz)
        sampled = sparse.csr_matrix((weights, graph.indices, graph.indptr), graph.shape, copy=True)
        sampled.eliminate_zeros()
        return stochastic(sampled)

    def pairs(self, count: int) -> tuple[Array, Array]:
        """Return the two ends of `count` edges, drawn by weight."""
        edges = self._draw(self._edge_totals, (count,))
        return self._sources[edges], self._graph.indices[edges].astype(np.int64)

    def negatives(self, count: int, each: int) -> Array:
        """Return `count` x `each` words, drawn by `negative_distribution`."""
        return self._draw(self._word_totals, (count, each))

    def _draw(self, totals: Array, shape: tuple[int, ...]) -> Array:
        return np.searchsorted(totals, self._random.random(shape) * totals[-1])
