"""A mixture model over each text's own words and vector, which corrects the graph's borders."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from covey.compute.arrays import (
    Array,
    Sparse,
    dense,
    group_means,
    membership,
    row_sums,
    stack,
    stochastic,
    unit_rows,
)
from covey.grouping.centres import margin, two_nearest
from covey.steps.state import State
from covey.steps.step import Stage, Step

_PRIOR_WORDS = 0.1  # per word of the vocabulary, spread like the words of the whole corpus
_WORD_WEIGHT = 2.0
_VECTOR_WEIGHT = 0.2  # components are far from independent, so their evidence is discounted
_SHRINKAGE = 0.1
_NEIGHBOUR_SHARE = 0.6
_BLOCK = 4096


class WordModel:
    """Each group's distribution over words, from words x groups counts of the texts with them."""

    def __init__(self, counts: Sparse) -> None:
        self.counts = counts
        frequency = row_sums(counts) + 1e-6
        self._prior = (_PRIOR_WORDS * len(frequency) * frequency / frequency.sum()).astype("f")
        self._totals = row_sums(counts.T) + self._prior.sum()
        self._lifts = counts.copy()  # ln(count + prior) - ln(prior), which is 0 for no count
        self._lifts.data = np.log1p(counts.data / np.repeat(self._prior, np.diff(counts.indptr)))

    @classmethod
    def of(cls, present: Sparse, labels: Array) -> WordModel:
        """Count the words of the texts in each group."""
        return cls((membership(labels, labels.max() + 1) @ present).T.tocsr())

    def scores(self, present: Sparse) -> Array:
        """Return ln p(words | group), texts x groups, up to a constant for each text."""
        return dense(present @ self._lifts) - np.outer(present.getnnz(axis=1), np.log(self._totals))

    def left_out(self, present: Sparse, labels: Array) -> Array:
        """Return each counted text's score in its own group, as if it had not been counted."""
        lengths = present.getnnz(axis=1)
        rows = np.repeat(np.arange(len(labels)), lengths)
        if not len(rows):
            return np.zeros(len(labels))
        others = np.asarray(self.counts[present.indices, labels[rows]]).ravel() - 1
        lifts = np.bincount(rows, np.log1p(others / self._prior[present.indices]), len(labels))
        return lifts - lengths * np.log(np.maximum(self._totals[labels] - lengths, 1e-3))


def predictiveness(present: Sparse, labels: Array) -> float:
    """Return the mean ln p(group) + weighted ln p(words | group), each text left out in turn."""
    shares = np.bincount(labels) / len(labels)
    words = WordModel.of(present, labels).left_out(present, labels)
    return float((words * _word_weights(present) + np.log(shares[labels])).mean())


@dataclass(eq=False)
class Refine(Step):
    """Move each text to the group that its words, its vector and its neighbours speak for.

    A text's own vote is softmax(ln size + 0.2 ln N(components) + 2 ln p(words) / sqrt(words)),
    with one covariance for all groups. Its neighbours' own votes count for 60%.
    """

    name = "refine"
    stage = Stage.GROUPING
    rounds: int = 4

    def fit(self, state: State) -> State:
        labels, present, walk = state.groups, state.term_counts.sign(), stochastic(state.graph)
        count, shares = labels.max() + 1, np.ones(len(labels), np.float32)
        if not self.rounds:  # the fitted texts' groups are then the only votes
            self._estimate(state.components, present, labels)
            self.votes_ = membership(labels, count).T.tocsr()
        for _ in range(self.rounds):
            self._estimate(state.components, present, labels)
            self.votes_ = self._own_votes(state.components, present, labels)
            labels, shares = self._decide(self.votes_, walk)
            if state.guide is not None:
                examples = state.guide >= 0
                labels[examples], shares[examples] = state.guide[examples], 1
            labels = _refilled(labels, state.groups)
        self.centres_ = unit_rows(group_means(state.vectors, labels, count))
        return self._placed(state, labels, shares)

    def transform(self, state: State) -> State:
        own_votes = self._own_votes(state.components, state.term_counts.sign())
        return self._placed(state, *self._decide(own_votes * bool(self.rounds), state.graph))

    def _estimate(self, components: Array, present: Sparse, labels: Array) -> None:
        sizes = np.bincount(labels)
        means = group_means(components, labels, len(sizes))
        spread = (residuals := components - means[labels]).T @ residuals / len(labels)
        # With few texts for its size, a covariance would only confirm the groups that it came from.
        shrinkage = min(1, _SHRINKAGE + len(spread) / len(labels))
        sphere = np.eye(len(spread)) * (np.trace(spread) / len(spread) + 1e-6)
        slopes = np.linalg.solve((1 - shrinkage) * spread + shrinkage * sphere, means.T)
        self.slopes_ = (_VECTOR_WEIGHT * slopes).astype(np.float32)
        self.offsets_ = (np.log(sizes + 1) - (means * self.slopes_.T).sum(axis=1) / 2).astype("f")
        self.words = WordModel.of(present, labels)
        self.word_counts_ = self.words.counts

    @cached_property
    def words(self) -> WordModel:
        return WordModel(self.word_counts_)

    def _own_votes(self, components: Array, present: Sparse, labels: Array | None = None) -> Sparse:
        """Return texts x groups probabilities, without the negligible ones."""
        votes = []
        for block in _blocks(len(components)):
            words = present[block]
            scores = self.words.scores(words)
            if labels is not None:
                scores[np.arange(len(scores)), labels[block]] = self.words.left_out(
                    words, labels[block]
                )
            scores *= _word_weights(words)[:, None]
            scores = scores + components[block] @ self.slopes_ + self.offsets_
            shares = np.exp(scores - scores.max(axis=1, keepdims=True))
            shares /= shares.sum(axis=1, keepdims=True)
            votes.append(sparse.csr_matrix(shares * (shares > 0.01), dtype=np.float32))
        return stack(votes)

    def _decide(self, own_votes: Sparse, walk: Sparse) -> tuple[Array, Array]:
        totals = (1 - _NEIGHBOUR_SHARE) * own_votes + _NEIGHBOUR_SHARE * (walk @ self.votes_)
        labels = np.concatenate(
            [dense(totals[block]).argmax(axis=1) for block in _blocks(own_votes.shape[0])]
        )
        return labels, dense(totals.max(axis=1)).ravel()

    def _placed(self, state: State, labels: Array, shares: Array) -> State:
        """Confidence is half the winning share of the votes, and half the margin to the centres."""
        nearest, near, far = two_nearest(state.vectors, self.centres_)
        confidence = (shares + margin(near, far) * (nearest == labels)) / 2
        return state.adding(groups=labels, confidence=confidence.clip(0, 1))


def _word_weights(present: Sparse) -> Array:
    """A text's words are not independent, so their evidence grows as the root of their number."""
    return _WORD_WEIGHT / np.sqrt(np.maximum(present.getnnz(axis=1), 1))


def _blocks(size: int) -> Iterator[slice]:
    return (slice(start, start + _BLOCK) for start in range(0, size, _BLOCK))


def _refilled(labels: Array, first: Array) -> Array:
    """Give a group that has lost every text the ones it began with, since k is settled."""
    count = first.max() + 1
    while len(lost := np.flatnonzero(np.bincount(labels, minlength=count) == 0)):
        labels = np.where(np.isin(first, lost), first, labels)
    return labels
