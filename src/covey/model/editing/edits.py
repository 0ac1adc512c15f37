"""Rename, merge and renumber clusters."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from covey.compute.arrays import Array
from covey.description.names import unused_name
from covey.messages.errors import CoveyError
from covey.model.model import Model


def rename(model: Model, cluster: int, name: str) -> Model:
    """Give a cluster a name that no other has."""
    _check(model, cluster)
    name = " ".join(str(name).split())
    if not name:
        raise CoveyError("A cluster's name cannot be empty.")
    for other, taken in model.names.items():
        if other != cluster and taken.casefold() == name.casefold():
            raise CoveyError(
                f"Cluster {other} is already called {taken!r}. Merge the two, or pick another name."
            )
    return with_chosen_names(model, {int(cluster): name})


def merge(model: Model, clusters: Sequence[int], name: str | None = None) -> Model:
    """Fold the other clusters into the first, whose name stays unless one is given."""
    for cluster in clusters:
        _check(model, cluster)
    if len(set(clusters)) < 2:
        raise CoveyError("Name at least two different clusters to merge.")
    kept, folded = int(clusters[0]), set(clusters) - {clusters[0]}
    new_ids = np.arange(model.next_id)
    new_ids[list(folded)] = kept
    model = replace(
        model,
        clusters=model.clusters[~model.clusters["cluster"].isin(folded)],
        renamed=[cluster for cluster in model.renamed if cluster not in folded],
        merged=[*model.merged, kept],
    )
    model = renumbered(model, new_ids)
    return model if name is None else rename(model, kept, name)


def with_names(model: Model, names: Mapping[int, str]) -> Model:
    """Name many clusters at once. Any other that had such a name gets a keyword after it."""
    final, taken = {}, set[str]()
    keywords = dict(zip(model.names, model.clusters["keywords"], strict=True))
    for cluster in [*names, *sorted(model.names.keys() - names)]:
        name = names.get(cluster, model.names[cluster])
        final[cluster] = unused_name(name, taken, keywords[cluster].split(", "))
        taken.add(final[cluster].casefold())
    return replace(model, clusters=model.clusters.assign(name=model.clusters["cluster"].map(final)))


def with_chosen_names(model: Model, names: Mapping[int, str]) -> Model:
    """Like `with_names`, for names that a person chose, which outlive refits."""
    return replace(with_names(model, names), renamed=sorted({*model.renamed, *names}))


def renumbered(model: Model, new_ids: Array) -> Model:
    """Map every id through `new_ids`. Of clusters that get one id, the table keeps the first."""
    table = model.clusters.assign(cluster=new_ids[model.clusters["cluster"]])
    members, outside, rows = model.members, model.outside_sample, model.last_batch.clusters
    return replace(
        model,
        clusters=table.drop_duplicates("cluster").sort_values("cluster", ignore_index=True),
        cluster_of_group=new_ids[model.cluster_of_group],
        renamed=sorted(set(new_ids[model.renamed].tolist())),
        merged=sorted(set(new_ids[model.merged].tolist())),
        members=members.moved(new_ids[members.clusters], new_ids),
        outside_sample=outside.moved(new_ids[outside.clusters], new_ids),
        volume=model.volume.renumbered(new_ids),
        last_batch=replace(model.last_batch, clusters=np.where(rows < 0, rows, new_ids[rows])),
    ).recounted()


def numbered_by_size(model: Model) -> Model:
    """Number the clusters of a new fit from 0, the largest first."""
    new_ids, count = np.zeros(model.next_id, np.int64), len(model.clusters)
    new_ids[model.clusters["cluster"]] = ranks(model.clusters["size"].to_numpy())
    return replace(renumbered(model, new_ids), next_id=count, first_update_id=count)


def ranks(sizes: Array) -> Array:
    """Return 0 for the largest size, 1 for the next, and so on."""
    return np.argsort(np.argsort(-sizes, kind="stable"))


def _check(model: Model, cluster: int) -> None:
    if cluster not in model.names:
        raise CoveyError(
            f"There is no cluster {cluster!r}. Take an id from clusters.csv or clusters_."
        )
