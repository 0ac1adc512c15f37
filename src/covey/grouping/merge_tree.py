"""Over-cluster, merge the cheapest pair until one group is left, and cut that tree."""

import copy
from collections.abc import Iterator

import numpy as np

from covey.compute.arrays import (
    Array,
    Sparse,
    dense,
    group_means,
    membership,
    squared_norms,
    unit_rows,
)
from covey.disk.disk_cache import remembered
from covey.grouping.centres import margin, nearest, spread_start, two_nearest

EXPONENT = 0.8
K_SCORES = ("k", "silhouette", "modularity", "score")
_CANDIDATE_RATIO = 1.08  # between one k that is scored and the next
_SCORED_TEXTS = 3000
_LEAF_ROUNDS = 10


def merge_order(centres: Array, sizes: Array, exponent: float) -> Array:
    """Return the (kept, absorbed) pairs, cheapest first.

    Merging a and b costs |c_a - c_b|^2 (n_a n_b / (n_a + n_b))^exponent. An exponent of 1 is
    Ward's rule; a lower one lets large groups grow and small ones stay apart.
    """
    centres, sizes = centres.astype(np.float64), sizes.astype(np.float64)
    norms = squared_norms(centres)
    gaps = np.maximum(norms[:, None] + norms - 2 * centres @ centres.T, 0)
    np.fill_diagonal(gaps, np.inf)  # which is also the gap to a group that has been absorbed
    costs = gaps * (np.outer(sizes, sizes) / np.add.outer(sizes, sizes)) ** exponent
    everyone, partners = np.arange(len(sizes)), costs.argmin(axis=1)
    merges = np.empty((len(sizes) - 1, 2), np.int64)
    for merge in merges:
        first = costs[everyone, partners].argmin()
        merge[:] = kept, absorbed = sorted((first, partners[first]))
        size = sizes[kept] + sizes[absorbed]
        share = sizes[kept] / size
        # Lance and Williams's rule gives the new centre's gaps from the old ones.
        between = share * (1 - share) * gaps[kept, absorbed]
        merged = np.maximum(share * gaps[kept] + (1 - share) * gaps[absorbed] - between, 0)
        sizes[kept], gaps[kept], gaps[:, kept] = size, merged, merged
        costs[kept] = costs[:, kept] = merged * (size * sizes / (size + sizes)) ** exponent
        gaps[:, absorbed] = costs[:, absorbed] = costs[absorbed] = np.inf
        stale = np.flatnonzero((partners == kept) | (partners == absorbed) | (everyone == kept))
        partners[stale] = costs[stale].argmin(axis=1)
        partners[absorbed] = absorbed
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


@remembered
def _leaves(points: Array, count: int, seed: int) -> Array:
    """Run a few rounds of k-means. The merges forgive rough borders."""
    labels = nearest(points, spread_start(points, count, np.random.default_rng(seed), trials=1))
    for _ in range(_LEAF_ROUNDS):
        labels = nearest(points, group_means(points, labels, count))
    return labels


class Tree:
    """The merges over 4 sqrt(n) k-means groups, or more where `at_least` needs them."""

    def __init__(self, points: Array, seed: int, at_least: int = 1) -> None:
        self.points = points
        count = min(len(points), max(round(4 * len(points) ** 0.5), 2 * at_least))
        self.leaves = _leaves(points, count, seed)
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
        columns = _scores(self.points, graph, self.leaves, self.merges)
        return dict(zip(K_SCORES, (column.tolist() for column in columns), strict=True))


@remembered
def _scores(points: Array, graph: Sparse, leaves: Array, merges: Array) -> tuple[Array, ...]:
    members = membership(leaves, len(merges) + 1)
    links, sums = dense(members @ graph @ members.T), members @ points
    sample = points[:_SCORED_TEXTS]  # the texts come in the order of their hashes
    counts = np.fromiter(_candidates(min(len(sums), len(points) // 2)), np.int64)
    compact, linked = np.empty((2, len(counts)))
    for place, count in enumerate(counts):
        groups = cut(merges, count)
        _, near, far = two_nearest(sample, unit_rows(membership(groups, count) @ sums))
        compact[place], linked[place] = margin(near, far).mean(), modularity(links, groups, 0.7)
    return counts, compact, linked, compact + 3 * linked


def best_count(scores: dict[str, list[float]]) -> int:
    """Return the k with the highest score, or 1 where there are too few texts to cut."""
    return int(scores["k"][int(np.argmax(scores["score"]))]) if scores["k"] else 1


def _candidates(most: int) -> Iterator[int]:
    count = 2
    while count <= most:
        yield count
        count = max(count + 1, int(count * _CANDIDATE_RATIO))
