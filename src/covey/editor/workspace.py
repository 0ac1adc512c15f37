"""A result folder that is open for editing: its model as saved now, its page and its questions."""

import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from covey.compute.arrays import centred, dense
from covey.compute.cores import meanwhile
from covey.disk.files import hash_of_file
from covey.messages.errors import CoveyError
from covey.model.assigning.assign import members_of
from covey.model.corpus import corpus_of
from covey.model.editing import edits, moving, splitting, undo
from covey.model.model import Model
from covey.model.reviewing.review import Question, Review
from covey.model.saving.storage import INDEX, load_model
from covey.output.editing import edit_saved
from covey.output.folder import MODEL
from covey.output.reopening import Reopened
from covey.report.backdrop import Backdrop
from covey.report.content import content_of
from covey.report.page import Report

_FOUND_TEXTS = 100
_SHOWN_CHARACTERS = 400


class Workspace:
    """Hold `lock` around each use. Any other program may edit the saved model between two uses."""

    def __init__(self, folder: Path) -> None:
        self.lock, self._results = threading.Lock(), Reopened.of(folder)
        self._place = folder / MODEL
        self._version, self._model = self._saved_version(), load_model(self._place)
        self._backdrop = Backdrop.of(self._results.findings(self._model), self._results.mask)
        self._report: tuple[Model, Report] | None = None
        self._asked: tuple[Model, Question | None] | None = None
        with suppress(CoveyError):  # load now what the first split would have to wait for
            self._question(self._model)
            if encode := self._model.method.phrase_encoder:
                encode(list(self._model.names.values())[:1])

    def page(self) -> str:
        """Return the report on the model as it is saved, with the editor."""
        model = self._current()
        report, hide = self._report_on(model), self._backdrop.hide
        themes = sorted(set(model.themes.values()) - {""})
        editor = self._state() | {"themes": list(map(hide, themes))}
        return report.with_editor(editor).html

    def edit(self, request: dict[str, Any]) -> dict[str, Any]:
        """Make and save one edit. An undo or an answer must be about the latest version."""
        kind = request["kind"]

        def change(model: Model) -> Model:
            if kind in ("undo", "answer") and request["version"] != self._version:
                raise CoveyError(
                    "The model was edited elsewhere meanwhile. This page is now up to date."
                )
            return self._changes(model, request)[kind]()

        def save_beside(save: Callable[[], None], model: Model) -> None:
            with meanwhile(lambda: kind == "answer" or self._report_on(model)):
                save()
            self._version, self._model = self._saved_version(), model

        before, after = edit_saved(self._place, change, lambda _: self._current(), save_beside)
        if after is before:
            message = "That would move many texts, so here is the question again, with other texts."
        else:
            message = (
                f"Undone: {before.history[-1].title}" if kind == "undo" else after.history[-1].title
            )
        return self._state() | {"message": self._backdrop.hide(message)}

    def question(self) -> dict[str, Any]:
        """Return the next question of the review."""
        model, hide = self._current(), self._backdrop.hide
        if (question := self._question(model)) is None:
            return self._state()
        sides = [
            {
                "names": [hide(model.names[cluster]) for cluster in clusters],
                "texts": [_start(hide(text[: 4 * _SHOWN_CHARACTERS])) for text in texts],
            }
            for clusters, texts in zip(question.clusters, self._review.shown(question), strict=True)
        ]
        return self._state() | {"sides": sides, "isSplit": question.is_split}

    def search(self, query: str) -> list[int]:
        """Return the places of the page's texts that are nearest in meaning, the nearest first."""
        model, wanted = self._current(), corpus_of([query])
        if not len(wanted):
            return []
        digests = self._results.corpus.digests[: len(self._backdrop.texts)]
        has_vector, entries = model.members.locate(digests)
        known = model.members.meaning
        direction = dense(centred(members_of(model, wanted).meaning, known))[0]
        cosines = centred(known, known)[entries] @ direction
        nearest = np.argsort(-cosines, kind="stable")[:_FOUND_TEXTS]
        nearest = nearest[cosines[nearest] >= cosines.max(initial=0) / 2]
        return np.flatnonzero(has_vector)[nearest].tolist()

    def _changes(self, model: Model, request: dict[str, Any]) -> dict[str, Callable[[], Model]]:
        corpus = self._results.corpus

        def move() -> Model:
            texts = corpus.take(np.unique(np.array(request["texts"], np.int64)))
            return moving.move(model, texts, request["to"], among=corpus)

        return {
            "rename": lambda: edits.rename(model, request["cluster"], request["name"]),
            "merge": lambda: edits.merge(model, request["clusters"]),
            "split": lambda: splitting.split(model, request["cluster"], corpus),
            "aside": lambda: edits.set_aside(model, request["cluster"], request["aside"]),
            "theme": lambda: edits.set_theme(model, request["clusters"], request["name"]),
            "move": move,
            "undo": lambda: undo.undo(model),
            "answer": lambda: self._answered(model, bool(request["isSame"])),
        }

    def _answered(self, model: Model, is_same: bool) -> Model:
        if (question := self._question(model)) is None:
            raise CoveyError("There is no question to answer.")
        if repeat := self._review.second_look(question, is_same):
            self._asked = model, repeat
            return model
        return self._review.answered(model, question, is_same)

    @cached_property
    def _review(self) -> Review:
        return Review(self._model, self._results.corpus)

    def _question(self, model: Model) -> Question | None:
        if self._asked is None or self._asked[0] is not model:
            self._asked = model, self._review.question(model)
        return self._asked[1]

    def _report_on(self, model: Model) -> Report:
        if self._report is None or self._report[0] is not model:
            findings = self._results.findings(model)
            self._report = model, Report(findings, content_of(findings, self._backdrop))
        return self._report[1]

    def _state(self) -> dict[str, Any]:
        history = self._model.history
        last = self._backdrop.hide(history[-1].title) if history else None
        return {"version": self._version, "lastEdit": last, "answers": len(self._model.answers)}

    def _saved_version(self) -> str:
        return hash_of_file(self._place / INDEX)

    def _current(self) -> Model:
        if (version := self._saved_version()) != self._version:
            model = load_model(self._place)
            if not np.array_equal(model.last_batch.digests, self._model.last_batch.digests):
                raise CoveyError("Another run has replaced these results. Run `covey open` again.")
            self._version, self._model = version, model
        return self._model


def _start(text: str) -> str:
    return text if len(text) <= _SHOWN_CHARACTERS else f"{text[:_SHOWN_CHARACTERS]}…"
