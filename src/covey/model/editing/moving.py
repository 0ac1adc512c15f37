"""Move texts to another subject, or to a new one, and let the texts like them follow."""

from dataclasses import replace
from numbers import Integral

import numpy as np

from covey.compute.arrays import Array, Matrix, centred, dense, membership, unit_rows
from covey.messages.errors import CoveyError, check_some_text
from covey.messages.words import counted
from covey.model.corpus import DistinctTexts
from covey.model.describing import described, with_rows
from covey.model.editing.edits import folded
from covey.model.editing.examples import holding, holding_clusters
from covey.model.editing.names import (
    check_cluster,
    checked_name,
    cluster_called,
    with_chosen_names,
)
from covey.model.editing.undo import recorded
from covey.model.model import Model, check_vectors_are_wanted
from covey.model.placements import Members, Standing

# Both are cosines between vectors from which the members' mean is taken.
_ALIKE = 0.5  # of a follower to the moved texts
_LEAD = 0.05  # of that over its cosine to its own subject
_ROUNDS = 3


def move(
    model: Model, texts: DistinctTexts, to: int | str, among: DistinctTexts | None = None
) -> Model:
    """Move texts to the subject with an id or a name, which may be a new one.

    Texts outside a fit's sample have no vectors, and can follow only if `among` has them.
    """
    check_some_text(len(texts))
    check_vectors_are_wanted(model.method, texts)
    after, examples = holding(model, texts)
    after, target = _with_target(after, to, texts, examples)
    is_new = target not in model.names
    if among is not None:
        after = holding_clusters(after, among, set(examples.clusters.tolist()) - {target})
    followers = after.members.take(_followers(after.members, examples, target, is_new))
    moved = followers.placements.join(examples.placements)
    is_example = np.arange(len(moved)) >= len(followers)
    sources = set(moved.clusters.tolist()) - {target}
    moved = replace(
        moved.moved(np.full(len(moved), target)),
        standing=np.where(is_example, Standing.PINNED, Standing.MOVED).astype(np.int8),
        confidence=np.where(is_example, 1, moved.confidence),
    )
    after = after.with_placements(moved).recounted()
    # A subject that gives up a stray text or two to a new one may still change in a refit.
    curated = {target, *examples.clusters.tolist()}
    after = replace(after, choices=after.choices.adding(curated=curated))
    if emptied := sources.difference(after.taken_in.clusters.tolist()):
        after = folded(after, emptied, target)
    title = (
        f"Moved {counted(int(examples.counts.clip(1).sum()), 'text')} to "
        f"{'the new subject ' * is_new}“{after.names[target]}”. "
        f"{counted(int(followers.counts.sum()), 'similar text')} followed."
    )
    return recorded(model, after, title)


def _with_target(
    model: Model, to: int | str, texts: DistinctTexts, examples: Members
) -> tuple[Model, int]:
    if isinstance(to, Integral):
        check_cluster(model, int(to))
        return model, int(to)
    if not isinstance(to, str):
        raise CoveyError(f"Move texts to a cluster's id or to a name, not to {to!r}.")
    name, target = checked_name(to), model.next_id
    if (existing := cluster_called(model, name)) is not None:
        return model, existing
    row = described(model, texts.texts, examples, np.zeros(len(texts), np.int64), ())
    origin = model.clusters["cluster"] == np.bincount(examples.clusters).argmax()
    row = row.assign(cluster=target, parent=model.clusters["parent"][origin].item())
    return with_chosen_names(with_rows(model, row), {target: name}), target


def _followers(members: Members, examples: Members, target: int, is_new: bool) -> Array:
    """Return the members that are clearly more like the examples than like their own subject.

    A new subject draws on all subjects. Otherwise examples speak only for the one that they leave.
    """
    points, taught = (centred(texts.meaning, members.meaning) for texts in (members, examples))
    is_free = ~examples.locate(members.digests)[0] & (members.clusters != target)
    can_follow = is_free & (members.standing != Standing.PINNED)
    lessons = [(np.ones(len(examples), bool), np.flatnonzero(is_free))]
    if not is_new:
        lessons = [
            (examples.clusters == source, np.flatnonzero(is_free & (members.clusters == source)))
            for source in np.setdiff1d(examples.clusters, target)
        ]
    followers = [
        rows[_drawn(points[rows], members.clusters[rows], can_follow[rows], taught[shown])]
        for shown, rows in lessons
        if len(rows)
    ]
    return np.concatenate([np.zeros(0, np.int64), *followers])


def _drawn(points: Matrix, clusters: Array, can_follow: Array, taught: Matrix) -> Array:
    """Mark the followers. In each round, those found so far sharpen what the examples mean."""
    follows, last = np.zeros(len(clusters), bool), clusters.max() + 1
    for _ in range(_ROUNDS):
        sums = dense(membership(np.where(follows, last, clusters), last + 1) @ points)
        sums[last] += dense(taught.sum(axis=0)).ravel()
        centres = unit_rows(sums)
        to_examples = points @ centres[last]
        near = np.flatnonzero(can_follow & (to_examples >= _ALIKE))
        to_own = (points[near] @ centres.T)[np.arange(len(near)), clusters[near]]
        follows[:] = False
        follows[near] = to_examples[near] > to_own + _LEAD
    return follows
