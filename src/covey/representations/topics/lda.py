"""Latent Dirichlet allocation, by tomotopy's collapsed Gibbs sampler."""

from dataclasses import dataclass

import numpy as np
from numba import njit

from covey.compute.arrays import Array, Sparse, unit_rows
from covey.steps.state import State
from covey.steps.step import Stage, Step, rank_of

_ALPHA, _SWEEPS = 0.1, 150


def lda_topics(
    counts: Sparse, rank: int, seed: int, alpha: float = _ALPHA, sweeps: int = _SWEEPS
) -> Array:
    """Return p(word | topic), as topics x words."""
    import tomotopy

    topics = np.zeros((rank, counts.shape[1]), np.float32)
    if not counts.nnz:
        return topics
    model = tomotopy.LDAModel(k=rank, alpha=alpha, eta=0.01, seed=seed)
    model.optim_interval = 0
    for start, end in zip(counts.indptr, counts.indptr[1:], strict=False):
        if end > start:
            words = np.repeat(counts.indices[start:end], counts.data[start:end].astype(int))
            model.add_doc(list(map(str, words.tolist())))
    model.train(sweeps, workers=1)  # threads make sampling unrepeatable
    topics[:, list(map(int, model.used_vocabs))] = [
        model.get_topic_word_dist(t) for t in range(rank)
    ]
    return topics


def lda_weights(counts: Sparse, topics: Array, alpha: float = _ALPHA) -> Array:
    """Return each text's expected words per topic, by a fixed number of EM rounds."""
    by_word = np.ascontiguousarray(topics.T)
    return _fold_in(counts.indptr, counts.indices, counts.data, by_word, alpha)


@njit(cache=True, fastmath=True)
def _fold_in(starts: Array, words: Array, counts: Array, by_word: Array, alpha: float) -> Array:
    rank = by_word.shape[1]
    weights = np.zeros((len(starts) - 1, rank), np.float32)
    for text in range(len(weights)):
        shares = weights[text]
        for _ in range(20):
            prior = shares + np.float32(alpha)
            shares[:] = 0
            for entry in range(starts[text], starts[text + 1]):
                likelihood, total = by_word[words[entry]], np.float32(1e-30)
                for topic in range(rank):
                    total += prior[topic] * likelihood[topic]
                for topic in range(rank):
                    shares[topic] += counts[entry] / total * prior[topic] * likelihood[topic]
    return weights


@dataclass(eq=False)
class DirichletAllocation(Step):
    """A document is the square root of its topic shares, so that distances are Hellinger's."""

    name = "LDA"
    stage = Stage.BASELINES
    rank: int | None = None
    alpha: float = _ALPHA
    sweeps: int = _SWEEPS

    def fit(self, state: State) -> State:
        rank = rank_of(self.rank, state)
        self.topics_ = lda_topics(state.term_counts, rank, state.seed, self.alpha, self.sweeps)
        return self.transform(state)

    def transform(self, state: State) -> State:
        weights = lda_weights(state.term_counts, self.topics_, self.alpha)
        return state.adding(vectors=unit_rows(np.sqrt(weights)))
