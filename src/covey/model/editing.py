"""Edits that people make: renaming and merging clusters."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from covey.arrays import Array
from covey.description.names import unused_name
from covey.errors import CoveyError
from covey.model.fitted import Fitted


def rename(fitted: Fitted, cluster: int, name: str) -> Fitted:
    """Give a cluster a name that no other has."""
    _check(fitted, cluster)
    name = " ".join(str(name).split())
    if not name:
        raise CoveyError("A cluster's name cannot be empty.")
    for other, taken in fitted.names.items():
        if other != cluster and taken.casefold() == name.casefold():
            raise CoveyError(
                f"Cluster {other} is already called {taken!r}. Merge the two, or pick another name."
            )
    table = fitted.clusters.copy()
    table.loc[table["cluster"] == cluster, "name"] = name
    return replace(fitted, clusters=table, renamed=sorted({*fitted.renamed, int(cluster)}))


def with_names(fitted: Fitted, names: Mapping[int, str]) -> Fitted:
    """Name many clusters at once. Any other that had such a name gets a number after it."""
    final: dict[int, str] = {}
    for cluster in [*names, *sorted(fitted.names.keys() - names)]:
        taken = {name.casefold() for name in final.values()}
        final[cluster] = unused_name(names.get(cluster, fitted.names[cluster]), taken)
    return replace(
        fitted, clusters=fitted.clusters.assign(name=fitted.clusters["cluster"].map(final))
    )


def merge(fitted: Fitted, clusters: Sequence[int]) -> Fitted:
    """Fold the other clusters into the first. Their ids are never used again."""
    for cluster in clusters:
        _check(fitted, cluster)
    if len(set(clusters)) < 2:
        raise CoveyError("Name at least two different clusters to merge.")
    kept = int(clusters[0])
    new_ids = np.arange(fitted.next_id)
    new_ids[list(clusters)] = kept
    table = fitted.clusters[fitted.clusters["cluster"] == new_ids[fitted.clusters["cluster"]]]
    fitted = renumbered(replace(fitted, clusters=table), new_ids)
    return replace(
        fitted,
        renamed=[cluster for cluster in fitted.renamed if cluster in fitted.names],
        merged=sorted({*fitted.merged, kept} & set(fitted.names)),
    )


def renumbered(fitted: Fitted, new_ids: Array) -> Fitted:
    """Map every id through `new_ids`. Of rows that get the same id, the table keeps the first."""
    table = fitted.clusters.assign(cluster=new_ids[fitted.clusters["cluster"]])
    return replace(
        fitted,
        clusters=table.drop_duplicates("cluster").sort_values("cluster", ignore_index=True),
        members=replace(fitted.members, clusters=new_ids[fitted.members.clusters]),
        others=replace(fitted.others, clusters=new_ids[fitted.others.clusters]),
        cluster_of_group=new_ids[fitted.cluster_of_group],
    ).recounted()


def _check(fitted: Fitted, cluster: int) -> None:
    if cluster not in fitted.names:
        raise CoveyError(
            f"There is no cluster {cluster!r}. Take an id from clusters.csv or clusters_."
        )
