"""Tell what kind of table a person has brought, and apply it."""

from pathlib import Path
from typing import NamedTuple

from covey.correcting.code_frame import CODE_TITLES, with_codes
from covey.correcting.rows import RowEdits, row_edits
from covey.correcting.subjects import with_subject_edits
from covey.messages.errors import CoveyError
from covey.model.editing.undo import recorded
from covey.model.model import Model
from covey.output.reopening import as_it_was_typed
from covey.reading.columns import first_column, has_column
from covey.reading.sources import read_table
from covey.reading.table import Table


class Corrections(NamedTuple):
    """A table of subjects, one of rows, or both. `text` names the rows' text columns, if known."""

    subjects: Table | None
    rows: Table | None
    text: list[str]


def read_corrections(
    path: Path, text: list[str], sheet: str | None = None, encoding: str | None = None
) -> Corrections:
    """Read clusters.csv, assignments.csv, the workbook, or a code frame."""
    if sheet is None and path.suffix.lower() == ".xlsx" and {"Subjects", "Rows"} <= _sheets(path):
        return Corrections(read_table(path, "Subjects"), read_table(path, "Rows"), text)
    table = as_it_was_typed(read_table(path, sheet, encoding))
    has_ids, names = has_column(table, "cluster"), first_column(table, CODE_TITLES)
    if has_column(table, "cluster_name") or (has_ids and not has_column(table, "name")):
        return Corrections(None, table, text)
    if names is None:
        raise CoveyError(
            f"{path} has no column `cluster`, `cluster_name` or `name`. Give assignments.csv, "
            "clusters.csv, results.xlsx, or a list of subjects with a `name` for each."
        )
    return Corrections(table, None, text)


def corrected(model: Model, corrections: Corrections) -> Model:
    """Apply all that the tables say as one edit. If they say nothing new, return the same model."""
    subjects, rows, text = corrections
    moves = row_edits(model, rows, text) if rows else RowEdits()
    after, done, heirs = with_subject_edits(model, subjects) if subjects else (model, [], {})
    if subjects:
        after, coded = with_codes(after, subjects)
        done += coded
    after, moved = moves.applied(after, heirs)
    return recorded(model, after, " ".join(done + moved)) if done or moved else model


def _sheets(path: Path) -> set[str]:
    from zipfile import BadZipFile

    from openpyxl import load_workbook

    try:
        with path.open("rb") as file:
            return set(load_workbook(file, read_only=True).sheetnames)
    except OSError, BadZipFile, KeyError:
        return set()  # the reader says what is wrong with it
