"""Smooth each text's vector over its neighbours, so that subjects contract into tight groups."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from covey.compute.arrays import Array, Sparse, stochastic, unit_rows
from covey.metrics.neighbours import Index, affinity, nearest_others, neighbour_count, symmetric
from covey.steps.state import State
from covey.steps.step import Stage, Step

_LIGHT = 0.5  # the variance that is left in the lightly diffused vectors


@dataclass(eq=False)
class NeighbourGraph(Step):
    """Link texts by (1 - w) x centred dense cosine + w x TF-IDF cosine, with w = `word_weight`.

    Some texts are near to everything, and would tie subjects together. So of twice as many
    candidates, a text keeps those that are nearest after taking off `hub_penalty` times their own
    mean similarity to their neighbours.
    """

    name = "neighbour graph"
    stage = Stage.GRAPH_BUILD
    neighbours: int = 15
    word_weight: float = 0.3
    hub_penalty: float = 0.5

    def fit(self, state: State) -> State:
        self.mean_ = state.vectors.mean(axis=0, dtype=np.float64).astype(np.float32)
        centred = unit_rows(state.vectors - self.mean_)
        self.dense_, self.terms_ = self._weighted(centred, state.term_weights)
        rows, similarities = nearest_others(self.dense_, self.terms_, 2 * self._count)
        self.crowding_ = similarities[:, : self._count].sum(axis=1) / self._count
        graph = self._links(rows, similarities)
        return state.adding(graph=symmetric(graph), vectors=centred)

    @cached_property
    def index(self) -> Index:
        return Index(self.dense_, self.terms_)

    @property
    def _count(self) -> int:
        return neighbour_count(self.neighbours, len(self.dense_))

    def transform(self, state: State) -> State:
        centred = unit_rows(state.vectors - self.mean_)
        nearest = self.index.search(
            *self._weighted(centred, state.term_weights), count=2 * self._count
        )
        return state.adding(graph=self._links(*nearest), vectors=centred)

    def _weighted(self, centred: Array, terms: Sparse) -> tuple[Array, Sparse]:
        return centred * (1 - self.word_weight) ** 0.5, terms * self.word_weight**0.5

    def _links(self, rows: Array, similarities: Array) -> Sparse:
        costs = self.hub_penalty * self.crowding_[rows] - similarities
        kept = np.argsort(costs, axis=1, kind="stable")[:, : self._count]
        rows, similarities = (np.take_along_axis(part, kept, 1) for part in (rows, similarities))
        return affinity(rows, similarities, len(self.dense_))


@dataclass(eq=False)
class Diffuse(Step):
    """Project to principal components, then take the neighbours' weighted mean, round after round.

    Tight subjects keep their distance however long this goes on, and overlapping ones run together.
    So it stops when only `variance_left` of the variance remains, or after `rounds`. An unseen text
    takes the last round alone: the mean of its fitted neighbours' vectors from the round before.
    """

    name = "diffuse"
    stage = Stage.ENCODE
    rounds: int = 24
    variance_left: float = 0.17
    dimensions: int = 128

    def fit(self, state: State) -> State:
        self.mean_ = state.vectors.mean(axis=0)
        centred = state.vectors - self.mean_
        axes = np.linalg.eigh((centred.T @ centred).astype(np.float64))[1][:, ::-1]
        self.axes_ = axes[:, : self.dimensions].astype(np.float32)
        self.before_last_ = vectors = components = centred @ self.axes_
        walk, light, variance = stochastic(state.graph), vectors, np.vdot(vectors, vectors)
        for _ in range(self.rounds):
            self.before_last_, vectors = vectors, walk @ vectors
            if np.vdot(light, light) >= _LIGHT * variance:
                light = vectors
            if np.vdot(vectors, vectors) < self.variance_left * variance:
                break
        return state.adding(
            components=components, lightly_diffused=unit_rows(light), vectors=unit_rows(vectors)
        )

    def transform(self, state: State) -> State:
        assert state.graph is not None
        return state.adding(
            components=(state.vectors - self.mean_) @ self.axes_,
            vectors=unit_rows(state.graph @ self.before_last_),
        )
