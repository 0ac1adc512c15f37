"""Turn word vectors into document vectors."""

from dataclasses import dataclass
from functools import cached_property

from covey.compute.arrays import squared_norms, stochastic, unit_rows
from covey.steps.state import State
from covey.steps.step import Stage, Step
from covey.text.terms import count_terms, index_of, tfidf


@dataclass(eq=False)
class PoolWords(Step):
    """Sum the features that earlier steps learned for a text's words, weighted by strength."""

    name = "pool"
    stage = Stage.BASELINES

    def fit(self, state: State) -> State:
        self.words_, self.vectors_ = state.vocabulary, state.word_vectors
        self.word_weights_ = state.word_strengths
        return self.transform(state)

    @cached_property
    def index(self) -> dict[str, int]:
        return index_of(self.words_)

    def transform(self, state: State) -> State:
        weights = tfidf(count_terms(state.tokens, self.index), self.word_weights_)
        return state.adding(vectors=unit_rows(weights @ self.vectors_))


@dataclass(eq=False)
class MeanOfWords(Step):
    """The plain mean of a text's word vectors."""

    name = "mean of words"
    stage = Stage.BASELINES

    def transform(self, state: State) -> State:
        return state.adding(vectors=stochastic(state.term_counts) @ state.word_vectors)


@dataclass(eq=False)
class Centre(Step):
    """Subtract the training mean and scale to length 1. A zero vector stays zero."""

    name = "centre"
    stage = Stage.BASELINES

    def fit(self, state: State) -> State:
        self.mean_ = state.vectors.mean(axis=0)
        return self.transform(state)

    def transform(self, state: State) -> State:
        filled = squared_norms(state.vectors) > 0
        return state.adding(vectors=unit_rows((state.vectors - self.mean_) * filled[:, None]))
