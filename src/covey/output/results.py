"""Write a run's results: the input rows with their answers, the clusters, the report, the model."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from covey.compute.cores import meanwhile
from covey.disk.spreadsheet import write_frame
from covey.messages import progress
from covey.model.assignment import Assignment
from covey.model.saving.storage import save_model
from covey.output.folder import MODEL, new_results
from covey.output.formats import write_table
from covey.reading.batch import Batch
from covey.reading.table import Table
from covey.report.content import Context, content_of
from covey.report.page import Report


def write_results(
    folder: Path,
    assignment: Assignment,
    batch: Batch,
    scores: Mapping[str, float],
    *,
    formats: Sequence[str] = (),
    mask: bool = True,
    with_model: bool = True,
) -> list[str]:
    """Replace the results in `folder`, as CSV and any other `formats`. Return the names written."""
    progress.begin("report")
    report = report_of(assignment, batch, scores, mask)
    model, clusters, changes = assignment.model, assignment.clusters, assignment.changes
    rows = assignment.rows.drop(columns=["novel"] if assignment.kind == "cluster" else [])

    def write_model() -> None:
        if with_model and assignment.kind != "assign":
            save_model(model, draft / MODEL)

    with new_results(folder) as draft:
        with meanwhile(write_model):
            for suffix in {"csv", *formats}:
                write_assignments(draft / f"assignments.{suffix}", batch.table, rows)
                write_table(
                    draft / f"clusters.{suffix}", list(clusters), clusters.itertuples(index=False)
                )
            write_frame(draft / "hierarchy.csv", model.named_hierarchy)
            report.save(draft / "report.html")
            if assignment.kind == "update" or len(changes):
                write_frame(draft / "changes.csv", changes)
        return sorted(path.name + "/" * path.is_dir() for path in draft.iterdir())


def report_of(
    assignment: Assignment, batch: Batch, scores: Mapping[str, float], mask: bool = True
) -> Report:
    """Return the report on a file's rows."""
    context = Context(
        title=batch.name,
        notes=batch.notes,
        dates=batch.dates,
        by=batch.by,
        labels=batch.labels,
        scores=scores,
        changes=assignment.changes,
        mask=mask,
    )
    return Report(content_of(assignment, context))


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
