"""The commands that read a file and write a result folder."""

import logging
import os
import time
from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

from covey.analysis.findings import Findings
from covey.cli import models, terminal
from covey.compute import devices
from covey.description.language_model import open_writer
from covey.messages.errors import CoveyError
from covey.model.assigning import assign as assigning
from covey.model.assignment import Assignment
from covey.model.config import Config
from covey.model.corpus import corpus_of, corpus_of_batch
from covey.model.editing.naming import written_by
from covey.model.fitting.fit import fit
from covey.model.updating import update as updating
from covey.output.folder import MODEL, check_folder, file_names
from covey.output.formats import check_fits
from covey.output.results import findings_on, write_results
from covey.reading.batch import Batch, read

logger = logging.getLogger(__name__)


def cluster(arguments: Namespace) -> None:
    """Fit a model on a file."""
    started = time.perf_counter()
    config = Config(
        method=arguments.method,
        n_clusters=arguments.k,
        n_themes=arguments.themes,
        seed=arguments.seed,
        encoder=arguments.encoder,
        language=arguments.language,
        effort=arguments.effort,
    )
    if arguments.track:
        models.need_mlflow("--track")
    if arguments.name_url and not arguments.name_with:
        raise CoveyError("--name-url needs the model's name too. Add --name-with MODEL.")
    batch = _read(arguments, arguments.inherit, guide=arguments.guide, ignore=arguments.ignore)
    writer = open_writer(arguments.name_with, arguments.name_url) if arguments.name_with else None
    descriptions = dict(item.partition("=")[::2] for item in arguments.describe)
    with terminal.progress_bars():
        previous = models.load(arguments.inherit) if arguments.inherit else None
        corpus = corpus_of_batch(batch, descriptions)
        assignment = fit(config, corpus, previous, batch.table.digest())
        if writer:
            named = written_by(writer, assignment, keep=previous.names if previous else ())
            assignment = replace(assignment, model=named)
        findings = _write(arguments, batch, assignment)
    terminal.print_findings(findings)
    if arguments.track:
        from covey.tracking.command import log_fit

        run = log_fit(findings, batch, time.perf_counter() - started)
        logger.info("Logged to MLflow as run %s", run)


def assign(arguments: Namespace) -> None:
    """Label a file's texts without changing the model."""
    batch = _read(arguments)
    with terminal.progress_bars():
        assignment = assigning.assign(models.load(arguments.model), corpus_of(batch.texts))
        findings = _write(arguments, batch, assignment)
    terminal.print_findings(findings)


def update(arguments: Namespace) -> None:
    """Take a file into a model, and write the new model beside the results."""
    batch = _read(arguments, arguments.model)
    with terminal.progress_bars():
        model = models.load(arguments.model)
        assignment = updating.update(model, corpus_of_batch(batch), batch.table.digest())
        findings = _write(arguments, batch, assignment)
    terminal.print_findings(findings)


def _read(arguments: Namespace, kept: str | None = None, **columns: Any) -> Batch:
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
        for name in ("sheet", "encoding", "label", "date", "date_order", "by", "score", "id")
    }
    streams = arguments.command == "assign"
    batch = read(arguments.file, arguments.text, on_disk=streams, **options, **columns)
    check_fits(batch.table, arguments.format)
    check_folder(arguments.out, file_names(arguments.command, arguments.format), arguments.file)
    return batch


def _write(arguments: Namespace, batch: Batch, assignment: Assignment) -> Findings:
    findings = findings_on(assignment, batch)
    written = write_results(
        arguments.out, findings, batch, formats=arguments.format, mask=not arguments.no_mask
    )
    logger.info("Wrote %s to %s", ", ".join(written), arguments.out)
    return findings
