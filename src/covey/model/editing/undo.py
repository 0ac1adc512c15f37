"""Note what an edit changed, and change it back."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from covey.compute.arrays import Array
from covey.messages.errors import CoveyError
from covey.model.choices import Edit
from covey.model.editing.names import with_names
from covey.model.model import Model
from covey.model.placements import Placements, Standing

KEPT_EDITS = 200


def recorded(before: Model, after: Model, title: str) -> Model:
    """Return `after`, with all that differs from `before` as one edit that can be undone."""
    old, now = before.taken_in, after.taken_in
    was_there, _ = old.locate(now.digests)
    new = now.of_digests(old.digests)
    differs = (old.clusters != new.clusters) | (old.standing != new.standing)
    differs |= (old.confidence != new.confidence) | (old.others != new.others).any(axis=1)
    texts, joined = old.take(np.flatnonzero(differs)), after.members.digests[len(before.members) :]
    rows = {row["cluster"]: row for row in _rows(after)}
    edit = Edit(
        title=title,
        rows=[row for row in _rows(before) if row != rows.get(row["cluster"])],
        created=sorted(after.names.keys() - before.names.keys()),
        hierarchy=before.hierarchy.to_dict("records"),
        cluster_of_group=before.cluster_of_group.tolist(),
        choices=before.choices,
        texts=texts,
        clusters_after=new.clusters[differs],
        waiting_texts=[
            before.waiting[n] for n in texts.digests[texts.standing == Standing.WAITING].tolist()
        ],
        added=now.digests[~was_there].tolist(),
        promoted=joined[old.locate(joined)[0]].tolist(),
        answer_count=len(before.answers),
        member_count=len(after.members),
    )
    return replace(after, history=[*before.history, edit][-KEPT_EDITS:])


def undo(model: Model) -> Model:
    """Take back the last edit. Texts that updates have brought since then stay in the model."""
    if not model.history:
        raise CoveyError("There is no edit to undo. A fit starts with none, even with --inherit.")
    edit, held = model.history[-1], model.taken_in
    is_held, entries = held.locate(edit.texts.digests)
    # An update may since have founded a subject with some of the texts.
    is_held[is_held] = held.clusters[entries] == edit.clusters_after[is_held]
    novel = edit.texts.digests[edit.texts.standing == Standing.WAITING].tolist()
    waiting = dict(zip(novel, edit.waiting_texts, strict=True))
    restored = model.with_placements(edit.texts.take(np.flatnonzero(is_held)), waiting)
    restored = _with_table(_with_later_texts(restored, edit), edit)
    return replace(
        _without_added_texts(restored, edit),
        cluster_of_group=np.array(edit.cluster_of_group),
        choices=edit.choices,
        answers=model.answers[: edit.answer_count],
        history=model.history[:-1],
    ).recounted()


def _rows(model: Model) -> list[dict[Any, Any]]:
    return model.clusters.drop(columns="size").to_dict("records")


def _with_table(model: Model, edit: Edit) -> Model:
    rows = {row["cluster"]: row for row in [*_rows(model), *edit.rows]}
    kept = [rows[cluster] for cluster in sorted(rows.keys() - edit.created)]
    table = pd.DataFrame(kept).reindex(columns=model.clusters.columns).fillna("")
    groups = pd.concat([pd.DataFrame(edit.hierarchy), model.hierarchy]).drop_duplicates("group")
    is_kept = (np.arange(len(groups)) < len(edit.hierarchy)) | groups["group"].isin(table["parent"])
    model = replace(model, clusters=table, hierarchy=groups[is_kept].reset_index(drop=True))
    return with_names(model, {row["cluster"]: row["name"] for row in edit.rows})


def _with_later_texts(model: Model, edit: Edit) -> Model:
    """Put each text that came after the edit, and owes its cluster to it, where it would be."""
    members, clusters = model.members, model.members.clusters.copy()
    is_new = np.isin(members.digests, np.array(edit.added, np.uint64))
    is_new[edit.member_count :] = True
    settled = members.take(np.flatnonzero(~is_new))
    earlier = sorted({*model.names, *(row["cluster"] for row in edit.rows)} - {*edit.created})
    for cluster in {*edit.clusters_after.tolist(), *edit.created}:
        origins = edit.texts.clusters[edit.clusters_after == cluster].tolist()
        choices = np.array(sorted({cluster, *origins}.intersection(earlier)) or earlier)
        if len(later := np.flatnonzero(is_new & (members.clusters == cluster))):
            clusters[later] = settled.nearest_cluster(members.meaning[later], choices)
    new_ids = np.arange(model.next_id)
    new_ids[edit.created] = -1  # no text raises them any more
    outside = model.outside_sample
    stray = np.isin(outside.clusters, edit.created)
    return replace(
        model,
        members=members.moved(clusters, new_ids),
        outside_sample=outside.moved(np.where(stray, earlier[0], outside.clusters), new_ids),
    )


def _without_added_texts(model: Model, edit: Edit) -> Model:
    """Forget the examples that no file has brought since, and the vectors that the edit made."""
    members, outside = model.members, model.outside_sample

    def is_among(digests: Array, listed: list[int]) -> Array:
        return np.isin(digests, np.array(listed, np.uint64))

    was_outside = is_among(members.digests, edit.promoted) & (members.standing != Standing.WAITING)
    outside = outside.join(members.placements.take(np.flatnonzero(was_outside)))
    members = members.take(np.flatnonzero(~was_outside))

    def without_added[T: Placements](texts: T) -> T:
        is_added = is_among(texts.digests, edit.added)
        standing = np.where(is_added, np.int8(Standing.ABSORBED), texts.standing)
        return replace(texts, standing=standing).take(
            np.flatnonzero(~is_added | (texts.counts > 0))
        )

    return replace(model, members=without_added(members), outside_sample=without_added(outside))
