"""Encode some of the texts, and estimate the vectors of those whose words they explain."""

import logging
import re
from itertools import pairwise

import numpy as np
from scipy import sparse

from covey.compute.arrays import Array, Sparse, squared_norms, unit_rows
from covey.disk.disk_cache import remembered
from covey.messages import progress
from covey.representations.encode import EncoderStep
from covey.scaling.ridge import ridge
from covey.steps.state import State
from covey.text.terms import count_terms, index_of, inverse_frequency, tfidf, vocabulary_of

_WORD = re.compile(r"\w+")
_WORDS = 40  # from the start of a text; past these, its stems say enough
_DIMENSIONS = 128
_PENALTY = 0.3
_ROUNDS = 10
_HELD_OUT = 0.12
_MIN_COSINE = 0.7

logger = logging.getLogger(__name__)


def _first_batch(size: int, budget: int) -> int:
    """Return how many of the first texts are encoded whatever their words.

    Estimates blur fine subjects a little, which is worth it only to skip most of the texts.
    """
    return size if size <= 2 * budget else max(1, round(0.55 * budget))


def encode_within_budget(
    state: State, encoding: EncoderStep, budget: int
) -> tuple[State, int | None]:
    """Add a unit vector for each text, encoding only `budget` of them if that is good enough.

    The first texts, a random sample, teach a ridge regression from words to vectors. The texts that
    it explains least are encoded next, and the regression is fitted again for the rest. If its
    estimates for held-out texts are poor, all are encoded. Those are the very first, and their
    number comes back too, or None if nothing was estimated.
    """
    texts = state.texts
    size, first = len(texts), _first_batch(len(texts), budget)
    with progress.part(0, min(1, first / min(size, budget))):
        known = encoding.fit(State(texts=texts[:first])).vectors
    if first == size:
        return state.adding(embeddings=known, vectors=known), None
    mean = known.mean(axis=0)
    axes = np.linalg.eigh((known - mean).T @ (known - mean))[1][:, -_DIMENSIONS:]
    features = _features(state.term_weights, texts)
    held_out = round(_HELD_OUT * first)
    wanted, rest = _to_encode(features, (known - mean) @ axes, held_out, budget)
    vectors = np.empty((size, len(mean)), np.float32)
    vectors[:first] = known
    if len(wanted):
        with progress.part(first / budget, 1 - first / budget):
            vectors[wanted] = encoding.transform(state.take(wanted)).vectors
    if not len(rest):
        return state.adding(embeddings=vectors, vectors=vectors), None
    logger.info("Estimated %s of %s vectors from their words.", f"{len(rest):,}", f"{size:,}")
    taught = np.r_[held_out:first, wanted]
    guesses = _estimates(features[rest], features[taught], (vectors[taught] - mean) @ axes)
    vectors[rest] = _to_the_sphere(mean, unit_rows(guesses) @ axes.T)
    return state.adding(embeddings=vectors, vectors=vectors), held_out or None


@remembered
def _to_encode(features: Sparse, known: Array, held_out: int, budget: int) -> tuple[Array, Array]:
    """Part the texts after the `known` ones into those to encode and those to estimate."""
    first = len(known)
    guesses = features @ ridge(features[held_out:first], known[held_out:], _PENALTY, _ROUNDS)
    strengths = squared_norms(guesses)
    wanted, rest = np.split(first + np.argsort(strengths[first:], kind="stable"), [budget - first])
    alike = np.flatnonzero(strengths[:held_out] >= strengths[rest[0]])
    cosines = (unit_rows(guesses[alike]) * unit_rows(known[alike])).sum(axis=1)
    if not len(alike) or cosines.mean() < _MIN_COSINE:
        return np.arange(first, len(guesses)), rest[:0]
    return wanted, rest


@remembered
def _estimates(features: Sparse, taught: Sparse, known: Array) -> Array:
    return features @ ridge(taught, known, _PENALTY, _ROUNDS)


@remembered
def _features(terms: Sparse, texts: list[str]) -> Sparse:
    """Add to the stems all words and pairs of words, since "not" and "top up" move a vector."""
    starts = (_WORD.findall(text[: 10 * _WORDS].lower())[:_WORDS] for text in texts)
    tokens = [[*words, *map(" ".join, pairwise(words))] for words in starts]
    counts = count_terms(tokens, index_of(vocabulary_of(tokens, 3)))
    return sparse.hstack([0.8 * terms, 0.6 * tfidf(counts, inverse_frequency(counts))], "csr")


def _to_the_sphere(start: Array, directions: Array) -> Array:
    """Go from a point in the unit ball along each direction until the length is 1."""
    along = directions @ start
    reach = np.sqrt(np.maximum(along**2 + 1 - start @ start, 0)) - along
    return unit_rows(start + reach[:, None] * directions)
