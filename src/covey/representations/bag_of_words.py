"""Steps that treat a text as a bag of words."""

from dataclasses import dataclass, replace
from functools import cached_property

from covey.steps import State, Step
from covey.text.language import ENGLISH
from covey.text.terms import count_terms, index_of, inverse_frequency, tfidf, vocabulary_of
from covey.text.words import NLTK, tokenise


@dataclass(eq=False)
class Preprocess(Step):
    """Split into words, drop stop words, and stem."""

    name = "preprocess"
    reads = ("texts",)
    stem: bool = True
    language: str = ENGLISH
    stemmer: str = NLTK

    def transform(self, state: State) -> State:
        return replace(state, tokens=tokenise(state.texts, self.stem, self.language, self.stemmer))


@dataclass(eq=False)
class Count(Step):
    """Count the words that occur in at least `min_texts` training texts."""

    name = "count"
    reads = ("tokens",)
    min_texts: int = 2

    def fit(self, state: State) -> State:
        self.vocabulary_ = vocabulary_of(state.tokens, self.min_texts)
        return self.transform(state)

    @cached_property
    def index(self) -> dict[str, int]:
        return index_of(self.vocabulary_)

    def transform(self, state: State) -> State:
        counts = count_terms(state.tokens, self.index)
        return replace(state, terms=counts, words=self.vocabulary_)


@dataclass(eq=False)
class Weight(Step):
    """Turn counts into sublinear TF-IDF weights."""

    name = "weight"

    def fit(self, state: State) -> State:
        self.idf_ = inverse_frequency(state.terms)
        return self.transform(state)

    def transform(self, state: State) -> State:
        weights = tfidf(state.terms, self.idf_)
        return replace(state, terms=weights, vectors=weights)
