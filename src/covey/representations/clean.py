"""The step that leaves only what each text says for itself."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from covey.steps import State, Step
from covey.text.boilerplate import find_boilerplate, without
from covey.text.cleaning import own_words
from covey.text.language import ENGLISH
from covey.text.near_duplicates import originals


@dataclass(eq=False)
class Clean(Step):
    """Drop markup, quoted replies, signatures and boilerplate, and fit on one of each near-copy."""

    name = "clean"
    reads = ("texts", "n_clusters", "guide", "embeddings")
    language: str = ENGLISH

    def fit(self, state: State) -> State:
        texts = [own_words(text) for text in state.texts]
        self.boilerplate_ = find_boilerplate(texts, self.language)
        state = replace(state, texts=self._without_boilerplate(texts))
        first = originals(state.texts)
        copies = np.flatnonzero(first != np.arange(len(first)))
        for own in (state.guide, state.embeddings):  # these may part what the words do not
            if own.size:
                apart = [row for row in copies if np.any(own[row] != own[first[row]])]
                first[apart] = apart
        kept, stand_ins = np.unique(first, return_inverse=True)
        if len(kept) == len(first) or len(kept) < (state.n_clusters or 1):
            return state
        return replace(state.take(kept), stand_ins=stand_ins)

    @cached_property
    def keys(self) -> set[int]:
        return set(self.boilerplate_.tolist())

    def transform(self, state: State) -> State:
        return replace(state, texts=self._without_boilerplate(list(map(own_words, state.texts))))

    def _without_boilerplate(self, texts: list[str]) -> list[str]:
        return [without(text, self.keys) for text in texts] if self.keys else texts
