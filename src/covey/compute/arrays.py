"""Array types, and the few operations that treat dense and sparse rows alike."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

type Array = NDArray[Any]
type Sparse = Any  # scipy.sparse.csr_matrix; SciPy ships no annotations
type Matrix = Array | Sparse


def squared_norms(rows: Matrix) -> Array:
    """Return each row's squared length."""
    if sparse.issparse(rows):
        matrix: Sparse = rows
        return np.asarray(matrix.multiply(matrix).sum(axis=1)).ravel()
    return np.einsum("ij,ij->i", rows, rows)


def scale_rows(rows: Matrix, divisors: Array) -> Any:
    """Divide each row by its divisor, in float32. A divisor of 0 leaves its row as it is."""
    factors = (1 / np.where(divisors > 1e-12, divisors, 1)).astype(np.float32)
    if sparse.issparse(rows):
        scaled = sparse.csr_matrix(rows, dtype=np.float32, copy=True)
        scaled.data *= np.repeat(factors, np.diff(scaled.indptr))
        return scaled
    return np.asarray(rows, dtype=np.float32) * factors[:, None]


def unit_rows(rows: Matrix) -> Any:
    """Scale each row to length 1."""
    return scale_rows(rows, np.sqrt(squared_norms(rows)))


def row_sums(rows: Matrix) -> Array:
    """Return each row's sum."""
    return np.asarray(rows.sum(axis=1)).ravel()


def stochastic(rows: Matrix) -> Any:
    """Scale each row to sum 1, so that multiplying by the result takes weighted means."""
    return scale_rows(rows, row_sums(rows))


def dense(rows: Any) -> Array:
    """Return the rows as a NumPy array."""
    return rows.toarray() if sparse.issparse(rows) else np.asarray(rows)


def stack(parts: Sequence[Matrix]) -> Any:
    """Put matrices below one another."""
    return sparse.vstack(parts, format="csr") if sparse.issparse(parts[0]) else np.vstack(parts)


def membership(groups: Array, count: int) -> Sparse:
    """Return the groups x items matrix with a 1 where an item is in a group."""
    ones = np.ones(len(groups), dtype=np.float32)
    return sparse.csr_matrix((ones, (groups, np.arange(len(groups)))), shape=(count, len(groups)))


def group_means(rows: Matrix, groups: Array, count: int) -> Array:
    """Return the mean row of each group."""
    return dense(stochastic(membership(groups, count)) @ rows)


def centred(rows: Matrix, around: Matrix) -> Any:
    """Take the mean of `around` from each dense row, and scale every row to length 1."""
    return unit_rows(rows if sparse.issparse(rows) else rows - around.mean(axis=0))
