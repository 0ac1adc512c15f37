"""Each subject's mean score, and what it does to the overall mean."""

import numpy as np
import pandas as pd

from covey.compute.arrays import Array


def rating_table(scores: Array, place_of_row: Array, count: int) -> pd.DataFrame:
    """Return each cluster's `rated` rows, their `mean`, its 95% `interval`, and the `impact`.

    The impact is the mean of all scores without the cluster's, less that with them.
    """
    from scipy import special  # slow to import

    groups = pd.Series(scores).groupby(place_of_row).agg(["count", "sum", "mean", "sem"])
    table = groups.reindex(range(count)).fillna({"count": 0})
    others = np.isfinite(scores).sum() - table["count"]
    without = (np.nansum(scores) - table["sum"]) / others.where(others > 0)
    return pd.DataFrame(
        {
            "rated": table["count"].astype(int),
            "mean": table["mean"],
            "interval": special.stdtrit(table["count"] - 1, 0.975) * table["sem"],
            "impact": (without - np.nanmean(scores)).where(table["count"] > 0),
        }
    )
