"""Bend a partition to the classes that the user has given examples of."""

import numpy as np

from covey.arrays import Array, group_means, unit_rows
from covey.grouping.merge_tree import Tree

_FAMILIAR = 0.8  # of the likeness that texts beside the examples have to their class


def steered(tree: Tree, count: int, fixed: bool, components: Array, guide: Array) -> Array:
    """Return groups that start with the guide's classes, followed by those that Covey found.

    A cluster of the cut at `count` stays if it has no example and is unlike every class. All other
    texts join their nearest class. With a `fixed` count, the cut is made finer until enough stay.
    """
    examples, classes = np.flatnonzero(guide >= 0), guide.max() + 1
    points = unit_rows(unit_rows(components) + tree.points)  # each text, and its neighbourhood
    cosines = points @ unit_rows(group_means(points[examples], guide[examples], classes)).T
    labels, likeness = cosines.argmax(axis=1), cosines.max(axis=1)
    labels[examples] = guide[examples]
    wanted = count - classes
    for finer in range(count, len(tree.sizes) + 1):
        groups = tree.labels(finer)
        free = np.setdiff1d(groups, groups[examples])
        if not fixed or len(free) >= wanted:
            break
    sizes = np.bincount(groups)
    alike = np.bincount(groups, likeness) / sizes
    if fixed:
        free = free[np.argsort(-((1 - alike) * np.sqrt(sizes))[free], kind="stable")[:wanted]]
    else:
        beside = np.isin(groups, groups[examples]) & (guide < 0)
        free = free[alike[free] < _FAMILIAR * (likeness[beside].mean() if beside.any() else 1)]
    for number, group in enumerate(free, start=classes):
        labels[groups == group] = number
    if fixed:  # examples in nearly every leaf: the texts least like any class start the rest
        loose = np.flatnonzero((guide < 0) & (labels < classes))
        missing = np.arange(classes + len(free), count)
        labels[loose[np.argsort(likeness[loose])[: len(missing)]]] = missing[: len(loose)]
    return labels
