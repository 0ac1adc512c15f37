"""Exact nearest neighbours by dense and sparse dot products, one block of rows at a time."""

import numpy as np
from scipy import sparse

from covey import devices, progress
from covey.arrays import Array, Matrix, Sparse, stochastic
from covey.cores import core_count, on_all_cores
from covey.deferred import compiled
from covey.disk_cache import remembered

_HEIGHT = 512
_WIDTH = 4096
_DEVICE_PAIRS = 10**8  # fewer are searched sooner than they are sent to a graphics card
_MAX_PARTS = 8  # each holds a list of neighbours for every row


class Index:
    """Rows to search. Similarity is the dot product of `vectors` plus that of `terms`.

    Either part may be missing, and sparse `vectors` stand in for `terms`.
    """

    def __init__(self, vectors: Matrix, terms: Sparse = None) -> None:
        self._vectors, self._terms = _parts(vectors, terms)
        self._starts = range(0, len(self._vectors), _WIDTH)
        self._postings = {
            start: self._terms[start : start + _WIDTH].T.tocsr() for start in self._starts
        }

    def search(self, vectors: Matrix, terms: Sparse = None, *, count: int) -> tuple[Array, Array]:
        """Return each query's `count` nearest rows and their similarities, nearest first."""
        queries, terms = _parts(vectors, terms)
        count = min(count, len(self._vectors))
        if self._needs_device(len(queries)):
            return self._on_device((queries, terms), count)
        rows, best = _lists(len(queries), count)

        def search_block(top: int) -> int:
            words = _csr_arrays(terms[top : top + _HEIGHT])
            for left in self._starts:
                _collect(
                    self._scores(queries[top : top + _HEIGHT], words, left),
                    top,
                    left,
                    False,
                    rows,
                    best,
                )
            return top + _HEIGHT

        for done in on_all_cores(search_block, range(0, len(queries), _HEIGHT)):
            progress.advance(min(1, done / len(queries)))
        return rows, best

    def search_itself(self, count: int) -> tuple[Array, Array]:
        """Like `search` with the rows as queries, but skip each row itself, in half the time."""
        size = len(self._vectors)
        count = min(count, size - 1)
        if self._needs_device(size):
            return self._on_device(None, count)
        tops = range(0, size if count else 0, _HEIGHT)

        def search_part(part: int) -> tuple[Array, Array]:
            rows, best = _lists(size, count)
            for top in tops[part::parts]:
                words = _csr_arrays(self._terms[top : top + _HEIGHT])
                for left in self._starts[top // _WIDTH :]:
                    scores = self._scores(self._vectors[top : top + _HEIGHT], words, left, top)
                    _collect(scores, top, max(left, top), True, rows, best)
                if part == 0:
                    progress.advance(1 - (1 - top / size) ** 2)
            return rows, best

        parts = max(1, min(core_count(), _MAX_PARTS, len(tops)))
        rows, best = map(np.hstack, zip(*on_all_cores(search_part, range(parts)), strict=True))
        order = np.lexsort((rows, -best))[:, :count]
        return np.take_along_axis(rows, order, 1), np.take_along_axis(best, order, 1)

    def _needs_device(self, queries: int) -> bool:
        return queries * len(self._vectors) >= _DEVICE_PAIRS and devices.device() != devices.CPU

    def _on_device(self, queries: tuple[Array, Sparse] | None, count: int) -> tuple[Array, Array]:
        from covey.metrics.device_search import search

        return search((self._vectors, self._terms), queries, count, devices.device())

    def _scores(self, queries: Array, words: tuple[Array, ...], left: int, first: int = 0) -> Array:
        """Return the similarities to the rows of the tile at `left`, from row `first` on."""
        skipped = max(0, first - left)
        scores = queries @ self._vectors[left + skipped : left + _WIDTH].T
        _add_words(scores, words, _csr_arrays(self._postings[left]), skipped)
        return scores


@remembered
def nearest_others(vectors: Matrix, terms: Sparse, count: int) -> tuple[Array, Array]:
    """Return each row's `count` nearest other rows and their similarities, nearest first."""
    return Index(vectors, terms).search_itself(count)


def link(rows: Array, weights: Array, size: int) -> Sparse:
    """Return the sparse matrix that has `weights` in the columns `rows`."""
    starts = np.arange(len(rows) + 1) * rows.shape[1]
    return sparse.csr_matrix((weights.ravel(), rows.ravel(), starts), shape=(len(rows), size))


def affinity(rows: Array, similarities: Array, size: int) -> Sparse:
    """Link queries to their neighbours by squared similarity, each row summing to 1."""
    return stochastic(link(rows, np.maximum(similarities, 1e-3) ** 2, size))


def neighbour_graph(vectors: Matrix, terms: Sparse = None, *, count: int) -> Sparse:
    """Return the symmetric graph that links each row to its nearest others."""
    size = vectors.shape[0]
    graph = affinity(*nearest_others(vectors, terms, neighbour_count(count, size)), size)
    return ((graph + graph.T) / 2).tocsr()


def neighbour_count(wanted: int, size: int) -> int:
    """Cap the neighbours in a small corpus, where the usual number would span every subject."""
    return max(1, min(wanted, round(size**0.5) - 1))


def _parts(vectors: Matrix, terms: Sparse) -> tuple[Array, Sparse]:
    size = vectors.shape[0]
    if sparse.issparse(vectors):
        return np.zeros((size, 0), np.float32), vectors
    if terms is None:
        terms = sparse.csr_matrix((size, 1), dtype=np.float32)
    return np.ascontiguousarray(vectors, np.float32), terms


def _csr_arrays(matrix: Sparse) -> tuple[Array, ...]:
    return matrix.indptr, matrix.indices, matrix.data


def _lists(size: int, count: int) -> tuple[Array, Array]:
    return np.zeros((size, count), np.int32), np.full((size, count), -np.inf, np.float32)


@compiled()
def _add_words(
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


@compiled()
def _collect(scores: Array, top: int, left: int, mirror: bool, rows: Array, best: Array) -> None:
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
        query, own = top + line, scores[line]
        floor = best[query, -1]
        for start in range(max(0, query + 1 - left) if mirror else 0, width, 64):
            chunk, limits = own[start : start + 64], floors[start : start + 64]
            hits = 0
            for place in range(len(chunk)):  # has no branch, so that it is vectorised
                hits += (chunk[place] > floor) | (chunk[place] > limits[place])
            for place in range(len(chunk) if hits else 0):
                row = left + start + place
                if chunk[place] > floor:
                    floor = insert(query, row, chunk[place])
                if chunk[place] > limits[place]:
                    limits[place] = insert(row, query, chunk[place])
