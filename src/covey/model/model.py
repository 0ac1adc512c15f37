"""Everything that a model has learned and been told."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from covey.compute.arrays import Array, Sparse
from covey.description.hierarchy import theme_names, with_group_names
from covey.grouping.merge_tree import K_SCORES
from covey.messages.errors import CoveyError
from covey.methods.method import Method
from covey.model.assigning.mentions import Subjects, subjects_of
from covey.model.choices import Answer, Choices, Edit
from covey.model.config import Config
from covey.model.corpus import Corpus, DistinctTexts, for_each_row
from covey.model.familiarity import Neighbourhood
from covey.model.growth import Growth
from covey.model.ledger import Ledger
from covey.model.placements import Members, Placements, Standing
from covey.scaling.shortcut import Shortcut


class Change(NamedTuple):
    """A row of changes.csv."""

    cluster: int
    name: str
    change: str
    detail: str


class BatchId(NamedTuple):
    """A hash of a batch's texts and their counts, and what the caller knows the batch by."""

    content: str
    source: str | None

    @classmethod
    def of(cls, corpus: Corpus, source: str | None) -> BatchId:
        content = corpus.digests.astype("<u8").tobytes() + corpus.counts.astype("<i8").tobytes()
        if not source and len(ids := np.sort(corpus.ledger.ids)):
            source = hashlib.sha256(ids.astype("<u8").tobytes()).hexdigest()[:20]
        return cls(hashlib.sha256(content).hexdigest()[:20], source or None)

    def is_among(self, batches: Iterable[BatchId]) -> bool:
        """The one rule for "the same batch": the same texts, unless two sources tell them apart."""
        return any(
            other.content == self.content
            and (other.source == self.source or None in (other.source, self.source))
            for other in batches
        )


@dataclass(frozen=True, eq=False)
class LastBatch:
    """The texts and rows of the last fit or update, as in a `Corpus`, and what they changed."""

    digests: Array
    place_of_row: Array
    changes: list[Change] = field(default_factory=list)


