"""What a model remembers of each distinct text that it has taken in."""

from dataclasses import dataclass, fields
from enum import IntEnum
from functools import cached_property
from typing import Any

import numpy as np

from covey.arrays import Array, Matrix, stack


class Standing(IntEnum):
    """How a text came into the model. The values are part of the saved format."""

    FITTED = 0
    ABSORBED = 1  # arrived in an update, and fitted a cluster
    WAITING = 2  # arrived in an update, and fits none yet


@dataclass(frozen=True, eq=False)
class Members:
    """One entry per distinct text, in the order of arrival. Holds no text itself.

    Attributes
    ----------
    counts
        How many rows have held the text.
    vectors, embeddings
        The method's vectors and, where they are other than those, the encoder's.
    """

    digests: Array
    counts: Array
    clusters: Array
    confidence: Array
    standing: Array
    vectors: Matrix
    embeddings: Array | None

    def __len__(self) -> int:
        return len(self.digests)

    @property
    def meaning(self) -> Matrix:
        """The vectors by which texts are compared with one another."""
        return self.vectors if self.embeddings is None else self.embeddings

    @cached_property
    def _by_digest(self) -> Array:
        return np.argsort(self.digests)

    def find(self, digests: Array) -> Array:
        """Return the entry of each digest, or -1 for a text that was never seen."""
        found = np.searchsorted(self.digests, digests, sorter=self._by_digest)
        places = self._by_digest[np.minimum(found, len(self) - 1)]
        return np.where(self.digests[places] == digests, places, -1)

    def content(self) -> dict[str, Any]:
        """Return the fields by name."""
        return {item.name: getattr(self, item.name) for item in fields(self)}

    def take(self, rows: Array) -> "Members":
        """Return some of the entries."""
        parts: dict[str, Any] = {n: v if v is None else v[rows] for n, v in self.content().items()}
        return Members(**parts)

    def join(self, other: "Members") -> "Members":
        """Return these entries followed by the other's."""
        parts = self.content()
        for name, more in other.content().items():
            if parts[name] is not None:
                parts[name] = (np.concatenate if more.ndim == 1 else stack)([parts[name], more])
        return Members(**parts)
