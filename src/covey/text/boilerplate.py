"""Find the passages that many texts share although they are about different things."""

import re
import zlib
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence

import numpy as np

from covey.arrays import Array, squared_norms
from covey.text.cleaning import has_words
from covey.text.terms import count_terms, index_of, inverse_frequency, tfidf, vocabulary_of
from covey.text.words import tokenise

_BREAK = re.compile(r"(?<=[.!?:])\s+|(?<=[。！？])|\n\s*")
_NOISE = re.compile(r"[\W\d_]+")
_RUN_ON_WORDS = 40
_SAMPLE_TEXTS = 3000
_MIN_TEXTS = 5
_MIN_SHARE = 0.01
_MAX_LIKENESS = 1.5  # times that of any two texts


def passages(text: str) -> Iterator[str]:
    """Yield lines and sentences. A run-on one is cut after certain words, wherever it starts."""
    for sentence in filter(None, _BREAK.split(text)):
        if sentence.count(" ") < _RUN_ON_WORDS:
            yield sentence
            continue
        words, start = sentence.split(), 0
        for end, word in enumerate(words, start=1):
            if end == len(words) or (end - start > 2 and zlib.crc32(word.encode()) % 6 == 0):
                yield " ".join(words[start:end])
                start = end


def key_of(passage: str) -> int:
    """Return a hash that ignores case, marks and numbers."""
    letters = (_NOISE.sub("", passage).lower() or passage).encode()
    return zlib.crc32(letters) << 31 ^ zlib.adler32(letters)


def without(text: str, keys: Container[int]) -> str:
    """Return the text without the passages in `keys`, unless they are all that it says."""
    return _without(text, _keyed(text), keys)


def _keyed(text: str) -> list[tuple[int, str]]:
    return [(key_of(passage), passage) for passage in passages(text)]


def _without(text: str, own: list[tuple[int, str]], keys: Container[int]) -> str:
    kept = [passage for key, passage in own if key not in keys]
    rest = "\n".join(kept)
    return rest if len(kept) < len(own) and has_words(rest, 2) else text


def find_boilerplate(texts: Sequence[str], language: str) -> Array:
    """Return the keys of repeated passages whose texts have little else in common.

    "My card was declined." may be repeated too, but the texts that hold it resemble one another.
    """
    sample = texts[:_SAMPLE_TEXTS]  # in the order of their hashes
    holders, keyed = defaultdict(list), list(map(_keyed, sample))
    for row, own in enumerate(keyed):
        if len(keys := {key for key, _ in own}) > 1:
            for key in keys:
                holders[key].append(row)
    least = max(min(_MIN_TEXTS, len(sample)), _MIN_SHARE * len(sample), 2)
    repeated = {key: rows for key, rows in holders.items() if len(rows) >= least}
    if not repeated:
        return np.empty(0, np.int64)
    rests = (_without(text, own, repeated) for text, own in zip(sample, keyed, strict=True))
    tokens = tokenise(rests, False, language)
    counts = count_terms(tokens, index_of(vocabulary_of(tokens)))
    weights = tfidf(counts, inverse_frequency(counts))
    lengths = squared_norms(weights)

    def likeness(rows: Sequence[int]) -> float:
        """The mean cosine between two of these texts."""
        total = np.asarray(weights[rows].sum(axis=0)).ravel()
        return (total @ total - lengths[rows].sum()) / (len(rows) * (len(rows) - 1))

    usual = likeness(list(range(len(sample)))) + 1e-6
    alike = {rows: likeness(list(rows)) for rows in set(map(tuple, repeated.values()))}
    found = [key for key, rows in repeated.items() if alike[tuple(rows)] <= _MAX_LIKENESS * usual]
    return np.array(sorted(found), np.int64)
