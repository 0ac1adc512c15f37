"""Apply the names, themes and marks of an edited table of clusters."""

import logging
from collections import defaultdict
from typing import Any

from covey.correcting.cells import cells, earlier_rows, id_in
from covey.messages.errors import CoveyError
from covey.messages.words import counted
from covey.model.editing import edits
from covey.model.editing.names import with_chosen_names
from covey.model.model import Model
from covey.reading.table import Table

_MARKS = dict.fromkeys(["true", "yes", "y", "x", "1", "wahr", "vrai", "verdadero"], True)
_MARKS |= dict.fromkeys(["false", "no", "n", "0", "falsch", "faux", "falso"], False)

logger = logging.getLogger(__name__)


def with_subject_edits(model: Model, table: Table) -> tuple[Model, list[str], dict[int, int]]:
    """Return the model, a sentence for each kind of edit, and what each merged id became.

    Subjects that end up with one name are merged.
    """
    changed = _changed_cells(model, table)
    names, after, heirs = model.names | changed["name"], model, dict[int, int]()
    namesakes = defaultdict[str, list[int]](list)
    sizes = dict(zip(model.names, model.clusters["size"], strict=True))
    for cluster in sorted(names, key=lambda own: (own in changed["name"], -sizes[own])):
        namesakes[names[cluster].casefold()].append(cluster)
    for kept, *others in namesakes.values():
        if others:
            after = edits.folded(after, set(others), kept)
            heirs |= dict.fromkeys(others, kept)
    renamed = {n: name for n, name in changed["name"].items() if n not in heirs}
    after = with_chosen_names(after, renamed)
    for cluster, aside in changed["aside"].items():
        after = edits.set_aside(after, heirs.get(cluster, cluster), aside)
    for cluster, theme in changed["theme"].items():
        after = edits.set_theme(after, [heirs.get(cluster, cluster)], theme)
    counts = {
        "Renamed": len(renamed),
        "Merged away": len(heirs),
        "Set aside or brought back": len(changed["aside"]),
        "Changed the theme of": len(changed["theme"]),
    }
    return after, [f"{what} {counted(n, 'subject')}." for what, n in counts.items() if n], heirs


def _changed_cells(model: Model, table: Table) -> dict[str, dict[int, Any]]:
    """Return, by column and id, the cells that differ from the model now and before any edit."""
    ids = [id_in(cell, model) for cell in cells(table, "cluster")]
    now, earlier = model.table.set_index("cluster"), list(earlier_rows(model))
    changed: dict[str, dict[int, Any]] = {"name": {}, "theme": {}, "aside": {}}
    outdated = 0
    for column, values in changed.items():
        former = {(row["cluster"], row[column]) for row in earlier}
        for cluster, cell in zip(ids, cells(table, column), strict=True):
            if cluster is None or not cell:
                continue
            value = _mark(cell) if column == "aside" else cell
            if cluster in model.names and value == now[column][cluster]:
                continue
            if (cluster, value) in former:
                outdated += 1
            elif cluster not in model.names:
                raise CoveyError(
                    f"Cluster {cluster} has been merged or dropped since this table was written. "
                    "Delete its row, or edit a new table."
                )
            elif values.setdefault(cluster, value) != value:
                raise CoveyError(f"Cluster {cluster} has two rows that differ in `{column}`.")
    if outdated:
        logger.warning(
            "Left out %s from before a later edit. To go back, use `covey undo`.",
            counted(outdated, "cell"),
        )
    return changed


def _mark(cell: str) -> bool:
    if cell.casefold() not in _MARKS:
        raise CoveyError(f"The column `aside` has {cell!r}. Write true or false.")
    return _MARKS[cell.casefold()]
