"""How many dated rows each cluster has had, hour by hour. A model keeps this across updates."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd

from covey.compute.arrays import Array


def _nothing() -> Array:
    return np.zeros(0, np.int64)


@dataclass(frozen=True, eq=False)
class Volume:
    """Each entry is a count of rows, with their cluster and their hour since 1970."""

    hours: Array = field(default_factory=_nothing)
    clusters: Array = field(default_factory=_nothing)
    counts: Array = field(default_factory=_nothing)

    @classmethod
    def of(cls, dates: pd.Series | None, cluster_of_row: Array) -> Self:
        """Count the rows that have both a date and a text."""
        if dates is None:
            return cls()
        dated = dates.notna().to_numpy() & (cluster_of_row >= 0)
        hours = dates[dated].to_numpy("datetime64[h]").astype(np.int64)
        counts = pd.DataFrame({"hour": hours, "cluster": cluster_of_row[dated]}).value_counts()
        return cls(*counts.sort_index().reset_index().to_numpy(np.int64).T)

    @property
    def times(self) -> pd.Series:
        return pd.Series(self.hours.astype("datetime64[h]"))

    def joined(self, other: Volume) -> Volume:
        return Volume(*(np.append(own, vars(other)[name]) for name, own in vars(self).items()))

    def renumbered(self, new_ids: Array) -> Self:
        return replace(self, clusters=new_ids[self.clusters])
