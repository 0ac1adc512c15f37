"""Find new subjects among the texts that have arrived since the fit.

A novel text alone proves little, since some texts of every subject are odd. A new subject shows as
a set of recent texts that are mostly one another's nearest neighbours, many of them novel.
"""

import heapq
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from covey.compute.arrays import Array, Sparse, centred, dense, group_means, membership
from covey.grouping.bisection import CLEAN_CUT, best_cut
from covey.metrics.neighbours import Index, affinity
from covey.model.describing import word_weights
from covey.model.familiarity import NEIGHBOURS, NOVEL_SHARE
from covey.model.model import Model
from covey.model.placements import Members, Standing
from covey.model.updating.refitting import grouped_afresh

MIN_TEXTS = 6
_MIN_NOVEL = 3
_MIN_NOVEL_SHARE = 2 * NOVEL_SHARE
_MIN_CLOSURE = 0.55  # the share of a new cluster's links that must stay inside it
_MIN_BOND = 0.08  # the share of the smaller group's links that joins two groups
_MANY_TEXTS = 200
_TWIN = 0.8  # a cosine between centres, from which the members' mean is taken
_RECENT = 5000  # absorbed texts that a new cluster may still claim


def discover(model: Model, texts: Mapping[int, str]) -> Members:
    """Move recent members to new clusters, or to earlier updates' ones. `texts` are by member."""
    members, first_update_id, aside = model.members, model.first_update_id, model.no_subject
    next_id = max(model.next_id, members.clusters.max() + 1)
    waiting = members.standing == Standing.WAITING
    loose = (members.standing == Standing.ABSORBED) & (members.clusters < first_update_id)
    loose &= ~np.isin(members.clusters, aside)
    pool = np.union1d(np.flatnonzero(waiting), np.flatnonzero(loose)[-_RECENT:])
    if not len(pool) or len(members) < 2:
        return members
    rows, cosines = Index(members.meaning).search(members.meaning[pool], count=NEIGHBOURS + 1)
    links = affinity(rows[:, 1:], cosines[:, 1:], len(members))
    links = links.multiply(cosines[:, 1:2] > 0).tocsr()  # a text with no known word links to none

    # Each member's cluster, if an update founded that, and otherwise -1.
    founded = np.where(~waiting & (members.clusters >= first_update_id), members.clusters, -1)
    _attract(founded, pool, links)
    free = np.flatnonzero(founded[pool] < 0)
    among, is_novel = links[free][:, pool[free]], waiting[pool[free]]
    groups = [
        group
        for group in _communities(among)
        if len(group) >= MIN_TEXTS
        and is_novel[group].sum() >= max(_MIN_NOVEL, _MIN_NOVEL_SHARE * len(group))
        and among[group][:, group].sum() >= _MIN_CLOSURE * len(group)
    ]
    subjects = [pool[free[group]] for group in groups]
    if sum(map(len, groups)) >= _MANY_TEXTS:
        is_new = np.isin(np.arange(len(free)), np.concatenate(groups))
        is_new |= is_novel & (among @ (is_new | is_novel) >= _MIN_CLOSURE)
        subjects = _as_a_fit(model, pool[free[is_new]], texts, len(groups)) or subjects
    for rows in subjects:
        twin = _twin(members, rows, aside)
        founded[rows] = next_id if twin is None else twin
        next_id += twin is None
    shares = _attract(founded, pool, links)
    moves = founded[pool] >= 0
    moved = pool[moves]
    clusters, standing = members.clusters.copy(), members.standing.copy()
    clusters[moved], standing[moved] = founded[moved], Standing.ABSORBED
    confidence = members.confidence.copy()
    confidence[moved] = shares[moves].clip(0, 1)
    return replace(members.moved(clusters), standing=standing, confidence=confidence)


def _as_a_fit(model: Model, rows: Array, texts: Mapping[int, str], found: int) -> list[Array]:
    """Group many new texts as a fit would, but no finer than the model's other subjects.

    Return nothing if they are the one subject that was `found`.
    """
    rows = rows[np.argsort(model.members.digests[rows])]  # so that the first are a random sample
    members = model.members.take(rows)
    words = word_weights(model, [texts.get(row, "") for row in rows.tolist()])
    usual_size = (len(model.members) - len(rows)) / len(model.clusters)
    most = max(found, round(len(rows) / usual_size))
    if most == 1 or (found == 1 and best_cut(members.meaning, words).cost >= CLEAN_CUT):
        return []
    groups = grouped_afresh(model, members, words).groups
    if groups.max() >= most:
        groups = grouped_afresh(model, members, words, most).groups
    return [rows[groups == group] for group in range(groups.max() + 1)]


def _twin(members: Members, rows: Array, aside: Array) -> int | None:
    """Return the cluster that already is the subject of some members, if there is one."""
    own, clusters = members.clusters.max() + 1, members.clusters.copy()
    clusters[rows] = own
    clusters[(members.standing == Standing.WAITING) & (clusters != own)] = own + 1
    means = group_means(members.meaning, clusters, own + 2)[: own + 1]
    centres = centred(means, members.meaning) * means.any(axis=1)[:, None]
    cosines = centres[:own] @ centres[own]
    cosines[aside[aside < own]] = 0
    return int(cosines.argmax()) if cosines.max() >= _TWIN else None


def _attract(founded: Array, pool: Array, links: Sparse) -> Array:
    """Put pool texts into the founded cluster that has most of their links. Return those shares."""
    ids, codes = np.unique(founded, return_inverse=True)  # -1, for no such cluster, comes first
    shares = dense(links @ membership(codes, len(ids)).T)
    drawn = (founded[pool] < 0) & (shares.max(axis=1) > 0.5)
    codes[pool[drawn]] = shares[drawn].argmax(axis=1)
    founded[:] = ids[codes]
    return shares[np.arange(len(pool)), codes[pool]]


def _communities(links: Sparse) -> list[list[int]]:
    """Merge by average linkage for as long as some bond is strong enough. Largest group first."""
    both = ((links + links.T) / 2).tolil()
    bonds = {
        a: {b: w for b, w in zip(both.rows[a], both.data[a], strict=True) if b != a}
        for a in range(both.shape[0])
    }
    groups = {a: [a] for a in bonds}
    heap = [(-weight, a, b) for a in bonds for b, weight in bonds[a].items() if a < b]
    heapq.heapify(heap)
    label = len(groups)
    while heap:
        _, a, b = heapq.heappop(heap)
        if (
            a not in groups
            or b not in groups
            or bonds[a][b] < _MIN_BOND * min(len(groups[a]), len(groups[b]))
        ):
            continue
        groups[label], bonds[label] = groups.pop(a) + groups.pop(b), {}
        for old in (a, b):
            for other, weight in bonds.pop(old).items():
                if other in groups:
                    del bonds[other][old]
                    bonds[other][label] = bonds[label][other] = bonds[label].get(other, 0) + weight
        for other, weight in bonds[label].items():
            heapq.heappush(heap, (-weight / len(groups[label]) / len(groups[other]), other, label))
        label += 1
    return sorted(groups.values(), key=len, reverse=True)
