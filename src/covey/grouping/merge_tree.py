"""Over-cluster, merge the cheapest pair until one group is left, and cut that tree."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from covey.arrays import (
    Array,
    Matrix,
    Sparse,
    dense,
    group_means,
    membership,
    squared_norms,
    unit_rows,
)
from covey.grouping.centres import Grouping, fill_empty, kmeans, margin, spread_start, two_nearest
from covey.steps import State

_CANDIDATE_RATIO = 1.08  # between one k that is scored and the next
_SCORED_TEXTS = 3000


def merge_order(centres: Array, sizes: Array, exponent: float) -> Array:
    """Return the (kept, absorbed) pairs, cheapest first.

    Merging a and b costs |c_a - c_b|^2 (n_a n_b / (n_a + n_b))^exponent. An exponent of 1 is
    Ward's rule; a lower one lets large groups grow and small ones stay apart.
    """
    centres, sizes = centres.astype(np.float64), sizes.astype(np.float64)
    alive = np.ones(len(centres), bool)
    norms = squared_norms(centres)

    def costs_of(group: int) -> Array:
        gaps = np.maximum(norms + norms[group] - 2 * (centres @ centres[group]), 0)
        costs = gaps * (sizes * sizes[group] / (sizes + sizes[group])) ** exponent
        costs[~alive] = costs[group] = np.inf
        return costs

    costs = np.array([costs_of(group) for group in range(len(centres))])
    merges = np.empty((len(centres) - 1, 2), np.int64)
    for merge in merges:
        kept, absorbed = merge[:] = divmod(int(costs.argmin()), len(costs))
        pair = [kept, absorbed]
        centres[kept] = np.average(centres[pair], axis=0, weights=sizes[pair])
        norms[kept] = centres[kept] @ centres[kept]
        sizes[kept] += sizes[absorbed]
        alive[absorbed] = False
        costs[absorbed] = costs[:, absorbed] = np.inf
        costs[kept] = costs[:, kept] = costs_of(kept)
    return merges


def cut(merges: Array, count: int) -> Array:
    """Return each leaf's group, from 0 to `count` - 1, once only `count` groups are left."""
    groups = np.arange(len(merges) + 1)
    for kept, absorbed in merges[: len(groups) - count][::-1]:
        groups[absorbed] = groups[kept]
    return np.unique(groups, return_inverse=True)[1]


def modularity(links: Array, groups: Array) -> float:
    """Return Q = sum_c (e_cc - a_c^2) for a symmetric matrix of link weights."""
    members = membership(groups, groups.max() + 1)
    between = members @ (members @ links).T / links.sum()
    return float(np.trace(between) - (between.sum(axis=1) ** 2).sum())


class Tree:
    """The merges over 4 sqrt(n) k-means groups, or more where `at_least` needs them."""

    def __init__(self, points: Array, seed: int, exponent: float = 0.6, at_least: int = 1) -> None:
        self.points = points
        count = min(len(points), max(round(4 * len(points) ** 0.5), 2 * at_least))
        start = spread_start(points, count, np.random.default_rng(seed), trials=1)
        self.leaves = kmeans(points, count, seed, init=start, n_init=1, max_iter=10)
        self.centres = group_means(points, self.leaves, count)
        self.sizes = np.bincount(self.leaves)
        self.merges = merge_order(self.centres, self.sizes, exponent)

    def labels(self, count: int) -> Array:
        """Return each point's group at the cut with `count` groups."""
        return cut(self.merges, count)[self.leaves]

    def best_count(self, graph: Sparse) -> int:
        """Return the cut with the highest centroid silhouette + 2 x graph modularity."""
        members = membership(self.leaves, len(self.sizes))
        links = dense(members @ graph @ members.T)
        sample = self.points[:_SCORED_TEXTS]  # the texts come in the order of their hashes

        def score(count: int) -> float:
            groups = cut(self.merges, count)
            centres = unit_rows(membership(groups, count) @ (self.centres * self.sizes[:, None]))
            _, near, far = two_nearest(sample, centres)
            return float(margin(near, far).mean()) + 2 * modularity(links, groups)

        return max(_candidates(min(len(self.sizes), len(self.points) // 2)), key=score, default=1)


def _candidates(most: int) -> Iterator[int]:
    count = 2
    while count <= most:
        yield count
        count = max(count + 1, int(count * _CANDIDATE_RATIO))


@dataclass(eq=False)
class MergeTree(Grouping):
    """Cut the merge tree at k, and polish the cut with a few rounds of spherical k-means."""

    name = "merge tree"
    merge_exponent: float = 0.6
    polish_rounds: int = 3

    def centres_of(self, points: Matrix, labels: Array) -> Array:
        return unit_rows(super().centres_of(points, labels))

    def partition(self, state: State) -> Array:
        tree = Tree(state.vectors, state.seed, self.merge_exponent, state.n_clusters or 1)
        count = state.n_clusters or tree.best_count(state.graph)
        labels = tree.labels(count)
        for _ in range(self.polish_rounds):
            nearest = two_nearest(state.vectors, self.centres_of(state.vectors, labels))[0]
            labels = fill_empty(nearest, count)
        return labels
