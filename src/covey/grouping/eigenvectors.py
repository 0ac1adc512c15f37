"""The leading eigenvectors of a graph, along which its loosely linked parts lie apart."""

import warnings

import numpy as np
from scipy import sparse

from covey.compute.arrays import Array, Sparse, row_sums


def leading_eigenvectors(graph: Sparse, count: int, seed: int) -> tuple[Array, Array]:
    """Return the largest eigenvalues of the random walk D^-1 W, and their eigenvectors.

    A block method, because a graph in several pieces has a repeated eigenvalue that Lanczos misses.
    """
    from scipy.sparse.linalg import lobpcg  # slow to import

    scale = sparse.diags(np.maximum(row_sums(graph), 1e-12).astype(np.float64) ** -0.5)
    start = np.random.default_rng(seed).normal(
        size=(graph.shape[0], min(count + 4, graph.shape[0]))
    )
    with warnings.catch_warnings():
        # It reports a dense solve of a tiny graph, and the four spare vectors not converging.
        warnings.simplefilter("ignore", UserWarning)
        values, vectors = lobpcg(scale @ graph @ scale, start, tol=1e-4, maxiter=200)
    order = np.argsort(-values)[:count]
    return values[order], scale @ vectors[:, order]
