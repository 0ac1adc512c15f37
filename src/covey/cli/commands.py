"""What each command does."""

import logging
from argparse import Namespace
from contextlib import AbstractContextManager, nullcontext

import covey
from covey.cli import output, terminal
from covey.encoders.ahead import encoding_ahead
from covey.encoders.load import DEFAULT_ENCODER
from covey.methods.registry import DEFAULT_METHOD, module_of
from covey.reading.columns import labels_of, text_columns, texts_of
from covey.reading.table import Table, read_table
from covey.text.distinct import distinct_texts

logger = logging.getLogger(__name__)


def cluster(arguments: Namespace) -> None:
    """Fit a model on a file and write the results."""
    module_of(arguments.method)  # refuse a wrong name before any work
    table, texts = _read(arguments, arguments.label)
    labels = labels_of(table, arguments.label) if arguments.label else None
    with _head_start(arguments, texts), terminal.progress_bars():
        output.check_folder(arguments.out, arguments.file)
        model = covey.TextClusterer(
            arguments.method, arguments.k, arguments.seed, encoder=arguments.encoder
        )
        model.fit(texts)
    scores = {}
    if labels:
        from covey.metrics.agreement import label_scores

        scores = label_scores(labels, model.labels_)
    output.write_results(arguments.out, table, model.assign(texts), model.clusters_, model)
    terminal.print_summary(model.clusters_, int((model.labels_ < 0).sum()), scores)
    logger.info("Wrote assignments.csv, clusters.csv and model/ to %s", arguments.out)


def _read(arguments: Namespace, label: str | None = None) -> tuple[Table, list[str]]:
    table = read_table(arguments.file)
    columns = text_columns(table, arguments.text, label)
    return table, texts_of(table, columns)


def _head_start(arguments: Namespace, texts: list[str]) -> AbstractContextManager[None]:
    if arguments.method != DEFAULT_METHOD:
        return nullcontext()
    return encoding_ahead(arguments.encoder or DEFAULT_ENCODER, distinct_texts(texts).texts)
