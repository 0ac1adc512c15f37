"""Exact nearest neighbours by dense and sparse dot products, one block of rows at a time."""

import numpy as np
from numba import njit
from scipy import sparse

from covey import progress
from covey.arrays import Array, Matrix, Sparse, stochastic
from covey.cores import on_all_cores

_BLOCK_CELLS = 2**23


class Index:
    """Rows to search. Similarity is the dot product of `vectors` plus that of `terms`.

    Either part may be missing, and sparse `vectors` stand in for `terms`.
    """

    def __init__(self, vectors: Matrix, terms: Sparse = None) -> None:
        self._vectors, terms = _parts(vectors, terms)
        self._postings = terms.T.tocsr()

    def search(
        self, vectors: Matrix, terms: Sparse = None, *, count: int, own_rows: Array | None = None
    ) -> tuple[Array, Array]:
        """Return each query's `count` nearest rows and their similarities, nearest first.

        `own_rows` gives each query a row to skip: itself, when the queries are in the index.
        """
        queries, terms = _parts(vectors, terms)
        size = len(self._vectors)
        count = min(count, size - (own_rows is not None))
        skipped = np.full(len(queries), -1) if own_rows is None else own_rows
        rows = np.zeros((len(queries), count), np.int32)
        similarities = np.full((len(queries), count), -np.inf, np.float32)
        height = max(16, min(512, _BLOCK_CELLS // size))

        def search_block(start: int) -> int:
            block = slice(start, start + height)
            _select(
                queries[block] @ self._vectors.T,
                _csr_arrays(terms[block]),
                _csr_arrays(self._postings),
                skipped[block].astype(np.int64),
                rows[block],
                similarities[block],
            )
            return start + height

        if count:
            for done in on_all_cores(search_block, range(0, len(queries), height)):
                progress.advance(min(1, done / len(queries)))
        return rows, similarities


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
    found = Index(vectors, terms).search(
        vectors, terms, count=neighbour_count(count, size), own_rows=np.arange(size)
    )
    graph = affinity(*found, size)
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


def _csr_arrays(matrix: Sparse) -> tuple[Array, Array, Array]:
    return matrix.indptr, matrix.indices, matrix.data


@njit(nogil=True, cache=True)
def _select(
    block: Array,
    terms: tuple[Array, Array, Array],
    postings: tuple[Array, Array, Array],
    skipped: Array,
    rows: Array,
    best: Array,
) -> None:
    """Add the sparse products to `block`, then keep each row's largest values, in order."""
    starts, words, weights = terms
    posting_starts, holders, held = postings
    last = best.shape[1] - 1
    for query in range(len(block)):
        scores = block[query]
        for entry in range(starts[query], starts[query + 1]):
            word = words[entry]
            for posting in range(posting_starts[word], posting_starts[word + 1]):
                scores[holders[posting]] += weights[entry] * held[posting]
        if skipped[query] >= 0:
            scores[skipped[query]] = -np.inf
        floor = best[query, last]
        for row in range(len(scores)):
            score = scores[row]
            if score > floor:
                place = last
                while place > 0 and best[query, place - 1] < score:
                    best[query, place] = best[query, place - 1]
                    rows[query, place] = rows[query, place - 1]
                    place -= 1
                best[query, place] = score
                rows[query, place] = row
                floor = best[query, last]
