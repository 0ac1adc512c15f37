"""The draw that both Gibbs samplers make."""

from numba import njit

from covey.compute.arrays import Array


@njit(cache=True, fastmath=True)
def draw(weights: Array, uniform: float) -> int:
    """Return an index with probability proportional to its weight, given a number in [0, 1)."""
    left = uniform * weights.sum()
    for index in range(len(weights)):
        left -= weights[index]
        if left < 0:
            return index
    return int(weights.argmax())  # rounding left a remainder
