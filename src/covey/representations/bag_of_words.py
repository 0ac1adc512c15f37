"""Steps that treat a text as a bag of words."""

from dataclasses import dataclass
from functools import cached_property

from covey.steps.state import State
from covey.steps.step import Stage, Step
from covey.text.credentials import without_prefixed_keys
from covey.text.terms import count_terms, index_of, inverse_frequency, tfidf, vocabulary_of
from covey.text.words import NLTK, tokenise


@dataclass(eq=False)
class Preprocess(Step):
    """Split into words, drop stop words, and stem."""

    name = "preprocess"
    stage = Stage.PREPROCESS
    stem: bool = True
    stemmer: str = NLTK
    drop_stop_words: bool = True

    def transform(self, state: State) -> State:
        # The rest of a key would look like any word in the vocabulary, and so could not be masked.
        texts = map(without_prefixed_keys, state.texts)
        return state.adding(
            tokens=tokenise(texts, self.stem, state.language, self.stemmer, self.drop_stop_words)
        )


@dataclass(eq=False)
class Count(Step):
    """Count the words that occur in at least `min_texts` training texts."""

    name = "count"
    stage = Stage.PREPROCESS
    min_texts: int = 2

    def fit(self, state: State) -> State:
        self.words_ = vocabulary_of(state.tokens, self.min_texts)
        return self.transform(state)

    @cached_property
    def index(self) -> dict[str, int]:
        return index_of(self.words_)

    def transform(self, state: State) -> State:
        counts = count_terms(state.tokens, self.index)
        return state.adding(term_counts=counts, vocabulary=self.words_)


@dataclass(eq=False)
class Weight(Step):
    """Turn counts into sublinear TF-IDF weights."""

    name = "weight"
    stage = Stage.PREPROCESS

    def fit(self, state: State) -> State:
        self.idf_ = inverse_frequency(state.term_counts)
        return self.transform(state)

    def transform(self, state: State) -> State:
        weights = tfidf(state.term_counts, self.idf_)
        return state.adding(idf=self.idf_, term_weights=weights, vectors=weights)
