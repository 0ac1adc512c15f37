"""Encode some of the texts, and estimate the vectors of those whose words they explain."""

import logging
import re
from collections.abc import Callable
from itertools import pairwise

import numpy as np
from scipy import sparse

from covey import progress
from covey.arrays import Array, Sparse, squared_norms, unit_rows
from covey.representations.ridge import ridge
from covey.text.terms import count_terms, index_of, inverse_frequency, tfidf, vocabulary_of

BUDGET = 7500
_WORD = re.compile(r"\w+")
_WORDS = 40  # from the start of a text; past these, its stems say enough
_DIMENSIONS = 128
_PENALTY = 0.3
_HELD_OUT = 0.12
_MIN_COSINE = 0.7

logger = logging.getLogger(__name__)


def first_batch(size: int, budget: int = BUDGET) -> int:
    """Return how many of the first texts are encoded whatever their words.

    Estimates blur fine subjects a little, which is worth it only to skip most of the texts.
    """
    return size if size <= 2 * budget else max(1, round(0.55 * budget))


def within_budget(
    texts: list[str], terms: Sparse, encode: Callable[[list[str]], Array], budget: int
) -> tuple[Array, int]:
    """Return a unit vector for each text, encoding `budget` of them if that is good enough.

    The first texts, a random sample, teach a ridge regression from words to vectors. The texts that
    it explains least are encoded next, and the regression is fitted again for the rest. If its
    estimates for held-out texts are poor, all are encoded. Those are the very first, and their
    number comes back too, or 0 if nothing was estimated.
    """
    size, first = len(texts), first_batch(len(texts), budget)
    with progress.part(0, min(1, first / min(size, budget))):
        known = encode(texts[:first])
    if first == size:
        return known, 0
    features, mean = _features(texts, terms), known.mean(axis=0)
    axes = np.linalg.eigh((known - mean).T @ (known - mean))[1][:, -_DIMENSIONS:]
    vectors = np.empty((size, len(mean)), np.float32)
    vectors[:first] = known

    def estimates(taught: Array) -> Array:
        return features @ ridge(features[taught], (vectors[taught] - mean) @ axes, _PENALTY, 10)

    held_out, taught = np.split(np.arange(first), [round(_HELD_OUT * first)])
    guesses = estimates(taught)
    strengths = squared_norms(guesses)
    wanted, rest = np.split(first + np.argsort(strengths[first:], kind="stable"), [budget - first])
    alike = held_out[strengths[held_out] >= strengths[rest[0]]]
    cosines = (unit_rows(guesses[alike]) * unit_rows((known[alike] - mean) @ axes)).sum(axis=1)
    if not len(alike) or cosines.mean() < _MIN_COSINE:
        wanted, rest = np.arange(first, size), rest[:0]
    if len(wanted):
        with progress.part(first / budget, 1 - first / budget):
            vectors[wanted] = encode([texts[row] for row in wanted])
    if len(rest):
        logger.info("Estimated %s of %s vectors from their words.", f"{len(rest):,}", f"{size:,}")
        directions = unit_rows(estimates(np.r_[taught, wanted])[rest]) @ axes.T
        vectors[rest] = _to_the_sphere(mean, directions)
    return vectors, len(held_out) if len(rest) else 0


def _features(texts: list[str], terms: Sparse) -> Sparse:
    """Add to the stems all words and pairs of words, since "not" and "top up" move a vector."""
    words = (_WORD.findall(text[: 10 * _WORDS].lower())[:_WORDS] for text in texts)
    tokens = [[*own, *map(" ".join, pairwise(own))] for own in words]
    counts = count_terms(tokens, index_of(vocabulary_of(tokens, 3)))
    return sparse.hstack([0.8 * terms, 0.6 * tfidf(counts, inverse_frequency(counts))], "csr")


def _to_the_sphere(start: Array, directions: Array) -> Array:
    """Go from a point in the unit ball along each direction until the length is 1."""
    along = directions @ start
    reach = np.sqrt(np.maximum(along**2 + 1 - start @ start, 0)) - along
    return unit_rows(start + reach[:, None] * directions)
