"""Compare new texts with a model's members: are they novel, and whom do they resemble?"""

from dataclasses import replace

import numpy as np

from covey.compute.arrays import Array, Matrix
from covey.disk.disk_cache import remembered
from covey.metrics.neighbours import Index, affinity
from covey.model.placements import Members, Standing

NOVEL_SHARE = 0.07  # of the texts from known subjects that are called novel
NEIGHBOURS = 10
_CLOSEST = 5
_CALIBRATION_TEXTS = 2000
_FEW_TEXTS_THRESHOLD = 0.5


def novelty_threshold(members: Members, held_out: int | None) -> float:
    """Return the familiarity below which NOVEL_SHARE of the members fall.

    Estimated vectors, and those that taught them, lie closer together than a new text's would.
    So where a fit made estimates, only the first `held_out` members by hash are measured.
    """
    members = _settled(members)
    if len(members) < 2:
        return _FEW_TEXTS_THRESHOLD
    sample = np.argsort(members.digests)[: held_out or _CALIBRATION_TEXTS]
    cosines = _closest_others(members.meaning, sample)
    if (varied := cosines[:, -1] < 0.9999).any():  # many near-copies would raise the bar
        cosines = cosines[varied]
    # A text with no known word resembles nothing, and is novel even where many are like that.
    return max(1e-3, float(np.quantile(cosines.mean(axis=1), NOVEL_SHARE)))


class Neighbourhood:
    """The members that belong to a cluster, ready to judge new texts."""

    def __init__(self, members: Members, threshold: float, no_subject: Array) -> None:
        self._members, self._threshold, self._no_subject = _settled(members), threshold, no_subject
        self._index = Index(self._members.meaning)

    def judged(self, new: Members) -> Members:
        """Let the neighbours vote on the clusters that the method proposed, and mark novel texts.

        Neighbours vote by squared cosine. Those that the method was fitted on leave their votes to
        its proposal; those that arrived or were moved later cast their own. A text that a person
        moved decides alone, if it is the nearest of all.
        A text's familiarity is its mean cosine to the five nearest. A non-answer is never novel.
        """
        members, proposed = self._members, new.clusters
        nearest, cosines = self._index.search(new.meaning, count=NEIGHBOURS)
        weights = affinity(nearest, cosines, len(members)).data.reshape(nearest.shape)
        theirs = members.clusters[nearest]
        ballots = np.where(members.standing[nearest] == Standing.FITTED, proposed[:, None], theirs)
        support = ((ballots[:, :, None] == ballots[:, None]) * weights[:, None]).sum(axis=2)
        is_like_a_pin = members.standing[nearest[:, 0]] == Standing.PINNED
        winners = np.where(is_like_a_pin, 0, support.argmax(axis=1))
        clusters = ballots[np.arange(len(nearest)), winners]
        agreement = (weights * (theirs == clusters[:, None])).sum(axis=1)

        familiarity = cosines[:, :_CLOSEST].mean(axis=1)
        is_taught = np.isin(members.standing[nearest[:, 0]], [Standing.MOVED, Standing.PINNED])
        says_nothing = np.isin(proposed, self._no_subject) & ~is_taught
        clusters[says_nothing], familiarity[says_nothing] = proposed[says_nothing], 1
        confidence = np.where(clusters == proposed, new.confidence, agreement)
        confidence *= np.clip(familiarity / self._threshold, 0, 1)
        standing = np.where(familiarity < self._threshold, Standing.WAITING, Standing.ABSORBED)
        return replace(
            new,
            clusters=clusters,
            confidence=confidence.clip(0, 1),
            standing=standing.astype(np.int8),
        )


def _settled(members: Members) -> Members:
    settled = members.standing != Standing.WAITING
    return members if settled.all() else members.take(np.flatnonzero(settled))


@remembered
def _closest_others(meaning: Matrix, sample: Array) -> Array:
    """Return the cosines of some rows to their nearest others."""
    return Index(meaning).search(meaning[sample], count=_CLOSEST + 1)[1][:, 1:]
