"""Build the table of clusters: name, size, parent, keywords and example."""

from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from covey.compute.arrays import Array, Matrix, group_means, unit_rows
from covey.description.names import name_clusters

_NAMING_TEXTS = 300
_EXAMPLE_CHARACTERS = 500


def describe(
    texts: Sequence[str],
    cleaned: list[str],
    counts: Array,
    labels: Array,
    vectors: Matrix,
    language: str,
    taken: Collection[str] = (),
) -> pd.DataFrame:
    """Describe clusters 0 to k - 1 of distinct `texts`, which stand in `counts` rows each.

    Names come from the `cleaned` texts, and none is in `taken`. `parent` is left empty.
    """
    count = int(labels.max()) + 1
    members = np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels))[:-1])
    centres = unit_rows(group_means(vectors, labels, count))
    samples = [
        list(dict.fromkeys(cleaned[row] for row in rows))[:_NAMING_TEXTS] for rows in members
    ]
    named = name_clusters(samples, language, taken)
    central = [rows[(vectors[rows] @ c).argmax()] for rows, c in zip(members, centres, strict=True)]
    return pd.DataFrame(
        {
            "cluster": np.arange(count),
            "name": [name for name, _ in named],
            "size": np.bincount(labels, counts).astype(np.int64),
            "parent": "",
            "keywords": [", ".join(keywords) for _, keywords in named],
            "example": [_shortened(texts[row]) for row in central],
        }
    )


def _shortened(text: str) -> str:
    return text if len(text) <= _EXAMPLE_CHARACTERS else text[: _EXAMPLE_CHARACTERS - 1] + "…"
