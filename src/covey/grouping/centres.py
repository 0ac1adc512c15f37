"""What every grouping shares: a text belongs to the nearest of the fitted centres."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from covey.compute.arrays import Array, Matrix, dense, group_means, squared_norms
from covey.compute.cores import on_all_cores
from covey.steps.state import State
from covey.steps.step import Stage, Step

_BLOCK = 4096


def _closeness(points: Matrix, centres: Array) -> Array:
    """Return p.c - |c|^2 / 2, which is (|p|^2 - |p - c|^2) / 2, for each point and centre."""
    closeness = points @ centres.T
    closeness -= squared_norms(centres) / 2
    return closeness


def two_nearest(points: Matrix, centres: Array) -> tuple[Array, Array, Array]:
    """Return each point's nearest centre, the distance to it, and that to the runner-up."""
    size = points.shape[0]
    labels = np.empty(size, np.int64)
    squares = np.empty((2, size), np.float32)
    for start in range(0, size, _BLOCK):
        block = slice(start, start + _BLOCK)
        closeness = _closeness(points[block], centres)
        labels[block] = closeness.argmax(axis=1)
        winners = np.arange(len(closeness)), labels[block]
        squares[0, block] = -2 * closeness[winners]
        closeness[winners] = -np.inf
        squares[1, block] = -2 * closeness.max(axis=1)
    near, far = np.sqrt(np.maximum(squares + squared_norms(points), 0))
    return labels, near, far


def margin(near: Array, far: Array) -> Array:
    """Return the centroid silhouette 1 - near / far: 1 at a centre, 0 halfway between two."""
    return 1 - (near + 1e-6) / (far + 1e-6)


def spread_start(points: Matrix, count: int, random_state: Any, trials: int = 0) -> Array:
    """Return greedy k-means++ centres. scikit-learn's take five times as long on float32 rows."""
    trials = trials or 2 + int(np.log(count))
    norms = squared_norms(points)
    gaps = np.full(len(norms), np.inf, np.float32)
    chosen: list[int] = []
    for _ in range(count):
        totals = np.cumsum(gaps if chosen else np.ones_like(gaps), dtype=np.float64)
        drawn = np.searchsorted(totals, random_state.random(trials) * totals[-1])
        products = np.array([points @ row for row in dense(points[drawn])])
        options = np.clip(norms[drawn, None] + norms - 2 * products, 0, gaps)
        best = options.sum(axis=1).argmin()
        gaps = options[best]
        chosen.append(drawn[best])
    return dense(points[chosen])


def nearest(points: Array, centres: Array) -> Array:
    """Return each point's nearest centre, leaving no centre without one."""

    def of_block(start: int) -> Array:
        return _closeness(points[start : start + _BLOCK], centres).argmax(axis=1)

    labels = np.concatenate(list(on_all_cores(of_block, range(0, len(points), _BLOCK))))
    return fill_empty(labels, len(centres))


def fill_empty(labels: Array, count: int) -> Array:
    """Give each empty group a text from the largest one. Distinct texts can share a vector."""
    for empty in np.flatnonzero(np.bincount(labels, minlength=count) == 0):
        labels[np.flatnonzero(labels == np.bincount(labels).argmax())[-1]] = empty
    return labels


@dataclass(eq=False)
class Grouping(Step):
    """The last step of a method. Subclasses say how the fitted texts are partitioned."""

    stage = Stage.GROUPING

    def partition(self, state: State) -> Array:
        """Return a group from 0 to k - 1 for each text, leaving no group empty."""
        raise NotImplementedError

    def centres_of(self, points: Matrix, labels: Array) -> Array:
        """Return each group's centre."""
        return group_means(points, labels, labels.max() + 1)

    def fit(self, state: State) -> State:
        self.centres_ = self.centres_of(state.vectors, self.partition(state))
        state = self.place(state)
        labels = fill_empty(state.groups.copy(), len(self.centres_))
        return state.adding(groups=labels, confidence=state.confidence * (labels == state.groups))

    def transform(self, state: State) -> State:
        return self.place(state)

    def update(self, state: State) -> State:
        """Move the centres along with the fitted texts, whose `groups` stay and who come first."""
        self.centres_ = self.centres_of(state.vectors[: len(state.groups)], state.groups)
        return state

    def place(self, state: State) -> State:
        """Give each vector its nearest centre."""
        labels, near, far = two_nearest(state.vectors, self.centres_)
        # A text with no known word has a zero vector, which says nothing about its cluster.
        confidence = margin(near, far) * (squared_norms(state.vectors) > 0)
        return state.adding(groups=labels, confidence=confidence)
