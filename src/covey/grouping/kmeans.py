"""K-means, with k chosen from the merge tree where the user gives none."""

import warnings
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn import cluster
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.extmath import randomized_svd

from covey.compute.arrays import Array, Matrix, unit_rows
from covey.grouping.centres import Grouping, fill_empty, spread_start
from covey.grouping.merge_tree import Tree, best_count
from covey.metrics.neighbours import neighbour_graph
from covey.steps.state import State

_SAMPLE = 10_000


def kmeans(points: Matrix, count: int, seed: int, **options: object) -> Array:
    """Return scikit-learn's k-means labels, with none of the `count` groups empty."""
    options.setdefault("init", spread_start)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # too few distinct points: see below
        labels = cluster.KMeans(count, random_state=seed, **options).fit_predict(points)
    return fill_empty(labels.astype(np.int64), count)


def choose_count(vectors: Matrix, seed: int) -> int:
    """Return the number of clusters at the best cut of a merge tree over a sample."""
    sample = vectors[:_SAMPLE]  # the texts come in the order of their hashes
    graph = neighbour_graph(sample, count=15)
    if sparse.issparse(sample):
        left, values, _ = randomized_svd(sample, 128, random_state=seed)
        sample = left * values
    return best_count(Tree(unit_rows(sample), seed).scores(graph))


@dataclass(eq=False)
class KMeans(Grouping):
    """The best of several k-means++ runs."""

    name = "k-means"
    restarts: int = 5

    def partition(self, state: State) -> Array:
        count = state.n_clusters or choose_count(state.vectors, state.seed)
        return kmeans(state.vectors, count, state.seed, n_init=self.restarts)


@dataclass(eq=False)
class TopicKMeans(KMeans):
    """K-means on topic weights that starts with one cluster per topic, if there are k topics."""

    name = "topic k-means"

    def partition(self, state: State) -> Array:
        if state.n_clusters != state.vectors.shape[1]:
            return super().partition(state)
        topics = np.eye(state.vectors.shape[1], dtype=np.float32)
        return kmeans(state.vectors, len(topics), state.seed, init=topics, n_init=1)
