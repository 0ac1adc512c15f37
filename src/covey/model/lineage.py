"""Let a refitted model inherit the ids, names and edits of the model before it."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment

from covey.arrays import Array, rows_if_any
from covey.model.editing import renumbered, with_names
from covey.model.fitted import Fitted
from covey.model.members import Standing
from covey.model.updating import CHANGES
from covey.text.distinct import Distinct

_PART = 0.25  # the share of a cluster that counts as a real part of it


def inherit(
    fitted: Fitted, previous: Fitted, found: Distinct, given: Array
) -> tuple[Fitted, pd.DataFrame]:
    """Return the refit with inherited ids and names, and its splits, merges, births and losses.

    Clusters are matched by what `previous` says of the refit's members, which are among `found`.
    """
    rows = np.searchsorted(found.digests, fitted.members.digests)
    old_answers = previous.answer(found.take(rows), rows_if_any(given, rows))
    known = old_answers.standing != Standing.WAITING
    overlap = np.zeros((previous.next_id, fitted.next_id))
    np.add.at(overlap, (old_answers.clusters[known], fitted.members.clusters[known]), 1)
    of_old = overlap / np.maximum(overlap.sum(axis=1, keepdims=True), 1)
    of_new = overlap / np.bincount(fitted.members.clusters)

    new_ids = _match(overlap, of_old, of_new, previous)
    fresh = np.flatnonzero(new_ids < 0)
    new_ids[fresh] = previous.next_id + np.arange(len(fresh))
    next_id = previous.next_id + len(fresh)
    fitted = renumbered(replace(fitted, next_id=next_id, first_born=next_id), new_ids)

    names = {
        cluster: previous.names[cluster] for cluster in fitted.names if cluster in previous.names
    }
    fitted = replace(
        with_names(fitted, names),
        renamed=[cluster for cluster in previous.renamed if cluster in names],
        merged=[cluster for cluster in previous.merged if cluster in names],
    )
    return fitted, _changes(previous, fitted, of_old, of_new, new_ids)


def _match(overlap: Array, of_old: Array, of_new: Array, previous: Fitted) -> Array:
    """Return the old id that each new cluster inherits, or -1."""
    new_ids = np.full(overlap.shape[1], -1)
    # What people merged stays merged: every cluster that is mostly made of it takes its id.
    for cluster in previous.merged:
        new_ids[of_new[cluster] > 0.5] = cluster
    edited = np.isin(np.arange(len(overlap)), previous.renamed + previous.merged)[:, None]
    worth = (
        overlap
        * (np.minimum(of_old, of_new) >= _PART / 2)
        * (np.maximum(of_old, of_new) >= 2 * _PART)
    )
    # Where clusters run together, a name that a person chose outlives the others.
    worth = np.where(edited & (of_old >= 2 * _PART), overlap + overlap.sum(), worth)
    worth[new_ids[new_ids >= 0]] = worth[:, new_ids >= 0] = 0
    old, new = linear_sum_assignment(worth, maximize=True)
    matched = worth[old, new] > 0
    new_ids[new[matched]] = old[matched]
    return new_ids


def _changes(
    previous: Fitted, fitted: Fitted, of_old: Array, of_new: Array, new_ids: Array
) -> pd.DataFrame:
    rows, pieces = [], set()
    for cluster, name in previous.names.items():
        heirs = sorted(
            set(new_ids[(of_old[cluster] >= _PART) | (of_new[cluster] > 2 * _PART)].tolist())
        )
        if len(heirs) > 1:
            rows.append((cluster, name, "split", f"into {', '.join(map(str, heirs))}"))
            pieces.update(heirs)
        elif cluster not in fitted.names:
            rows.append(
                (cluster, name, "merged", f"into {heirs[0]}")
                if heirs
                else (cluster, name, "gone", "")
            )
    for (cluster, name), size in zip(fitted.names.items(), fitted.clusters["size"], strict=True):
        if cluster not in previous.names and cluster not in pieces:
            rows.append((cluster, name, "new", f"{size} texts"))
    return pd.DataFrame(rows, columns=CHANGES)
