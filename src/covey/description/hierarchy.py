"""Gather clusters into themes. A model's hierarchy lists them as the groups g0, g1, ..."""

import numpy as np
import pandas as pd

from covey.compute.arrays import Array, Matrix, Sparse, group_means, unit_rows
from covey.grouping.merge_tree import cut, cut_scores, merge_order

MOST_THEMES = 12  # as many as fit on a slide
_FEWEST_THEMES = 3
_EXPONENTS = (0.4, 0.6, 0.8, 1.0)
_RESOLUTION = 0.5
_NAMED_AFTER = 3


def themes_of(clusters: Array, vectors: Matrix, graph: Sparse, count: int | None) -> Array | None:
    """Return each cluster's theme, or None if the clusters are few enough to need no themes.

    `graph` links the first texts. The best cut of four merge trees wins, scored as for subjects
    but at a resolution that favours a few broad groups.
    """
    sizes = np.bincount(clusters)
    if count is None and len(sizes) <= MOST_THEMES:
        return None
    counts = np.arange(_FEWEST_THEMES, min(MOST_THEMES, len(sizes) // 2) + 1)
    if count is not None:
        counts = np.array([min(count, len(sizes))])
    centres, linked = unit_rows(group_means(vectors, clusters, len(sizes))), graph.shape[0]
    cuts = []
    for exponent in _EXPONENTS:
        merges = merge_order(centres, sizes, exponent)
        scores = cut_scores(vectors[:linked], graph, clusters[:linked], merges, counts, _RESOLUTION)
        cuts.append((scores[-1].max(), cut(merges, counts[scores[-1].argmax()])))
    return max(cuts, key=lambda scored: scored[0])[1]


def theme_names(hierarchy: pd.DataFrame, clusters: pd.DataFrame) -> list[str]:
    """Return each cluster's theme. A cluster in a group with no name is its own theme."""
    names = dict(zip(hierarchy["group"], hierarchy["name"], strict=True))
    rows = zip(clusters["name"], clusters["parent"], clusters["aside"], strict=True)
    return ["" if aside else names[parent] or name for name, parent, aside in rows]


def with_group_names(hierarchy: pd.DataFrame, clusters: pd.DataFrame) -> pd.DataFrame:
    """Call each group with no name after its largest clusters, and leave out the empty groups."""
    above = dict(zip(hierarchy["group"], hierarchy["parent"], strict=True))
    inside: dict[str, list[str]] = {group: [] for group in above}
    ranked = clusters.sort_values("size", ascending=False, kind="stable")
    for name, group in zip(ranked["name"], ranked["parent"], strict=True):
        while group:
            inside[group].append(name.partition(", ")[0])
            group = above[group]
    rows = [
        (group, name or " / ".join(list(dict.fromkeys(inside[group]))[:_NAMED_AFTER]), above[group])
        for group, name in zip(hierarchy["group"], hierarchy["name"], strict=True)
        if inside[group]
    ]
    return pd.DataFrame(rows, columns=["group", "name", "parent"])
