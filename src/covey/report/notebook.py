"""The views that a fitted model offers in Python."""

import html
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from covey.analysis.findings import Context, Findings
from covey.messages.errors import CoveyError
from covey.model.assignment import Assignment
from covey.model.model import Model, changes_table
from covey.reading.dates import parse_dates
from covey.reading.scores import Score, parse_scores
from covey.report.page import Report
from covey.text.masking import masked

_SUMMARY_CLUSTERS = 20


def report_on(
    assignment: Assignment,
    title: str,
    dates: Sequence[Any] | None,
    date_order: str | None,
    by: Mapping[str, Sequence[Any]],
    score: Sequence[Any] | None,
    labels: Sequence[Any] | None,
    mask: bool,
) -> Report:
    """Check the columns that the user gave beside the texts, and return the report."""
    rows = len(assignment.cluster_of_row)
    if not len(assignment.corpus):
        raise CoveyError("There is no usable text to report on: every row is empty.")
    columns = dates, score, labels, *by.values()
    if any(column is not None and len(column) != rows for column in columns):
        raise CoveyError(
            f"Dates, scores, labels and categories need a value for each of {rows} texts."
        )
    context = Context(
        title=title,
        dates=None if dates is None else parse_dates(dates, date_order),
        by=by,
        changes=changes_table(assignment.model.last_changes),
        labels=[] if labels is None else ["" if pd.isna(label) else str(label) for label in labels],
    )
    if score is not None:
        name = str(getattr(score, "name", None) or "score")
        values, notes = parse_scores(list(score), name)
        context = replace(context, score=Score(name, values), notes=notes)
    return Report.of(Findings(assignment, context), mask)


def summary_html(title: str, model: Model | None) -> str:
    """Return what a notebook shows of an estimator: once it is fitted, its largest clusters."""
    heading = f"<code>{html.escape(title)}</code>"
    if model is None:
        return heading
    table = model.clusters.nlargest(_SUMMARY_CLUSTERS, "size")
    table = table[["cluster", "name", "size", "keywords"]].assign(name=table["name"].map(masked))
    totals = f"{model.clusters['size'].sum():,} texts in {len(model.clusters)} clusters"
    return f"<p>{heading} {totals}. The largest:</p>{table.to_html(index=False, border=0)}"
