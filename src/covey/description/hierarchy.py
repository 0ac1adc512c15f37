"""Gather clusters into ever broader groups: g0, g1, ..."""

import numpy as np
import pandas as pd

from covey.compute.arrays import Array, Matrix, group_means, unit_rows
from covey.grouping.merge_tree import EXPONENT, cut, merge_order

_BRANCHES = 4
_NAMED_AFTER = 3


def group_clusters(labels: Array, vectors: Matrix) -> tuple[list[str], pd.DataFrame]:
    """Return each cluster's parent, and each `group` with its own `parent`, broadest first.

    Each level has a quarter as many groups as the one below it. The broadest have no parent.
    """
    sizes = np.bincount(labels)
    merges = merge_order(unit_rows(group_means(vectors, labels, len(sizes))), sizes, EXPONENT)
    counts = [len(sizes)]
    while counts[0] > _BRANCHES:
        counts.insert(0, max(2, round(counts[0] / _BRANCHES)))
    rows: list[tuple[str, str]] = []
    parents = np.full(len(sizes), "", object)
    for count in counts[:-1] or [1]:
        groups = cut(merges, count)
        for group in range(count):
            rows.append((f"g{len(rows)}", parents[groups == group][0]))
            parents[groups == group] = rows[-1][0]
    return list(parents), pd.DataFrame(rows, columns=["group", "parent"])


def with_group_names(hierarchy: pd.DataFrame, clusters: pd.DataFrame) -> pd.DataFrame:
    """Name each group after its largest clusters, and leave out any that merges have emptied."""
    above = dict(zip(hierarchy["group"], hierarchy["parent"], strict=True))
    inside: dict[str, list[str]] = {group: [] for group in above}
    ranked = clusters.sort_values("size", ascending=False, kind="stable")
    for name, group in zip(ranked["name"], ranked["parent"], strict=True):
        while group:
            inside[group].append(name.partition(", ")[0])
            group = above[group]
    rows = [
        (group, " / ".join(list(dict.fromkeys(names))[:_NAMED_AFTER]), above[group])
        for group, names in inside.items()
        if names
    ]
    return pd.DataFrame(rows, columns=["group", "name", "parent"])
