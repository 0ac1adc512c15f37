"""Pairs of words that stand near one another in a text."""

import numpy as np

from covey.compute.arrays import Array


def window_pairs(ids: Array, starts: Array, window: int) -> tuple[Array, Array, Array]:
    """Return the two words and the text of each pair of different words at most `window` apart."""
    text_of = np.repeat(np.arange(len(starts) - 1, dtype=np.int32), np.diff(starts))
    by_gap = []
    for gap in range(1, window + 1):
        near = np.flatnonzero((text_of[gap:] == text_of[:-gap]) & (ids[gap:] != ids[:-gap]))
        by_gap.append((ids[near], ids[near + gap], text_of[near]))
    first, second, texts = (np.concatenate(part) for part in zip(*by_gap, strict=True))
    return first, second, texts
