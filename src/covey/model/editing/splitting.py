"""Split one subject into several."""

from dataclasses import replace
from numbers import Integral

import numpy as np

from covey.compute.arrays import Array, centred, group_means, unit_rows
from covey.grouping.bisection import parts_of
from covey.messages.errors import CoveyError
from covey.model.assigning.assign import placements_of
from covey.model.corpus import DistinctTexts
from covey.model.describing import described, with_rows, word_weights
from covey.model.editing.examples import holding, holding_clusters
from covey.model.editing.names import check_cluster
from covey.model.editing.numbering import ranks
from covey.model.editing.undo import recorded
from covey.model.model import Model, check_vectors_are_wanted
from covey.model.placements import Standing

_MOST_PARTS = 5  # unless more are asked for
_SMALLEST_PART = 10


def split(model: Model, cluster: int, texts: DistinctTexts, into: int | None = None) -> Model:
    """Split a cluster by those of `texts` that are in it. Its largest part keeps the id."""
    check_cluster(model, cluster)
    check_vectors_are_wanted(model.method, texts)
    if into is not None and not (isinstance(into, Integral) and into >= 2):
        raise CoveyError(f"A subject can be split into two or more, not {into!r}.")
    own = texts.take(np.flatnonzero(placements_of(model, texts)[0].clusters == cluster))
    if len(own) < (into or 2):
        raise CoveyError(
            f"Only {len(own)} of these texts are in cluster {cluster}, too few for {into or 2} "
            "subjects. Give the texts that the model was fitted on."
        )
    after, members = holding(model, own)
    words = word_weights(model, own.texts)
    parts = parts_of(members.meaning, words, into or 2, into or _MOST_PARTS, _SMALLEST_PART)
    after = split_along(after, own, parts, own)
    return recorded(model, after, after.history[-1].title)


def split_along(before: Model, texts: DistinctTexts, parts: Array, among: DistinctTexts) -> Model:
    """Make a cluster of each part of some texts of one cluster. Its other texts join the nearest.

    Of those outside a fit's sample, only the ones that are `among` the given texts can move.
    """
    model, members = holding(before, texts)
    cluster, count = int(members.clusters[0]), parts.max() + 1
    model = holding_clusters(model, among, [cluster])
    parts = ranks(np.bincount(parts, members.counts.clip(1)))[parts]
    ids = np.array([cluster, *range(model.next_id, model.next_id + count - 1)])
    (old,) = model.clusters[model.clusters["cluster"] == cluster].to_dict("records")
    keeps_name = cluster in model.choices.renamed or old["aside"]
    taken = [name for other, name in model.names.items() if other != cluster or keeps_name]
    rows = described(model, texts.texts, members, parts, taken)
    if keeps_name:
        rows.loc[0, "name"] = old["name"]
    model = with_rows(model, rows.assign(cluster=ids, parent=old["parent"], aside=old["aside"]))

    everyone = model.members
    rest = everyone.take(
        np.flatnonzero((everyone.clusters == cluster) & ~members.locate(everyone.digests)[0])
    )
    centres = unit_rows(group_means(centred(members.meaning, members.meaning), parts, count))
    nearest = ids[(centred(rest.meaning, members.meaning) @ centres.T).argmax(axis=1)]
    moved = members.placements.moved(ids[parts]).join(rest.placements.moved(nearest))
    is_as_fitted = (moved.standing == Standing.FITTED) & (moved.clusters == cluster)
    stays = is_as_fitted | np.isin(moved.standing, [Standing.WAITING, Standing.PINNED])
    moved = replace(moved, standing=np.where(stays, moved.standing, np.int8(Standing.MOVED)))
    themed = ids if cluster in model.choices.themed else ()
    model = replace(
        model.with_placements(moved).recounted(),
        choices=model.choices.adding(curated=ids, themed=themed),
    )
    sizes = model.clusters.set_index("cluster")["size"]
    listed = ", ".join(f"“{model.names[part]}” ({sizes[part]:,})" for part in ids)
    return recorded(before, model, f"Split cluster {cluster} into {listed}.")
