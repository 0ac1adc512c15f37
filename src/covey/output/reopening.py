"""Read a result folder back, so that its tables and report can follow the edits of its model."""

import logging
import shutil
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any, Self

from covey.analysis.findings import Findings
from covey.disk.files import lock_on
from covey.disk.spreadsheet import as_typed
from covey.messages.errors import CoveyError
from covey.model.assigning.assign import assign
from covey.model.assignment import ANSWER_COLUMNS
from covey.model.corpus import Corpus, corpus_of
from covey.model.model import Model
from covey.model.saving.storage import load_model
from covey.output import folder as results
from covey.output.results import findings_on, write_results
from covey.reading.batch import Batch, batch_of
from covey.reading.sources import read_table
from covey.reading.table import Table

ROWS = "assignments.csv"

logger = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Reopened:
    """The rows of a result folder, and how its run read and wrote them."""

    folder: Path
    batch: Batch
    corpus: Corpus
    options: dict[str, Any]

    @classmethod
    def of(cls, folder: Path) -> Self:
        if not ((folder / ROWS).is_file() and (folder / results.MODEL).is_dir()):
            raise CoveyError(
                f"{folder} has no {ROWS} with a model beside it. Give the folder that "
                "`covey cluster` or `covey update` wrote."
            )
        options, written = results.options_of(folder), as_it_was_typed(read_table(folder / ROWS))
        first = written.header.index("cluster") if "cluster" in written.header else 0
        kept = [
            n for n, title in enumerate(written.header) if n < first or title not in ANSWER_COLUMNS
        ]
        rows = [[row[n] for n in kept] for row in written.rows]
        table = Table([written.header[n] for n in kept], rows)
        batch = batch_of(table, folder.resolve().name, **options.get("columns", {}))
        if options:
            by = dict(zip(options["by"], batch.by.values(), strict=True))
            batch = replace(batch, name=options["name"], notes=options["notes"], by=by)
        return cls(folder, batch, corpus_of(batch.texts), options)

    @property
    def mask(self) -> bool:
        return bool(self.options.get("mask", True))

    def findings(self, model: Model) -> Findings:
        """Return what a model says of the rows."""
        if not self.options and not model.taken_in.locate(self.corpus.digests)[0].all():
            raise CoveyError(
                f"Cannot tell which columns of {self.folder / ROWS} the model read. Run "
                "`covey cluster` again with --inherit."
            )
        assignment = replace(assign(model, self.corpus), kind=self.options.get("kind", "cluster"))
        return findings_on(assignment, self.batch)

    def rewrite(self) -> None:
        """Write the tables and the report again, from the model as it is saved."""
        with lock_on(self.folder), lock_on(self.folder / results.MODEL):
            findings = self.findings(load_model(self.folder / results.MODEL))
            formats = [
                kind for kind in ("parquet", "jsonl", "xlsx") if any(self.folder.glob(f"*.{kind}"))
            ]
            formats = self.options.get("formats", formats)
            write_results(
                self.folder, findings, self.batch, formats=formats, mask=self.mask, with_model=False
            )


def as_it_was_typed(table: Table) -> Table:
    """Take off the apostrophes that Covey puts before cells that look like formulas."""
    return Table(list(map(as_typed, table.header)), [list(map(as_typed, r)) for r in table.rows])


def refresh(folder: Path, taken_back: Path | None = None) -> None:
    """Bring a result folder in line with its model, or say why it is out of date.

    `taken_back` is an edited file whose corrections the model now has. A copy of it is kept.
    """
    try:
        with lock_on(folder):
            if taken_back and taken_back.parent.samefile(folder) and results.was_edited(taken_back):
                names = (f"{taken_back.stem}-edited-{n}{taken_back.suffix}" for n in count(1))
                copy = next(folder / name for name in names if not (folder / name).exists())
                shutil.copy2(taken_back, copy)
                results.adopt(taken_back)
                logger.info("Your file is kept as %s.", copy)
            if edited := list(filter(results.was_edited, sorted(folder.iterdir()))):
                raise CoveyError(
                    f"{edited[0]} has changes of yours. Give it to `covey correct`, or move it."
                )
            Reopened.of(folder).rewrite()
        logger.info("Refreshed the tables and the report in %s.", folder)
    except (CoveyError, OSError) as error:
        logger.warning("The tables and the report in %s are out of date. %s", folder, error)
