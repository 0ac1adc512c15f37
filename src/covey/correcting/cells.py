"""Read the cells of an edited table, which may have been written before later edits."""

from collections.abc import Iterable
from typing import Any

from covey.messages.errors import CoveyError
from covey.model.model import Model
from covey.reading.columns import first_column
from covey.reading.table import Table


def cells(table: Table, *titles: str) -> list[str]:
    """Return the first of some columns that the table has, or empty cells, with single spaces."""
    if (index := first_column(table, titles)) is None:
        return [""] * len(table.rows)
    return [" ".join(cell.split()) for cell in table.column(index)]


def id_in(cell: str, model: Model) -> int | None:
    """Return the id in a cell, which the model has or once had."""
    if not cell:
        return None
    digits = cell.removesuffix(".0")
    if not (digits.isdecimal() and int(digits) < model.next_id):
        raise CoveyError(
            f"The column `cluster` has {cell!r}, which is no id of this model. For a new subject, "
            "write its name in the column of names."
        )
    return int(digits)


def earlier_rows(model: Model) -> Iterable[dict[str, Any]]:
    """Yield the rows that the table of clusters had before each edit, with their themes."""
    for edit in model.history:
        themes = {group["group"]: group["name"] for group in edit.hierarchy}
        for row in edit.rows:
            yield row | {"theme": "" if row["aside"] else themes[row["parent"]] or row["name"]}
