"""What a model says of some rows. Fitting, updating and assigning each return one."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Literal

import numpy as np
import pandas as pd

from covey.compute.arrays import Array
from covey.model.corpus import Corpus
from covey.model.model import Model, changes_table
from covey.model.placements import Members, Placements, Standing

#: The columns of `Assignment.rows`.
ANSWER_COLUMNS = (
    *("cluster", "cluster_name", "confidence", "novel"),
    *("theme", "other_clusters", "other_cluster_names"),
)

logger = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Assignment:
    """One answer for each row of a corpus, from which the tables, report and scores all come.

    Attributes
    ----------
    kind
        The command that this is the result of.
    model
        The model that answered: after a fit or an update, the new one.
    placements
        One for each of the corpus's texts, in their order.
    examined
        Vectors that were made on the way and that the model does not hold, so that the report
        need not encode those texts again.
    """

    kind: Literal["cluster", "assign", "update"]
    model: Model
    corpus: Corpus
    placements: Placements
    examined: Sequence[Members] = ()

    @cached_property
    def cluster_of_row(self) -> Array:
        """Each row's cluster, or -1 for a row with no text."""
        return self.corpus.for_each_row(self.placements.clusters, -1)

    @cached_property
    def rows(self) -> pd.DataFrame:
        """The columns that assignments.csv adds to each row."""
        for_each_row, placed, names = self.corpus.for_each_row, self.placements, self.model.names
        themes = self.model.themes
        return pd.DataFrame(
            {
                "cluster": self.cluster_of_row,
                "cluster_name": [names.get(n, "") for n in self.cluster_of_row.tolist()],
                "confidence": for_each_row(placed.confidence.astype(float).round(3), np.nan),
                "novel": for_each_row(placed.standing == Standing.WAITING, False),
                "theme": [themes.get(n, "") for n in self.cluster_of_row.tolist()],
                "other_clusters": self._others(str),
                "other_cluster_names": self._others(names.__getitem__),
            }
        )

    def _others(self, spell: Callable[[int], str]) -> Array:
        others = self.placements.others
        cells = np.full(len(others), "", object)
        for place in np.flatnonzero((others >= 0).any(axis=1)):
            cells[place] = ";".join(spell(n) for n in others[place].tolist() if n >= 0)
        return self.corpus.for_each_row(cells, "")

    @property
    def clusters(self) -> pd.DataFrame:
        """The model's clusters. After `assign`, their sizes count these rows alone."""
        return self.model.table_for(self.placements) if self.kind == "assign" else self.model.table

    @property
    def changes(self) -> pd.DataFrame:
        """What these rows changed in the model."""
        return changes_table([] if self.kind == "assign" else self.model.last_changes)

    def scores(self, labels: Sequence[str]) -> dict[str, float]:
        """Score the rows that have both a text and a label, if there are any."""
        if not any(labels):
            return {}
        if not any(compress(labels, self.cluster_of_row >= 0)):
            logger.warning("No row has both a text and a label, so there are no scores.")
            return {}
        from covey.metrics.agreement import label_scores  # scikit-learn is slow to import

        return label_scores(labels, self.cluster_of_row)
