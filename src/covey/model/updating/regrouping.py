"""Group a model's texts afresh once it has grown by half, keeping every id and name.

More texts can carry finer subjects, and show borders that the first fit could not see.
"""

from dataclasses import replace

import numpy as np

from covey.compute.arrays import Array
from covey.messages import progress
from covey.metrics.contingency import cross_counts
from covey.model.describing import described, with_rows
from covey.model.growth import Growth
from covey.model.model import Change, Model
from covey.model.placements import Standing
from covey.model.updating.discovery import MIN_TEXTS
from covey.model.updating.refitting import grouped_afresh

_FEWEST_TEXTS = 100
_NAMING_TEXTS = 3


def regrouped(model: Model, growth: Growth) -> tuple[Model, list[Change]]:
    """Return the model with its texts in the groups of a new fit, and the subjects added."""
    fresh = replace(growth, grouped=len(growth.digests), updates=0, recent_texts=[])
    model, members = replace(model, growth=fresh), model.members.of_digests(growth.digests)
    rows = np.flatnonzero(~np.isin(members.clusters, _left_alone(model)))
    if len(rows) < _FEWEST_TEXTS:
        return model, []
    progress.begin("group the texts afresh")
    members, first_recent = members.take(rows), len(growth.digests) - len(growth.recent_texts)
    state = grouped_afresh(model, members, growth.words[rows])
    groups, recent = state.groups, np.flatnonzero(rows >= first_recent)
    shared = cross_counts(groups, members.clusters, (groups.max() + 1, model.next_id))
    cluster_of_group = _heirs(shared)
    can_be_named = np.bincount(groups[recent], minlength=len(shared)) >= _NAMING_TEXTS
    new = np.flatnonzero((cluster_of_group < 0) & can_be_named & (shared.sum(axis=1) >= MIN_TEXTS))
    cluster_of_group[new] = ids = model.next_id + np.arange(len(new))

    # A cluster that no group takes over keeps its texts, and with them its id and name.
    moves = (cluster_of_group[groups] >= 0) & np.isin(members.clusters, cluster_of_group)
    clusters = np.where(moves, cluster_of_group[groups], members.clusters)
    is_as_fitted = (members.standing == Standing.FITTED) & (clusters == members.clusters)
    placed = replace(
        members.moved(clusters),
        standing=np.where(is_as_fitted | ~moves, members.standing, np.int8(Standing.ABSORBED)),
        confidence=np.where(moves, state.confidence, members.confidence),
    )
    changes = []
    if len(new):
        texts = [growth.recent_texts[row - first_recent] for row in rows[recent]]
        named = np.where(
            np.isin(groups[recent], new), np.searchsorted(new, groups[recent]), len(new)
        )
        table = described(model, texts, members.take(recent), named, model.names.values())
        origins, parents = shared[new].argmax(axis=1), model.clusters.set_index("cluster")["parent"]
        table = table[: len(new)].assign(cluster=ids, parent=parents[origins].to_numpy())
        changes = [
            Change(int(cluster), name, "split", f"from {origin}")
            for cluster, name, origin in zip(ids, table["name"], origins, strict=True)
        ]
        model = with_rows(model, table)
    model = replace(model.with_placements(placed), first_update_id=model.next_id)
    return model.recounted(), changes


def _left_alone(model: Model) -> list[int]:
    """Return the clusters that people have named or shaped, and those of one repeated text."""
    members, most = model.members, np.zeros(model.next_id)
    np.maximum.at(most, members.clusters, members.counts)
    floods = np.flatnonzero(2 * most > np.bincount(members.clusters, members.counts, len(most)))
    return [*model.choices.renamed, *model.choices.curated, *model.aside, *floods]


def _heirs(shared: Array) -> Array:
    """Return each group's cluster, or -1, so that as many texts as can be stay where they are."""
    from scipy.optimize import linear_sum_assignment  # slow to import

    groups, clusters = linear_sum_assignment(shared, maximize=True)
    heirs = np.full(len(shared), -1)
    heirs[groups] = np.where(shared[groups, clusters] > 0, clusters, -1)
    return heirs
