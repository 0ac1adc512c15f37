"""Step one: link the words that share a sliding window."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from covey.compute.arrays import Array, Sparse, row_sums
from covey.messages.errors import check_choice
from covey.steps.state import State
from covey.steps.step import Stage, Step
from covey.text.pairs import window_pairs
from covey.text.terms import index_of, vocabulary_of, word_ids


def co_occurrence(ids: Array, starts: Array, size: int, window: int) -> Sparse:
    """Return the symmetric matrix of how often two words stand at most `window` apart."""
    first, second, _ = window_pairs(ids, starts, window)
    once = sparse.csr_matrix((np.ones(len(first), np.float32), (first, second)), (size, size))
    return (once + once.T).tocsr()


def weigh_edges(counts: Sparse, weights: str) -> Sparse:
    """Return the adjacency matrix M: 1 per edge, the counts c, or c_uv / sqrt(c_u c_v)."""
    check_choice("edge_weights", weights, ["normalised", "count", "binary"])
    if weights != "normalised":
        return counts if weights == "count" else counts.sign()
    scale = sparse.diags(np.maximum(row_sums(counts), 1) ** -0.5)
    return (scale @ counts @ scale).tocsr()


@dataclass(eq=False)
class WordGraph(Step):
    """Count co-occurrences between the `max_words` commonest words. The rest count as unseen."""

    name = "graph build"
    stage = Stage.GRAPH_BUILD
    window: int = 20
    max_words: int = 30_000

    def fit(self, state: State) -> State:
        words = vocabulary_of(state.tokens, most=self.max_words) or [""]
        counts = co_occurrence(*word_ids(state.tokens, index_of(words)), len(words), self.window)
        self.words_, self.graph_ = words, counts
        return state.adding(vocabulary=words, word_graph=counts)

    def update(self, state: State) -> State:
        """Add the new texts' edges, and their words after the old ones while there is room."""
        known = set(self.words_)
        unseen = [[word for word in words if word not in known] for words in state.tokens]
        self.words_ = self.words_ + vocabulary_of(
            unseen, most=max(0, 2 * self.max_words - len(known))
        )
        size = len(self.words_)
        self.graph_.resize(size, size)
        self.graph_ = self.graph_ + co_occurrence(
            *word_ids(state.tokens, index_of(self.words_)), size, self.window
        )
        return state.adding(vocabulary=self.words_, word_graph=self.graph_)

    def transform(self, state: State) -> State:
        return state  # an unseen text brings its own edges to the encoder
