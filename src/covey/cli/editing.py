"""The commands that edit a model in place, in a folder or in MLflow's registry."""

import logging
from argparse import Namespace
from collections.abc import Callable
from functools import cache
from pathlib import Path

from covey.cli import models, terminal
from covey.description.language_model import is_one_subject, open_writer
from covey.messages.errors import CoveyError
from covey.messages.words import counted
from covey.model.corpus import Corpus, corpus_of
from covey.model.editing import edits, moving, splitting
from covey.model.editing import undo as undoing
from covey.model.model import Model
from covey.model.reviewing import review as reviewing
from covey.output import reopening
from covey.output.editing import edit_saved
from covey.output.folder import options_of, results_beside
from covey.reading.columns import has_column, text_columns, texts_of
from covey.reading.sources import read_table
from covey.reading.table import Table

logger = logging.getLogger(__name__)


def rename(arguments: Namespace) -> None:
    """Rename a cluster."""
    _edit(arguments, lambda model: edits.rename(model, arguments.cluster, arguments.name))


def merge(arguments: Namespace) -> None:
    """Merge clusters."""
    _edit(arguments, lambda model: edits.merge(model, arguments.clusters, arguments.name))


def split(arguments: Namespace) -> None:
    """Split a cluster by the texts of a file."""
    texts = _texts(arguments)
    _edit(arguments, lambda model: splitting.split(model, arguments.cluster, texts, arguments.into))


def move(arguments: Namespace) -> None:
    """Move some texts to a subject."""
    to = int(arguments.to) if arguments.to.isdecimal() else arguments.to
    folder = results_beside(Path(arguments.model))

    def moved(model: Model) -> Model:
        among = (
            reopening.Reopened.of(folder).corpus if folder and len(model.outside_sample) else None
        )
        return moving.move(model, corpus_of(arguments.texts), to, among)

    _edit(arguments, moved)


def aside(arguments: Namespace) -> None:
    """Set a cluster aside, or bring it back."""
    _edit(arguments, lambda model: edits.set_aside(model, arguments.cluster, not arguments.back))


def theme(arguments: Namespace) -> None:
    """Put clusters into a theme, or rename one."""
    if bool(arguments.clusters) == bool(arguments.rename):
        raise CoveyError("Give either the ids to put into the theme, or --rename NEW.")
    if arguments.rename:
        _edit(arguments, lambda model: edits.rename_theme(model, arguments.name, arguments.rename))
    else:
        _edit(arguments, lambda model: edits.set_theme(model, arguments.clusters, arguments.name))


def undo(arguments: Namespace) -> None:
    """Take back the last edit."""
    _edit(arguments, undoing.undo, lambda before, after: f"Undone: {before.history[-1].title}")


def correct(arguments: Namespace) -> None:
    """Take back an edited table or workbook."""
    from covey.correcting.tables import corrected, read_corrections

    given = read_corrections(arguments.file, arguments.text, arguments.sheet, arguments.encoding)
    if given.rows:
        given = given._replace(text=_text_titles(arguments, given.rows))
    _edit(arguments, lambda model: corrected(model, given), taken_back=arguments.file)


def review(arguments: Namespace) -> None:
    """Have a language model answer the review's questions."""
    texts, writer = _texts(arguments), cache(open_writer(arguments.name_with, arguments.name_url))

    def reviewed(model: Model) -> Model:
        def ask(left: list[str], right: list[str]) -> bool:
            return is_one_subject(writer, *map(model.method.cleaned, (left, right)))

        after = model
        try:
            for after in reviewing.review(model, texts, ask, arguments.limit):  # noqa: B007
                pass
        except CoveyError as error:
            if after is model:
                raise
            logger.warning("The review stopped early, and its answers so far stay. %s", error)
        return after

    def summary(before: Model, after: Model) -> str:
        answers = len(after.answers) - len(before.answers)
        titles = [edit.title for edit in after.history[-answers:] if len(edit.texts)]
        return "\n".join([*titles, f"{counted(answers, 'answer')} in all."])

    _edit(arguments, reviewed, summary)


def refresh(arguments: Namespace) -> None:
    """Write a result folder's tables and report again."""
    reopening.Reopened.of(arguments.folder).rewrite()
    print(f"Refreshed the tables and the report in {arguments.folder}.")


def open(arguments: Namespace) -> None:
    """Serve a result folder for exploring and correcting."""
    from covey.editor.server import serve

    serve(arguments.folder, arguments.port, not arguments.no_browser)


def _texts(arguments: Namespace) -> Corpus:
    table = read_table(arguments.file, arguments.sheet, arguments.encoding)
    return corpus_of(list(texts_of(table, text_columns(table, _text_titles(arguments, table)))))


def _text_titles(arguments: Namespace, table: Table) -> list[str]:
    """Return the named text columns, or else those that the model's own run read, if any."""
    folder = results_beside(Path(arguments.model))
    titles = options_of(folder).get("columns", {}).get("text", []) if folder else []
    return arguments.text or (titles if all(has_column(table, t) for t in titles) else [])


def _edit(
    arguments: Namespace,
    change: Callable[[Model], Model],
    summary: Callable[[Model, Model], str] = lambda before, after: after.history[-1].title,
    taken_back: Path | None = None,
) -> None:
    def said(before: Model, after: Model) -> str:
        return "There is nothing to change." if after is before else summary(before, after)

    if arguments.model.startswith(models.REGISTERED):
        with terminal.progress_bars():
            outcome = models.edit_champion(arguments.model, change, said)
        print(outcome)
        return
    with terminal.progress_bars():
        before, after = edit_saved(Path(arguments.model), change)
    print(said(before, after))
    if (folder := results_beside(Path(arguments.model))) and (after is not before or taken_back):
        reopening.refresh(folder, taken_back)
