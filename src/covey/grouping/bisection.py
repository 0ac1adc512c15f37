"""Part some texts where their own neighbour graph is thinnest."""

from dataclasses import dataclass

import numpy as np

from covey.compute.arrays import Array, Matrix, Sparse, centred, group_means, unit_rows
from covey.grouping.eigenvectors import leading_eigenvectors
from covey.metrics.neighbours import neighbour_graph

CLEAN_CUT = 0.15  # a normalised cut below this parts two subjects
_NEARLY = 0.8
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
    """Make `least` parts, and up to `most` where cuts are clean and nearly as wide as the first.

    A cut that leaves fewer than `smallest` texts on a side is the last resort.
    """

    def cut_of(rows: Array) -> tuple[Cut, float]:
        if len(rows) < 2:
            return Cut(rows, np.inf), 0
        cut = best_cut(meaning[rows], words[rows])
        width = float(np.linalg.norm(np.subtract(*group_means(meaning[rows], cut.sides, 2))))
        return Cut(cut.sides, cut.cost + (np.bincount(cut.sides).min() < smallest)), width

    parts = np.zeros(meaning.shape[0], np.int64)
    cuts = [cut_of(np.arange(len(parts)))]
    wide = _NEARLY * cuts[0][1]
    while len(cuts) < most:
        is_clear = [cut.cost < CLEAN_CUT and width >= wide for cut, width in cuts]
        if len(cuts) >= least and not any(is_clear):
            break
        best = int(
            np.argmin([cut.cost - clear for (cut, _), clear in zip(cuts, is_clear, strict=True)])
        )
        parts[np.flatnonzero(parts == best)[cuts[best][0].sides == 1]] = len(cuts)
        cuts.append(cut_of(np.flatnonzero(parts == len(cuts))))
        cuts[best] = cut_of(np.flatnonzero(parts == best))
    return parts
