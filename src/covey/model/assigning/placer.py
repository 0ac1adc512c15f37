"""Place texts that a model has not seen, a block at a time."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from covey.compute.arrays import Array
from covey.messages import progress
from covey.methods.method import Method
from covey.model.assigning.mentions import Subjects
from covey.model.corpus import DistinctTexts, corpus_of
from covey.model.placements import Members, Placements, Standing, no_others
from covey.scaling.shortcut import Shortcut
from covey.steps.state import State

_BLOCK = 20_000  # bounds the memory

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Placer:
    """What it takes to place a text.

    Attributes
    ----------
    shortcut
        Without one, every text goes through the whole method.
    judge
        Revises the method's answers and marks the novel texts. A fit has none, since no text is
        novel to the fit that it is part of.
    subjects
        Without them, no text gets a second subject.
    corrected
        The clusters whose borders people have moved. The shortcut is not trusted with them.
    """

    method: Method
    language: str
    cluster_of_group: Array
    shortcut: Shortcut | None = None
    judge: Callable[[Members], Members] | None = None
    subjects: Subjects | None = None
    corrected: Sequence[int] = ()

    def place(
        self, texts: DistinctTexts, places: Array, keep_vectors: int
    ) -> tuple[list[Placements], list[Members]]:
        """Return the placements of the texts at `places`, in parts and in no set order.

        The second list has the vectors that were made for any of the first `keep_vectors` texts.
        """
        by_words, by_method, examined = list[Placements](), list[Placements](), list[Members]()

        def place_block(block: Array) -> None:
            unsure = texts.take(block)
            state = self.method.preprocess(
                State(texts=unsure.texts, language=self.language, given_vectors=unsure.vectors)
            )
            if self.shortcut and texts.vectors is None:
                groups, confidence, sure = self.shortcut.place(state)
                sure = sure & ~np.isin(self.cluster_of_group[groups], self.corrected)
                standing = np.full(len(block), Standing.ABSORBED, np.int8)
                guesses = unsure.digests, unsure.counts, self.cluster_of_group[groups], confidence
                by_words.append(Placements(*guesses, standing, no_others(len(block))).take(sure))
                left = np.flatnonzero(~sure)
                block, unsure, state = block[left], unsure.take(left), state.take(left)
            if len(block):
                members = self.with_others(self._members(unsure, state), state.texts)
                by_method.append(members.placements)
                examined.append(members.take(np.flatnonzero(block < keep_vectors)))

        # In the order of the rows, which is the fast one for texts that are on disk.
        _in_blocks(place_block, places[np.argsort(texts.first_rows[places])])
        if count := sum(map(len, by_words)):
            total = len(places)
            logger.info("Placed %s of %s texts by their words alone.", f"{count:,}", f"{total:,}")
        return by_words + by_method, examined

    def with_others(self, members: Members, cleaned: Sequence[str]) -> Members:
        """Add the further subjects that the members' cleaned texts raise."""

        def place_clauses(clauses: list[str]) -> Members:
            corpus = corpus_of(clauses)
            with progress.listening(lambda stage, share: None):
                state = self.method.preprocess(State(texts=corpus.texts, language=self.language))
                return self._members(corpus, state).take(corpus.place_of_row)

        if self.subjects is None:
            return members
        return self.subjects.with_others(members, cleaned, place_clauses)

    def _members(self, texts: DistinctTexts, preprocessed: State) -> Members:
        state = self.method.place(preprocessed)
        members = Members.of(texts, state, np.arange(len(texts)), self.cluster_of_group)
        return self.judge(members) if self.judge else members


def _in_blocks(work: Callable[[Array], None], places: Array) -> None:
    """Several blocks make one stage of progress, and not one for each step of each block."""
    if len(places) > _BLOCK:
        progress.begin("place texts")
        for start in range(0, len(places), _BLOCK):
            with progress.listening(lambda stage, share: None):
                work(places[start : start + _BLOCK])
            progress.advance(min(1, (start + _BLOCK) / len(places)))
    elif len(places):
        work(places)
