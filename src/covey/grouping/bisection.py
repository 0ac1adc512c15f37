"""Part some texts where their own neighbour graph is thinnest."""

from dataclasses import dataclass

import numpy as np

from covey.compute.arrays import Array, Matrix, Sparse, centred, group_means, unit_rows
from covey.grouping.spectral import leading_eigenvectors
from covey.metrics.neighbours import neighbour_graph

CLEAN_CUT = 0.15  # a normalised cut below this parts two subjects
_NEGLIGIBLE = 0.01
_LINKED_TEXTS = 1000
_WORD_WEIGHT = 0.3
_SMALLEST_SHARE = 0.1


@dataclass(frozen=True, eq=False)
class Cut:
    """Each text's side, 0 or 1, and the sum of the shares of each side's links that cross."""

    sides: Array
    cost: float


def best_cut(meaning: Matrix, words: Sparse) -> Cut:
    """Return the least normalised cut along the graph's second eigenvector, of two or more texts.

    The graph links the first texts. Any others go to the side whose centre is nearer.
    """
    points = centred(meaning, meaning)
    linked = points[:_LINKED_TEXTS] * (1 - _WORD_WEIGHT) ** 0.5
    graph = neighbour_graph(linked, words[:_LINKED_TEXTS] * _WORD_WEIGHT**0.5, count=10)
    order, size = np.argsort(leading_eigenvectors(graph, 2, seed=0)[1][:, 1]), graph.shape[0]
    links = graph[order][:, order].tocoo()
    opened = np.bincount(links.row, links.data * np.sign(links.col - links.row), size)
    crossing, volume = np.cumsum(opened)[:-1], np.cumsum(np.bincount(links.row, links.data, size))
    costs = crossing / volume[:-1] + crossing / (volume[-1] - volume[:-1])
    fewest = max(1, int(_SMALLEST_SHARE * size))
    first_side = fewest + costs[fewest - 1 : size - fewest].argmin()
    sides = (np.argsort(order) >= first_side).astype(np.int64)
    centres = unit_rows(group_means(points[:size], sides, 2))
    sides = np.append(sides, (points[size:] @ centres.T).argmax(axis=1))
    return Cut(sides, float(costs[first_side - 1]))


def parts_of(meaning: Matrix, words: Sparse, least: int, most: int, smallest: int) -> Array:
    """Make `least` parts, and then up to `most` while cuts are about as clean as the first.

    A cut that leaves fewer than `smallest` texts on a side is the last resort.
    """

    def cut_of(rows: Array) -> Cut:
        if len(rows) < 2:
            return Cut(rows, np.inf)
        cut = best_cut(meaning[rows], words[rows])
        return Cut(cut.sides, cut.cost + (np.bincount(cut.sides).min() < smallest))

    parts = np.zeros(meaning.shape[0], np.int64)
    cuts = [cut_of(np.arange(len(parts)))]
    bar = min(CLEAN_CUT, 2 * cuts[0].cost + _NEGLIGIBLE)
    while len(cuts) < most:
        cleanest = int(np.argmin([cut.cost for cut in cuts]))
        if len(cuts) >= least and cuts[cleanest].cost >= bar:
            break
        parts[np.flatnonzero(parts == cleanest)[cuts[cleanest].sides == 1]] = len(cuts)
        cuts.append(cut_of(np.flatnonzero(parts == len(cuts))))
        cuts[cleanest] = cut_of(np.flatnonzero(parts == cleanest))
    return parts
