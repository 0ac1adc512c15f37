"""Write a run's results: the input rows with their answers, the clusters, the report, the model."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pandas as pd

from covey import progress
from covey.cores import meanwhile
from covey.model.answers import Answers
from covey.model.core import Model
from covey.output.folder import MODEL, new_results
from covey.output.formats import write_table
from covey.reading.batch import Batch
from covey.reading.table import Table
from covey.report.content import Context, content_of
from covey.report.page import Report
from covey.spreadsheet import write_frame


@dataclass(frozen=True)
class Outcome:
    """What a model said of a file. `kind` is "cluster", "assign" or "update"."""

    kind: str
    batch: Batch
    model: Model
    mask: bool = True

    @cached_property
    def answers(self) -> Answers:
        return self.model.answers(self.batch.texts)

    @cached_property
    def frame(self) -> pd.DataFrame:
        return self.answers.frame()

    @cached_property
    def report(self) -> Report:
        progress.begin("report")
        batch = self.batch
        context = Context(
            batch.name, batch.notes, batch.dates, batch.by, batch.labels, self.changes, self.mask
        )
        return Report(content_of(self.answers, context))

    @property
    def scores(self) -> dict[str, float]:
        return (self.report.content["labels"] or {}).get("scores", {})

    @property
    def clusters(self) -> pd.DataFrame:
        """The model's clusters. After `assign`, their sizes count the rows of this file."""
        clusters = self.model.clusters_
        if self.kind != "assign":
            return clusters
        counts = self.frame["cluster"].value_counts()
        return clusters.assign(size=counts.reindex(clusters["cluster"], fill_value=0).to_numpy())

    @property
    def changes(self) -> pd.DataFrame:
        return self.model.changes_[: 0 if self.kind == "assign" else None]


def write_results(
    folder: Path, outcome: Outcome, formats: Sequence[str] = (), with_model: bool = True
) -> list[str]:
    """Replace the results in `folder`, as CSV and any other `formats`. Return the names written."""
    report = outcome.report  # first: the answers reuse the vectors of its sample
    answers = outcome.frame.drop(columns=["novel"] * (outcome.kind == "cluster"))
    clusters = outcome.clusters

    def save_model() -> None:
        if with_model and outcome.kind != "assign":
            outcome.model.save(draft / MODEL)

    with new_results(folder) as draft:
        with meanwhile(save_model):
            for kind in {"csv", *formats}:
                write_assignments(draft / f"assignments.{kind}", outcome.batch.table, answers)
                write_table(
                    draft / f"clusters.{kind}", list(clusters), clusters.itertuples(index=False)
                )
            write_frame(draft / "hierarchy.csv", outcome.model.hierarchy_)
            report.save(draft / "report.html")
            if outcome.kind == "update" or len(outcome.changes):
                write_frame(draft / "changes.csv", outcome.changes)
        return sorted(path.name + "/" * path.is_dir() for path in draft.iterdir())


def write_assignments(path: Path, table: Table, answers: pd.DataFrame) -> None:
    """Write each input row with its answers, which are empty for a row with no text."""
    added = [str(name) for name in answers.columns]
    rows = (
        [*row, *(answer if answer[0] >= 0 else [None] * len(added))]
        for row, answer in zip(table.rows, answers.itertuples(False, None), strict=True)
    )
    write_table(path, [*_clear_of(table.header, added), *added], rows)


def _clear_of(header: list[str], added: list[str]) -> list[str]:
    """Append `_input` to input columns that have the name of an added one."""
    titles = []
    for title in header:
        if title.strip().lower() in added:
            title = f"{title.strip()}_input"
            while title in header or title in titles:
                title += "_input"
        titles.append(title)
    return titles
