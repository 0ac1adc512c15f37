"""The neighbour search's compiled loops. Numba is slow to load, so only a search imports this."""

import numpy as np
from numba import njit

from covey.compute.arrays import Array


@njit(cache=True, nogil=True)
def add_words(
    scores: Array, terms: tuple[Array, ...], postings: tuple[Array, ...], skipped: int
) -> None:
    starts, words, weights = terms
    posting_starts, holders, held = postings
    for query in range(len(scores)):
        for entry in range(starts[query], starts[query + 1]):
            word = words[entry]
            for posting in range(posting_starts[word], posting_starts[word + 1]):
                if holders[posting] >= skipped:
                    scores[query, holders[posting] - skipped] += weights[entry] * held[posting]


@njit(cache=True, nogil=True)
def collect(scores: Array, top: int, left: int, mirror: bool, rows: Array, best: Array) -> None:
    """Offer each score to its query's list. With `mirror`, offer each pair once, to both rows.

    Every list gets its candidates in rising order, so a tie always goes to the earlier row.
    """

    def insert(owner: int, row: int, score: float) -> float:
        """Put a row into a sorted list, and return the score that the next one must beat."""
        place = best.shape[1] - 1
        while place > 0 and best[owner, place - 1] < score:
            best[owner, place], rows[owner, place] = best[owner, place - 1], rows[owner, place - 1]
            place -= 1
        best[owner, place], rows[owner, place] = score, row
        return best[owner, -1]

    width = scores.shape[1]
    floors = best[left : left + width, -1].copy() if mirror else np.full(width, np.inf, np.float32)
    for line in range(len(scores)):
        query, of_query = top + line, scores[line]
        floor = best[query, -1]
        for start in range(max(0, query + 1 - left) if mirror else 0, width, 64):
            chunk, limits = of_query[start : start + 64], floors[start : start + 64]
            hits = 0
            for place in range(len(chunk)):  # has no branch, so that it is vectorised
                hits += (chunk[place] > floor) | (chunk[place] > limits[place])
            for place in range(len(chunk) if hits else 0):
                row = left + start + place
                if chunk[place] > floor:
                    floor = insert(query, row, chunk[place])
                if chunk[place] > limits[place]:
                    limits[place] = insert(row, query, chunk[place])
