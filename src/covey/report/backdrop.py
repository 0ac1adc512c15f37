"""The parts of a report that no edit changes, and that take longest: its texts and its map."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from covey.analysis.findings import Findings
from covey.compute.arrays import Array, Matrix, Sparse
from covey.compute.cores import meanwhile
from covey.metrics.neighbours import neighbour_graph
from covey.model.assigning.assign import KEPT_VECTORS, members_of
from covey.model.assignment import Assignment
from covey.report.layout import lay_out
from covey.report.rows import held_rows
from covey.text.masking import masked

MAP_TEXTS = 20_000


@dataclass(frozen=True, eq=False)
class Backdrop:
    """`meaning`, `graph` and `points` are of the corpus's first texts, a random sample.

    `texts` are the first texts as the page shows them, and `rows` are the rows that it holds.
    """

    mask: bool
    meaning: Matrix
    graph: Sparse
    points: Array
    texts: list[str]
    rows: Array

    @classmethod
    def of(cls, findings: Findings, mask: bool) -> Self:
        meaning, graph = _sample(findings.assignment)
        with meanwhile(lambda: lay_out(graph, meaning)) as layout:
            texts, rows = held_rows(findings, masked if mask else str)
        return cls(mask, meaning, graph, layout.result()[: min(MAP_TEXTS, len(texts))], texts, rows)

    @property
    def hide(self) -> Callable[[str], str]:
        return masked if self.mask else str


def _sample(assignment: Assignment) -> tuple[Matrix, Sparse]:
    model, corpus = assignment.model, assignment.corpus

    def first(count: int) -> Matrix:
        texts = corpus.take(np.arange(len(corpus))[:count])
        return members_of(model, texts, assignment.examined).meaning

    if model.graph is not None:
        size = model.graph.shape[0]
        same_texts = np.array_equal(corpus.digests[:size], model.members.digests[:size])
        if same_texts and size <= 2 * MAP_TEXTS:
            return first(size), model.graph
    meaning = first(KEPT_VECTORS)
    return meaning, neighbour_graph(meaning, count=10)
