"""A dataset of the pipeline: where it comes from, and the one form that stages read."""

import json
import random
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

import pydantic

from covey.disk.files import hash_of, replacing
from covey.messages.errors import CoveyError
from covey.reading.catalog import fetch
from covey.reading.columns import labels_of, text_columns, texts_of
from covey.reading.sources import read_table

Columns = Annotated[
    str | list[str] | tuple[str, ...],
    pydantic.Field(description="a column's name in quotes, or a list of them"),
]


@pydantic.dataclasses.dataclass(frozen=True, config=pydantic.ConfigDict(strict=True))
class Dataset:
    """An entry under `datasets` in params.yaml. See docs/pipeline.md for the fields."""

    name: str
    file: str | None = None
    catalog: str | None = None
    sheet: str | None = None
    text: Columns = ()
    label: str | None = None
    encoding: str | None = None
    k: int | Literal["classes"] | None = pydantic.Field(
        default=None, description="a whole number or `classes`"
    )
    rows: int | None = pydantic.Field(default=None, gt=0, description="a whole number from 1")


@dataclass(frozen=True)
class LabelledTexts:
    """Texts and their labels. An empty label is an unknown one."""

    texts: list[str]
    labels: list[str]

    @property
    def labelled(self) -> bool:
        return any(self.labels)

    def digest(self) -> str:
        """Return a hash of the content."""
        return hash_of([self.texts, self.labels])

    def cluster_count(self, k: int | str | None) -> int | None:
        """Resolve a dataset's `k`, which may be "classes": as many as there are labels."""
        if not isinstance(k, str):
            return k
        if not self.labelled:
            raise CoveyError("`k: classes` needs labels. Name a label column, or give a number.")
        return len(set(self.labels) - {""})

    def write(self, path: Path) -> None:
        """Write JSON Lines."""
        with replacing(path) as draft, draft.open("w", encoding="ascii") as file:
            for text, label in zip(self.texts, self.labels, strict=True):
                file.write(json.dumps({"text": text, "label": label}) + "\n")

    @classmethod
    def read(cls, path: Path) -> LabelledTexts:
        """Read what `write` wrote."""
        table = read_table(path)
        return cls(table.column(0), table.column(1))


def load_dataset(dataset: Dataset) -> LabelledTexts:
    """Read or download a dataset, without its empty texts."""
    if dataset.file:
        table = read_table(dataset.file, dataset.sheet, dataset.encoding)
        texts = texts_of(table, text_columns(table, dataset.text, dataset.label))
        rows = list(zip(texts, labels_of(table, dataset.label), strict=True))
    else:
        rows = fetch(dataset.catalog or dataset.name)
    rows = [row for row in rows if row[0].strip()]
    if not rows:
        raise CoveyError(f"The dataset {dataset.name} has no usable text. Check its text column.")
    if dataset.rows and dataset.rows < len(rows):
        rows = random.Random(0).sample(sorted(rows), dataset.rows)
    return LabelledTexts([text for text, _ in rows], [label for _, label in rows])
