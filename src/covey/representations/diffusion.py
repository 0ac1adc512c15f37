"""Smooth each text's vector over its neighbours, so that subjects contract into tight groups."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from covey.arrays import Array, Sparse, stochastic, unit_rows
from covey.metrics.neighbours import Index, affinity, neighbour_count, neighbour_graph
from covey.steps import State, Step


@dataclass(eq=False)
class NeighbourGraph(Step):
    """Link texts by (1 - w) x centred dense cosine + w x TF-IDF cosine, with w = `word_weight`."""

    name = "neighbour graph"
    reads = ("embeddings", "terms")
    neighbours: int = 15
    word_weight: float = 0.3

    def fit(self, state: State) -> State:
        self.mean_ = state.embeddings.mean(axis=0, dtype=np.float64).astype(np.float32)
        centred = unit_rows(state.embeddings - self.mean_)
        self.dense_, self.terms_ = self._weighted(centred, state.terms)
        graph = neighbour_graph(self.dense_, self.terms_, count=self.neighbours)
        return replace(state, graph=graph, vectors=centred)

    @cached_property
    def index(self) -> Index:
        return Index(self.dense_, self.terms_)

    def transform(self, state: State) -> State:
        centred = unit_rows(state.embeddings - self.mean_)
        size = len(self.dense_)
        found = self.index.search(
            *self._weighted(centred, state.terms), count=neighbour_count(self.neighbours, size)
        )
        return replace(state, graph=affinity(*found, size), vectors=centred)

    def _weighted(self, centred: Array, terms: Sparse) -> tuple[Array, Sparse]:
        return centred * (1 - self.word_weight) ** 0.5, terms * self.word_weight**0.5


@dataclass(eq=False)
class Diffuse(Step):
    """Project to principal components, then take the neighbours' weighted mean `rounds` times.

    An unseen text takes the last round alone: the mean of its fitted neighbours' vectors from the
    round before.
    """

    name = "diffuse"
    rounds: int = 12
    dimensions: int = 128

    def fit(self, state: State) -> State:
        vectors = state.vectors - state.vectors.mean(axis=0)
        axes = np.linalg.eigh((vectors.T @ vectors).astype(np.float64))[1][:, ::-1]
        vectors = vectors @ axes[:, : self.dimensions].astype(np.float32)
        walk = stochastic(state.graph)
        self.before_last_ = vectors
        for _ in range(self.rounds):
            self.before_last_, vectors = vectors, walk @ vectors
        return replace(state, vectors=unit_rows(vectors))

    def transform(self, state: State) -> State:
        return replace(state, vectors=unit_rows(state.graph @ self.before_last_))
