"""The commands that read a file and write a result folder."""

import logging
import time
from argparse import Namespace
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

import covey
from covey.cli import models, terminal
from covey.encoders.ahead import encoding_ahead
from covey.encoders.load import DEFAULT_ENCODER
from covey.errors import CoveyError
from covey.methods.registry import DEFAULT_METHOD, module_of
from covey.output.folder import MODEL, check_folder
from covey.output.results import Outcome, file_names, write_results
from covey.reading.columns import labels_of, text_columns, texts_of
from covey.reading.table import Table, read_table
from covey.text.distinct import distinct_texts

logger = logging.getLogger(__name__)


def cluster(arguments: Namespace) -> None:
    """Fit a model on a file."""
    started = time.perf_counter()
    module_of(arguments.method)  # refuse a wrong name before any work
    if arguments.track:
        models.need_mlflow("--track")
    table, texts, labels = _read(arguments, arguments.inherit)
    with _head_start(arguments, texts), terminal.progress_bars():
        model = covey.TextClusterer(
            arguments.method, arguments.k, arguments.seed, encoder=arguments.encoder
        )
        previous = models.load(arguments.inherit) if arguments.inherit else None
        model.fit(texts, inherit=previous, source=table.digest())
        outcome = _write(arguments, table, texts, labels, model)
    _print(outcome)
    if arguments.track:
        from covey.tracking.command import log_outcome

        run = log_outcome(
            outcome, arguments.file.name, arguments.out, time.perf_counter() - started
        )
        logger.info("Logged to MLflow as run %s", run)


def assign(arguments: Namespace) -> None:
    """Label a file's texts without changing the model."""
    table, texts, labels = _read(arguments)
    with terminal.progress_bars():
        outcome = _write(arguments, table, texts, labels, models.load(arguments.model))
    _print(outcome)


def update(arguments: Namespace) -> None:
    """Take a file into a model, and write the new model beside the results."""
    table, texts, labels = _read(arguments, arguments.model)
    with terminal.progress_bars():
        model = models.load(arguments.model).partial_fit(texts, source=table.digest())
        outcome = _write(arguments, table, texts, labels, model)
    _print(outcome)


def _read(arguments: Namespace, kept: str | None = None) -> tuple[Table, list[str], list[str]]:
    """Read the input, and refuse a result folder that would replace it or the model `kept`."""
    if kept and (arguments.out / MODEL).resolve() == Path(kept).resolve():
        raise CoveyError(
            f"The new model would replace {kept}, which stays as it is. Choose another --out."
        )
    table = read_table(arguments.file)
    texts = texts_of(table, text_columns(table, arguments.text, arguments.label))
    if not any(map(str.strip, texts)):
        raise CoveyError("There is no usable text: every row is empty. Check the text column.")
    labels = labels_of(table, arguments.label)
    check_folder(arguments.out, file_names(arguments.command), arguments.file)
    return table, texts, labels


def _write(
    arguments: Namespace,
    table: Table,
    texts: list[str],
    labels: list[str],
    model: "covey.TextClusterer",
) -> Outcome:
    answers, scores = model.assign(texts), {}
    if any(labels):
        from covey.metrics.agreement import label_scores

        scores = label_scores(labels, answers["cluster"].to_numpy())
    outcome = Outcome(arguments.command, table, model, answers, scores)
    logger.info("Wrote %s to %s", ", ".join(write_results(arguments.out, outcome)), arguments.out)
    return outcome


def _print(outcome: Outcome) -> None:
    answers = outcome.answers
    counts = {"rows with no text": (answers["cluster"] < 0).sum(), "novel": answers["novel"].sum()}
    terminal.print_summary(outcome.clusters, counts, outcome.scores)
    terminal.print_changes(outcome.changes)


def _head_start(arguments: Namespace, texts: list[str]) -> AbstractContextManager[None]:
    if arguments.method != DEFAULT_METHOD:
        return nullcontext()
    return encoding_ahead(arguments.encoder or DEFAULT_ENCODER, distinct_texts(texts).texts)
