"""What a model keeps so that it can group its texts afresh once updates have outgrown the fit."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from covey.compute.arrays import Array, Sparse, stack
from covey.text.terms import count_ids, vocabulary_of, word_ids

_SLOTS = 2**20
_RECENT_TEXTS, _CHARACTERS = 3000, 500
_FACTOR, _FEWEST_UPDATES = 1.5, 5


@dataclass(frozen=True, eq=False)
class Growth:
    """Which words each text has, by their hashes, and the latest texts, to name new subjects by.

    Attributes
    ----------
    grouped, updates
        How many texts there were when they were last grouped, and the updates since then.
    recent_texts
        The starts of the last of the texts that have come since then.
    """

    digests: Array
    words: Sparse
    grouped: int
    updates: int = 0
    recent_texts: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, digests: Array, tokens: Sequence[Sequence[str]]) -> Self:
        return cls(digests, _hashed(tokens), len(digests))

    @property
    def is_due(self) -> bool:
        return self.updates >= _FEWEST_UPDATES and len(self.digests) >= _FACTOR * self.grouped

    def adding(self, digests: Array, tokens: Sequence[Sequence[str]], texts: Sequence[str]) -> Self:
        """Take in the new texts of one update."""
        starts = [text if len(text) <= _CHARACTERS else f"{text[:_CHARACTERS]}…" for text in texts]
        return replace(
            self,
            digests=np.append(self.digests, digests),
            words=stack([self.words, _hashed(tokens)]),
            updates=self.updates + 1,
            recent_texts=[*self.recent_texts, *starts][-_RECENT_TEXTS:],
        )


def _hashed(tokens: Sequence[Sequence[str]]) -> Sparse:
    slots = {
        word: zlib.crc32(word.encode(errors="replace")) % _SLOTS for word in vocabulary_of(tokens)
    }
    return count_ids(*word_ids(tokens, slots), _SLOTS).astype(bool)
