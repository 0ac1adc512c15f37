"""The step that leaves only what each text says for itself."""

from dataclasses import dataclass
from functools import cached_property

from covey.steps.state import State
from covey.steps.step import Stage, Step
from covey.text.boilerplate import find_boilerplate, without
from covey.text.cleaning import own_words


@dataclass(eq=False)
class Clean(Step):
    """Drop markup, quoted replies, signatures and boilerplate."""

    name = "clean"
    stage = Stage.PREPROCESS

    def fit(self, state: State) -> State:
        texts = [own_words(text) for text in state.texts]
        self.boilerplate_ = find_boilerplate(texts, state.language)
        return state.adding(texts=self._without_boilerplate(texts))

    @cached_property
    def keys(self) -> set[int]:
        return set(self.boilerplate_.tolist())

    def transform(self, state: State) -> State:
        return state.adding(texts=self._without_boilerplate(list(map(own_words, state.texts))))

    def _without_boilerplate(self, texts: list[str]) -> list[str]:
        return [without(text, self.keys) for text in texts] if self.keys else texts
