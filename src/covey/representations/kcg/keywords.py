"""Choose each document's keywords with a topic model of the training corpus."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from covey.compute.arrays import Array, Sparse, stack
from covey.messages.errors import check_choice
from covey.metrics.neighbours import link
from covey.representations.topics.factors import nmf_topics, nmf_weights
from covey.representations.topics.lda import lda_topics, lda_weights
from covey.steps.state import State
from covey.steps.step import Stage, Step, rank_of
from covey.text.terms import inverse_frequency, tfidf

_MODELS: dict[str, Any] = {"nmf": (nmf_topics, nmf_weights), "lda": (lda_topics, lda_weights)}
_BLOCK = 256


@dataclass(eq=False)
class Keywords(Step):
    """A document's keywords are those of its words that are among its topics' `count` likeliest.

    With `distinctive`, a word's likelihood is divided by the root of that in the whole corpus.
    """

    name = "keywords"
    stage = Stage.GRAPH_BUILD
    model: str = "nmf"
    count: int = 50
    rank: int | None = None
    distinctive: bool = True

    def __post_init__(self) -> None:
        check_choice("keyword_model", self.model, _MODELS)

    def fit(self, state: State) -> State:
        self.idf_ = inverse_frequency(state.term_counts)
        self.topics_ = _MODELS[self.model][0](
            self._input(state), rank_of(self.rank, state), state.seed
        )
        weights = self._topic_weights(state)
        if self.distinctive:
            self.background_ = np.sqrt(weights.mean(axis=0) @ self.topics_ + 1e-9)
        return self._with_keywords(state, weights)

    def transform(self, state: State) -> State:
        return self._with_keywords(state, self._topic_weights(state))

    def _topic_weights(self, state: State) -> Array:
        return _MODELS[self.model][1](self._input(state), self.topics_)

    def _with_keywords(self, state: State, weights: Array) -> State:
        topics = self.topics_ / self.background_ if self.distinctive else self.topics_
        size = self.topics_.shape[1]
        count = min(self.count, size)
        blocks = []
        for start in range(0, len(weights), _BLOCK):
            likelihoods = weights[start : start + _BLOCK] @ topics
            top = np.argpartition(-likelihoods, count - 1, axis=1)[:, :count]
            blocks.append(link(top, np.ones(top.shape, np.float32), size))
        return state.adding(keywords=stack(blocks).multiply(state.term_counts.sign()).tocsr())

    def _input(self, state: State) -> Sparse:
        return tfidf(state.term_counts, self.idf_) if self.model == "nmf" else state.term_counts
