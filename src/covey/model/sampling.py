"""Choose the texts of a large corpus that a fit sees."""

import heapq
from functools import partial

import numpy as np

from covey.arrays import Array
from covey.grouping.shortcut import Shortcut
from covey.steps import State, Step
from covey.text.near_duplicates import originals
from covey.text.words import PYSTEMMER, tokenise

_TEXTS_PER_CLUSTER = 20
_MOST_WITH_COPIES = 5  # times the sample
_BLOCK = 50_000


def sample_of(steps: list[Step], state: State, language: str, earlier: Array) -> Array:
    """Return the first texts, which their hashes make a random sample, and those that must be in.

    Those are guiding rows, and a few texts for each description and each `earlier` cluster, which
    is given for each text, as -1 for none.
    """
    size = next((step.sample for step in steps if isinstance(step, Shortcut)), len(state.texts))
    size = max(size, _TEXTS_PER_CLUSTER * (state.n_clusters or 0))
    if len(state.texts) <= size:
        return np.arange(len(state.texts))
    # Near-copies do not count, or a flood of them would crowd the other subjects out.
    first = originals(state.texts[: _MOST_WITH_COPIES * size])
    counted = np.cumsum(first == np.arange(len(first)))
    parts = [np.flatnonzero(counted <= size), np.flatnonzero(state.guide >= 0)]
    for cluster in np.unique(earlier[earlier >= 0]):
        parts.append(np.flatnonzero(earlier == cluster)[:_TEXTS_PER_CLUSTER])
    return np.unique(np.concatenate([*parts, *_described(state, language)]))


def _described(state: State, language: str) -> list[Array]:
    """Return, for each description, the texts that share most words with it for their length."""
    stems = partial(tokenise, language=language, stemmer=PYSTEMMER)
    wanted = list(map(set, stems(state.descriptions.values())))
    best: list[list[tuple[float, int]]] = [[] for _ in wanted]
    for start in range(0, len(state.texts) * bool(wanted), _BLOCK):
        texts = stems(state.texts[start : start + _BLOCK])
        for words, found in zip(wanted, best, strict=True):
            matches = (
                (shared / len(own) ** 0.5, row)
                for row, own in enumerate(texts, start)
                if (shared := len(words.intersection(own)))
            )
            found[:] = heapq.nlargest(_TEXTS_PER_CLUSTER, [*found, *matches])
    return [np.array([row for _, row in found], np.int64) for found in best]
