"""A file's rows, with the columns that Covey uses picked out. Every door reads through this."""

import logging
import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from covey.disk.spool import spooled
from covey.messages.errors import CoveyError, check_some_text
from covey.reading.columns import (
    find_column,
    has_column,
    labels_of,
    text_columns,
    texts_of,
)
from covey.reading.date_column import date_column
from covey.reading.ids import id_column
from covey.reading.scores import Score, parse_scores
from covey.reading.sources import STANDARD_INPUT, read_table
from covey.reading.table import Table

if TYPE_CHECKING:
    import pandas as pd

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Batch:
    """Each list has one entry per row of `table`. An empty label or example is an unknown one."""

    name: str
    table: Table
    texts: Sequence[str]
    labels: list[str]
    examples: list[str] | None = None
    dates: pd.Series | None = None
    by: dict[str, list[str]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    ignore: dict[str, list[str]] = field(default_factory=dict)
    score: Score | None = None
    text_columns: Sequence[int] = ()
    date_column: int | None = None
    ids: list[str] | None = None
    date_order: str | None = None
    by_columns: Sequence[int] = ()
    label_column: int | None = None
    score_column: int | None = None


def read(
    source: str | os.PathLike[str],
    text: str | Sequence[str] = (),
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    label: str | None = None,
    guide: str | None = None,
    date: str | None = None,
    date_order: str | None = None,
    by: Sequence[str] = (),
    ignore: Sequence[str] = (),
    score: str | None = None,
    id: str | None = None,
    labels_optional: bool = False,
    on_disk: bool = False,
) -> Batch:
    """Read a file or a folder as `covey cluster` does. The result's `texts` are ready to fit.

    Parameters
    ----------
    source : path, or "-" for standard input
    text, sheet, encoding, label, guide, date, date_order, by, ignore, score, id
        As the command's options of the same names.
    labels_optional : bool
        Accept a file that lacks the `label` column.
    on_disk : bool
        Leave many texts in a temporary file. `texts` is then a sequence, and not always a list.
    """
    table = read_table(source, sheet, encoding)
    if labels_optional and label and not has_column(table, label):
        label = None
    name = "standard input" if str(source) == STANDARD_INPUT else Path(source).resolve().name
    batch = batch_of(
        table,
        name,
        text,
        label,
        guide,
        date,
        date_order,
        by,
        ignore,
        score,
        id,
        labels_optional,
        on_disk,
    )
    for note in batch.notes:
        if note not in table.notes:
            logger.info("%s", note)
    return batch


def batch_of(
    table: Table,
    name: str,
    text: str | Sequence[str] = (),
    label: str | None = None,
    guide: str | None = None,
    date: str | None = None,
    date_order: str | None = None,
    by: Sequence[str] = (),
    ignore: Sequence[str] = (),
    score: str | None = None,
    id: str | None = None,
    labels_optional: bool = False,
    on_disk: bool = False,
) -> Batch:
    """Pick out a table's columns, which `read` describes."""
    columns = text_columns(table, text, label, guide, date, score, id, *by, *ignore)
    texts = (spooled if on_disk else list)(texts_of(table, columns))
    check_some_text(any(map(str.strip, texts)))
    chosen = f"Text from: {', '.join(table.titles[index] for index in columns)}"
    chosen += "" if chosen.endswith(("?", ".", ":")) else "."
    dated = find_column(table, date) if date else date_column(table, columns)
    dates, notes = _dates_of(table, dated, date_order, was_named=bool(date))
    identifier = find_column(table, id) if id else id_column(table, columns)
    rated = None
    if score:
        place = find_column(table, score)
        values, score_notes = parse_scores(table.column(place), table.titles[place])
        rated, notes = Score(table.titles[place], values), notes + score_notes
    return Batch(
        name,
        table,
        texts,
        labels_of(table, label, required=not labels_optional),
        labels_of(table, guide) if guide else None,
        dates,
        {name: table.column(find_column(table, name)) for name in by},
        [chosen, *table.notes, *notes],
        {name: table.column(find_column(table, name)) for name in ignore},
        rated,
        columns,
        None if dates is None else dated,
        None if identifier is None or on_disk else table.column(identifier),
        date_order,
        [find_column(table, title) for title in dict.fromkeys(by)],
        find_column(table, label) if label else None,
        find_column(table, score) if score else None,
    )


def _dates_of(
    table: Table, column: int | None, order: str | None, was_named: bool
) -> tuple[pd.Series | None, list[str]]:
    """Return a column's dates, and notes. Only one that the user named must be readable."""
    if column is None:
        return None, []
    from covey.reading.dates import parse_dates  # pandas is slow to import

    cells = table.column(column)
    try:
        dates = parse_dates(cells, order)
    except CoveyError as error:
        if was_named:
            raise
        return None, [f"Volume over time is left out. {error}"]
    notes = [f"Dates from: {table.titles[column]}."]
    if unused := [cells[row] for row in dates.index[dates.isna()] if cells[row].strip()]:
        notes.append(f"Cells counted as undated: {len(unused):,}, such as {unused[0][:40]!r}.")
    return dates, notes
