"""Spectral clustering on a sparse neighbour graph, which can also place unseen texts."""

import warnings
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import lobpcg

from covey.compute.arrays import Array, Sparse, row_sums, unit_rows
from covey.grouping.kmeans import KMeans, choose_count
from covey.metrics.neighbours import Index, affinity, neighbour_count, neighbour_graph
from covey.steps.state import State


def leading_eigenvectors(graph: Sparse, count: int, seed: int) -> tuple[Array, Array]:
    """Return the largest eigenvalues of the random walk D^-1 W, and their eigenvectors.

    A block method, because a graph in several pieces has a repeated eigenvalue that Lanczos misses.
    """
    scale = sparse.diags(np.maximum(row_sums(graph), 1e-12).astype(np.float64) ** -0.5)
    start = np.random.default_rng(seed).normal(
        size=(graph.shape[0], min(count + 4, graph.shape[0]))
    )
    with warnings.catch_warnings():
        # It reports a dense solve of a tiny graph, and the four spare vectors not converging.
        warnings.simplefilter("ignore", UserWarning)
        values, vectors = lobpcg(scale @ graph @ scale, start, tol=1e-4, maxiter=200)
    order = np.argsort(-values)[:count]
    return values[order], scale @ vectors[:, order]


@dataclass(eq=False)
class Spectral(KMeans):
    """K-means on the leading k eigenvectors, with rows scaled to length 1.

    An unseen text gets its neighbours' mean eigenvector entries over the eigenvalue (Nystrom).
    """

    name = "spectral"
    neighbours: int = 30

    def fit(self, state: State) -> State:
        count = state.n_clusters or choose_count(state.vectors, state.seed)
        graph = neighbour_graph(state.vectors, count=self.neighbours)
        values, vectors = leading_eigenvectors(graph, count, state.seed)
        self.fitted_ = state.vectors
        self.extension_ = (vectors / np.maximum(values, 0.1)).astype(np.float32)
        grouped = super().fit(state.adding(vectors=unit_rows(vectors), n_clusters=count))
        return grouped.adding(vectors=state.vectors, n_clusters=state.n_clusters)

    @cached_property
    def index(self) -> Index:
        return Index(self.fitted_)

    def transform(self, state: State) -> State:
        size = len(self.fitted_)
        nearest = self.index.search(state.vectors, count=neighbour_count(self.neighbours, size))
        points = unit_rows(affinity(*nearest, size) @ self.extension_)
        return self.place(state.adding(vectors=points)).adding(vectors=state.vectors)
