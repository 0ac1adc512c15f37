"""The edits of whole subjects: rename, merge, set aside, and gather into themes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from covey.messages.errors import CoveyError
from covey.model.editing.names import (
    check_cluster,
    checked_name,
    cluster_called,
    with_chosen_names,
)
from covey.model.editing.numbering import renumbered
from covey.model.editing.undo import recorded
from covey.model.model import Model


def rename(model: Model, cluster: int, name: str) -> Model:
    """Give a cluster a name that no other has."""
    check_cluster(model, cluster)
    name = checked_name(name)
    if (other := cluster_called(model, name)) not in (None, cluster):
        raise CoveyError(
            f"Cluster {other} is already called {name!r}. Merge the two, or pick another name."
        )
    renamed = with_chosen_names(model, {int(cluster): name})
    return recorded(model, renamed, f"Renamed cluster {cluster} to “{name}”.")


def merge(model: Model, clusters: Sequence[int], name: str | None = None) -> Model:
    """Fold the other clusters into the first, whose name stays unless one is given."""
    for cluster in clusters:
        check_cluster(model, cluster)
    if len(set(clusters)) < 2:
        raise CoveyError("Name at least two different clusters to merge.")
    kept = int(clusters[0])
    merged = folded(model, set(clusters) - {kept}, kept)
    merged = merged if name is None else rename(merged, kept, name)
    listed = ", ".join(map(str, clusters))
    return recorded(model, merged, f"Merged clusters {listed} into “{merged.names[kept]}”.")


def folded(model: Model, clusters: set[int], kept: int) -> Model:
    """Remove some clusters, and give all that was theirs to another."""
    new_ids = np.arange(model.next_id)
    new_ids[list(clusters)] = kept
    choices = model.choices.among(model.names.keys() - clusters).adding(curated=[kept])
    table = model.clusters[~model.clusters["cluster"].isin(clusters)]
    return renumbered(replace(model, clusters=table, choices=choices), new_ids)


def set_aside(model: Model, cluster: int, aside: bool = True) -> Model:
    """Leave a cluster out of shares, themes and trends, or count it again."""
    check_cluster(model, cluster)
    table = model.clusters
    table = table.assign(aside=table["aside"].where(table["cluster"] != cluster, bool(aside)))
    after = replace(model, clusters=table, choices=model.choices.adding(curated=[cluster]))
    name = model.names[cluster]
    return recorded(model, after, f"Set “{name}” aside." if aside else f"Brought “{name}” back.")


def set_theme(model: Model, clusters: Sequence[int], name: str) -> Model:
    """Put clusters into the theme of that name, new or not."""
    if not len(clusters):
        raise CoveyError("Name at least one cluster to put into the theme.")
    for cluster in clusters:
        check_cluster(model, cluster)
    name, listed = checked_name(name), ", ".join(map(str, clusters))
    after = replace(
        with_theme(model, clusters, name), choices=model.choices.adding(themed=clusters)
    )
    return recorded(model, after, f"Put {listed} into the theme “{name}”.")


def rename_theme(model: Model, theme: str, name: str) -> Model:
    """Give a theme another name. If a theme has that name already, the two become one."""
    wanted, name = checked_name(theme).casefold(), checked_name(name)
    if not (inside := [n for n, own in model.themes.items() if own.casefold() == wanted]):
        raise CoveyError(f"There is no theme {theme!r}. Take one from clusters.csv or clusters_.")
    return recorded(model, set_theme(model, inside, name), f"Renamed “{theme}” to “{name}”.")


def with_theme(model: Model, clusters: Sequence[int], name: str) -> Model:
    """Put clusters into a theme. The spelling that is given last counts."""
    groups, table = model.hierarchy, model.clusters
    is_named = groups["name"].str.casefold() == name.casefold()
    if is_named.any():
        group = groups["group"][is_named].iloc[0]
        groups = groups.assign(name=groups["name"].mask(is_named, name))
    else:
        group = f"g{1 + max(int(other[1:]) for other in groups['group'])}"
        row = pd.DataFrame({"group": [group], "name": name, "parent": ""})
        groups = pd.concat([groups, row], ignore_index=True)
    table = table.assign(parent=table["parent"].mask(table["cluster"].isin(clusters), group))
    return replace(model, clusters=table, hierarchy=groups)
