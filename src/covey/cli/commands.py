"""The commands that read a file and write a result folder."""

import logging
import os
import time
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from covey import devices
from covey.cli import models, terminal
from covey.description.language_model import open_writer
from covey.errors import CoveyError
from covey.methods.registry import module_of
from covey.model.core import Model
from covey.output.folder import MODEL, check_folder, file_names
from covey.output.formats import check_fits
from covey.reading.batch import Batch, read

if TYPE_CHECKING:
    from covey.output.results import Outcome

logger = logging.getLogger(__name__)


def cluster(arguments: Namespace) -> None:
    """Fit a model on a file."""
    started = time.perf_counter()
    module_of(arguments.method)  # refuse a wrong name before any work
    if arguments.track:
        models.need_mlflow("--track")
    if arguments.name_url and not arguments.name_with:
        raise CoveyError("--name-url needs the model's name too. Add --name-with MODEL.")
    batch = _read(arguments, arguments.inherit, arguments.guide)
    writer = open_writer(arguments.name_with, arguments.name_url) if arguments.name_with else None
    with terminal.progress_bars():
        model = Model(
            *(arguments.method, arguments.k, arguments.seed),
            encoder=arguments.encoder,
            language=arguments.language,
            effort=arguments.effort,
        )
        previous = models.load(arguments.inherit) if arguments.inherit else None
        model.fit(
            batch.texts,
            examples=batch.examples,
            descriptions=dict(item.partition("=")[::2] for item in arguments.describe) or None,
            inherit=previous,
            source=batch.table.digest(),
        )
        if writer:
            kept = previous.fitted_.names if previous else ()
            model.name_with(writer, batch.texts, keep=kept)
        outcome = _write(arguments, batch, model)
    _print(outcome)
    if arguments.track:
        from covey.tracking.command import log_outcome

        run = log_outcome(outcome, arguments.out, time.perf_counter() - started)
        logger.info("Logged to MLflow as run %s", run)


def assign(arguments: Namespace) -> None:
    """Label a file's texts without changing the model."""
    batch = _read(arguments)
    with terminal.progress_bars():
        outcome = _write(arguments, batch, models.load(arguments.model))
    _print(outcome)


def update(arguments: Namespace) -> None:
    """Take a file into a model, and write the new model beside the results."""
    batch = _read(arguments, arguments.model)
    with terminal.progress_bars():
        model = models.load(arguments.model).partial_fit(batch.texts, source=batch.table.digest())
        outcome = _write(arguments, batch, model)
    _print(outcome)


def _read(arguments: Namespace, kept: str | None = None, guide: str | None = None) -> Batch:
    """Read the input, and refuse a result folder that would replace it or the model `kept`."""
    if arguments.device:
        os.environ[devices.VARIABLE] = arguments.device
    devices.device()  # refuses a wrong one before any work
    if kept and (arguments.out / MODEL).resolve() == Path(kept).resolve():
        raise CoveyError(
            f"The new model would replace {kept}, which stays as it is. Choose another --out."
        )
    options = {
        name: getattr(arguments, name)
        for name in ("sheet", "encoding", "label", "date", "date_order", "by")
    }
    streams = arguments.command == "assign"
    batch = read(arguments.file, arguments.text, guide=guide, on_disk=streams, **options)
    check_fits(batch.table, arguments.format)
    check_folder(arguments.out, file_names(arguments.command, arguments.format), arguments.file)
    return batch


def _write(arguments: Namespace, batch: Batch, model: Model) -> "Outcome":
    from covey.output.results import Outcome, write_results

    outcome = Outcome(arguments.command, batch, model, mask=not arguments.no_mask)
    written = write_results(arguments.out, outcome, arguments.format)
    logger.info("Wrote %s to %s", ", ".join(written), arguments.out)
    return outcome


def _print(outcome: "Outcome") -> None:
    answers = outcome.frame
    counts = {"rows with no text": (answers["cluster"] < 0).sum(), "novel": answers["novel"].sum()}
    terminal.print_summary(outcome.clusters, counts, outcome.scores)
    terminal.print_changes(outcome.changes)
