"""GSDMM (Yin and Wang, 2014): a Dirichlet multinomial mixture with one topic per text."""

import math
from dataclasses import dataclass

import numpy as np
from numba import njit
from scipy.special import softmax

from covey.compute.arrays import Array, unit_rows
from covey.representations.topics.draw import draw
from covey.steps.state import State
from covey.steps.step import Stage, Step, rank_of


@njit(cache=True)
def log_posterior(
    words: Array,
    repeats: Array,
    sizes: Array,
    totals: Array,
    counts: Array,
    logs: Array,
    alpha: float,
    beta: float,
) -> Array:
    """Return ln p(z | text) up to a constant. `logs` is ln(`counts` + beta), words x topics.

    p(z) ~ (m_z + alpha) prod_w prod_j<N_w (n_zw + beta + j) / prod_i<N (n_z + V beta + i)
    """
    scores = np.log(sizes + alpha)
    length, mass = repeats.sum(), len(counts) * beta
    for topic in range(len(scores)):
        scores[topic] += math.lgamma(totals[topic] + mass) - math.lgamma(
            totals[topic] + mass + length
        )
    for entry, word in enumerate(words):
        for topic in range(len(scores)):
            scores[topic] += logs[word, topic]
        for again in range(1, int(repeats[entry])):
            for topic in range(len(scores)):
                scores[topic] += math.log(counts[word, topic] + beta + again)
    return scores


@njit(cache=True)
def sample_gsdmm(
    starts: Array,
    words: Array,
    repeats: Array,
    size: int,
    rank: int,
    alpha: float,
    beta: float,
    sweeps: int,
    random: np.random.Generator,
) -> tuple[Array, Array]:
    """Return texts per topic and words x topics counts, after collapsed Gibbs sampling."""
    topics = random.integers(0, rank, len(starts) - 1)
    sizes, totals, counts = np.zeros(rank), np.zeros(rank), np.zeros((size, rank))
    logs = np.log(counts + beta)

    def move(text: int, change: int) -> None:
        topic = topics[text]
        sizes[topic] += change
        for entry in range(starts[text], starts[text + 1]):
            word = words[entry]
            totals[topic] += change * repeats[entry]
            counts[word, topic] += change * repeats[entry]
            logs[word, topic] = math.log(counts[word, topic] + beta)

    for text in range(len(topics)):
        move(text, 1)
    for _ in range(sweeps):
        for text in range(len(topics)):
            move(text, -1)
            entries = slice(starts[text], starts[text + 1])
            scores = log_posterior(
                words[entries], repeats[entries], sizes, totals, counts, logs, alpha, beta
            )
            topics[text] = draw(np.exp(scores - scores.max()), random.random())
            move(text, 1)
    return sizes, counts


@dataclass(eq=False)
class MultinomialMixture(Step):
    """A document is the square root of p(z | text)."""

    name = "GSDMM"
    stage = Stage.BASELINES
    rank: int | None = None
    alpha: float = 0.1
    beta: float = 0.1
    sweeps: int = 30

    def fit(self, state: State) -> State:
        terms = state.term_counts
        self.sizes_, self.counts_ = sample_gsdmm(
            *(terms.indptr, terms.indices, terms.data, terms.shape[1], rank_of(self.rank, state)),
            *(self.alpha, self.beta, self.sweeps, np.random.default_rng(state.seed)),
        )
        return self.transform(state)

    def transform(self, state: State) -> State:
        terms = state.term_counts
        model = (
            self.sizes_,
            self.counts_.sum(axis=0),
            self.counts_,
            np.log(self.counts_ + self.beta),
        )
        scores = [
            log_posterior(
                terms.indices[start:end], terms.data[start:end], *model, self.alpha, self.beta
            )
            for start, end in zip(terms.indptr, terms.indptr[1:], strict=False)
        ]
        known = terms.getnnz(axis=1)[:, None] > 0
        shares = softmax(scores, axis=1)
        shares[shares < 1e-12] = 0  # their products are subnormal numbers, which are slow
        return state.adding(vectors=unit_rows(np.sqrt(shares) * known))
