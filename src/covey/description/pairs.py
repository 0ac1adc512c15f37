"""Name a cluster by two keywords where any one phrase would be true of only a part of it."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from covey.compute.arrays import Array

KEYWORDS = 6  # of a cluster, from the best on
_MIN_TEXTS = 10  # of fewer, any two keywords would each suit some
_GAIN = 1.17  # which about one cluster in twelve reaches


def better_pair(keywords: Sequence[str], cosines: Array) -> tuple[str, str] | None:
    """Return two keywords that cover a cluster clearly better than its name or any one keyword.

    `cosines` has a row for the name, then one for each keyword, and a column for each text. A pair
    covers a text as well as the nearer of its keywords does.
    """
    if len(keywords) < 2 or cosines.shape[1] < _MIN_TEXTS:
        return None
    coverage = {
        (first, second): np.maximum(to_first, to_second).mean()
        for (first, to_first), (second, to_second) in combinations(
            zip(keywords, cosines[1:], strict=True), 2
        )
    }
    best = max(coverage, key=coverage.__getitem__)
    return best if coverage[best] > _GAIN * cosines.mean(axis=1).max() > 0 else None
