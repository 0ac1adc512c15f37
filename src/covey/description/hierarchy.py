"""Gather clusters into ever broader groups: g0, g1, ..."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from covey.arrays import Array, Matrix, group_means, unit_rows
from covey.grouping.merge_tree import EXPONENT, cut, merge_order

_BRANCHES = 4
_NAMED_AFTER = 3


def group_clusters(
    labels: Array, vectors: Matrix, names: Sequence[str]
) -> tuple[list[str], pd.DataFrame]:
    """Return each cluster's parent, and the groups: `group`, `name` and `parent`, broadest first.

    Each level has a quarter as many groups as the one below it. The broadest have no parent.
    """
    sizes = np.bincount(labels)
    merges = merge_order(unit_rows(group_means(vectors, labels, len(sizes))), sizes, EXPONENT)
    counts = [len(sizes)]
    while counts[0] > _BRANCHES:
        counts.insert(0, max(2, round(counts[0] / _BRANCHES)))
    rows: list[tuple[str, str, str]] = []
    parents = np.full(len(sizes), "", object)
    for count in counts[:-1] or [1]:
        groups = cut(merges, count)
        for group in range(count):
            inside = np.flatnonzero(groups == group).tolist()
            leading = (names[c].partition(", ")[0] for c in sorted(inside, key=lambda c: -sizes[c]))
            name = " / ".join(list(dict.fromkeys(filter(None, leading)))[:_NAMED_AFTER])
            rows.append((f"g{len(rows)}", name or "other texts", parents[inside[0]]))
            parents[inside] = rows[-1][0]
    return list(parents), pd.DataFrame(rows, columns=["group", "name", "parent"])
