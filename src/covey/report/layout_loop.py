"""The compiled loop of the layout. Numba is slow to load, so only a new layout imports this."""

from numba import njit

from covey.compute.arrays import Array

_REPULSIONS = 4


@njit(cache=True, nogil=True, fastmath=True)
def settle(points: Array, starts: Array, neighbours: Array, rounds: int) -> None:
    """Descend UMAP's loss for the kernel 1 / (1 + d^2), with one drawn edge per point and round."""
    size, state = len(points), 1
    for done in range(rounds):
        rate = 1 - done / rounds
        for point in range(size):
            degree = starts[point + 1] - starts[point]
            for draw in range((1 + _REPULSIONS) * (degree > 0)):
                state = state * 1664525 + 1013904223 & 0xFFFFFFFF
                other = (
                    state * size >> 32
                    if draw
                    else neighbours[starts[point] + (state * degree >> 32)]
                )
                x, y = points[point, 0] - points[other, 0], points[point, 1] - points[other, 1]
                square = x * x + y * y
                force = (2 / (0.1 + square) if draw else -1) * rate / (1 + square)
                points[point, 0] += force * x
                points[point, 1] += force * y
                if not draw:
                    points[other, 0] -= force * x
                    points[other, 1] -= force * y
