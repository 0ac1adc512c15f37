"""The biterm topic model (Yan et al., 2013): topics over pairs of nearby words."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numba import njit

from covey.compute.arrays import Array, unit_rows
from covey.representations.topics.draw import draw
from covey.steps.state import State
from covey.steps.step import Stage, Step, rank_of
from covey.text.pairs import window_pairs
from covey.text.terms import index_of, word_ids

_BLOCK_TEXTS = 1000


@njit(cache=True, fastmath=True)
def sample_btm(
    first: Array,
    second: Array,
    words: int,
    rank: int,
    alpha: float,
    beta: float,
    sweeps: int,
    random: np.random.Generator,
) -> tuple[Array, Array]:
    """Return biterms per topic and words x topics counts, after collapsed Gibbs sampling.

    p(z) ~ (n_z + alpha) (n_wz + beta) (n_vz + beta) / ((2 n_z + W beta) (2 n_z + W beta + 1))
    """
    topics = np.full(len(first), -1)
    sizes = np.zeros(rank)
    counts = np.zeros((words, rank), np.float32)
    mass, smooth = words * beta, np.float32(beta)
    factors = np.full(rank, alpha / (mass * (mass + 1)), np.float32)
    weights = np.empty(rank, np.float32)

    def move(pair: int, change: int) -> None:
        topic = topics[pair]
        sizes[topic] += change
        counts[first[pair], topic] += change
        counts[second[pair], topic] += change
        total = 2 * sizes[topic] + mass
        factors[topic] = (sizes[topic] + alpha) / (total * (total + 1))

    for _ in range(sweeps):
        for pair in range(len(first)):
            if topics[pair] >= 0:
                move(pair, -1)
            one, other = counts[first[pair]], counts[second[pair]]
            for topic in range(rank):
                weights[topic] = factors[topic] * (one[topic] + smooth) * (other[topic] + smooth)
            topics[pair] = draw(weights, random.random())
            move(pair, 1)
    return sizes, counts


@njit(cache=True, fastmath=True)
def _add_posteriors(
    first: Array, second: Array, texts: Array, prior: Array, by_word: Array, sums: Array
) -> None:
    weights = np.empty(len(prior))
    for pair in range(len(first)):
        for topic in range(len(prior)):
            weights[topic] = (
                prior[topic] * by_word[first[pair], topic] * by_word[second[pair], topic]
            )
        share = 1 / weights.sum()
        for topic in range(len(prior)):
            sums[texts[pair], topic] += weights[topic] * share


@dataclass(eq=False)
class Biterms(Step):
    """A document is the square root of p(z | d), the mean of p(z | biterm) over its biterms."""

    name = "BTM"
    stage = Stage.BASELINES
    rank: int | None = None
    window: int = 14
    beta: float = 0.01
    sweeps: int = 60
    max_biterms: int = 500_000

    def fit(self, state: State) -> State:
        self.words_ = state.vocabulary
        random, rank = np.random.default_rng(state.seed), rank_of(self.rank, state)
        first, second, _ = window_pairs(*word_ids(state.tokens, self.index), self.window)
        kept = random.choice(len(first), min(len(first), self.max_biterms), replace=False)
        size, alpha = state.term_counts.shape[1], 50 / rank
        sizes, counts = sample_btm(
            first[kept], second[kept], size, rank, alpha, self.beta, self.sweeps, random
        )
        self.prior_ = (sizes + alpha) / (sizes + alpha).sum()
        self.by_word_ = ((counts + self.beta) / (2 * sizes + size * self.beta)).astype(np.float32)
        return self.transform(state)

    @cached_property
    def index(self) -> dict[str, int]:
        return index_of(self.words_)

    def transform(self, state: State) -> State:
        sums = np.zeros((len(state.tokens), len(self.prior_)))
        for start in range(0, len(sums), _BLOCK_TEXTS):
            block = slice(start, start + _BLOCK_TEXTS)
            pairs = window_pairs(*word_ids(state.tokens[block], self.index), self.window)
            _add_posteriors(*pairs, self.prior_, self.by_word_, sums[block])
        lone = np.flatnonzero(~sums.any(axis=1))  # one known word makes no biterm: use p(z | word)
        sums[lone] = state.term_counts[lone] @ self.by_word_ * self.prior_
        return state.adding(vectors=unit_rows(np.sqrt(sums)))
