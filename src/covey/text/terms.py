"""Count words over a fixed vocabulary, and weight the counts."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain

import numpy as np
from scipy import sparse

from covey.compute.arrays import Array, Sparse, unit_rows


def vocabulary_of(
    tokens: Sequence[Sequence[str]], min_texts: int = 1, most: int | None = None
) -> list[str]:
    """Return, sorted, the words in at least `min_texts` texts: the `most` commonest."""
    frequency = Counter(chain.from_iterable(map(set, tokens)))
    words = sorted(word for word, count in frequency.items() if count >= min_texts)
    return sorted(sorted(words, key=frequency.__getitem__, reverse=True)[:most])


def index_of(vocabulary: Sequence[str]) -> dict[str, int]:
    """Map each word to its position."""
    return {word: position for position, word in enumerate(vocabulary)}


def word_ids(tokens: Sequence[Sequence[str]], index: Mapping[str, int]) -> tuple[Array, Array]:
    """Return the known words' ids end to end, and where each text starts and the last one ends."""
    known = [[index[word] for word in words if word in index] for words in tokens]
    starts = np.cumsum([0, *map(len, known)])
    return np.fromiter(chain.from_iterable(known), np.int32, starts[-1]), starts


def count_terms(tokens: Sequence[Sequence[str]], index: Mapping[str, int]) -> Sparse:
    """Return texts x vocabulary counts, with one empty column if the vocabulary is empty."""
    return count_ids(*word_ids(tokens, index), max(1, len(index)))


def count_ids(ids: Array, starts: Array, size: int) -> Sparse:
    """Return texts x `size` counts of word ids."""
    ones = np.ones(len(ids), np.float32)
    counts = sparse.csr_matrix((ones, ids, starts), shape=(len(starts) - 1, size), copy=True)
    counts.sum_duplicates()
    return counts


def inverse_frequency(counts: Sparse) -> Array:
    """Return idf = 1 + ln((1 + n) / (1 + df)) for each word."""
    frequency = np.bincount(counts.indices, minlength=counts.shape[1])
    return (1 + np.log((1 + counts.shape[0]) / (1 + frequency))).astype(np.float32)


def term_weights(counts: Sparse, idf: Array) -> Sparse:
    """Return (1 + ln tf) x idf."""
    weights = counts.copy()
    weights.data = (1 + np.log(weights.data)) * idf[weights.indices]
    return weights


def tfidf(counts: Sparse, idf: Array) -> Sparse:
    """Return the term weights with rows of length 1."""
    return unit_rows(term_weights(counts, idf))
