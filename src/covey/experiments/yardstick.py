"""Score clusterings of a corpus that has no labels, by one graph that all methods share."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from covey.compute.arrays import Array, Sparse, unit_rows
from covey.encoders.load import default_encoder
from covey.grouping.merge_tree import modularity
from covey.metrics.neighbours import neighbour_graph
from covey.representations.encode import Encode
from covey.steps.state import State
from covey.text.excerpts import MOST
from covey.text.language import checked_language, detect_language

_MOST_TEXTS = 3000
_NEIGHBOURS = 15


@dataclass(frozen=True)
class Yardstick:
    """Links each of a fixed sample of `rows` to its nearest, by the language's default encoder."""

    rows: Array
    graph: Sparse

    @classmethod
    def of(cls, texts: list[str]) -> Self:
        """Sample the distinct texts, since a text's nearest would otherwise be its copies."""
        distinct = np.array(list({text: row for row, text in enumerate(texts)}.values()))
        rows = np.random.default_rng(0).permutation(distinct)[:_MOST_TEXTS]
        sample = [texts[row] for row in rows]
        encoder = default_encoder(checked_language(detect_language(sample)), "normal")
        vectors = Encode(encoder, excerpts=MOST).transform(State(texts=sample)).vectors
        centred = unit_rows(vectors - vectors.mean(axis=0))
        return cls(rows, neighbour_graph(centred, count=_NEIGHBOURS))

    def score(self, cluster_of_row: Array) -> float:
        """Return the modularity of the clusters in the graph."""
        if not self.graph.nnz:
            return 0.0
        return modularity(self.graph.toarray(), cluster_of_row[self.rows])
