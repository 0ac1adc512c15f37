"""Steps that use pretrained word vectors."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from covey.compute.arrays import Array, Sparse, row_sums, scale_rows, stochastic, unit_rows
from covey.encoders.word_vectors import load_word_vectors
from covey.steps.state import State
from covey.steps.step import Stage, Step
from covey.text.terms import count_terms, index_of, vocabulary_of
from covey.text.words import tokenise


def look_up(tokens: list[list[str]], source: str) -> tuple[list[str], Sparse, Array]:
    """Return the words of these texts that have a vector, their counts, and their vectors."""
    rows, vectors = load_word_vectors(source)
    words = [word for word in vocabulary_of(tokens) if word in rows]
    known = vectors[[rows[word] for word in words]] if words else np.zeros_like(vectors[:1])
    return words or [""], count_terms(tokens, index_of(words)), known


def mean_word_vectors(texts: list[str], source: str) -> Array:
    """Encode texts as the mean of their words' vectors."""
    _, counts, vectors = look_up(tokenise(texts, stem=False), source)
    return stochastic(counts) @ vectors


@dataclass(eq=False)
class LookUp(Step):
    """Find the pretrained vector of each word, whether or not the training texts had it."""

    name = "word vectors"
    stage = Stage.BASELINES
    source: str

    def transform(self, state: State) -> State:
        words, counts, vectors = look_up(state.tokens, self.source)
        return state.adding(vocabulary=words, term_counts=counts, word_vectors=vectors)


@dataclass(eq=False)
class SmoothInverseFrequency(Step):
    """Average with weights a / (a + p(word)), then remove the first singular direction."""

    name = "SIF"
    stage = Stage.BASELINES
    smoothing: float = 1e-3

    def fit(self, state: State) -> State:
        counts = Counter(chain.from_iterable(state.tokens))
        self.words_ = sorted(counts)
        self.shares_ = np.array([counts[word] for word in self.words_]) / max(1, counts.total())
        averages = self._averages(state)
        self.common_ = np.linalg.eigh(averages.T @ averages)[1][:, -1]
        return self.transform(state)

    @cached_property
    def share(self) -> dict[str, float]:
        return dict(zip(self.words_, self.shares_, strict=True))

    def transform(self, state: State) -> State:
        averages = self._averages(state)
        return state.adding(
            vectors=unit_rows(averages - np.outer(averages @ self.common_, self.common_))
        )

    def _averages(self, state: State) -> Array:
        shares = np.array([self.share.get(word, 0.0) for word in state.vocabulary])
        weighted = scale_rows(state.word_vectors, 1 + shares / self.smoothing)
        return scale_rows(state.term_counts @ weighted, row_sums(state.term_counts))
