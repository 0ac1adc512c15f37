"""Over-cluster, merge the cheapest pair until one group is left, and cut that tree."""

import copy
from collections.abc import Iterator

import numpy as np

from covey.compute.arrays import (
    Array,
    Matrix,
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
_NEAR_THE_BEST = 0.03
_FEW_TEXTS = 300
_CEILING = 0.3  # lets a split cut a fifth of a group's links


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


def modularity(
    links: Array, groups: Array, resolution: float = 1, ceiling: float | None = None
) -> float:
    """Return Q = sum_c (e_cc - resolution a_c^2) for a symmetric matrix of link weights.

    A large group would gain from any split at all, even a random one. So beyond `ceiling`,
    resolution x a_c grows only by its logarithm.
    """
    members = membership(groups, groups.max() + 1)
    between = members @ (members @ links).T / links.sum()
    shares = between.sum(axis=1)
    costs = resolution * shares
    if ceiling is not None:
        costs = np.minimum(costs, ceiling * (1 + np.log(np.maximum(costs / ceiling, 1))))
    return float(np.trace(between) - shares @ costs)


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

    def merged_by(self, exponent: float) -> Tree:
        """Return the tree that another exponent builds over the same leaves."""
        if exponent == EXPONENT:
            return self
        other = copy.copy(self)
        other.merges = merge_order(self.centres, self.sizes, exponent)
        return other

    def labels(self, count: int) -> Array:
        """Return each point's group at the cut with `count` groups."""
        return cut(self.merges, count)[self.leaves]

    def scores(self, graph: Sparse) -> Array:
        """Return the rows of K_SCORES for cuts into subjects.

        The resolution grows with the corpus, since more texts can carry finer subjects.
        """
        most = min(len(self.sizes), len(self.points) // 2)
        counts = np.fromiter(_candidates(most), np.int64)
        size = len(self.points)
        resolution = 2 * (size / 1000) ** 0.125 * min(1, size / _FEW_TEXTS) ** 0.75
        return cut_scores(self.points, graph, self.leaves, self.merges, counts, resolution)


@remembered
def cut_scores(
    points: Matrix, graph: Sparse, leaves: Array, merges: Array, counts: Array, resolution: float
) -> Array:
    """Score cuts without labels: centroid silhouette + 3 x modularity at a resolution."""
    members = membership(leaves, len(merges) + 1)
    links, sums = dense(members @ graph @ members.T), dense(members @ points)
    sample = points[:_SCORED_TEXTS]  # the texts come in the order of their hashes
    compact, linked = np.empty((2, len(counts)))
    for place, count in enumerate(counts):
        groups = cut(merges, count)
        _, near, far = two_nearest(sample, unit_rows(membership(groups, count) @ sums))
        compact[place] = margin(near, far).mean()
        linked[place] = modularity(links, groups, resolution, _CEILING)
    return np.array([counts, compact, linked, compact + 3 * linked])


def best_count(scores: Array) -> int:
    """Return the middle of the k that score near the best, or 1 if there are too few texts to cut.

    The very best k would jump between far-apart cuts that score almost alike.
    """
    counts, *_, totals = scores
    if not len(counts):
        return 1
    weights = np.exp((totals - totals.max()) / _NEAR_THE_BEST)
    return round(float(np.exp(np.average(np.log(counts), weights=weights))))


def _candidates(most: int) -> Iterator[int]:
    count = 2
    while count <= most:
        yield count
        count = max(count + 1, int(count * _CANDIDATE_RATIO))
