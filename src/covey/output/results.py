"""Write a run's results: the input rows with their answers, the clusters and the model."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from covey.output.folder import MODEL, new_results
from covey.reading.table import Table
from covey.spreadsheet import write_csv, write_frame

if TYPE_CHECKING:
    import pandas as pd

    from covey import TextClusterer


@dataclass(frozen=True)
class Outcome:
    """What a model said of a table. `kind` is "cluster", "assign" or "update"."""

    kind: str
    table: Table
    model: "TextClusterer"
    answers: "pd.DataFrame"
    scores: dict[str, float] = field(default_factory=dict)

    @property
    def clusters(self) -> "pd.DataFrame":
        """The model's clusters. After `assign`, their sizes count the rows of this table."""
        clusters = self.model.clusters_
        if self.kind != "assign":
            return clusters
        counts = self.answers["cluster"].value_counts()
        return clusters.assign(size=counts.reindex(clusters["cluster"], fill_value=0).to_numpy())

    @property
    def changes(self) -> "pd.DataFrame":
        return self.model.changes_[: 0 if self.kind == "assign" else None]


def file_names(kind: str) -> list[str]:
    """Return what a kind of run may write."""
    return ["assignments.csv", "clusters.csv", *(["changes.csv", MODEL] * (kind != "assign"))]


def write_results(folder: Path, outcome: Outcome, with_model: bool = True) -> list[str]:
    """Replace the results in `folder`, and return the names written."""
    answers = outcome.answers.drop(columns=["novel"] * (outcome.kind == "cluster"))
    added = [str(name) for name in answers.columns]
    rows = (
        [*row, *(map(_cell, answer) if answer[0] >= 0 else [""] * len(added))]
        for row, answer in zip(outcome.table.rows, answers.itertuples(index=False), strict=True)
    )
    with new_results(folder) as draft:
        write_csv(
            draft / "assignments.csv", [*_clear_of(outcome.table.header, added), *added], rows
        )
        write_frame(draft / "clusters.csv", outcome.clusters)
        if outcome.kind == "update" or len(outcome.changes):
            write_frame(draft / "changes.csv", outcome.changes)
        if with_model and outcome.kind != "assign":
            outcome.model.save(draft / MODEL)
        return sorted(path.name + "/" * path.is_dir() for path in draft.iterdir())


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
