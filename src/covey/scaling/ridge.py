"""Ridge regression from sparse rows to many outputs, which scikit-learn solves one at a time."""

from functools import partial

import numpy as np

from covey.compute.arrays import Array, Sparse, squared_norms
from covey.compute.cores import on_all_cores

_OUTPUTS = 32  # solved together


def ridge(rows: Sparse, wanted: Array, penalty: float = 1, rounds: int = 20) -> Array:
    """Solve (X'X + penalty I) W = X'Y by conjugate gradients with Jacobi's preconditioner."""
    parts = [wanted[:, start : start + _OUTPUTS] for start in range(0, wanted.shape[1], _OUTPUTS)]
    solve = partial(_solve, rows, rows.T.tocsr(), penalty, rounds)
    return np.hstack(list(on_all_cores(solve, parts)))


def _solve(rows: Sparse, columns: Sparse, penalty: float, rounds: int, wanted: Array) -> Array:
    diagonal = squared_norms(columns)[:, None] + penalty
    residual = columns @ wanted
    solution, direction, before = np.zeros_like(residual), np.zeros_like(residual), 1.0
    for _ in range(rounds):
        scaled = residual / diagonal
        size = np.einsum("ij,ij->j", residual, scaled) + 1e-20
        direction, before = scaled + size / before * direction, size
        image = columns @ (rows @ direction) + penalty * direction
        step = size / (np.einsum("ij,ij->j", direction, image) + 1e-10)
        solution += step * direction
        residual -= step * image
    return solution
