"""Let the texts nearest to a cluster's description stand as its examples."""

from collections.abc import Mapping

import numpy as np

from covey.compute.arrays import Array, unit_rows
from covey.messages.errors import CoveyError
from covey.representations.encode import EncoderStep
from covey.steps.state import State

_EXAMPLES = 5
_MIN_COSINE = 0.25
_NEARLY = 0.75  # of the best cosine


def guide_with_descriptions(
    state: State, descriptions: Mapping[int, str], encoding: EncoderStep
) -> Array:
    """Return the guide of some encoded texts, with a few more examples for each described class."""
    mean = state.vectors.mean(axis=0)
    described = encoding.encode(list(descriptions.values()))
    cosines = unit_rows(described - mean) @ unit_rows(state.vectors - mean).T
    guide, classes, best = np.array(state.guide), list(descriptions), cosines.max(axis=1)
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
