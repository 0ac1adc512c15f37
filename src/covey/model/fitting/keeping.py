"""Carry the subjects that people have shaped through a refit, with their texts."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from covey.compute.arrays import Array
from covey.model.describing import with_rows
from covey.model.editing.numbering import renumbered
from covey.model.model import Model
from covey.model.placements import Placements, Standing

_NEW_SUBJECT = 0.3  # the share of a new cluster's texts that the earlier model finds novel
_NEARLY_ALL = 0.75


def with_kept_clusters(
    model: Model, previous: Model, earlier: Placements, kept: Collection[int], is_guided: Array
) -> tuple[Model, dict[int, int]]:
    """Give each `kept` cluster of `previous` its texts back. Return it by its id in the new model.

    `earlier` is what `previous` says of the texts that `model` has taken in, in their order.
    `is_guided` marks those that new guidance has placed.
    """
    texts, ids = model.taken_in, np.arange(model.next_id)
    is_novel, sizes = earlier.standing == Standing.WAITING, np.bincount(texts.clusters)
    is_new_subject = np.bincount(texts.clusters, is_novel) >= _NEW_SUBJECT * sizes
    is_settled = previous.taken_in.locate(texts.digests)[0] | ~is_new_subject[texts.clusters]
    goes_back = np.isin(earlier.clusters, list(kept)) & ~is_novel & is_settled & ~is_guided
    old_ids, heirs = np.unique(earlier.clusters[goes_back], return_inverse=True)
    if not len(old_ids):
        return model, {}
    shared = np.zeros((model.next_id, len(old_ids)))
    np.add.at(shared, (texts.clusters[goes_back], heirs), 1)
    heir_ids = model.next_id + np.arange(len(old_ids))
    rows = previous.clusters[previous.clusters["cluster"].isin(old_ids)]
    parents = model.clusters["parent"].to_numpy()[shared.argmax(axis=0)]
    clusters = texts.clusters.copy()
    clusters[goes_back] = heir_ids[heirs]
    model = with_rows(model, rows.assign(cluster=heir_ids, parent=parents))

    # What is left of a new cluster that was nearly all made of kept ones goes with them.
    is_spent = shared.sum(axis=1) > _NEARLY_ALL * sizes
    is_spent[model.choices.curated] = False
    new_ids = np.append(np.where(is_spent, heir_ids[shared.argmax(axis=1)], ids), heir_ids)
    standing = np.where(
        new_ids[clusters] != new_ids[texts.clusters], Standing.MOVED, texts.standing
    )
    is_pinned = goes_back & (earlier.standing == Standing.PINNED)
    standing[is_pinned] = Standing.PINNED
    confidence = np.where(standing >= Standing.MOVED, earlier.confidence, texts.confidence)
    placed = replace(texts.moved(clusters), standing=standing, confidence=confidence)
    table = model.clusters[~model.clusters["cluster"].isin(ids[is_spent])]
    model = renumbered(replace(model.with_placements(placed), clusters=table), new_ids)
    return model, dict(zip(heir_ids.tolist(), old_ids.tolist(), strict=True))


def with_absent_pins(model: Model, previous: Model, heirs: dict[int, int]) -> Model:
    """Remember where people put texts that the refit lacks. `heirs` leads from old ids to new."""
    pins = previous.taken_in
    is_absent = (pins.standing == Standing.PINNED) & ~model.taken_in.locate(pins.digests)[0]
    pins = pins.take(np.flatnonzero(is_absent & np.isin(pins.clusters, list(heirs))))
    new_ids = np.full(previous.next_id, -1)
    new_ids[list(heirs)] = list(heirs.values())
    pins = replace(pins.moved(new_ids[pins.clusters], new_ids), counts=np.zeros_like(pins.counts))
    return replace(model, outside_sample=model.outside_sample.join(pins))
