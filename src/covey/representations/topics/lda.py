"""Latent Dirichlet allocation, by tomotopy's collapsed Gibbs sampler."""

from dataclasses import dataclass, replace

import numpy as np
from numba import njit

from covey.arrays import Array, Sparse, unit_rows
from covey.steps import State, Step, rank_of


def lda_topics(
    counts: Sparse, rank: int, seed: int, alpha: float = 0.1, sweeps: int = 150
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


def lda_weights(counts: Sparse, topics: Array, alpha: float = 0.1) -> Array:
    """Return each text's expected words per topic, by a fixed number of EM rounds."""
    by_word = np.ascontiguousarray(topics.T)
    return _fold_in(counts.indptr, counts.indices, counts.data, by_word, alpha)


@njit(cache=True, fastmath=True)
def _fold_in(starts: Array, words: Array, counts: Array, by_word: Array, alpha: float) -> Array:
    rank = by_word.shape[1]
    weights = np.zeros((len(starts) - 1, rank), np.float32)
    for text in range(len(weights)):
        own = weights[text]
        for _ in range(20):
            prior = own + np.float32(alpha)
            own[:] = 0
            for entry in range(starts[text], starts[text + 1]):
                likelihood, total = by_word[words[entry]], np.float32(1e-30)
                for topic in range(rank):
                    total += prior[topic] * likelihood[topic]
                for topic in range(rank):
                    own[topic] += counts[entry] / total * prior[topic] * likelihood[topic]
    return weights


@dataclass(eq=False)
class DirichletAllocation(Step):
    """A document is the square root of its topic shares, so that distances are Hellinger's."""

    name = "LDA"
    reads = ("terms", "n_clusters", "seed")
    rank: int | None = None
    alpha: float = 0.1
    sweeps: int = 150

    def fit(self, state: State) -> State:
        rank = rank_of(self.rank, state)
        self.topics_ = lda_topics(state.terms, rank, state.seed, self.alpha, self.sweeps)
        return self.transform(state)

    def transform(self, state: State) -> State:
        weights = lda_weights(state.terms, self.topics_, self.alpha)
        return replace(state, vectors=unit_rows(np.sqrt(weights)))
