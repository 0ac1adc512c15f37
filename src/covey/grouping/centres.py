"""What every grouping shares: a text belongs to the nearest of the fitted centres."""

import warnings
from dataclasses import dataclass, replace

import numpy as np
from sklearn import cluster
from sklearn.exceptions import ConvergenceWarning

from covey.arrays import Array, Matrix, group_means, squared_norms
from covey.steps import State, Step

_BLOCK = 4096


def two_nearest(points: Matrix, centres: Array) -> tuple[Array, Array, Array]:
    """Return each point's nearest centre, the distance to it, and that to the runner-up."""
    size = points.shape[0]
    labels = np.empty(size, np.int64)
    squares = np.empty((2, size), np.float32)
    offsets = squared_norms(centres)
    for start in range(0, size, _BLOCK):
        block = slice(start, start + _BLOCK)
        gaps = offsets - 2 * (points[block] @ centres.T)
        labels[block] = gaps.argmin(axis=1)
        nearest = np.arange(len(gaps)), labels[block]
        squares[0, block] = gaps[nearest]
        gaps[nearest] = np.inf
        squares[1, block] = gaps.min(axis=1)
    near, far = np.sqrt(np.maximum(squares + squared_norms(points), 0))
    return labels, near, far


def margin(near: Array, far: Array) -> Array:
    """Return the centroid silhouette 1 - near / far: 1 at a centre, 0 halfway between two."""
    return 1 - (near + 1e-6) / (far + 1e-6)


def kmeans(points: Matrix, count: int, seed: int, **options: object) -> Array:
    """Return scikit-learn's k-means labels, with none of the `count` groups empty."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # too few distinct points: see below
        labels = cluster.KMeans(count, random_state=seed, **options).fit_predict(points)
    return fill_empty(labels.astype(np.int64), count)


def fill_empty(labels: Array, count: int) -> Array:
    """Give each empty group a text from the largest one. Distinct texts can share a vector."""
    for empty in np.flatnonzero(np.bincount(labels, minlength=count) == 0):
        labels[np.flatnonzero(labels == np.bincount(labels).argmax())[-1]] = empty
    return labels


@dataclass(eq=False)
class Grouping(Step):
    """The last step of a method. Subclasses say how the fitted texts are partitioned."""

    def partition(self, state: State) -> Array:
        """Return a group from 0 to k - 1 for each text, leaving no group empty."""
        raise NotImplementedError

    def centres_of(self, points: Matrix, labels: Array) -> Array:
        """Return each group's centre."""
        return group_means(points, labels, labels.max() + 1)

    def fit(self, state: State) -> State:
        self.centres_ = self.centres_of(state.vectors, self.partition(state))
        state = self.transform(state)
        labels = fill_empty(state.labels.copy(), len(self.centres_))
        return replace(state, labels=labels, confidence=state.confidence * (labels == state.labels))

    def transform(self, state: State) -> State:
        labels, near, far = two_nearest(state.vectors, self.centres_)
        # A text with no known word has a zero vector, which says nothing about its cluster.
        confidence = margin(near, far) * (squared_norms(state.vectors) > 0)
        return replace(state, labels=labels, confidence=confidence)
