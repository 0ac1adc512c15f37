"""Take a batch of texts into a fitted model."""

from __future__ import annotations

import copy
import hashlib
from dataclasses import replace

import numpy as np

from covey import progress
from covey.arrays import Array, group_means, rows_if_any, unit_rows
from covey.deferred import pd
from covey.description.table import describe
from covey.grouping.centres import Grouping
from covey.model.discovery import discover
from covey.model.fitted import Fitted
from covey.model.members import Standing
from covey.steps import State, Step
from covey.text.distinct import Distinct

MAX_WAITING = 20_000
CHANGES = ["cluster", "name", "change", "detail"]
_TREND_RATIO = 1.5
_TREND_P = 0.01


def batch_identity(found: Distinct, source: str | None) -> list[str]:
    """Return a hash of the batch's texts, in any order, and what the caller knows it by."""
    content = found.digests.astype("<u8").tobytes() + found.counts.astype("<i8").tobytes()
    return [hashlib.sha256(content).hexdigest()[:20], source or ""]


def has_batch(fitted: Fitted, batch: list[str]) -> bool:
    """Say whether a batch was taken in. The same texts from another source are a new batch."""
    texts, source = batch
    return any(
        texts == seen and (source == origin or not source or not origin)
        for seen, origin in fitted.batches
    )


def absorb(fitted: Fitted, found: Distinct, given: Array, seed: int) -> Fitted:
    """Return the state after a batch: its texts counted, and any new clusters formed."""
    unseen = np.flatnonzero(fitted.recall(found).clusters < 0)
    new = found.take(unseen)
    arrivals = fitted.examine(new, rows_if_any(given, unseen))
    members = fitted.members.counting(found).join(arrivals)
    # The texts at hand, by member: those that were waiting, and this batch.
    texts = dict(
        zip(
            np.flatnonzero(fitted.members.standing == Standing.WAITING).tolist(),
            fitted.waiting,
            strict=True,
        )
    )
    texts |= dict(zip(members.find(found.digests).tolist(), found.texts, strict=True))
    texts.pop(-1, None)  # those that are no members, as they lay outside the fit's sample

    fitted = replace(fitted, members=members, others=fitted.others.counting(found))
    if new.texts:
        fitted = _with_new_clusters(_retrained(fitted, list(new.texts), seed), texts)
    standing = fitted.members.standing.copy()
    waiting = np.flatnonzero(standing == Standing.WAITING)
    standing[waiting[:-MAX_WAITING]] = Standing.ABSORBED  # the oldest stay in their nearest cluster
    members = replace(fitted.members, standing=standing)
    kept = [texts[row] for row in waiting[-MAX_WAITING:].tolist()]
    return replace(fitted, members=members, waiting=kept).calibrated().recounted()


def _retrained(fitted: Fitted, texts: list[str], seed: int) -> Fitted:
    """Let a method that goes on learning do so, and move the members and centres along with it."""
    if all(type(step).update is Step.update for step in fitted.steps):
        return fitted
    *steps, grouping = copy.deepcopy(fitted.steps)
    assert isinstance(grouping, Grouping)
    state = State(texts, seed=seed)
    for step in steps:
        progress.begin(step.name)
        state = step.update(state)
    grouping.centres_ = grouping.centres_of(state.vectors[: len(fitted.groups)], fitted.groups)
    return replace(
        fitted, steps=[*steps, grouping], members=replace(fitted.members, vectors=state.vectors)
    )


def _with_new_clusters(fitted: Fitted, texts: dict[int, str]) -> Fitted:
    progress.begin("look for new clusters")
    before = fitted.members
    rows, targets, shares = discover(before, fitted.first_born, fitted.next_id)
    clusters, standing, confidence = (
        before.clusters.copy(),
        before.standing.copy(),
        before.confidence.copy(),
    )
    clusters[rows], standing[rows], confidence[rows] = targets, Standing.ABSORBED, shares.clip(0, 1)
    members = replace(before, clusters=clusters, standing=standing, confidence=confidence)
    count = int(targets.max(initial=-1)) + 1 - fitted.next_id
    if count <= 0:
        return replace(fitted, members=members)

    # The other texts at hand form one more group, which the names must stand out from.
    known = np.array(list(texts))
    labels = np.where(clusters[known] >= fitted.next_id, clusters[known] - fitted.next_id, count)
    table = describe(
        list(texts.values()),
        fitted.cleaned(list(texts.values())),
        members.counts[known],
        labels,
        members.meaning[known],
        fitted.language,
        fitted.names.values(),
    )[:count]
    centres = unit_rows(group_means(members.meaning, clusters, fitted.next_id + count))
    nearest = (centres[fitted.next_id :] @ centres[fitted.clusters["cluster"]].T).argmax(axis=1)
    table = table.assign(
        cluster=table["cluster"] + fitted.next_id,
        parent=fitted.clusters["parent"].to_numpy()[nearest],
    )
    joined = pd.concat([fitted.clusters, table], ignore_index=True).fillna("")
    return replace(fitted, members=members, clusters=joined, next_id=fitted.next_id + count)


def trends(before: Fitted, after: Fitted, found: Distinct) -> pd.DataFrame:
    """List the new clusters, and those whose share of the batch is clearly not what it was.

    Clearly: by a factor of 1.5, with a one-sided binomial p below 0.01. Novel texts count for none.
    """
    from scipy import special  # slow to import

    batch = after.recall(found)
    placed = np.bincount(
        batch.clusters, found.counts * (batch.standing != Standing.WAITING), after.next_id
    )
    # New subjects would make every old one seem to fade, so shares are of the old ones' rows.
    total = int(placed[before.clusters["cluster"]].sum())
    shares = dict(
        zip(before.names, before.clusters["size"] / before.clusters["size"].sum(), strict=True)
    )
    rows = []
    for (cluster, name), size in zip(after.names.items(), after.clusters["size"], strict=True):
        if cluster not in shares:
            rows.append((cluster, name, "new", f"{size} texts"))
        elif total:
            count, share = int(placed[cluster]), shares[cluster]
            detail = f"{count / total:.1%} of this batch, {share:.1%} before"
            if (
                count > _TREND_RATIO * share * total
                and special.bdtrc(count - 1, total, share) < _TREND_P
            ):
                rows.append((cluster, name, "growing", detail))
            elif (
                count < share * total / _TREND_RATIO
                and special.bdtr(count, total, share) < _TREND_P
            ):
                rows.append((cluster, name, "fading", detail))
    return pd.DataFrame(rows, columns=CHANGES)
