"""Give a new fit its themes."""

import numpy as np
import pandas as pd

from covey.compute.arrays import Array
from covey.description.hierarchy import themes_of
from covey.description.table import Describer
from covey.metrics.neighbours import neighbour_graph
from covey.model.editing.numbering import ranks
from covey.steps.state import State

_LINKED_TEXTS = 3000  # where the method has built no graph


def themed(
    clusters: pd.DataFrame,
    state: State,
    cluster_of_group: Array,
    describer: Describer,
    count: int | None,
) -> tuple[list[str], pd.DataFrame]:
    """Return each cluster's parent and the hierarchy. A cluster that is set aside stands alone.

    Only a group of several subjects is named, and none where there is a single level.
    """
    is_subject = ~clusters["aside"].to_numpy()
    labels = cluster_of_group[state.groups]
    kept = np.flatnonzero(is_subject[labels])
    if state.graph is None:
        graph = neighbour_graph(state.vectors[kept[:_LINKED_TEXTS]], count=15)
    else:
        graph = state.graph[kept][:, kept]
    subjects = (np.cumsum(is_subject) - 1)[labels[kept]]
    themes = themes_of(subjects, state.vectors[kept], graph, count)

    groups = np.zeros(len(clusters), np.int64)
    if themes is not None:
        groups[is_subject] = ranks(np.bincount(themes, clusters["size"][is_subject]))[themes]
    groups[~is_subject] = groups.max() + 1
    names = np.full(groups.max() + 1, "", object)
    if themes is not None:
        several = np.bincount(groups) > 1
        names[several] = np.array(describer.themes(groups, clusters))[several]
    ids = [f"g{group}" for group in range(len(names))]
    hierarchy = pd.DataFrame({"group": ids, "name": list(map(str, names)), "parent": ""})
    return [ids[group] for group in groups], hierarchy
