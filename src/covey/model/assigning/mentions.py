"""Find the further subjects that a text raises, from its sentences and clauses."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from covey.compute.arrays import Array, group_means, unit_rows
from covey.methods.method import Method
from covey.model.placements import MOST_OTHERS, Members
from covey.text.clauses import clauses

_LONGEST = 1000  # characters; the parts of an article touch many subjects without raising them
# All three are cosines between vectors from which the corpus's mean is taken.
_HINT = 0.2  # of what a text's own cluster leaves unexplained, to another cluster
_FIT = 0.4  # of a clause to its cluster
_LEAD = 0.25  # of that over the clause's cosine to the text's own cluster


class Subjects:
    """The centres of the clusters, by their ids. Ids that are not `wanted` attract nothing."""

    def __init__(self, members: Members, wanted: Array) -> None:
        self._mean = members.meaning.mean(axis=0)
        centres = group_means(members.meaning, members.clusters, len(wanted))
        self._centres = unit_rows(centres - self._mean) * wanted[:, None]

    def with_others(
        self, members: Members, texts: Sequence[str], place: Callable[[list[str]], Members]
    ) -> Members:
        """Give each member the clusters of those clauses that are clearly about something else.

        Encoding every clause would double a run's time. So `place` gets only the clauses of texts
        whose vector hints at a second cluster.
        """
        vectors, own = self._centred(members), self._centres[members.clusters]
        rest = vectors - own * np.einsum("ij,ij->i", vectors, own)[:, None]
        hinted = np.flatnonzero((rest @ self._centres.T).max(axis=1) >= _HINT).tolist()
        split = {row: clauses(texts[row]) for row in hinted if len(texts[row]) <= _LONGEST}
        pairs = [(row, part) for row, parts in split.items() if len(parts) > 1 for part in parts]
        if not pairs:
            return members
        rows = np.array([row for row, _ in pairs])
        placed = place([clause for _, clause in pairs])
        vectors = self._centred(placed)
        fit = np.einsum("ij,ij->i", vectors, self._centres[placed.clusters])
        lead = fit - np.einsum("ij,ij->i", vectors, own[rows])
        others = members.others.copy()
        clear = (fit >= _FIT) & (lead >= _LEAD)
        for row, cluster in zip(rows[clear], placed.clusters[clear], strict=True):
            if cluster not in others[row] and (filled := (others[row] >= 0).sum()) < MOST_OTHERS:
                others[row, filled] = cluster
        return replace(members, others=others)

    def _centred(self, members: Members) -> Array:
        return unit_rows(members.meaning - self._mean)


def subjects_of(method: Method, members: Members, clusters: pd.DataFrame) -> Subjects | None:
    """Return what finds second subjects, or None if the method cannot encode a clause."""
    if method.phrase_encoder is None:
        return None
    ids = clusters["cluster"].to_numpy()
    return Subjects(
        members, np.isin(np.arange(ids.max() + 1), ids[~clusters["aside"].to_numpy(bool)])
    )
