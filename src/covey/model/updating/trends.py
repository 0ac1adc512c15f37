"""Say what a batch changed: which clusters are new, growing or fading."""

import numpy as np

from covey.compute.arrays import Array
from covey.metrics.trends import trends_in
from covey.model.model import Change, Model
from covey.model.placements import Placements, Standing


def trends(before: Model, after: Model, batch: Placements) -> list[Change]:
    """List the new clusters, and those whose share of the batch is clearly not what it was.

    New subjects would make every old one seem to fade, so the test leaves them and novel texts out.
    """
    subjects = np.setdiff1d(list(before.names), before.aside)

    def rows(texts: Placements, is_counted: Array | bool = True) -> Array:
        return np.bincount(texts.clusters, texts.counts * is_counted, after.next_id).astype(int)

    earlier, now = rows(before.taken_in), rows(batch)
    settled = [rows(t, t.standing != Standing.WAITING)[subjects] for t in (before.taken_in, batch)]
    total = int(now.sum() - now[after.aside].sum())
    changes = [
        Change(cluster, name, "new", f"{size} texts")
        for (cluster, name), size in zip(after.names.items(), after.clusters["size"], strict=True)
        if cluster not in before.names
    ]
    for trend in trends_in(np.column_stack(settled)):
        cluster = int(subjects[trend.subject])
        detail = (
            f"{now[cluster] / total:.1%} of this batch ({now[cluster]:,} of {total:,}), "
            f"{earlier[cluster] / earlier[subjects].sum():.1%} before"
        )
        change = "fading" if trend.change == "fading" else "growing"
        changes.append(Change(cluster, after.names[cluster], change, detail))
    return sorted(changes)
