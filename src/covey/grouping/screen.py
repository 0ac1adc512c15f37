"""Keep out of the grouping the texts that need none: non-answers, and much-repeated texts."""

from dataclasses import dataclass

import numpy as np

from covey.compute.arrays import Array
from covey.metrics.neighbours import link, symmetric
from covey.steps.state import State
from covey.steps.step import Stage, Step
from covey.text.near_duplicates import family_of
from covey.text.non_answers import (
    EXAMPLES,
    VERDICTS,
    could_say_nothing,
    is_noise,
    is_stock_reply,
    least_likeness,
)

REWORDING = 0.8  # a cosine, as is the next
_AT_HOME = 0.7
_NEIGHBOURS = 10
_MIN_REPEATS = 10
_LARGE_SHARE = 0.05
_MIN_ASIDE_ROWS, _MIN_ASIDE_SHARE = 3, 0.01
_MOST_REPEATED = 50


@dataclass(eq=False)
class Screen(Step):
    """Reserve a group for each much-repeated text with its rewordings, and one for non-answers.

    The other steps see each text once, so they would file a text of 5,000 rows under whichever
    subject is least unlike it. Reserved groups are numbered after those that the grouping finds.
    """

    name = "screen"
    stage = Stage.PREPROCESS

    def fit(self, state: State) -> State:
        self.examples_ = state.encode([*EXAMPLES, *VERDICTS]) if state.encode else None
        self.first_verdict_ = len(EXAMPLES)
        # Beside the user's own vectors the texts may be mere ids, and so may a column of codes.
        has_texts = state.encode is not None or state.given_vectors is None
        self.sets_aside_ = has_texts and 2 * sum(map(is_noise, state.texts)) <= len(state.texts)
        guided = np.zeros(len(state.texts), bool) if state.guide is None else state.guide >= 0
        non_answers = self._non_answers(state) & ~guided
        if state.n_clusters:  # a few stray rows are not worth a cluster more than was asked for
            least = max(_MIN_ASIDE_ROWS, _MIN_ASIDE_SHARE * state.counts.sum())
            non_answers &= state.counts[non_answers].sum() >= least
        self.sets_aside_ = bool(non_answers.any())
        repeated = much_repeated(state.vectors, state.counts, ~non_answers & ~guided, _room(state))
        self.repeated_ = state.vectors[repeated]
        self.families_ = [family_of(state.texts[place]) for place in repeated]
        reserved = np.where(guided, -1, self._reserved(state, non_answers))
        if (reserved < 0).sum() < max(1, (state.n_clusters or 0) - len(self.repeated_)):
            self.sets_aside_, self.repeated_ = False, self.repeated_[:0]
            reserved[:] = -1
        return state.adding(reserved=reserved)

    def transform(self, state: State) -> State:
        return state.adding(reserved=self._reserved(state, self._non_answers(state)))

    def to_group(self, screened: State) -> State:
        """Return the texts that are left for the grouping. "No subject" is not one of the k."""
        count = screened.n_clusters and screened.n_clusters - len(self.repeated_)
        return screened.take(np.flatnonzero(screened.reserved < 0)).adding(n_clusters=count)

    def rejoined(self, screened: State, grouped: State, placed: State) -> State:
        """Return the state of all texts, from the `grouped` ones and the `placed` reserved ones."""
        self.first_group_ = int(grouped.groups.max()) + 1
        reserved = screened.reserved
        free, held = np.flatnonzero(reserved < 0), np.flatnonzero(reserved >= 0)
        order = np.argsort(np.concatenate([free, held]))
        spread = link(free[:, None], np.ones(len(free), np.float32), len(reserved))
        _, first, group = np.unique(reserved, return_index=True, return_inverse=True)
        to_first = link(first[group][:, None], (reserved >= 0).astype(np.float32), len(reserved))
        joined = {
            name: np.concatenate([getattr(grouped, name), getattr(placed, name)])[order]
            for name in ("vectors", "groups", "confidence")
        }
        graph = (spread.T @ grouped.graph @ spread + symmetric(to_first)).tocsr()
        found = {"k_scores": grouped.k_scores, "ignored_words": grouped.ignored_words}
        return self.overruled(screened.adding(graph=graph, **found, **joined))

    def overruled(self, placed: State) -> State:
        """Move the reserved texts to their groups."""
        if not (held := placed.reserved >= 0).any():
            return placed
        return placed.adding(
            groups=np.where(held, self.first_group_ + placed.reserved, placed.groups),
            confidence=np.where(held, 1, placed.confidence).astype(np.float32),
        )

    @property
    def aside_group(self) -> int | None:
        """The group of the non-answers, if the fit had any."""
        return self.first_group_ + len(self.repeated_) if self.sets_aside_ else None

    def _reserved(self, state: State, non_answers: Array) -> Array:
        reserved = np.full(len(state.texts), -1)
        if len(self.repeated_):
            families = np.array(list(map(family_of, state.texts)))
            cosines = state.vectors @ self.repeated_.T + (families[:, None] == self.families_)
            reserved = np.where(cosines.max(axis=1) >= REWORDING, cosines.argmax(axis=1), -1)
        return np.where(non_answers, len(self.repeated_), reserved)

    def _non_answers(self, state: State) -> Array:
        chosen = np.zeros(len(state.texts), bool)
        if self.sets_aside_:
            chosen[:] = [is_noise(text) or is_stock_reply(text) for text in state.texts]
            if self.examples_ is not None:
                cosines = state.vectors @ self.examples_.T
                likeness = cosines.max(axis=1) * (cosines.argmax(axis=1) < self.first_verdict_)
                for place in np.flatnonzero(likeness >= least_likeness(state.language)).tolist():
                    chosen[place] |= could_say_nothing(state.texts[place], state.language)
        return chosen


def _room(state: State) -> int:
    """Return how many of the clusters may be of one repeated text."""
    classes = 0 if state.guide is None else int(state.guide.max()) + 1
    return _MOST_REPEATED if state.n_clusters is None else (state.n_clusters - classes) // 2


def much_repeated(
    vectors: Array, counts: Array, allowed: Array, most: int = _MOST_REPEATED
) -> list[int]:
    """Return the places of texts with the rows of a whole subject, and no subject to belong to."""
    usual_subject = np.median(counts) * len(counts) ** 0.5
    least = max(_MIN_REPEATS, min(usual_subject, _LARGE_SHARE * counts.sum()))
    candidates = np.flatnonzero(allowed & (counts >= least))
    chosen: list[int] = []
    for place in candidates[np.argsort(-counts[candidates], kind="stable")].tolist():
        cosines = vectors @ vectors[place]
        at_home = (cosines >= _AT_HOME).sum() > _NEIGHBOURS
        is_new = not (cosines[chosen] >= REWORDING).any()
        if not at_home and is_new and len(chosen) < min(most, len(counts) - 1):
            chosen.append(place)
    return chosen
