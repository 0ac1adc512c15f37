"""Over-cluster, merge the cheapest pair until one group is left, and cut that tree."""

import copy
from collections.abc import Iterator

import numpy as np
from numba import njit

from covey.arrays import (
    Array,
    Sparse,
    dense,
    group_means,
    membership,
    squared_norms,
    unit_rows,
)
from covey.grouping.centres import kmeans, margin, spread_start, two_nearest

EXPONENT = 0.8
K_SCORES = ("k", "silhouette", "modularity", "score")
_CANDIDATE_RATIO = 1.08  # between one k that is scored and the next
_SCORED_TEXTS = 3000


def merge_order(centres: Array, sizes: Array, exponent: float) -> Array:
    """Return the (kept, absorbed) pairs, cheapest first.

    Merging a and b costs |c_a - c_b|^2 (n_a n_b / (n_a + n_b))^exponent. An exponent of 1 is
    Ward's rule; a lower one lets large groups grow and small ones stay apart.
    """
    centres = centres.astype(np.float64)
    norms = squared_norms(centres)
    gaps = np.maximum(norms[:, None] + norms - 2 * centres @ centres.T, 0)
    return _merge(gaps, sizes.astype(np.float64), exponent)


@njit(cache=True, nogil=True)
def _merge(gaps: Array, sizes: Array, exponent: float) -> Array:
    """Keep each group's cheapest later partner, and update gaps by Lance and Williams's rule."""
    count = len(sizes)
    costs = np.full((count, count), np.inf)
    for a in range(count):
        for b in range(a + 1, count):
            costs[a, b] = gaps[a, b] * (sizes[a] * sizes[b] / (sizes[a] + sizes[b])) ** exponent
    partners, cheapest = np.zeros(count, np.int64), np.empty(count)
    merges = np.empty((count - 1, 2), np.int64)
    kept = absorbed = 0
    for step in range(count - 1):
        for a in range(count):
            if a in (kept, absorbed) or (sizes[a] and partners[a] in (kept, absorbed)):
                partners[a] = costs[a].argmin()
            elif costs[a, kept] < costs[a, partners[a]]:
                partners[a] = kept
            cheapest[a] = costs[a, partners[a]]
        kept = int(cheapest.argmin())
        absorbed = partners[kept]
        merges[step, 0], merges[step, 1] = kept, absorbed
        size = sizes[kept] + sizes[absorbed]
        share = sizes[kept] / size
        between = share * (1 - share) * gaps[kept, absorbed]
        sizes[kept], sizes[absorbed] = size, 0
        for a in range(count):
            costs[a, absorbed] = costs[absorbed, a] = np.inf
            if sizes[a] and a != kept:
                gap = max(0.0, share * gaps[kept, a] + (1 - share) * gaps[absorbed, a] - between)
                gaps[kept, a] = gaps[a, kept] = gap
                weight = (size * sizes[a] / (size + sizes[a])) ** exponent
                costs[min(a, kept), max(a, kept)] = gap * weight
    return merges


def cut(merges: Array, count: int) -> Array:
    """Return each leaf's group, from 0 to `count` - 1, once only `count` groups are left."""
    groups = np.arange(len(merges) + 1)
    for kept, absorbed in merges[: len(groups) - count][::-1]:
        groups[absorbed] = groups[kept]
    return np.unique(groups, return_inverse=True)[1]


def modularity(links: Array, groups: Array, resolution: float = 1) -> float:
    """Return Q = sum_c (e_cc - resolution a_c^2) for a symmetric matrix of link weights."""
    members = membership(groups, groups.max() + 1)
    between = members @ (members @ links).T / links.sum()
    return float(np.trace(between) - resolution * (between.sum(axis=1) ** 2).sum())


class Tree:
    """The merges over 4 sqrt(n) k-means groups, or more where `at_least` needs them."""

    def __init__(self, points: Array, seed: int, at_least: int = 1) -> None:
        self.points = points
        count = min(len(points), max(round(4 * len(points) ** 0.5), 2 * at_least))
        start = spread_start(points, count, np.random.default_rng(seed), trials=1)
        self.leaves = kmeans(points, count, seed, init=start, n_init=1, max_iter=10)
        self.centres = group_means(points, self.leaves, count)
        self.sizes = np.bincount(self.leaves)
        self.merges = merge_order(self.centres, self.sizes, EXPONENT)

    def merged_by(self, exponent: float) -> "Tree":
        """Return the tree that another exponent builds over the same leaves."""
        if exponent == EXPONENT:
            return self
        other = copy.copy(self)
        other.merges = merge_order(self.centres, self.sizes, exponent)
        return other

    def labels(self, count: int) -> Array:
        """Return each point's group at the cut with `count` groups."""
        return cut(self.merges, count)[self.leaves]

    def scores(self, graph: Sparse) -> dict[str, list[float]]:
        """Score cuts without labels: centroid silhouette + 3 x modularity at resolution 0.7.

        Plain modularity cannot pass 1 - 1/k, and so would split a few broad subjects.
        """
        members = membership(self.leaves, len(self.sizes))
        links = dense(members @ graph @ members.T)
        sample = self.points[:_SCORED_TEXTS]  # the texts come in the order of their hashes
        table: dict[str, list[float]] = {name: [] for name in K_SCORES}
        for count in _candidates(min(len(self.sizes), len(self.points) // 2)):
            groups = cut(self.merges, count)
            centres = unit_rows(membership(groups, count) @ (self.centres * self.sizes[:, None]))
            _, near, far = two_nearest(sample, centres)
            compact, linked = float(margin(near, far).mean()), modularity(links, groups, 0.7)
            row = count, compact, linked, compact + 3 * linked
            for name, value in zip(K_SCORES, row, strict=True):
                table[name].append(value)
        return table


def best_count(scores: dict[str, list[float]]) -> int:
    """Return the k with the highest score, or 1 where there are too few texts to cut."""
    return int(scores["k"][int(np.argmax(scores["score"]))]) if scores["k"] else 1


def _candidates(most: int) -> Iterator[int]:
    count = 2
    while count <= most:
        yield count
        count = max(count + 1, int(count * _CANDIDATE_RATIO))
