"""What a model says of some rows of text."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from covey.arrays import Array, Matrix
from covey.deferred import pd
from covey.model.fitted import Fitted
from covey.model.members import Members, Standing, Verdicts
from covey.text.distinct import Distinct


@dataclass(eq=False)
class Answers:
    """Worked out on demand, for the distinct texts in `found` and any vectors `given` for them."""

    method: str
    fitted: Fitted
    found: Distinct
    given: Array
    _examined: Members | None = None

    def examine(self, count: int | None = None) -> Members:
        """Return the vectors of the first texts, or of all. `verdicts` then skips that work."""
        rows = np.arange(len(self.found.digests))[:count]
        found = self.found if count is None else self.found.take(rows)
        self._examined = self.fitted.examine(found, self.given[:count])
        return self._examined

    @cached_property
    def verdicts(self) -> Verdicts:
        return self.fitted.answer(self.found, self.given, self._examined)

    @property
    def clusters(self) -> Array:
        """Each row's cluster, or -1."""
        return self.found.spread(self.verdicts.clusters, -1)

    def frame(self, index: Any = None) -> pd.DataFrame:
        """Return `cluster`, `cluster_name`, `confidence` and `novel` for each row."""
        spread, verdicts, clusters = self.found.spread, self.verdicts, self.clusters
        return pd.DataFrame(
            {
                "cluster": clusters,
                "cluster_name": [self.fitted.names.get(n, "") for n in clusters.tolist()],
                "confidence": spread(verdicts.confidence.astype(float).round(3), np.nan),
                "novel": spread(verdicts.standing == Standing.WAITING, False),
            },
            index=index,
        )

    def by_row(self, vectors: Matrix) -> Matrix:
        """Turn one vector per distinct text into one per row, with zeros for an empty row."""
        rows = np.flatnonzero(self.found.of_row >= 0)
        spread = sparse.csr_matrix(
            (np.ones(len(rows), np.float32), (rows, self.found.of_row[rows])),
            (len(self.found.of_row), vectors.shape[0]),
        )
        return spread @ vectors
