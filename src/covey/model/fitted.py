"""Everything that a model has learned, and how it answers for any text."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from covey import progress
from covey.arrays import Array, Sparse
from covey.description.hierarchy import group_clusters, with_group_names
from covey.description.table import describe
from covey.grouping.merge_tree import K_SCORES
from covey.model.familiarity import Neighbourhood
from covey.model.members import Members, Standing
from covey.representations.clean import Clean
from covey.steps import Runner, State, Step, transform
from covey.text.distinct import Distinct


@dataclass(frozen=True, eq=False)
class Fitted:
    """A model's state. Updates and edits return a new one, so a failure leaves the old one whole.

    Attributes
    ----------
    clusters, hierarchy
        The tables behind clusters.csv and hierarchy.csv. Clusters are in the order of their ids.
    groups, cluster_of_group
        The grouping step's own number for each fitted text, and the cluster of each such number.
    threshold
        The familiarity below which a text is novel.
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

    def answer(self, found: Distinct, given: Array) -> Members:
        """Look up the texts that the model has, and send the others through the steps."""
        places = self.members.find(found.digests)
        answers = replace(self.members.take(places), digests=found.digests, counts=found.counts)
        unseen = np.flatnonzero(places < 0)
        if not len(unseen):
            return answers
        texts = [found.texts[row] for row in unseen]
        state = transform(
            self.steps, State(texts, embeddings=given[unseen] if given.size else given)
        )
        rows = np.arange(len(places))
        rows[unseen] = len(places) + np.arange(len(unseen))
        return answers.join(self._judge(_members(found, unseen, state))).take(rows)

    def _judge(self, new: Members) -> Members:
        """Turn the grouping step's answers into the model's."""
        proposed = self.cluster_of_group[new.clusters]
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

    def recounted(self) -> "Fitted":
        """Return this state with each cluster's size brought in line with the members."""
        sizes = np.bincount(self.members.clusters, self.members.counts, self.next_id).astype(
            np.int64
        )
        return replace(self, clusters=self.clusters.assign(size=sizes[self.clusters["cluster"]]))


def fit(steps: list[Step], found: Distinct, state: State, language: str, runner: Runner) -> Fitted:
    """Run the steps, number the clusters from the largest, and describe them."""
    for step in steps:
        progress.begin(step.name)
        state = runner(step, state)
    progress.begin("name clusters")
    state = state.for_every_text()
    cluster_of_group = np.argsort(
        np.argsort(-np.bincount(state.labels, found.counts), kind="stable")
    )
    members = _members(found, np.arange(len(found.texts)), state)
    members = replace(members, clusters=cluster_of_group[state.labels])
    clusters = describe(
        found.texts, state.texts, found.counts, members.clusters, members.meaning, language
    )
    clusters["parent"], hierarchy = group_clusters(members.clusters, members.vectors)
    threshold = Neighbourhood(members).threshold()
    return Fitted(
        steps,
        members,
        clusters,
        hierarchy,
        language,
        state.labels,
        cluster_of_group,
        threshold,
        len(clusters),
        len(clusters),
        graph=state.graph,
    )


def _members(found: Distinct, rows: Array, state: State) -> Members:
    separate = state.embeddings.size and not np.array_equal(state.embeddings, state.vectors)
    return Members(
        digests=found.digests[rows],
        counts=found.counts[rows],
        clusters=state.labels,
        confidence=state.confidence.astype(np.float32),
        standing=np.full(len(rows), Standing.FITTED, np.int8),
        vectors=state.vectors,
        embeddings=state.embeddings if separate else None,
    )
