"""Count rows by two codes, and judge whether two shares differ by more than chance."""

from statistics import NormalDist

import numpy as np

from covey.compute.arrays import Array


def cross_counts(rows: Array, columns: Array, shape: tuple[int, int]) -> Array:
    """Return the table of counts. An entry with either code at -1 is left out."""
    known = (rows >= 0) & (columns >= 0)
    cells = rows[known] * shape[1] + columns[known]
    return np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)


def z_scores(here: Array, total_here: Array, there: Array, total_there: Array) -> Array:
    """Return how far here / total_here lies above there / total_there, in standard deviations.

    This is the signed root of the G statistic. Moving half a row towards no difference keeps it
    cautious where counts are small.
    """
    here, total_here, there, total_there = np.broadcast_arrays(here, total_here, there, total_there)
    share = (here + there) / np.maximum(total_here + total_there, 1)
    excess = here - share * total_here
    shift = np.sign(excess) * np.maximum(abs(excess) - 0.5, 0)
    expected = np.array([share, 1 - share])[:, None] * np.array([total_here, total_there])
    observed = expected + np.multiply.outer([[1, -1], [-1, 1]], shift)
    logs = np.log(np.maximum(observed, 1e-12) / np.maximum(expected, 1e-12))
    return np.sign(excess) * np.sqrt(np.maximum(2 * (observed * logs).sum(axis=(0, 1)), 0))


def z_needed(chance: float) -> float:
    """Return the z that chance exceeds, in either direction, this often."""
    return -NormalDist().inv_cdf(chance / 2)
