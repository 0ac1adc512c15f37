"""What a model says and remembers of each distinct text."""

from dataclasses import dataclass, fields, replace
from enum import IntEnum
from functools import cached_property
from typing import Any, Self

import numpy as np

from covey.compute.arrays import Array, Matrix, group_means, stack, unit_rows
from covey.model.corpus import DistinctTexts
from covey.steps.state import State

MOST_OTHERS = 3


def no_others(count: int) -> Array:
    """Return the `others` of texts that raise one subject each."""
    return np.full((count, MOST_OTHERS), -1, np.int32)


class Standing(IntEnum):
    """How a text came into the model. The values are part of the saved format."""

    FITTED = 0
    ABSORBED = 1  # arrived later, and fits a cluster
    WAITING = 2  # arrived later, and is novel
    MOVED = 3  # a correction decided its cluster
    PINNED = 4  # a person moved this very text


@dataclass(frozen=True, eq=False)
class Placements:
    """One entry for each text, which is known by its digest alone. `counts` is of its rows.

    `others` has a row for each text: the further clusters that it raises, filled up with -1.
    """

    digests: Array
    counts: Array
    clusters: Array
    confidence: Array
    standing: Array
    others: Array

    def __len__(self) -> int:
        return len(self.digests)

    @cached_property
    def _by_digest(self) -> Array:
        return np.argsort(self.digests)

    def locate(self, digests: Array) -> tuple[Array, Array]:
        """Return which of some texts are here, as a mask, and the entries of those."""
        positions = np.searchsorted(self.digests, digests, sorter=self._by_digest)
        held = positions < len(self)
        held[held] = self.digests[self._by_digest[positions[held]]] == digests[held]
        return held, self._by_digest[positions[held]]

    def of_digests(self, digests: Array) -> Self:
        """Return the entries of some texts, which must all be here."""
        return self.take(self.locate(digests)[1])

    def of_texts(self, texts: DistinctTexts) -> Self:
        """Return the entries of some texts, which must all be here, with those texts' counts."""
        return replace(self.of_digests(texts.digests), counts=texts.counts)

    def counting(self, texts: DistinctTexts) -> Self:
        """Add the rows of some texts to the counts of those that are here."""
        (held, entries), counts = self.locate(texts.digests), self.counts.copy()
        counts[entries] += texts.counts[held]
        return replace(self, counts=counts)

    def moved(self, clusters: Array, new_ids: Array | None = None) -> Self:
        """Put the texts into `clusters`, mapping their others through any `new_ids`.

        No text keeps its own cluster among its others, or has one cluster there twice.
        """
        others = self.others.copy()
        if new_ids is not None:
            others[others >= 0] = new_ids[others[others >= 0]]
        for slot in range(MOST_OTHERS):
            earlier = np.column_stack([clusters, others[:, :slot]])
            others[(earlier == others[:, [slot]]).any(axis=1), slot] = -1
        return replace(self, clusters=clusters, others=others)

    def overwritten(self, changed: Placements) -> Self:
        """Take over all but the counts from those of the `changed` entries that are here."""
        held, entries = self.locate(changed.digests)
        arrays = {}
        for name in ("clusters", "confidence", "standing", "others"):
            arrays[name] = getattr(self, name).copy()
            arrays[name][entries] = getattr(changed, name)[held]
        return replace(self, **arrays)

    def arrays(self) -> dict[str, Any]:
        """Return the fields by name."""
        named = {item.name: getattr(self, item.name) for item in fields(self)}
        return {name: array for name, array in named.items() if array is not None}

    def take(self, entries: Array) -> Self:
        """Return some of the entries."""
        return type(self)(**{name: array[entries] for name, array in self.arrays().items()})

    def join(self, *others: Self) -> Self:
        """Return these entries followed by the others'."""
        joined = {}
        for name, array in self.arrays().items():
            together = np.concatenate if array.ndim == 1 else stack
            joined[name] = together([array, *(getattr(other, name) for other in others)])
        return type(self)(**joined)


@dataclass(frozen=True, eq=False)
class Members(Placements):
    """Placements with the method's vectors and, where those are not the same, the encoder's."""

    vectors: Matrix
    embeddings: Array | None = None

    @classmethod
    def of(cls, texts: DistinctTexts, state: State, entries: Array, cluster_of: Array) -> Self:
        """Return what a method made of some texts, given each one's entry in its `state`."""
        embeddings = None if state.embeddings is state.vectors else state.embeddings
        return cls(
            digests=texts.digests,
            counts=texts.counts,
            clusters=cluster_of[state.groups[entries]],
            confidence=state.confidence[entries].astype(np.float32),
            standing=np.full(len(texts), Standing.FITTED, np.int8),
            others=no_others(len(texts)),
            vectors=state.vectors[entries],
            embeddings=None if embeddings is None else embeddings[entries],
        )

    @property
    def meaning(self) -> Matrix:
        """The vectors by which texts are compared with one another."""
        return self.vectors if self.embeddings is None else self.embeddings

    def centres(self, clusters: Array) -> Array:
        """Return the direction in which the members of each of some clusters lie."""
        count = max(self.clusters.max(initial=0), clusters.max(initial=0)) + 1
        return unit_rows(group_means(self.meaning, self.clusters, count)[clusters])

    def nearest_cluster(self, meaning: Matrix, clusters: Array) -> Array:
        """Return, for each vector, the one of `clusters` whose centre is nearest."""
        return clusters[(meaning @ self.centres(clusters).T).argmax(axis=1)]

    @property
    def placements(self) -> Placements:
        """The same entries without their vectors."""
        return Placements(*(getattr(self, item.name) for item in fields(Placements)))
