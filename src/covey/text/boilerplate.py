"""Find the passages that many texts share although they are about different things."""

import re
import zlib
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence

import numpy as np

from covey.compute.arrays import Array, Sparse, squared_norms
from covey.text.terms import count_terms, index_of, inverse_frequency, tfidf, vocabulary_of
from covey.text.topical import FIRST_PERSON, topical
from covey.text.words import has_words, tokenise

_BREAK = re.compile(r"(?<=[.!?:])\s+|(?<=[。！？])|\n\s*")
_NOISE = re.compile(r"[\W\d_]+")
_RUN_ON_WORDS = 40
_SAMPLE_TEXTS = 3000
_MIN_TEXTS = 5
_MIN_SHARE = 0.01
_MAX_LIKENESS = 1.5  # times that of any two texts
_MIN_KINSHIP = 0.5  # likewise
_MIN_SUBJECT_WORDS = 2
_NOTICE = re.compile(
    r"confidential|privileged|recipient|addressee|unsubscribe|disclaimer|\bthis (?:e-?mail|message)"
    r"|\bsent (?:from|via|with)\b|\b(?:opinions?|views)\b|\bI (?:hope|consent|agree|confirm)\b",
    re.IGNORECASE,
)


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


def _without(text: str, parts: list[tuple[int, str]], keys: Container[int]) -> str:
    kept = [passage for key, passage in parts if key not in keys]
    rest = "\n".join(kept)
    return rest if len(kept) < len(parts) and has_words(rest, 2) else text


def find_boilerplate(texts: Sequence[str], language: str) -> Array:
    """Return the keys of repeated passages whose texts are about other things, each its own.

    "My card was declined." may be repeated too. But the texts that hold it resemble one another
    without it, or have no subject but that.
    """
    sample = texts[:_SAMPLE_TEXTS]  # in the order of their hashes
    holders, keyed = defaultdict(list), list(map(_keyed, sample))
    for row, parts in enumerate(keyed):
        if len(keys := {key for key, _ in parts}) > 1:
            for key in keys:
                holders[key].append(row)
    least = max(min(_MIN_TEXTS, len(sample)), _MIN_SHARE * len(sample), 2)
    repeated = {key: tuple(rows) for key, rows in holders.items() if len(rows) >= least}
    if not repeated:
        return np.empty(0, np.int64)
    remainders = _Remainders(
        (_without(text, parts, repeated) for text, parts in zip(sample, keyed, strict=True)),
        language,
    )
    wording = {key: passage for parts in keyed for key, passage in parts if key in repeated}
    unlike = {rows for rows in set(repeated.values()) if not remainders.are_alike(rows)}
    boilerplate = [
        key
        for key, rows in repeated.items()
        if rows in unlike and not remainders.lean_on(wording[key], rows)
    ]
    return np.array(sorted(boilerplate), np.int64)


class _Remainders:
    """What the texts say without their repeated passages."""

    def __init__(self, texts: Iterable[str], language: str) -> None:
        tokens = tokenise(texts, False, language)
        subject_words = list(map(topical, tokens))
        self.language = language
        self.weights = _weights(tokens)
        self.usual_likeness = _likeness(self.weights) + 1e-6
        self.subject_sizes = np.array(list(map(len, subject_words)))
        subjects = _weights(subject_words)
        #: The summed cosine of each text with all the others.
        self.kinship = subjects @ _total(subjects) - squared_norms(subjects)

    def are_alike(self, rows: Sequence[int]) -> bool:
        return _likeness(self.weights[list(rows)]) > _MAX_LIKENESS * self.usual_likeness

    def lean_on(self, passage: str, rows: Sequence[int]) -> bool:
        """Say whether a passage is the subject of these texts, and the rest mere remarks.

        Under a footer stand texts like all the others. Beside a subject stands little, which
        has no words in common with the corpus, or the passage is the writer's own story.
        """
        size = len(topical(tokenise([passage], False, self.language)[0]))
        size_of_rest = np.median(self.subject_sizes[list(rows)])
        if size < max(_MIN_SUBJECT_WORDS, size_of_rest / 2) or _NOTICE.search(passage):
            return False
        if size > size_of_rest and FIRST_PERSON.search(passage):
            return True
        return self.kinship[list(rows)].mean() < _MIN_KINSHIP * self.kinship.mean()


def _weights(tokens: Sequence[Sequence[str]]) -> Sparse:
    counts = count_terms(tokens, index_of(vocabulary_of(tokens)))
    return tfidf(counts, inverse_frequency(counts))


def _total(weights: Sparse) -> Array:
    return np.asarray(weights.sum(axis=0)).ravel()


def _likeness(weights: Sparse) -> float:
    """Return the mean cosine between two different rows."""
    total, count = _total(weights), weights.shape[0]
    return float(total @ total - squared_norms(weights).sum()) / (count * (count - 1))
