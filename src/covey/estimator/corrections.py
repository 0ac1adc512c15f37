"""The methods by which a person corrects a `TextClusterer`."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self

from sklearn.exceptions import NotFittedError

from covey.model.corpus import as_rows, corpus_of
from covey.model.editing import edits, moving, splitting, undo
from covey.model.model import Model
from covey.model.reviewing.review import Ask, review

logger = logging.getLogger(__name__)


class Corrections:
    """Each edit changes the estimator in place, outlives updates and refits, and can be undone."""

    model_: Model

    def rename(self, cluster: int, name: str) -> Self:
        """Give a cluster a name."""
        return self._edited(edits.rename(self._model, cluster, name))

    def merge(self, clusters: Sequence[int], name: str | None = None) -> Self:
        """Fold clusters into the first one listed, and optionally rename it."""
        return self._edited(edits.merge(self._model, clusters, name))

    def split(
        self, cluster: int, texts: Any, into: int | None = None, *, vectors: Any = None
    ) -> Self:
        """Split a cluster. Its largest part keeps the id, and any name that a person chose.

        Parameters
        ----------
        texts, vectors
            As for `predict`: the model's texts, or at least this cluster's.
        into : int, optional
            The number of parts. By default two, or up to five where they are clearly distinct.
        """
        return self._edited(splitting.split(self._model, cluster, corpus_of(texts, vectors), into))

    def move(self, texts: Any, to: int | str, *, vectors: Any = None, among: Any = None) -> Self:
        """Move texts to another subject. Similar texts follow them, now and in later files.

        Parameters
        ----------
        texts, vectors
            As for `predict`. They need not be among the model's texts.
        to : int or str
            A cluster's id, or the name of a subject, new or not.
        among : texts, optional
            All the texts of a model that was fitted on a sample, so that all of them can follow.
        """
        others = None if among is None else corpus_of(among)
        return self._edited(moving.move(self._model, corpus_of(texts, vectors), to, others))

    def set_aside(self, cluster: int, aside: bool = True) -> Self:
        """Leave a cluster out of shares, themes and trends. With `aside=False`, count it again."""
        return self._edited(edits.set_aside(self._model, cluster, aside))

    def set_theme(self, clusters: Sequence[int], name: str) -> Self:
        """Put clusters into the theme of that name, new or not."""
        return self._edited(edits.set_theme(self._model, clusters, name))

    def rename_theme(self, theme: str, name: str) -> Self:
        """Give a theme another name."""
        return self._edited(edits.rename_theme(self._model, theme, name))

    def review(self, texts: Any, ask: Ask, limit: int = 50) -> Self:
        """Ask yes/no questions, the most useful first, and merge or split by the answers.

        If `ask` raises an error, the answers before it stay.

        Parameters
        ----------
        texts
            The texts that the model was fitted or updated on.
        ask : callable
            Gets two lists of up to five texts, and returns whether they are about one subject.
        limit : int
            The most questions to ask.
        """
        corpus = corpus_of(rows := as_rows(texts))
        as_given = replace(corpus, texts=[str(rows[row]) for row in corpus.first_rows])
        for reviewed in review(self._model, as_given, ask, limit):
            self.model_ = reviewed
        return self

    def undo(self) -> Self:
        """Take back the last edit or answer."""
        self.model_ = undo.undo(self._model)
        return self

    @property
    def edits_(self) -> list[str]:
        """What each edit since the fit did, in words, the latest last."""
        return [edit.title for edit in self._model.history]

    @property
    def _model(self) -> Model:
        if not hasattr(self, "model_"):
            raise NotFittedError("This TextClusterer is not fitted yet. Call fit first.")
        return self.model_

    def _edited(self, model: Model) -> Self:
        self.model_ = model
        logger.info("%s", self.edits_[-1])
        return self
