"""What a model says and remembers of each distinct text."""

from dataclasses import dataclass, fields
from enum import IntEnum
from functools import cached_property
from typing import Any, Self

import numpy as np

from covey.arrays import Array, Matrix, stack
from covey.steps import State
from covey.text.distinct import Distinct


class Standing(IntEnum):
    """How a text came into the model. The values are part of the saved format."""

    FITTED = 0
    ABSORBED = 1  # arrived in an update, and fitted a cluster
    WAITING = 2  # arrived in an update, and fits none yet


@dataclass(frozen=True, eq=False)
class Verdicts:
    """One entry per distinct text. Holds no text itself. `counts` is how many rows held it."""

    digests: Array
    counts: Array
    clusters: Array
    confidence: Array
    standing: Array

    @staticmethod
    def blank(found: Distinct) -> "Verdicts":
        """Return entries to fill in, whose cluster is -1 until then."""
        size = len(found.digests)
        unset = np.full(size, -1), np.zeros(size, np.float32), np.zeros(size, np.int8)
        return Verdicts(found.digests, found.counts, *unset)

    def __len__(self) -> int:
        return len(self.digests)

    @cached_property
    def _by_digest(self) -> Array:
        return np.argsort(self.digests)

    def find(self, digests: Array) -> Array:
        """Return the entry of each digest, or -1 for a text that was never seen."""
        if not len(self):
            return np.full(len(digests), -1)
        found = np.searchsorted(self.digests, digests, sorter=self._by_digest)
        places = self._by_digest[np.minimum(found, len(self) - 1)]
        return np.where(self.digests[places] == digests, places, -1)

    def fill_from(self, other: "Verdicts", rows: Array) -> None:
        """Fill in those of `rows` that are still blank and that the other has."""
        rows = rows[self.clusters[rows] < 0]
        places = other.find(self.digests[rows])
        for name in ("clusters", "confidence", "standing"):
            getattr(self, name)[rows[places >= 0]] = getattr(other, name)[places[places >= 0]]

    def counting(self, found: Distinct) -> Self:
        """Return these entries with the rows of those of the texts that they have added."""
        places, counts = self.find(found.digests), self.counts.copy()
        counts[places[places >= 0]] += found.counts[places >= 0]
        return type(self)(**self.content() | {"counts": counts})

    def content(self) -> dict[str, Any]:
        """Return the fields by name."""
        return {item.name: getattr(self, item.name) for item in fields(self)}

    def take(self, rows: Array) -> Self:
        """Return some of the entries."""
        parts: dict[str, Any] = {n: v if v is None else v[rows] for n, v in self.content().items()}
        return type(self)(**parts)

    def join(self, *others: Self) -> Self:
        """Return these entries followed by the others'."""
        parts = self.content()
        for name, own in parts.items():
            if own is not None:
                together = np.concatenate if own.ndim == 1 else stack
                parts[name] = together([own, *(getattr(other, name) for other in others)])
        return type(self)(**parts)


@dataclass(frozen=True, eq=False)
class Members(Verdicts):
    """Entries with the method's vectors and, where they are other than those, the encoder's."""

    vectors: Matrix
    embeddings: Array | None

    @classmethod
    def of(cls, found: Distinct, state: State) -> Self:
        """Return what the steps made of some texts, with the grouping step's own numbers."""
        separate = state.embeddings.size and not np.array_equal(state.embeddings, state.vectors)
        return cls(
            digests=found.digests,
            counts=found.counts,
            clusters=state.labels,
            confidence=state.confidence.astype(np.float32),
            standing=np.full(len(found.digests), Standing.FITTED, np.int8),
            vectors=state.vectors,
            embeddings=state.embeddings if separate else None,
        )

    @property
    def meaning(self) -> Matrix:
        """The vectors by which texts are compared with one another."""
        return self.vectors if self.embeddings is None else self.embeddings
