"""Word and paragraph vectors trained on the texts themselves, with gensim."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from covey.encoders.gensim_parts import gensim_part
from covey.steps.state import State
from covey.steps.step import Stage, Step
from covey.text.terms import count_terms, index_of

_WORD_BUDGET = 3_000_000
_INFERENCE_RATES = np.linspace(0.1, 0.001, 20)


def _options(tokens: list[list[str]], dimensions: int, seed: int) -> dict[str, Any]:
    """A small corpus needs many passes. One worker, because threads make training unrepeatable."""
    epochs = int(np.clip(_WORD_BUDGET / max(1, sum(map(len, tokens))), 5, 50))
    # Dropping frequent words helps only where there is text to spare.
    sample = 1e-3 if sum(map(len, tokens)) > 10_000 else 0
    return {
        "vector_size": dimensions,
        "epochs": epochs,
        "sample": sample,
        "seed": seed,
        "workers": 1,
        "min_count": 1,
    }


def _with_a_word(tokens: list[list[str]]) -> list[list[str]]:
    return tokens if any(tokens) else [[""]]  # gensim refuses an empty vocabulary


@dataclass(eq=False)
class SkipGram(Step):
    """Skip-gram with five negative samples."""

    name = "word2vec"
    stage = Stage.BASELINES
    dimensions: int = 128
    window: int = 5

    def fit(self, state: State) -> State:
        options = _options(state.tokens, self.dimensions, state.seed)
        train = gensim_part("models").Word2Vec
        model = train(_with_a_word(state.tokens), sg=1, window=self.window, **options)
        self.words_, self.vectors_ = list(model.wv.index_to_key), model.wv.vectors
        return self.transform(state)

    @cached_property
    def index(self) -> dict[str, int]:
        return index_of(self.words_)

    def transform(self, state: State) -> State:
        return state.adding(
            term_counts=count_terms(state.tokens, self.index), word_vectors=self.vectors_
        )


@dataclass(eq=False)
class ParagraphVectors(Step):
    """PV-DBOW. Training texts are inferred like unseen ones, so that the two compare."""

    name = "doc2vec"
    stage = Stage.BASELINES
    dimensions: int = 128

    def fit(self, state: State) -> State:
        doc2vec, tokens = gensim_part("models.doc2vec"), _with_a_word(state.tokens)
        documents = [doc2vec.TaggedDocument(words, [n]) for n, words in enumerate(tokens)]
        options = _options(state.tokens, self.dimensions, state.seed)
        model = doc2vec.Doc2Vec(documents, dm=0, **options)
        self.words_, self.output_ = list(model.wv.index_to_key), model.syn1neg
        self.counts_ = np.array([model.wv.get_vecattr(word, "count") for word in self.words_])
        return self.transform(state)

    @cached_property
    def model(self) -> Any:
        model = gensim_part("models").Doc2Vec(
            dm=0, vector_size=self.dimensions, min_count=1, sample=0, sorted_vocab=0
        )
        model.build_vocab_from_freq(dict(zip(self.words_, self.counts_.tolist(), strict=True)))
        rows = index_of(self.words_)
        model.syn1neg = self.output_[[rows[word] for word in model.wv.index_to_key]]
        return model

    def transform(self, state: State) -> State:
        # gensim's infer_vector starts from Python's per-process hash and a shared generator, so
        # its answer would depend on the process and on the texts before this one.
        vectors = np.zeros((len(state.tokens), self.dimensions), np.float32)
        work, unlocked = np.zeros(self.dimensions, np.float32), np.ones(1, np.float32)
        train_document = gensim_part("models.doc2vec_inner").train_document_dbow
        for row, words in enumerate(state.tokens):
            self.model.random = _Counter()
            for rate in _INFERENCE_RATES:
                train_document(
                    *(self.model, words, [0], rate, work),
                    learn_words=False,
                    learn_hidden=False,
                    doctag_vectors=vectors[row : row + 1],
                    doctags_lockf=unlocked,
                )
        return state.adding(vectors=vectors)


class _Counter:
    """Stands in for the generator from which gensim seeds each pass; far cheaper to create."""

    def __init__(self) -> None:
        self._last = 0

    def randint(self, low: int, high: int) -> int:
        self._last += 7_654_321
        return low + self._last % (high - low)
