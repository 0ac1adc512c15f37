"""Spectral clustering on a sparse neighbour graph, which can also place unseen texts."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from covey.compute.arrays import unit_rows
from covey.grouping.eigenvectors import leading_eigenvectors
from covey.grouping.kmeans import KMeans, choose_count
from covey.metrics.neighbours import Index, affinity, neighbour_count, neighbour_graph
from covey.steps.state import State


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
