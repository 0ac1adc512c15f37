"""Turn the user's examples and descriptions into the classes that steer a fit."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from covey.deferred import pd
from covey.errors import CoveyError
from covey.model.editing import with_names
from covey.model.fitted import Fitted
from covey.steps import State
from covey.text.distinct import Distinct


def guided(
    state: State, found: Distinct, examples: Any, descriptions: Mapping[str, str] | None
) -> tuple[State, list[str]]:
    """Return the state with its guide, and the classes' names. Letter case does not part two."""
    labels = [""] * len(found.of_row) if examples is None else list(map(_name, examples))
    if len(labels) != len(found.of_row):
        raise CoveyError(
            f"Expected a label or None for each of {len(found.of_row)} texts, not {len(labels)}."
        )
    # Of two labels on one text the first in the alphabet counts, whatever the order of the rows.
    pairs = sorted(zip(labels, found.of_row.tolist(), strict=True), reverse=True)
    of_text = {text: label for label, text in pairs if label and text >= 0}
    described = {
        _name(name): str(text).strip() or _name(name) for name, text in (descriptions or {}).items()
    }
    names = {name.casefold(): name for name in sorted({*of_text.values(), *described})}
    if not names or "" in names:
        raise CoveyError(
            "There is nothing to steer by. Label a row that has text, or name a cluster."
        )
    if len(names) > (state.n_clusters or len(found.texts)):
        raise CoveyError(f"The guidance names {len(names)} clusters. Ask for at least that many.")
    unlabelled = len(found.texts) - len(of_text)
    if (state.n_clusters or 0) > len(names) + unlabelled:
        raise CoveyError(
            f"The labels leave too few texts for {state.n_clusters} clusters. Ask for fewer."
        )
    classes = {key: number for number, key in enumerate(names)}
    guide = np.full(len(found.texts), -1)
    guide[list(of_text)] = [classes[label.casefold()] for label in of_text.values()]
    by_class = {classes[name.casefold()]: text for name, text in described.items()}
    return replace(state, guide=guide, descriptions=by_class), list(names.values())


def named(fitted: Fitted, names: list[str]) -> Fitted:
    """Give the guided clusters, which are the first groups, their names for good."""
    chosen = dict(zip(fitted.cluster_of_group.tolist(), names, strict=False))
    return (
        replace(with_names(fitted, chosen), renamed=sorted({*fitted.renamed, *chosen}))
        if names
        else fitted
    )


def _name(label: Any) -> str:
    if isinstance(label, float) and label.is_integer():
        label = int(label)  # pandas turns whole numbers with gaps into floats
    return "" if pd.isna(label) else " ".join(str(label).split())
