"""Bend a partition to the classes that the user has given examples of."""

import numpy as np

from covey.compute.arrays import Array, group_means, membership, unit_rows
from covey.grouping.merge_tree import Tree

_NEARLY = 0.85  # of a text's cosine to its own cluster's centre
_MIN_REST = 0.4


def steered(tree: Tree, count: int, fixed: bool, components: Array, guide: Array) -> Array:
    """Return groups that start with the guide's classes, followed by those that Covey found.

    A class takes the texts that are nearly as close to it as to their cluster in the cut at
    `count`, or as its examples are. What is left of a cluster stays a group if it is a good part
    of it or, with a `fixed` count, among those least like any class. Other texts join the nearest.
    """
    examples, classes = np.flatnonzero(guide >= 0), guide.max() + 1
    points = unit_rows(unit_rows(components) + tree.points)  # each text, and its neighbourhood
    centres = unit_rows(group_means(points[examples], guide[examples], classes))
    cosines = points @ centres.T
    likeness, reach = cosines.max(axis=1), _reach(points[examples], guide[examples])
    groups = tree.labels(count)
    to_cluster = np.einsum(
        "ij,ij->i", points, unit_rows(group_means(points, groups, count))[groups]
    )
    rest = (likeness < _NEARLY * np.minimum(to_cluster, reach[cosines.argmax(axis=1)])) & (
        guide < 0
    )
    if fixed:
        need = np.bincount(groups, rest * (to_cluster - likeness), count)
        free = np.argsort(-need, kind="stable")[: min(count - classes, (need > 0).sum())]
    else:
        left = np.bincount(groups, rest, count)
        free = np.flatnonzero((left >= _MIN_REST * np.bincount(groups)) & (left > 1))
    free_centres = unit_rows(group_means(points[rest], groups[rest], count))[free]
    labels = (points @ np.vstack([centres, free_centres]).T).argmax(axis=1)
    for number, group in enumerate(free, start=classes):
        labels[rest & (groups == group)] = number
    labels[examples] = guide[examples]
    for missing in range(classes + len(free), count * fixed):  # the classes took nearly everything
        loose = np.flatnonzero((guide < 0) & (np.bincount(labels)[labels] > 1))
        loose = loose if len(loose) else np.flatnonzero(np.bincount(labels)[labels] > 1)
        labels[loose[likeness[loose].argmin()]] = missing
    return labels


def _reach(points: Array, classes: Array) -> Array:
    """Return each class's mean cosine between an example and the others' centre. 1 if alone."""
    sizes = np.bincount(classes)
    others = unit_rows((membership(classes, len(sizes)) @ points)[classes] - points)
    return np.where(sizes > 1, np.bincount(classes, (points * others).sum(axis=1)) / sizes, 1)
