"""Find the further subjects that a text raises, from its sentences and clauses."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from covey.compute.arrays import Array, group_means, unit_rows
from covey.methods.method import Method
from covey.model.placements import MOST_OTHERS, Members
from covey.text.clauses import clauses
from covey.text.words import PYSTEMMER, tokenise

_LONGEST = 1000  # characters; the parts of an article touch many subjects without raising them
# All three are cosines between vectors from which the corpus's mean is taken.
_HINT = 0.15  # of what a text's own cluster leaves unexplained, to another cluster
_FIT = 0.25  # of a clause to its cluster
_LEAD = 0.1  # of that over the clause's cosine to the text's own cluster


class Subjects:
    """The centres and keywords of the clusters that are not set aside, by their ids."""

    def __init__(self, members: Members, clusters: pd.DataFrame, language: str) -> None:
        ids, self._mean = clusters["cluster"].to_numpy(), members.meaning.mean(axis=0)
        centres = group_means(members.meaning, members.clusters, ids.max() + 1)
        is_subject = np.isin(np.arange(len(centres)), ids[~clusters["aside"].to_numpy(bool)])
        self._centres = unit_rows(centres - self._mean) * is_subject[:, None]
        self._stems = partial(tokenise, language=language, stemmer=PYSTEMMER)
        stems = map(set, self._stems(clusters["keywords"]))
        self._keywords = dict(zip(ids.tolist(), stems, strict=True))

    def with_others(
        self, members: Members, texts: Sequence[str], place: Callable[[list[str]], Members]
    ) -> Members:
        """Give each member the clusters of those clauses that are clearly about something else."""
        own = self._centres[members.clusters]
        if not (pairs := self._worth_placing(members, texts)):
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

    def _worth_placing(self, members: Members, texts: Sequence[str]) -> list[tuple[int, str]]:
        """Return members' rows and clauses. Encoding every clause would double a run's time.

        The text's vector must hint at another cluster, and the clause must have more keywords of
        that cluster than of the text's own.
        """
        vectors, own = self._centred(members), self._centres[members.clusters]
        rest = vectors - own * np.einsum("ij,ij->i", vectors, own)[:, None]
        is_hinted = rest @ self._centres.T >= _HINT
        pairs = [
            (row, clause)
            for row in np.flatnonzero(is_hinted.any(axis=1)).tolist()
            if len(texts[row]) <= _LONGEST and len(parts := clauses(texts[row])) > 1
            for clause in parts
        ]

        def turns(row: int, stems: list[str]) -> bool:
            hinted = np.flatnonzero(is_hinted[row]).tolist()
            most = max(len(self._keywords[other].intersection(stems)) for other in hinted)
            return most > len(self._keywords[members.clusters[row]].intersection(stems))

        stems = self._stems(clause for _, clause in pairs)
        return [pair for pair, words in zip(pairs, stems, strict=True) if turns(pair[0], words)]

    def _centred(self, members: Members) -> Array:
        return unit_rows(members.meaning - self._mean)


def subjects_of(
    method: Method, members: Members, clusters: pd.DataFrame, language: str
) -> Subjects | None:
    """Return what finds second subjects, or None if the method cannot encode a clause."""
    return Subjects(members, clusters, language) if method.phrase_encoder else None
