"""Write the result folder."""

from pathlib import Path
from typing import TYPE_CHECKING

from covey.errors import CoveyError
from covey.files import lock_on, replacing
from covey.reading.table import Table
from covey.spreadsheet import write_csv, write_frame

if TYPE_CHECKING:
    import pandas as pd

    from covey import TextClusterer

_OWN_HEADER = {
    "assignments.csv": b"cluster,cluster_name,confidence",
    "clusters.csv": b"cluster,name,size,",
}


def check_folder(folder: Path, source: Path) -> None:
    """Refuse a folder in which the results would replace the input or someone else's file."""
    from covey.model.storage import check_destination

    existing = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not existing.is_dir():
        raise CoveyError(f"{existing} is a file, not a folder. Choose another --out.")
    for path in (folder / name for name in _OWN_HEADER):
        if not path.exists():
            continue
        if path.samefile(source):
            raise CoveyError(f"The results would replace the input {source}. Choose another --out.")
        with path.open("rb") as file:
            if _OWN_HEADER[path.name] not in file.read(2**20):
                raise CoveyError(f"Covey did not write {path}. Move it, or choose another --out.")
    check_destination(folder / "model")


def write_results(
    folder: Path,
    table: Table,
    answers: "pd.DataFrame",
    clusters: "pd.DataFrame",
    model: "TextClusterer | None",
) -> None:
    """Write the input rows with their answers, the clusters and the model.

    Everything is written in full before anything of an earlier result is replaced.
    """
    added = [str(name) for name in answers.columns]
    rows = (
        [*row, *(map(_cell, answer) if answer[0] >= 0 else [""] * len(added))]
        for row, answer in zip(table.rows, answers.itertuples(index=False), strict=True)
    )
    with (
        lock_on(folder),
        replacing(folder / "assignments.csv") as assignments_draft,
        replacing(folder / "clusters.csv") as clusters_draft,
    ):
        write_csv(assignments_draft, [*_clear_of(table.header, added), *added], rows)
        write_frame(clusters_draft, clusters)
        if model is not None:
            model.save(folder / "model")


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:.3f}" if isinstance(value, float) else str(value)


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
