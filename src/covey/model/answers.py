"""What a model says of some rows of text."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from covey.arrays import Array, Matrix
from covey.model.fitted import Fitted
from covey.model.members import Members, Standing
from covey.text.distinct import Distinct


@dataclass(frozen=True, eq=False)
class Answers:
    """`members` has one entry for each of the distinct texts in `found`."""

    method: str
    fitted: Fitted
    found: Distinct
    members: Members

    @property
    def clusters(self) -> Array:
        """Each row's cluster, or -1."""
        return self.found.spread(self.members.clusters, -1)

    def frame(self, index: Any = None) -> pd.DataFrame:
        """Return `cluster`, `cluster_name`, `confidence` and `novel` for each row."""
        spread, members, clusters = self.found.spread, self.members, self.clusters
        return pd.DataFrame(
            {
                "cluster": clusters,
                "cluster_name": [self.fitted.names.get(n, "") for n in clusters.tolist()],
                "confidence": spread(members.confidence.astype(float).round(3), np.nan),
                "novel": spread(members.standing == Standing.WAITING, False),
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
