"""Choose the texts of a large corpus that a fit sees."""

import heapq
from collections.abc import Iterable
from functools import partial

import numpy as np

from covey.compute.arrays import Array
from covey.steps.state import State
from covey.text.near_duplicates import originals
from covey.text.words import PYSTEMMER, tokenise

_TEXTS_PER_CLUSTER = 20
_MOST_WITH_COPIES = 5  # times the sample
_BLOCK = 50_000


def sample_of(
    state: State, size: int, descriptions: Iterable[str], earlier_clusters: Iterable[Array]
) -> Array:
    """Return the first texts, which their hashes make a random sample, and those that must be in.

    Those are the guide's examples, and a few texts for each description and for each of the
    `earlier_clusters`, which are given as the places of their texts.
    """
    size = max(size, _TEXTS_PER_CLUSTER * (state.n_clusters or 0))
    if len(state.texts) <= size:
        return np.arange(len(state.texts))
    # Near-copies do not count, or a flood of them would crowd the other subjects out.
    first = originals(state.texts[: _MOST_WITH_COPIES * size])
    parts = [np.flatnonzero(np.cumsum(first == np.arange(len(first))) <= size)]
    parts += [places[:_TEXTS_PER_CLUSTER] for places in earlier_clusters]
    if state.guide is not None:
        parts += [np.flatnonzero(state.guide >= 0), *_best_matches(state, descriptions)]
    return np.unique(np.concatenate(parts))


def _best_matches(state: State, descriptions: Iterable[str]) -> list[Array]:
    """Return, for each description, the texts that share most words with it for their length."""
    stems = partial(tokenise, language=state.language, stemmer=PYSTEMMER)
    wanted = list(map(set, stems(descriptions)))
    if not wanted:
        return []
    best: list[list[tuple[float, int]]] = [[] for _ in wanted]
    for start in range(0, len(state.texts), _BLOCK):
        texts = stems(state.texts[start : start + _BLOCK])
        for words, leaders in zip(wanted, best, strict=True):
            matches = (
                (shared / len(text) ** 0.5, place)
                for place, text in enumerate(texts, start)
                if (shared := len(words.intersection(text)))
            )
            leaders[:] = heapq.nlargest(_TEXTS_PER_CLUSTER, [*leaders, *matches])
    return [np.array([place for _, place in leaders], np.int64) for leaders in best]
