"""The step that leaves only what each text says for itself."""

from dataclasses import dataclass
from functools import cached_property

from covey.steps.state import State
from covey.steps.step import Stage, Step
from covey.text.boilerplate import find_boilerplate, without
from covey.text.bylines import has_many_handles, without_copyright, without_handles
from covey.text.cleaning import own_words, spell_emoji


@dataclass(eq=False)
class Clean(Step):
    """Drop markup, quoted replies, signatures, handles and boilerplate.

    `tidies` also drops copyright lines, and spells out a text that is all emoji.
    """

    name = "clean"
    stage = Stage.PREPROCESS
    tidies: bool = True

    def fit(self, state: State) -> State:
        # Among posts, "@united" says who is addressed. Elsewhere, "@property" may be the subject.
        self.drops_handles_ = has_many_handles(state.texts)
        texts = self._own_words(state.texts)
        self.boilerplate_ = find_boilerplate(texts, state.language)
        return state.adding(texts=self._without_boilerplate(texts))

    @cached_property
    def keys(self) -> set[int]:
        return set(self.boilerplate_.tolist())

    def transform(self, state: State) -> State:
        return state.adding(texts=self._without_boilerplate(self._own_words(state.texts)))

    def _own_words(self, texts: list[str]) -> list[str]:
        texts = list(map(own_words, texts))
        if self.drops_handles_:
            texts = list(map(without_handles, texts))
        return [spell_emoji(without_copyright(text)) for text in texts] if self.tidies else texts

    def _without_boilerplate(self, texts: list[str]) -> list[str]:
        return [without(text, self.keys) for text in texts] if self.keys else texts
