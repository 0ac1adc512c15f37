"""D2 clustering (Ye et al., 2017): k-means for distributions over word vectors.

A text is its words' vectors with TF-IDF weights; a centre is a few equally weighted points; the
distance is the entropic approximation of the squared 2-Wasserstein distance.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numba import njit
from scipy import sparse

from covey.compute.arrays import Array, Sparse, row_sums, squared_norms, stochastic, unit_rows
from covey.compute.cores import on_all_cores
from covey.grouping.centres import fill_empty, margin
from covey.grouping.kmeans import KMeans
from covey.messages import progress
from covey.steps.state import State
from covey.text.terms import inverse_frequency, tfidf


@njit(cache=True, nogil=True, fastmath=True)
def transport(weights: Array, kernel: Array, rounds: int) -> Array:
    """Return Sinkhorn's plan from weighted words to equal points, for kernel exp(-cost / blur)."""
    words, points = kernel.shape
    left, right = np.ones(words), np.ones(points)
    for _ in range(rounds):
        arriving = np.zeros(points)
        for word in range(words):
            reach = 0.0
            for point in range(points):
                reach += kernel[word, point] * right[point]
            left[word] = weights[word] / reach
            for point in range(points):
                arriving[point] += kernel[word, point] * left[word]
        right = 1 / (points * arriving)
    return left.reshape(-1, 1) * kernel * right


@njit(cache=True, nogil=True)
def _to_centre(
    starts: Array, words: Array, weights: Array, costs: Array, kernel: Array, moved: Array
) -> Array:
    """Return each text's cost of moving to one centre, and add its plan to `moved`."""
    totals = np.zeros(len(starts) - 1)
    for text in range(len(totals)):
        entries = slice(starts[text], starts[text + 1])
        if starts[text + 1] > starts[text]:
            plan = transport(weights[entries], kernel[words[entries]], 10)
            for row, word in enumerate(words[entries]):
                for point in range(plan.shape[1]):
                    totals[text] += plan[row, point] * costs[word, point]
                    moved[word, point] += plan[row, point]
    return totals


@dataclass(eq=False)
class Wasserstein(KMeans):
    """Start from k-means on mean vectors; then move barycentres and reassign in turn."""

    name = "Wasserstein clustering"
    support: int = 16
    max_words: int = 48
    blur: float = 0.05
    iterations: int = 8

    def fit(self, state: State) -> State:
        self.words_, self.idf_ = state.vocabulary, inverse_frequency(state.term_counts)
        labels = self.partition(state)
        count = labels.max() + 1
        texts, vectors = self._distributions(state), unit_rows(state.word_vectors)
        random = np.random.default_rng(state.seed)
        starts = []
        for group in range(count):
            mass = row_sums(texts[labels == group].T).astype(np.float64) + 1e-12
            starts.append(vectors[random.choice(len(mass), self.support, p=mass / mass.sum())])
        # The noise parts points that start on the same word.
        self.barycentres_ = np.array(starts) + random.normal(0, 0.01, np.shape(starts))
        for done in range(self.iterations):
            for group, centre in enumerate(self.barycentres_):
                for _ in range(2):
                    moved = self._move(texts[labels == group], vectors, centre)[1]
                    if moved.any():
                        centre[:] = moved.T @ vectors / moved.sum(axis=0)[:, None]
            placed = self._place(state, texts)
            labels = fill_empty(placed.groups, count)
            progress.advance(done / self.iterations)
        return placed.adding(groups=labels)

    @cached_property
    def idf(self) -> dict[str, float]:
        return dict(zip(self.words_, self.idf_, strict=True))

    def transform(self, state: State) -> State:
        return self._place(state, self._distributions(state))

    def _place(self, state: State, texts: Sparse) -> State:
        vectors = unit_rows(state.word_vectors)
        costs = on_all_cores(
            lambda centre: self._move(texts, vectors, centre)[0], list(self.barycentres_)
        )
        table = np.column_stack([*costs, np.full(texts.shape[0], np.inf)])
        near, far = np.sqrt(np.partition(table, 1, axis=1)[:, :2].T)
        return state.adding(
            groups=table.argmin(axis=1), confidence=margin(near, far).astype(np.float32)
        )

    def _move(self, texts: Sparse, vectors: Array, centre: Array) -> tuple[Array, Array]:
        costs = np.maximum(
            squared_norms(vectors)[:, None] + squared_norms(centre) - 2 * vectors @ centre.T, 0
        )
        moved = np.zeros_like(costs)
        kernel = np.exp(-costs / self.blur)
        return _to_centre(texts.indptr, texts.indices, texts.data, costs, kernel, moved), moved

    def _distributions(self, state: State) -> Sparse:
        """Keep each text's `max_words` heaviest words, with weights that sum to 1."""
        rarest = self.idf_.max()
        weights = tfidf(
            state.term_counts, np.array([self.idf.get(word, rarest) for word in state.vocabulary])
        )
        rows = np.repeat(np.arange(weights.shape[0]), np.diff(weights.indptr))
        order = np.lexsort((-weights.data, rows))
        kept = order[np.arange(len(rows)) - weights.indptr[rows] < self.max_words]
        entries = weights.data[kept], (rows[kept], weights.indices[kept])
        return stochastic(sparse.csr_matrix(entries, weights.shape))
