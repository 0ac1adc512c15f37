"""Exact nearest neighbours by dense and sparse dot products, one block of rows at a time."""

import numpy as np
from scipy import sparse

from covey.compute import devices
from covey.compute.arrays import Array, Matrix, Sparse, stochastic
from covey.compute.cores import core_count, on_all_cores
from covey.disk.disk_cache import remembered
from covey.messages import progress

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
        from covey.metrics.neighbour_loops import collect

        queries, terms = _parts(vectors, terms)
        count = min(count, len(self._vectors))
        if self._needs_device(len(queries)):
            return self._on_device((queries, terms), count)
        rows, best = _lists(len(queries), count)

        def search_block(top: int) -> int:
            words = _csr_arrays(terms[top : top + _HEIGHT])
            for left in self._starts:
                collect(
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
        from covey.metrics.neighbour_loops import collect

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
                    collect(scores, top, max(left, top), True, rows, best)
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
        from covey.metrics.neighbour_loops import add_words

        skipped = max(0, first - left)
        scores = queries @ self._vectors[left + skipped : left + _WIDTH].T
        add_words(scores, words, _csr_arrays(self._postings[left]), skipped)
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
    return symmetric(affinity(*nearest_others(vectors, terms, neighbour_count(count, size)), size))


def symmetric(graph: Sparse) -> Sparse:
    """Give each link the mean of its weights in the two directions."""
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
