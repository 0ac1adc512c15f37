"""The merges that are worth asking about: the nodes of a tree over the subjects."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from covey.compute.arrays import Array

_REFUSAL = 0.3  # taken off the likeness of subjects that were called different
_LOPSIDED = 5


@dataclass(frozen=True)
class Merge:
    """Two lists of subjects. `gain` is the rows that would join the largest of them."""

    left: list[int]
    right: list[int]
    likeness: float
    refused: float
    gain: float


def merges(likeness: Array, sizes: Array, refused: Array) -> Iterator[Merge]:
    """Join subjects by average linkage. `refused` is how far each pair has had a no, 0 to 1.

    One yes to a high node does the work of many, which a person who thinks in broad subjects needs.
    """
    bonds, refused = likeness - _REFUSAL * refused.clip(0, 1), refused.copy()
    np.fill_diagonal(bonds, -np.inf)
    groups, sizes, largest = [[n] for n in range(len(sizes))], sizes.copy(), sizes.copy()
    for _ in range(len(sizes) - 1):
        a, b = divmod(int(bonds.argmax()), len(sizes))
        total, largest[a] = sizes[a] + sizes[b], max(largest[a], largest[b])
        # A yes about a small side says little about the subjects within the large one.
        gain = min(total - largest[a], _LOPSIDED * min(sizes[a], sizes[b]))
        yield Merge(groups[a], groups[b], float(bonds[a, b]), float(refused[a, b]), float(gain))
        bonds[a] = bonds[:, a] = (sizes[a] * bonds[a] + sizes[b] * bonds[b]) / total
        bonds[b] = bonds[:, b] = bonds[a, a] = -np.inf
        refused[a] = refused[:, a] = refused[a] + refused[b]
        groups[a], sizes[a] = groups[a] + groups[b], total