@dataclass(frozen=True, eq=False, kw_only=True)
class Model:
    """A fitted model. It never changes: updates and edits return a new one.

    Attributes
    ----------
    language
        The one that `config` names, or else the one detected.
    shortcut
        Places texts by their words. Only a fit on a sample learns one.
    clusters, hierarchy
        The tables behind clusters.csv and hierarchy.csv. Clusters are in the order of their ids.
    fitted_groups, cluster_of_group
        The method's own number for each fitted text, and the cluster of each such number.
    next_id, first_update_id
        The lowest id never used, and the lowest that an update since the fit can have given.
    choices, answers, history
        What people have decided, their answers in reviews, and the edits that can be undone.
    members, outside_sample
        The texts taken in with their vectors, and those outside a fit's sample, which have none.
    waiting_texts
        The texts of the members that are novel, in their order.
    novelty_threshold, held_out
        The familiarity below which a text is novel, and which members measure it.
    ledger
        The rows taken in that have an id or a date.
    growth
        What updates need to group the texts afresh, if they are to do that.
    graph
        The neighbour graph of a fit that built one, for the report's map. It is not saved.
    """

    config: Config
    language: str
    method: Method
    shortcut: Shortcut | None
    k_scores: dict[str, list[float]] | None

    clusters: pd.DataFrame
    hierarchy: pd.DataFrame
    fitted_groups: Array
    cluster_of_group: Array
    next_id: int
    first_update_id: int
    choices: Choices = field(default_factory=Choices)
    answers: list[Answer] = field(default_factory=list)
    history: list[Edit] = field(default_factory=list)

    members: Members
    outside_sample: Placements
    waiting_texts: list[str] = field(default_factory=list)
    novelty_threshold: float
    held_out: int | None
    batches: list[BatchId]
    last_batch: LastBatch
    ledger: Ledger = field(default_factory=Ledger)
    growth: Growth | None = None
    graph: Sparse | None = None

    @cached_property
    def taken_in(self) -> Placements:
        """Every text that the model has taken in."""
        return self.members.placements.join(self.outside_sample)

    @cached_property
    def neighbourhood(self) -> Neighbourhood:
        return Neighbourhood(self.members, self.novelty_threshold, self.no_subject)

    @cached_property
    def subjects(self) -> Subjects | None:
        return subjects_of(self.method, self.members, self.clusters, self.language)

    @property
    def aside(self) -> Array:
        """The ids of the clusters that are set aside."""
        return self.clusters["cluster"].to_numpy()[self.clusters["aside"].to_numpy(bool)]

    @property
    def no_subject(self) -> Array:
        """The id of the non-answers' cluster, if there is one and it is still set aside."""
        screen = self.method.screening
        groups = [] if screen is None or screen.aside_group is None else [screen.aside_group]
        return np.intersect1d(self.cluster_of_group[groups], self.aside)

    @cached_property
    def waiting(self) -> dict[int, str]:
        """The texts that are novel, by their digests."""
        digests = self.members.digests[self.members.standing == Standing.WAITING]
        return dict(zip(digests.tolist(), self.waiting_texts, strict=True))

    @property
    def last_changes(self) -> list[Change]:
        """What the last batch changed, with the names that the clusters have now."""
        return [c._replace(name=self.names.get(c.cluster, c.name)) for c in self.last_batch.changes]

    @property
    def last_rows(self) -> tuple[Array, Array]:
        """Each row's cluster and confidence in the last batch, or -1 and NaN for no text."""
        placed, rows = (
            self.taken_in.of_digests(self.last_batch.digests),
            self.last_batch.place_of_row,
        )
        return for_each_row(placed.clusters, -1, rows), for_each_row(
            placed.confidence, np.nan, rows
        )

    @cached_property
    def themes(self) -> dict[int, str]:
        """The name of each cluster's theme."""
        return dict(zip(self.names, theme_names(self.hierarchy, self.clusters), strict=True))

    @cached_property
    def names(self) -> dict[int, str]:
        return dict(zip(self.clusters["cluster"].tolist(), self.clusters["name"], strict=True))

    @property
    def named_hierarchy(self) -> pd.DataFrame:
        return with_group_names(self.hierarchy, self.clusters)

    @property
    def k_score_table(self) -> pd.DataFrame:
        return pd.DataFrame(self.k_scores, columns=K_SCORES).astype({"k": int})

    @property
    def table(self) -> pd.DataFrame:
        """The table behind clusters.csv, for all the rows taken in."""
        return self.table_for(self.taken_in)

    def table_for(self, placements: Placements) -> pd.DataFrame:
        """Return the table behind clusters.csv, counting the rows of some texts."""
        sizes, (texts, slots) = self._sizes(placements), np.nonzero(placements.others >= 0)
        further = np.bincount(
            placements.others[texts, slots], placements.counts[texts], self.next_id
        )
        mentions = sizes + further.astype(np.int64)[self.clusters["cluster"]]
        return self.clusters.assign(size=sizes, theme=list(self.themes.values()), mentions=mentions)

    def with_placements(self, changed: Placements, texts: Mapping[int, str] | None = None) -> Model:
        """Return this model with other answers for some texts. Novel ones must be in `texts`."""
        members, texts = self.members.overwritten(changed), {**self.waiting, **(texts or {})}
        novel = members.digests[members.standing == Standing.WAITING].tolist()
        return replace(
            self,
            members=members,
            outside_sample=self.outside_sample.overwritten(changed),
            waiting_texts=[texts[digest] for digest in novel],
        )

    def recounted(self) -> Model:
        """Return this model with each cluster's size brought in line with its texts."""
        return replace(self, clusters=self.clusters.assign(size=self._sizes(self.taken_in)))

    def _sizes(self, placements: Placements) -> Array:
        sizes = np.bincount(placements.clusters, placements.counts, self.next_id)
        return sizes.astype(np.int64)[self.clusters["cluster"]]


def check_vectors_are_wanted(method: Method, corpus: DistinctTexts) -> None:
    """Refuse the user's vectors where the method would ignore them."""
    if corpus.vectors is not None and not method.takes_vectors:
        raise CoveyError("This method cannot use precomputed vectors. Use diffusion or avg-sbert.")


def changes_table(changes: Iterable[Change]) -> pd.DataFrame:
    """Return the table behind changes.csv."""
    return pd.DataFrame(list(changes), columns=Change._fields)
