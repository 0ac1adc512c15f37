"""Give a text that arrives again and again a cluster of its own, as a fit would."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from covey.grouping.screen import REWORDING, much_repeated
from covey.model.model import Model
from covey.model.placements import Members, Standing


def with_floods(model: Model, before: Model, texts: Mapping[int, str]) -> Members:
    """Return the members, with each flood and its rewordings in a new cluster.

    A flood is one of the `texts` that arrived since the fit, and has no cluster of its own yet.
    """
    members = model.members
    is_free = np.isin(members.standing, [Standing.ABSORBED, Standing.WAITING])
    is_free &= ~np.isin(members.clusters, model.no_subject)
    allowed = is_free & np.isin(np.arange(len(members)), list(texts))
    earlier = before.members
    sizes = np.bincount(earlier.clusters, earlier.counts, model.next_id)
    clusters, next_id = members.clusters.copy(), model.next_id
    for flood in much_repeated(members.meaning, members.counts, allowed):
        is_alike = members.meaning @ members.meaning[flood] >= REWORDING
        is_alike[flood] = True  # even with no known word
        is_own = is_alike[: len(earlier)] & (earlier.clusters == clusters[flood])
        if (
            clusters[flood] < model.next_id
            and 2 * earlier.counts[is_own].sum() <= sizes[clusters[flood]]
        ):
            clusters[is_alike & is_free & (clusters < model.next_id)] = next_id
            next_id += 1
    moves = clusters != members.clusters
    return replace(
        members.moved(clusters),
        standing=np.where(moves, np.int8(Standing.ABSORBED), members.standing),
        confidence=np.where(moves, 1, members.confidence),
    )
