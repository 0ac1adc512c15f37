"""Write a run's results: the input rows with their answers, the clusters, the report, the model."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from covey.analysis.findings import Context, Findings
from covey.compute.cores import meanwhile
from covey.disk.spreadsheet import write_frame
from covey.messages import progress
from covey.model.assignment import Assignment
from covey.model.saving.storage import save_model
from covey.output.folder import MODEL, WORKBOOK, new_results
from covey.output.formats import Rows, write_table
from covey.reading.batch import Batch
from covey.reading.table import Table, unique_titles
from covey.report.page import Report


def findings_on(assignment: Assignment, batch: Batch) -> Findings:
    """Return the findings on a file's rows."""
    context = Context(batch.name, batch.notes, batch.dates, batch.by, batch.score, batch.labels)
    return Findings(assignment, context)


def write_results(
    folder: Path,
    findings: Findings,
    batch: Batch,
    *,
    formats: Sequence[str] = (),
    mask: bool = True,
    with_model: bool = True,
) -> list[str]:
    """Replace the results in `folder`, as CSV and any other `formats`. Return the names written."""
    progress.begin("report")
    report, assignment = Report.of(findings, mask), findings.assignment
    model, clusters, changes = assignment.model, findings.clusters_table, assignment.changes
    rows = assignment.rows.drop(columns=["novel"] if assignment.kind == "cluster" else [])

    def write_model() -> None:
        if with_model and assignment.kind != "assign":
            save_model(model, draft / MODEL)

    options = {"kind": assignment.kind, "formats": list(formats), "mask": mask}
    with new_results(folder, options | _reading_of(batch, list(rows))) as draft:
        with meanwhile(write_model):
            cells = clusters.astype(object).where(clusters.notna(), None).to_numpy().tolist()
            for suffix in {"csv", *formats} - {"xlsx"}:
                write_assignments(draft / f"assignments.{suffix}", batch.table, rows)
                write_table(draft / f"clusters.{suffix}", list(clusters), cells)
            write_frame(draft / "hierarchy.csv", model.named_hierarchy)
            report.save(draft / "report.html")
            if findings.periods:
                write_frame(draft / "trends.csv", findings.trends_table)
            if assignment.kind == "update" or len(changes):
                write_frame(draft / "changes.csv", changes)
            if "xlsx" in formats:
                from covey.output.workbook import write_workbook

                write_workbook(draft / WORKBOOK, findings, batch, *_answered(batch.table, rows))
        return sorted(path.name + "/" * path.is_dir() for path in draft.iterdir())


def _reading_of(batch: Batch, added: list[Any]) -> dict[str, Any]:
    """Return how to read the same batch from assignments.csv."""
    titles = dict(enumerate(unique_titles(_clear_of(batch.table.header, added))))
    single = {"date": batch.date_column, "label": batch.label_column, "score": batch.score_column}
    columns = {role: titles[index] for role, index in single.items() if index is not None} | {
        "text": [titles[index] for index in batch.text_columns],
        "by": [titles[index] for index in batch.by_columns],
        "date_order": batch.date_order,
    }
    return {"name": batch.name, "notes": batch.notes, "by": list(batch.by), "columns": columns}


def write_assignments(path: Path, table: Table, answers: pd.DataFrame) -> None:
    """Write each input row with its answers."""
    write_table(path, *_answered(table, answers))


def _answered(table: Table, answers: pd.DataFrame) -> tuple[list[str], Rows]:
    """Return the header and the rows with their answers, which are empty for a row with no text."""
    added = [str(name) for name in answers.columns]
    rows = (
        [*row, *(answer if answer[0] >= 0 else [None] * len(added))]
        for row, answer in zip(table.rows, answers.itertuples(False, None), strict=True)
    )
    return [*_clear_of(table.header, added), *added], rows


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
