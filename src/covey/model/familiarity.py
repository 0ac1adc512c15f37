"""Compare new texts with a model's members: are they novel, and whom do they resemble?"""

from functools import cached_property

import numpy as np

from covey.arrays import Array, Matrix
from covey.disk_cache import remembered
from covey.metrics.neighbours import Index, affinity
from covey.model.members import Members, Standing

NOVEL_SHARE = 0.07  # of the texts from known subjects that are called novel
NEIGHBOURS = 10
_CLOSEST = 5
_CALIBRATION_TEXTS = 2000
_FEW_TEXTS_THRESHOLD = 0.5


@remembered
def _closest_others(meaning: Matrix, rows: Array) -> tuple[Array]:
    """Return the cosines of some rows to their nearest others."""
    return (Index(meaning).search(meaning[rows], count=_CLOSEST + 1)[1][:, 1:],)


class Neighbourhood:
    """The members that belong to a cluster, ready to be searched."""

    def __init__(self, members: Members) -> None:
        settled = members.standing != Standing.WAITING
        self._members = members if settled.all() else members.take(np.flatnonzero(settled))

    @cached_property
    def _index(self) -> Index:
        return Index(self._members.meaning)

    def threshold(self, first: int | None = None) -> float:
        """Return the familiarity below which NOVEL_SHARE of the `first` members by hash fall."""
        if len(self._members) < 2:
            return _FEW_TEXTS_THRESHOLD
        sample = np.argsort(self._members.digests)[: first or _CALIBRATION_TEXTS]
        others = _closest_others(self._members.meaning, sample)[0]
        if (varied := others[:, -1] < 0.9999).any():  # many near-copies would raise the bar
            others = others[varied]
        # A text with no known word resembles nothing, and is novel even where many are like that.
        return max(1e-3, float(np.quantile(others.mean(axis=1), NOVEL_SHARE)))

    def consult(self, meaning: Matrix, proposed: Array) -> tuple[Array, Array, Array]:
        """Return each text's cluster, the share of its neighbours in it, and its familiarity.

        Neighbours vote by squared cosine. Those that the method was fitted on leave their votes to
        its `proposed` cluster; those that arrived later, of which it knows nothing, cast their own.
        Familiarity is the mean cosine to the five nearest.
        """
        members = self._members
        rows, cosines = self._index.search(meaning, count=NEIGHBOURS)
        weights = affinity(rows, cosines, len(members)).data.reshape(rows.shape)
        own = members.clusters[rows]
        ballots = np.where(members.standing[rows] == Standing.FITTED, proposed[:, None], own)
        support = ((ballots[:, :, None] == ballots[:, None]) * weights[:, None]).sum(axis=2)
        clusters = ballots[np.arange(len(rows)), support.argmax(axis=1)]
        agreement = (weights * (own == clusters[:, None])).sum(axis=1)
        return clusters, agreement, cosines[:, :_CLOSEST].mean(axis=1)
