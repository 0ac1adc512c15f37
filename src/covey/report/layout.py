"""Lay a neighbour graph out in the plane: neighbours attract, and random pairs repel."""

import numpy as np
from numba import njit

from covey.arrays import Array, Sparse

_VISITS = 6_000_000
_REPULSIONS = 4


def lay_out(graph: Sparse, clusters: Array, centres: Array) -> Array:
    """Return a point in the unit square for each row. `clusters` indexes into `centres`."""
    random = np.random.default_rng(0)
    left, values, _ = np.linalg.svd(centres - centres.mean(axis=0), full_matrices=False)
    start = np.zeros((len(centres), 2))
    start[:, : len(values)] = (left * values)[:, :2]
    start *= 10 / max(abs(start).max(), 1e-6)
    points = (start[clusters] + random.normal(0, 0.5, (len(clusters), 2))).astype(np.float32)
    rounds = int(np.clip(_VISITS // len(points), 200, 1000))
    _settle(points, graph.indptr.astype(np.int64), graph.indices.astype(np.int64), rounds)
    # A few stray texts would otherwise squeeze all the others into a corner.
    middle = np.median(points, axis=0)
    offsets = points - middle
    reach = np.linalg.norm(offsets, axis=1, keepdims=True) + 1e-6
    edge = np.quantile(reach, 0.97)
    offsets *= np.minimum(reach, edge * (1 + 0.2 * np.tanh(5 * (reach / edge - 1)).clip(0))) / reach
    offsets -= offsets.min(axis=0)
    return offsets / max(offsets.max(), 1e-6)


@njit(cache=True, fastmath=True, nogil=True)
def _settle(points: Array, starts: Array, neighbours: Array, rounds: int) -> None:
    """Descend UMAP's loss for the kernel 1 / (1 + d^2), with one drawn edge per point and round."""
    size, state = len(points), 1
    for done in range(rounds):
        rate = 1 - done / rounds
        for own in range(size):
            degree = starts[own + 1] - starts[own]
            for draw in range((1 + _REPULSIONS) * (degree > 0)):
                state = state * 1664525 + 1013904223 & 0xFFFFFFFF
                other = (
                    state * size >> 32 if draw else neighbours[starts[own] + (state * degree >> 32)]
                )
                x, y = points[own, 0] - points[other, 0], points[own, 1] - points[other, 1]
                square = x * x + y * y
                force = (2 / (0.1 + square) if draw else -1) * rate / (1 + square)
                points[own, 0] += force * x
                points[own, 1] += force * y
                if not draw:
                    points[other, 0] -= force * x
                    points[other, 1] -= force * y
