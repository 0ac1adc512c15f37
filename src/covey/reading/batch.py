"""A file's rows, with the columns that Covey uses picked out. Every door reads through this."""

import logging
import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from covey.errors import CoveyError, check_some_text
from covey.reading.columns import (
    date_column,
    find_column,
    has_column,
    labels_of,
    text_columns,
    texts_of,
)
from covey.reading.sources import STANDARD_INPUT, read_table
from covey.reading.table import Table, unique_titles
from covey.spool import spooled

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
    dates: "pd.Series | None" = None
    by: dict[str, list[str]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def read(
    source: str | os.PathLike[str],
    text: str | Sequence[str] = (),
    *,
    sheet: str | None = None,
    label: str | None = None,
    guide: str | None = None,
    date: str | None = None,
    date_order: str | None = None,
    by: Sequence[str] = (),
    labels_optional: bool = False,
    on_disk: bool = False,
) -> Batch:
    """Read a file or a folder as `covey cluster` does. The result's `texts` are ready to fit.

    Parameters
    ----------
    source : path, or "-" for standard input
    text, sheet, label, guide, date, date_order, by
        As the command's options of the same names.
    labels_optional : bool
        Accept a file that lacks the `label` column.
    on_disk : bool
        Leave many texts in a temporary file. `texts` is then a sequence, and not always a list.
    """
    table = read_table(source, sheet)
    if labels_optional and label and not has_column(table, label):
        label = None
    columns, titles = (
        text_columns(table, text, label, guide, date, *by),
        unique_titles(table.header),
    )
    texts = (spooled if on_disk else list)(texts_of(table, columns))
    check_some_text(any(map(str.strip, texts)))
    notes = [f"Text from: {', '.join(titles[index] for index in columns)}.", *table.notes]
    dates = None
    if (dated := find_column(table, date) if date else date_column(table)) is not None:
        from covey.reading.dates import parse_dates  # pandas is slow to import

        try:
            dates = parse_dates(table.column(dated), date_order)
            notes.append(f"Dates from: {titles[dated]}.")
        except CoveyError as error:
            if date:
                raise
            notes.append(f"Volume over time is left out. {error}")
            logger.info(notes[-1])
    return Batch(
        "standard input" if str(source) == STANDARD_INPUT else Path(source).resolve().name,
        table,
        texts,
        labels_of(table, label, required=not labels_optional),
        labels_of(table, guide) if guide else None,
        dates,
        {name: table.column(find_column(table, name)) for name in by},
        notes,
    )
