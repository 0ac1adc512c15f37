"""Everything that the page, the workbook, the terminal and notebooks say of an assignment."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from covey.analysis.categories import EMPTY, OTHER, Breakdown, Categories
from covey.analysis.periods import Periods
from covey.analysis.ratings import rating_table
from covey.compute.arrays import Array
from covey.metrics.contingency import cross_counts
from covey.metrics.trends import Trend, trends_in
from covey.model.assignment import Assignment
from covey.reading.scores import Score

TREND_COLUMNS = ["cluster", "name", "change", "since", "share_before", "share_now"]
_MOST_CATEGORIES = 15
_MOST_LABELS = 160
_MOST_CELLS = 200_000
_MOSTLY = 0.5  # of a subject's growth


class Source(NamedTuple):
    """The category that most of a subject's growth comes from, and that share of the growth."""

    column: str
    category: int
    share: float


@dataclass(frozen=True)
class Context:
    """What is known of the rows beside their texts. Each sequence has one entry per row.

    `changes` stand in for the assignment's own, which are none for texts that are only labelled.
    """

    title: str = "Texts"
    notes: Sequence[str] = ()
    dates: pd.Series | None = None
    by: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    score: Score | None = None
    labels: Sequence[str] = ()
    changes: pd.DataFrame | None = None


@dataclass(frozen=True, eq=False)
class Findings:
    """Figures on the rows of one file. A cluster's place is its row in `subjects`."""

    assignment: Assignment
    context: Context

    @cached_property
    def subjects(self) -> pd.DataFrame:
        """The model's clusters, counted in this file. What is set aside has no `share`."""
        table = self.assignment.model.table_for(self.assignment.placements)
        counted = table["size"].where(~table["aside"].astype(bool))
        return table.assign(share=counted / max(1, counted.sum())).reset_index(drop=True)

    @cached_property
    def is_subject(self) -> Array:
        return ~self.subjects["aside"].to_numpy(bool)

    @cached_property
    def themes(self) -> pd.DataFrame:
        """The themes, the largest first. There are none where each subject is its own."""
        subjects = self.subjects[self.is_subject & (self.subjects["size"] > 0)]
        table = subjects.groupby("theme", as_index=False).agg(
            clusters=("size", "count"), size=("size", "sum"), share=("share", "sum")
        )
        has_themes = (subjects["theme"] != subjects["name"]).any() and len(table) > 1
        return table.sort_values("size", ascending=False, kind="stable")[: has_themes * len(table)]

    def places(self, clusters: Array) -> Array:
        """Turn ids into places, and leave -1 as it is."""
        return pd.Index(self.subjects["cluster"]).get_indexer(clusters)

    @cached_property
    def place_of_row(self) -> Array:
        return self.places(self.assignment.cluster_of_row)

    @cached_property
    def clusters_table(self) -> pd.DataFrame:
        """The table behind clusters.csv."""
        if self.ratings is None:
            return self.assignment.clusters
        scores = self.ratings[["mean", "impact"]].add_prefix("score_")
        return pd.concat([self.assignment.clusters.reset_index(drop=True), scores], axis=1)

    @property
    def changes(self) -> pd.DataFrame:
        return self.assignment.changes if self.context.changes is None else self.context.changes

    @cached_property
    def label_scores(self) -> dict[str, float]:
        return self.assignment.scores(self.context.labels)

    @cached_property
    def against_labels(self) -> Breakdown | None:
        if not self.label_scores:
            return None
        is_labelled = np.array(self.context.labels, object) != ""
        return self._breakdown(self.context.labels, is_labelled, _MOST_LABELS)

    @cached_property
    def breakdowns(self) -> dict[str, Breakdown]:
        columns = self.context.by.items()
        return {title: self._breakdown(values, True, _MOST_CATEGORIES) for title, values in columns}

    def _breakdown(self, values: Sequence[Any], counted: Array | bool, most: int) -> Breakdown:
        most = max(2, min(most, _MOST_CELLS // len(self.subjects)))
        categories = Categories.of(values, counted & (self.place_of_row >= 0), most)
        return Breakdown.of(categories, self.place_of_row, self.is_subject)

    @cached_property
    def ratings(self) -> pd.DataFrame | None:
        if self.context.score is None:
            return None
        return rating_table(self.context.score.values, self.place_of_row, len(self.subjects))

    @cached_property
    def dated_rows(self) -> tuple[pd.Series, Array]:
        """The times and clusters of this file's dated rows or, after an update, of all files'."""
        assignment, dates = self.assignment, self.context.dates
        if dates is None:
            return pd.Series([], dtype="datetime64[s]"), np.zeros(0, np.int64)
        times, clusters = dates.to_numpy("datetime64[s]"), assignment.cluster_of_row
        ledger, taken_in = assignment.model.ledger, assignment.model.taken_in
        if assignment.kind == "update" and dates.notna().any() and not np.isnat(ledger.times).all():
            times, clusters = ledger.times, taken_in.of_digests(ledger.digests).clusters
        is_dated = ~np.isnat(times) & (clusters >= 0)
        return pd.Series(times[is_dated].astype("datetime64[h]")), clusters[is_dated]

    @cached_property
    def periods(self) -> Periods | None:
        times, _ = self.dated_rows
        return Periods.spanning(times) if len(times) else None

    @cached_property
    def period_of_row(self) -> Array:
        if self.periods is None or self.context.dates is None:
            return np.full(len(self.place_of_row), -1)
        return self.periods.places(self.context.dates)

    @cached_property
    def counts_by_period(self) -> Array:
        """Clusters x periods."""
        times, clusters = self.dated_rows
        if self.periods is None:
            return np.zeros((len(self.subjects), 0), np.int64)
        shape = len(self.subjects), len(self.periods.index)
        return cross_counts(self.places(clusters), self.periods.places(times), shape)

    @cached_property
    def trends(self) -> list[Trend]:
        return trends_in(self.counts_by_period * self.is_subject[:, None])

    @cached_property
    def trends_table(self) -> pd.DataFrame:
        """The table behind trends.csv."""
        labels = self.periods.labels if self.periods else []
        rows = [
            [
                *self.subjects.loc[trend.subject, ["cluster", "name"]],
                *(trend.change, labels[trend.since]),
                *(round(share, 4) for share in (trend.share_before, trend.share_now)),
            ]
            for trend in self.trends
        ]
        return pd.DataFrame(rows, columns=TREND_COLUMNS)

    def source_of(self, trend: Trend) -> Source | None:
        """Return the category with most of a rise, if that is well above its share of all texts."""
        is_dated = self.period_of_row >= 0
        is_since, is_own = self.period_of_row >= trend.since, self.place_of_row == trend.subject
        before = is_dated & ~is_since
        if trend.change == "fading" or not before.any():
            return None
        weights = np.where(is_since, 1, -is_since.sum() / before.sum()) * (is_own & is_dated)
        if weights.sum() <= 0:
            return None
        sources = []
        for column, breakdown in self.breakdowns.items():
            names, codes = breakdown.categories.names, breakdown.categories.codes
            growth = np.bincount(codes[is_own], weights[is_own], len(names)) / weights.sum()
            top = int(growth.argmax())
            usual = (codes[is_since] == top).mean()
            if growth[top] >= max(_MOSTLY, usual + 0.2) and names[top] not in (EMPTY, OTHER):
                sources.append(Source(column, top, min(1.0, float(growth[top]))))
        return max(sources, key=lambda source: source.share, default=None)
