"""Lay a neighbour graph out in the plane: neighbours attract, and random pairs repel."""

import numpy as np

from covey.compute.arrays import Array, Matrix, Sparse, stochastic, unit_rows
from covey.disk.disk_cache import remembered

_VISITS = 6_000_000
_SKETCH = 32  # random projections of the vectors
_SMOOTHING = 16


def lay_out(graph: Sparse, vectors: Matrix) -> Array:
    """Return a point in the unit square for each row. No cluster, and so no k, has a say in it."""
    axes = np.random.default_rng(0).standard_normal((vectors.shape[1], _SKETCH), np.float32)
    return _laid_out(graph, vectors @ axes)


def _start(graph: Sparse, sketch: Array) -> Array:
    """Draw subjects together along the links, and take the two principal components."""
    walk = stochastic(graph)
    for _ in range(_SMOOTHING):
        sketch = walk @ sketch
    sketch = unit_rows(sketch - sketch.mean(axis=0))
    start = sketch @ np.linalg.eigh(np.cov(sketch, rowvar=False, bias=True))[1][:, -2:]
    start *= 10 / max(abs(start).max(), 1e-6)
    return start + np.random.default_rng(0).normal(0, 0.5, start.shape)


@remembered
def _laid_out(graph: Sparse, sketch: Array) -> Array:
    from covey.report.layout_loop import settle

    points = _start(graph, sketch).astype(np.float32)
    rounds = int(np.clip(_VISITS // len(points), 200, 1000))
    settle(points, graph.indptr.astype(np.int64), graph.indices.astype(np.int64), rounds)
    # A few stray texts would otherwise squeeze all the others into a corner.
    middle = np.median(points, axis=0)
    offsets = points - middle
    reach = np.linalg.norm(offsets, axis=1, keepdims=True) + 1e-6
    edge = np.quantile(reach, 0.97)
    offsets *= np.minimum(reach, edge * (1 + 0.2 * np.tanh(5 * (reach / edge - 1)).clip(0))) / reach
    offsets -= offsets.min(axis=0)
    return offsets / max(float(offsets.max()), 1e-6)
