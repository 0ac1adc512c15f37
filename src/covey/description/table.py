"""Build the table of clusters: name, size, parent, keywords and example."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from covey.arrays import Array, Matrix, group_means, unit_rows
from covey.description.names import name_clusters
from covey.grouping.merge_tree import cut, merge_order

_NAMING_TEXTS = 300
_EXAMPLE_CHARACTERS = 500


def describe(
    texts: list[str], counts: Array, labels: Array, vectors: Matrix, taken: Collection[str] = ()
) -> pd.DataFrame:
    """Describe clusters 0 to k - 1 of distinct `texts`, which stand in `counts` rows each.

    No cluster gets a name that is in `taken`.
    """
    count = int(labels.max()) + 1
    sizes = np.bincount(labels)
    members = np.split(np.argsort(labels, kind="stable"), np.cumsum(sizes)[:-1])
    centres = unit_rows(group_means(vectors, labels, count))
    named = name_clusters([[texts[row] for row in rows[:_NAMING_TEXTS]] for rows in members], taken)
    central = [rows[(vectors[rows] @ c).argmax()] for rows, c in zip(members, centres, strict=True)]
    return pd.DataFrame(
        {
            "cluster": np.arange(count),
            "name": [name for name, _ in named],
            "size": np.bincount(labels, counts).astype(np.int64),
            "parent": _parents(centres, sizes),
            "keywords": [", ".join(keywords) for _, keywords in named],
            "example": [_shortened(texts[row]) for row in central],
        }
    )


def _parents(centres: Array, sizes: Array) -> list[str]:
    """Merge the clusters into about sqrt(k) broader groups: g0, g1, ..."""
    groups = cut(merge_order(centres, sizes, exponent=0.6), round(len(sizes) ** 0.5))
    return [f"g{group}" for group in groups]


def _shortened(text: str) -> str:
    return text if len(text) <= _EXAMPLE_CHARACTERS else text[: _EXAMPLE_CHARACTERS - 1] + "…"
