"""Let a refitted model take over the ids, names and edits of the model before it."""

from dataclasses import dataclass, replace

import numpy as np

from covey.compute.arrays import Array
from covey.model.assigning.assign import placements_of
from covey.model.corpus import Corpus
from covey.model.editing.edits import (
    numbered_by_size,
    renumbered,
    with_chosen_names,
    with_names,
)
from covey.model.model import Change, Model
from covey.model.placements import Standing

_PART = 0.25  # the share of a cluster that counts as a real part of it


@dataclass(frozen=True)
class _Overlap:
    """Old ids x new ids: the texts that two clusters share, and what share that is of each."""

    texts: Array
    of_old: Array
    of_new: Array


def inherit(model: Model, previous: Model, corpus: Corpus) -> Model:
    """Return a new fit of `corpus` with the ids, names and edits of the matching old clusters."""
    overlap = _overlap(model, previous, corpus)
    matches = _match(overlap, previous).items()
    # "No subject" and a real subject must not take each other's name.
    inherited = {
        new: old
        for new, old in matches
        if (new in model.aside) == (old in previous.aside) or old in previous.merged
    }
    fresh = [cluster for cluster in model.names if cluster not in inherited]
    next_id = previous.next_id + len(fresh)
    id_of = inherited | dict(zip(fresh, range(previous.next_id, next_id), strict=True))
    new_ids = np.array([id_of[cluster] for cluster in model.names])

    model = renumbered(replace(model, next_id=next_id, first_update_id=next_id), new_ids)
    names = {cluster: previous.names[cluster] for cluster in sorted(inherited.values())}
    model = with_names(_with_batches(model, previous, corpus), names)
    changes = _changes(previous, model, overlap, new_ids)
    return replace(
        model,
        renamed=[cluster for cluster in previous.renamed if cluster in names],
        merged=[cluster for cluster in previous.merged if cluster in names],
        last_batch=replace(model.last_batch, changes=changes),
    )


def inherit_edits(model: Model, previous: Model, corpus: Corpus) -> Model:
    """Like `inherit`, but take over only what people did. Ids and other names stay new."""
    model = _with_batches(model, previous, corpus)
    if not (previous.renamed or previous.merged):
        return model
    heirs: dict[int, int] = {}  # for each old cluster, the first new one that matches it
    new_ids = np.arange(model.next_id)
    for new, old in sorted(_match(_overlap(model, previous, corpus), previous).items()):
        new_ids[new] = heirs.setdefault(old, new)
    model = replace(
        renumbered(model, new_ids), merged=[heirs[old] for old in previous.merged if old in heirs]
    )
    names = {heirs[old]: previous.names[old] for old in previous.renamed if old in heirs}
    return numbered_by_size(with_chosen_names(model, names))


def _with_batches(model: Model, previous: Model, corpus: Corpus) -> Model:
    """A refit that holds all the earlier rows must not count their batches again."""
    held, entries = previous.taken_in.locate(corpus.digests)
    if len(entries) < len(previous.taken_in):
        return model
    if (corpus.counts[held] < previous.taken_in.counts[entries]).any():
        return model
    unknown = [batch for batch in model.batches if not batch.is_among(previous.batches)]
    return replace(model, batches=unknown + previous.batches)


def _overlap(model: Model, previous: Model, corpus: Corpus) -> _Overlap:
    """Compare the clusters of the refit's members with what `previous` says of those texts."""
    members = model.members
    old, _ = placements_of(previous, corpus.take(np.searchsorted(corpus.digests, members.digests)))
    known = old.standing != Standing.WAITING
    texts = np.zeros((previous.next_id, model.next_id))
    np.add.at(texts, (old.clusters[known], members.clusters[known]), 1)
    of_old = texts / np.maximum(texts.sum(axis=1, keepdims=True), 1)
    return _Overlap(texts, of_old, texts / np.bincount(members.clusters))


def _match(overlap: _Overlap, previous: Model) -> dict[int, int]:
    """Return the old id of each new cluster that inherits one."""
    from scipy.optimize import linear_sum_assignment  # slow to import

    texts, of_old, of_new = overlap.texts, overlap.of_old, overlap.of_new
    # What people merged stays merged: every cluster that is mostly made of it takes its id.
    inherited = {
        new: old for old in previous.merged for new in np.flatnonzero(of_new[old] > 0.5).tolist()
    }
    alike = (np.minimum(of_old, of_new) >= _PART / 2) & (np.maximum(of_old, of_new) >= 2 * _PART)
    # Where clusters run together, a name that a person chose outlives the others.
    edited = np.isin(np.arange(len(texts)), previous.renamed + previous.merged)[:, None]
    worth = np.where(edited & (of_old >= 2 * _PART), texts + texts.sum(), texts * alike)
    worth[list(inherited.values())] = worth[:, list(inherited)] = 0
    pairs = zip(*linear_sum_assignment(worth, maximize=True), strict=True)
    return inherited | {int(new): int(old) for old, new in pairs if worth[old, new] > 0}


def _changes(previous: Model, model: Model, overlap: _Overlap, new_ids: Array) -> list[Change]:
    changes, pieces = [], set()
    for cluster, name in previous.names.items():
        descended = (overlap.of_old[cluster] >= _PART) | (overlap.of_new[cluster] > 2 * _PART)
        heirs = sorted(set(new_ids[descended].tolist()))
        into = f"into {', '.join(map(str, heirs))}"
        if len(heirs) > 1:
            changes.append(Change(cluster, name, "split", into))
            pieces.update(heirs)
        elif cluster not in model.names:
            changes.append(Change(cluster, name, *(("merged", into) if heirs else ("gone", ""))))
    for (cluster, name), size in zip(model.names.items(), model.clusters["size"], strict=True):
        if cluster not in previous.names and cluster not in pieces:
            changes.append(Change(cluster, name, "new", f"{size} texts"))
    return changes
