"""A method's named parts, and the one loop that fits them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from covey.compute.arrays import Array
from covey.grouping.screen import Screen
from covey.messages import progress
from covey.representations.described import guide_with_descriptions
from covey.representations.encode import EncoderStep
from covey.scaling.estimates import encode_within_budget
from covey.steps.state import State
from covey.steps.step import Step, restored
from covey.text.near_duplicates import originals

#: Does the work of fitting one step. Trials pass their own, to time it and make it a task.
Runner = Callable[[Step, Callable[[], Any]], Any]


def run_directly(step: Step, work: Callable[[], Any]) -> Any:
    """The plain runner."""
    return work()


@dataclass(frozen=True)
class Scaling:
    """How a method spares work on a large corpus. See docs/scale.md.

    Attributes
    ----------
    sample
        The most texts that are fitted. The others are placed afterwards.
    budget
        How many of the fitted texts are encoded. The others are estimated. 0 means no limit.
    sure_lead
        How clearly a text's words must point to one cluster to spare it the encoder.
    """

    sample: int = 20_000
    budget: int = 7500
    sure_lead: float = 0.2


@dataclass(frozen=True)
class FittedTexts:
    """What a method made of the texts that it was fitted on.

    Attributes
    ----------
    state
        Has one entry for each text that is not a near-copy of an earlier one.
    entries
        For each text, its entry in `state`.
    held_out
        If some vectors are estimates: how many of the first texts had no part in making them.
    aside_group
        The group of the texts that raise no subject, if there are any.
    """

    state: State
    entries: Array
    held_out: int | None
    aside_group: int | None = None


@dataclass(frozen=True, kw_only=True)
class Method:
    """The steps from texts to groups, in the order in which they run.

    Attributes
    ----------
    cleaning
        Changes the texts themselves. Names come from the cleaned texts too, and a method that
        cleans fits on only one of each family of near-copies.
    preprocessing
        Splits texts into words or sentences, and counts them.
    encoding
        Runs a pretrained encoder.
    screening
        Keeps non-answers and much-repeated texts out of the next two parts.
    representation
        Makes one vector for each text.
    grouping
        Puts each vector into a group.
    scaling
        Without it, every text is encoded and fitted.
    retrains
        Whether an update goes on training the steps, which moves the vectors of earlier texts.
    """

    cleaning: Sequence[Step] = ()
    preprocessing: Sequence[Step] = ()
    encoding: EncoderStep | None = None
    screening: Screen | None = None
    representation: Sequence[Step] = ()
    grouping: Sequence[Step]
    scaling: Scaling | None = None
    retrains: bool = False

    @property
    def takes_vectors(self) -> bool:
        """Whether the user's own vectors can stand in for the encoder."""
        return self.encoding is not None and self.encoding.takes_vectors

    @property
    def phrase_encoder(self) -> Callable[[list[str]], Array] | None:
        """Encodes names and clauses like whole texts. The user's own encoder gets only texts."""
        encoding = self.encoding
        if encoding and encoding.takes_vectors and isinstance(encoding.encoder, str):
            return encoding.encode
        return None

    def pinned(self) -> Method:
        """Return this method with any encoder loaded, and held to what it is now."""
        return replace(self, encoding=self.encoding and self.encoding.pinned())

    def with_encoder(self, encoder: Any) -> Method:
        """Return this method with another encoder, if it has one."""
        if self.encoding is None:
            return self
        return replace(self, encoding=self.encoding.with_encoder(encoder))

    def with_steps(self, changed: Callable[[Step], Step]) -> Method:
        """Return this method with each step but the encoding replaced by what `changed` gives."""
        parts: dict[str, Any] = {part: list(map(changed, getattr(self, part))) for part in _LISTS}
        return replace(self, **parts)

    def fit(
        self,
        state: State,
        run: Runner = run_directly,
        descriptions: Mapping[int, str] | None = None,
    ) -> FittedTexts:
        """Have each step learn from the texts. `descriptions` are of classes in their guide."""

        def fit_all(steps: Sequence[Step], state: State) -> State:
            for step in steps:
                progress.begin(step.name)
                state = run(step, partial(step.fit, state))
            return state

        entries, held_out = np.arange(len(state.texts)), None
        if self.cleaning:
            state, entries = _without_near_copies(fit_all(self.cleaning, state))
        state = fit_all(self.preprocessing, state)
        if encoding := self.encoding:
            progress.begin(encoding.name)
            state, held_out = run(encoding, partial(self._encoded, encoding, state))
            if descriptions:
                state = state.adding(guide=guide_with_descriptions(state, descriptions, encoding))
        steps = [*self.representation, *self.grouping]
        if screen := self.screening:
            state = fit_all([screen], state.adding(encode=self.phrase_encoder))
            if len(reserved := np.flatnonzero(state.reserved >= 0)):
                grouped = fit_all(steps, screen.to_group(state))
                state = screen.rejoined(state, grouped, _transformed(steps, state.take(reserved)))
                return FittedTexts(state, entries, held_out, screen.aside_group)
        return FittedTexts(fit_all(steps, state), entries, held_out)

    def _encoded(self, encoding: EncoderStep, state: State) -> tuple[State, int | None]:
        budget = self.scaling.budget if self.scaling else None
        # Estimates would blur the fine distinctions that a guide is there to draw.
        if budget and state.given_vectors is None and state.guide is None:
            return encode_within_budget(state, encoding, budget)
        return encoding.fit(state), None

    def cleaned(self, texts: list[str]) -> list[str]:
        """Return what the method reads of each text."""
        return _transformed(self.cleaning, State(texts=texts)).texts

    def preprocess(self, state: State) -> State:
        """Send unseen texts through the cheap steps, which come before the encoder."""
        return _transformed([*self.cleaning, *self.preprocessing], state)

    def place(self, preprocessed: State) -> State:
        """Send unseen texts through the other steps."""
        first = [step for step in (self.encoding, self.screening) if step]
        placed = _transformed([*first, *self.representation, *self.grouping], preprocessed)
        return self.screening.overruled(placed) if self.screening else placed

    def retrain(self, state: State) -> State:
        """Have each step go on learning. Return vectors for the earlier texts and then these."""
        state = self.preprocess(state)
        for step in [*self.representation, *self.grouping]:
            progress.begin(step.name)
            state = step.update(state)
        return state

    def saved(self) -> dict[str, Any]:
        """Return all that `restored` needs, as arrays and JSON values."""
        return {part: [step.saved() for step in getattr(self, part)] for part in _LISTS} | {
            "encoding": self.encoding and self.encoding.saved(),
            "screening": self.screening and self.screening.saved(),
            "scaling": self.scaling and asdict(self.scaling),
            "retrains": self.retrains,
        }

    @classmethod
    def restored(cls, saved: dict[str, Any]) -> Method:
        """Return the steps that a model was saved with, whichever its method has today."""
        return cls(
            **{part: list(map(restored, saved[part])) for part in _LISTS},
            encoding=saved["encoding"] and restored(saved["encoding"]),
            screening=saved["screening"] and restored(saved["screening"]),
            scaling=saved["scaling"] and Scaling(**saved["scaling"]),
            retrains=saved["retrains"],
        )


_LISTS = ("cleaning", "preprocessing", "representation", "grouping")


def _transformed(steps: Sequence[Step], state: State) -> State:
    for step in steps:
        progress.begin(step.name)
        state = step.transform(state)
    return state


def _without_near_copies(state: State) -> tuple[State, Array]:
    """Return one text of each family of near-copies, and for every text the place of that one."""
    first = originals(state.texts)
    copies = np.flatnonzero(first != np.arange(len(first)))
    for given in (state.guide, state.given_vectors):  # these may part what the words do not
        if given is not None:
            apart = [place for place in copies if np.any(given[place] != given[first[place]])]
            first[apart] = apart
    kept, entries = np.unique(first, return_inverse=True)
    if len(kept) < (state.n_clusters or 1):
        return state, np.arange(len(first))
    return state.take(kept).adding(counts=np.bincount(entries, state.counts)), entries
