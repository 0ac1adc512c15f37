"""Let the texts nearest to a cluster's description stand as its examples."""

import numpy as np

from covey.arrays import Array
from covey.errors import CoveyError

_EXAMPLES = 5
_MIN_COSINE = 0.25
_NEARLY = 0.75  # of the best cosine


def with_nearest(guide: Array, descriptions: dict[int, str], cosines: Array) -> Array:
    """Return the guide with a few more examples for each class, given classes x texts cosines."""
    guide, classes, best = guide.copy(), list(descriptions), cosines.max(axis=1)
    if best.min() < _MIN_COSINE:
        unmatched = descriptions[classes[best.argmin()]]
        raise CoveyError(
            f"No text is like {unmatched!r}. Reword that description, or leave it out."
        )
    for turn in range(max(1, min(_EXAMPLES, len(guide) // (4 * len(classes))))):
        for place in np.argsort(-best):
            free = np.where(guide < 0, cosines[place], -np.inf)
            if free.max() > (_NEARLY * best[place] if turn else -np.inf):
                guide[free.argmax()] = classes[place]
    if not np.isin(classes, guide).all():
        raise CoveyError("No text is left for a described cluster. Describe fewer, or label fewer.")
    return guide
