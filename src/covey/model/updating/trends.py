"""Say what a batch changed: which clusters are new, growing or fading."""

import numpy as np

from covey.model.corpus import Corpus
from covey.model.model import Change, Model
from covey.model.placements import Standing

_RATIO = 1.5
_P_VALUE = 0.01


def trends(before: Model, after: Model, corpus: Corpus) -> list[Change]:
    """List the new clusters, and those whose share of the batch is clearly not what it was.

    Clearly: by a factor of 1.5, with a one-sided binomial p below 0.01. Novel texts count for none.
    """
    from scipy import special  # slow to import

    batch = after.taken_in.of_texts(corpus)
    settled = batch.counts * (batch.standing != Standing.WAITING)
    rows = np.bincount(batch.clusters, settled, after.next_id).astype(int)
    # New subjects would make every old one seem to fade, so shares are of the old ones' rows.
    old = before.clusters[~before.clusters["aside"]]
    total = rows[old["cluster"]].sum()
    shares = dict(zip(old["cluster"], old["size"] / old["size"].sum(), strict=True))
    counted = int(batch.counts[~np.isin(batch.clusters, after.aside)].sum())
    changes = []
    for (cluster, name), size in zip(after.names.items(), after.clusters["size"], strict=True):
        if cluster not in before.names:
            changes.append(Change(cluster, name, "new", f"{size} texts"))
        elif total and cluster in shares:
            count, share = rows[cluster], shares[cluster]
            own = int(batch.counts[batch.clusters == cluster].sum())
            detail = (
                f"{own / counted:.1%} of this batch ({own:,} of {counted:,}), {share:.1%} before"
            )
            if count > _RATIO * share * total and special.bdtrc(count - 1, total, share) < _P_VALUE:
                changes.append(Change(cluster, name, "growing", detail))
            elif count < share * total / _RATIO and special.bdtr(count, total, share) < _P_VALUE:
                changes.append(Change(cluster, name, "fading", detail))
    return changes
