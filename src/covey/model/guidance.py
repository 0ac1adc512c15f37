"""The classes that the user steers a fit towards, by examples and descriptions."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from covey.compute.arrays import Array
from covey.messages.errors import CoveyError


@dataclass(frozen=True, eq=False)
class Guidance:
    """Classes, numbered as in `names`. They become the first groups of the fit.

    `class_of_text` is -1 for a text that is no example.
    """

    names: list[str]
    class_of_text: Array
    descriptions: dict[int, str]

    def check_room(self, n_clusters: int | None) -> None:
        """Refuse a number of clusters that these classes do not allow."""
        if len(self.names) > (n_clusters or len(self.class_of_text)):
            raise CoveyError(
                f"The guidance names {len(self.names)} clusters. Ask for at least that many."
            )
        if n_clusters and n_clusters > len(self.names) + (self.class_of_text < 0).sum():
            raise CoveyError(
                f"The labels leave too few texts for {n_clusters} clusters. Ask for fewer."
            )


def guidance_of(
    examples: Any, descriptions: Mapping[str, str], place_of_row: Array, text_count: int
) -> Guidance | None:
    """Gather a label or None for each row, and descriptions by name. Case does not part names."""
    if examples is None and not descriptions:
        return None
    labels = [""] * len(place_of_row) if examples is None else list(map(label_name, examples))
    if len(labels) != len(place_of_row):
        raise CoveyError(
            f"Expected a label or None for each of {len(place_of_row)} texts, not {len(labels)}."
        )
    # Of two labels on one text the first in the alphabet counts, whatever the order of the rows.
    pairs = sorted(zip(labels, place_of_row.tolist(), strict=True), reverse=True)
    label_of_text = {place: label for label, place in pairs if label and place >= 0}
    described = {
        label_name(name): str(text).strip() or label_name(name)
        for name, text in descriptions.items()
    }
    names = {name.casefold(): name for name in sorted({*label_of_text.values(), *described})}
    if not names or "" in names:
        raise CoveyError(
            "There is nothing to steer by. Label a row that has text, or name a cluster."
        )
    classes = {key: number for number, key in enumerate(names)}
    class_of_text = np.full(text_count, -1)
    for place, label in label_of_text.items():
        class_of_text[place] = classes[label.casefold()]
    by_class = {classes[name.casefold()]: text for name, text in described.items()}
    return Guidance(list(names.values()), class_of_text, by_class)


def label_name(label: Any) -> str:
    """Return a cell as a name, which is empty for None and NaN."""
    if isinstance(label, float) and label.is_integer():
        label = int(label)  # pandas turns whole numbers with gaps into floats
    return "" if pd.isna(label) else " ".join(str(label).split())
