"""Everything that a model has learned, and how it answers for any text."""

from __future__ import annotations

import logging
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import takewhile
from typing import TypeVar, cast

import numpy as np

from covey import progress
from covey.arrays import Array, Sparse, rows_if_any
from covey.deferred import pd
from covey.description.hierarchy import with_group_names
from covey.grouping.merge_tree import K_SCORES
from covey.grouping.shortcut import Shortcut
from covey.model.familiarity import Neighbourhood
from covey.model.members import Members, Standing, Verdicts
from covey.representations.bag_of_words import Weight
from covey.representations.clean import Clean
from covey.steps import State, Step, transform
from covey.text.distinct import Distinct

Result = TypeVar("Result")
_BLOCK = 20_000

logger = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Fitted:
    """A model's state. Updates and edits return a new one, so a failure leaves the old one whole.

    Attributes
    ----------
    members, others
        The texts taken in with their vectors, and those outside a fit's sample, which have none.
    clusters, hierarchy
        The tables behind clusters.csv and hierarchy.csv. Clusters are in the order of their ids.
    groups, cluster_of_group
        The grouping step's own number for each fitted text, and the cluster of each such number.
    threshold
        The familiarity below which a text is novel. 0 during the fit, to which no text is.
    next_id, first_born
        The lowest id never used, and the lowest that an update since the fit can have given.
    waiting
        The texts of the members that are waiting, in their order.
    batches
        The identity of every batch taken in.
    renamed, merged
        The ids that people have edited.
    graph
        The neighbour graph of a fit that built one, for the report's map. It is not saved.
    """

    steps: list[Step]
    members: Members
    others: Verdicts
    clusters: pd.DataFrame
    hierarchy: pd.DataFrame
    language: str
    groups: Array
    cluster_of_group: Array
    threshold: float
    next_id: int
    first_born: int
    waiting: list[str] = field(default_factory=list)
    batches: list[list[str]] = field(default_factory=list)
    renamed: list[int] = field(default_factory=list)
    merged: list[int] = field(default_factory=list)
    graph: Sparse = None

    @cached_property
    def neighbourhood(self) -> Neighbourhood:
        return Neighbourhood(self.members)

    @cached_property
    def names(self) -> dict[int, str]:
        return dict(zip(self.clusters["cluster"].tolist(), self.clusters["name"], strict=True))

    @property
    def named_hierarchy(self) -> pd.DataFrame:
        return with_group_names(self.hierarchy, self.clusters)

    @property
    def k_scores(self) -> pd.DataFrame:
        """The label-free scores of each cut, if the method has a tree."""
        scores = (step.scores_ for step in self.steps if hasattr(step, "scores_"))
        return pd.DataFrame(next(scores, None), columns=K_SCORES)

    def cleaned(self, texts: list[str]) -> list[str]:
        """Return what the method reads of each text."""
        first = self.steps[0]
        return first.transform(State(texts)).texts if isinstance(first, Clean) else texts

    def recall(self, found: Distinct) -> Verdicts:
        """Look up the texts that the model has taken in. Any other has the cluster -1."""
        verdicts = Verdicts.blank(found)
        for known in (self.members, self.others):
            verdicts.fill_from(known, np.arange(len(verdicts)))
        return verdicts

    def answer(self, found: Distinct, given: Array, examined: Members | None = None) -> Verdicts:
        """Look texts up, else place them by their words if those are sure, else examine them."""
        verdicts = self.recall(found)

        def place(rows: Array) -> int:
            if self.shortcut and not given.size:
                self._place_sure(self.shortcut, found, rows, verdicts)
            sure = int((verdicts.clusters[rows] >= 0).sum())
            if examined:
                verdicts.fill_from(examined, rows)
            if len(left := rows[verdicts.clusters[rows] < 0]):
                verdicts.fill_from(self._examine_unseen(found, given, left), left)
            return sure

        unseen = np.flatnonzero(verdicts.clusters < 0)
        # In the order of the rows, which is the fast one for texts that are on disk.
        if sure := sum(_in_blocks(place, unseen[np.argsort(found.first_rows[unseen])])):
            total = len(unseen)
            logger.info("Placed %s of %s texts by their words alone.", f"{sure:,}", f"{total:,}")
        return verdicts

    def examine(self, found: Distinct, given: Array) -> Members:
        """Return the texts' vectors too: look up the members, and run the steps on the others."""
        places = self.members.find(found.digests)
        seen, unseen = np.flatnonzero(places >= 0), np.flatnonzero(places < 0)
        known = replace(self.members.take(places[seen]), counts=found.counts[seen])
        if not len(unseen):
            return known
        unseen = unseen[np.argsort(found.first_rows[unseen])]
        joined = known.join(*_in_blocks(partial(self._examine_unseen, found, given), unseen))
        return joined.take(joined.find(found.digests))

    @property
    def shortcut(self) -> Shortcut | None:
        """The step that places texts by their words, unless updates have added clusters."""
        last = self.steps[-1]
        usable = isinstance(last, Shortcut) and last.ready and self.next_id == self.first_born
        return cast(Shortcut, last) if usable else None

    def _place_sure(self, step: Shortcut, found: Distinct, rows: Array, into: Verdicts) -> None:
        counting = takewhile(lambda other: not isinstance(other, Weight), self.steps)
        state = transform(counting, State([found.texts[row] for row in rows.tolist()]))
        groups, confidence, sure = step.place(state)
        into.clusters[rows[sure]] = self.cluster_of_group[groups[sure]]
        into.confidence[rows[sure]], into.standing[rows[sure]] = confidence[sure], Standing.ABSORBED

    def _examine_unseen(self, found: Distinct, given: Array, rows: Array) -> Members:
        own = found.take(rows)
        state = State(list(own.texts), embeddings=rows_if_any(given, rows))
        return self._judge(Members.of(own, transform(self.steps, state)))

    def _judge(self, new: Members) -> Members:
        """Turn the grouping step's answers into the model's."""
        proposed = self.cluster_of_group[new.clusters]
        if not self.threshold:
            return replace(new, clusters=proposed)
        clusters, agreement, familiarity = self.neighbourhood.consult(new.meaning, proposed)
        confidence = np.where(clusters == proposed, new.confidence, agreement)
        confidence *= np.clip(familiarity / self.threshold, 0, 1)
        standing = np.where(familiarity < self.threshold, Standing.WAITING, Standing.ABSORBED)
        return replace(
            new,
            clusters=clusters,
            confidence=confidence.clip(0, 1),
            standing=standing.astype(np.int8),
        )

    def calibrated(self) -> Fitted:
        """Return this state with the threshold that its members give."""
        # Estimated vectors, and those that taught them, are closer together than a new text's.
        usable = (step.untaught_ for step in self.steps if hasattr(step, "untaught_"))
        return replace(self, threshold=Neighbourhood(self.members).threshold(next(usable, None)))

    def recounted(self) -> Fitted:
        """Return this state with each cluster's size brought in line with its texts."""
        known = self.members, self.others
        sizes = np.sum([np.bincount(k.clusters, k.counts, self.next_id) for k in known], axis=0)
        table = self.clusters.assign(size=sizes[self.clusters["cluster"]].astype(np.int64))
        return replace(self, clusters=table)


def _in_blocks(work: Callable[[Array], Result], rows: Array) -> list[Result]:
    """Work on parts that bound the memory. Several make one stage of progress, not one a step."""
    if len(rows) <= _BLOCK:
        return [work(rows)] if len(rows) else []
    results = []
    progress.begin("place texts")
    for start in range(0, len(rows), _BLOCK):
        with progress.listening(lambda stage, share: None):
            results.append(work(rows[start : start + _BLOCK]))
        progress.advance(min(1, (start + _BLOCK) / len(rows)))
    return results
