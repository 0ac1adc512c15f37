"""Give clusters other ids."""

from dataclasses import replace

import numpy as np

from covey.compute.arrays import Array
from covey.model.model import Model


def renumbered(model: Model, new_ids: Array) -> Model:
    """Map every id through `new_ids`. Of clusters that get one id, the table keeps the first."""
    table = model.clusters.assign(cluster=new_ids[model.clusters["cluster"]])
    members, outside = model.members, model.outside_sample
    return replace(
        model,
        clusters=table.drop_duplicates("cluster").sort_values("cluster", ignore_index=True),
        cluster_of_group=new_ids[model.cluster_of_group],
        choices=model.choices.renumbered(dict(enumerate(new_ids.tolist()))),
        members=members.moved(new_ids[members.clusters], new_ids),
        outside_sample=outside.moved(new_ids[outside.clusters], new_ids),
    ).recounted()


def numbered_by_size(model: Model) -> Model:
    """Number the clusters of a new fit from 0, the largest first."""
    new_ids, count = np.zeros(model.next_id, np.int64), len(model.clusters)
    new_ids[model.clusters["cluster"]] = ranks(model.clusters["size"].to_numpy())
    return replace(renumbered(model, new_ids), next_id=count, first_update_id=count)


def ranks(sizes: Array) -> Array:
    """Return 0 for the largest size, 1 for the next, and so on."""
    return np.argsort(np.argsort(-sizes, kind="stable"))
