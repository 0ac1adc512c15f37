"""Read a document as sentences, each with a vector."""

from dataclasses import dataclass
from itertools import chain

import numpy as np

from covey.compute.arrays import Array, group_means, unit_rows
from covey.representations.encode import EncoderStep
from covey.representations.pretrained import mean_word_vectors
from covey.steps.state import State
from covey.steps.step import Stage, Step
from covey.text.sentences import split_sentences
from covey.text.terms import index_of


def text_of_sentence(state: State) -> Array:
    """Return, for the sentences end to end, the text that each comes from."""
    return np.repeat(np.arange(len(state.sentences)), [len(parts) for parts in state.sentences])


@dataclass(eq=False)
class Sentences(Step):
    """Split each text. Of a longer one, keep `max_sentences` from all over it."""

    name = "sentences"
    stage = Stage.PREPROCESS
    max_sentences: int = 40

    def transform(self, state: State) -> State:
        return state.adding(
            sentences=[
                split_sentences(text, self.max_sentences, state.language) for text in state.texts
            ],
        )


@dataclass(eq=False)
class EncodeSentences(EncoderStep):
    """Encode each distinct sentence once: by `word_vectors` if it is set, else by the encoder."""

    name = "encode sentences"
    word_vectors: str | None = None

    def transform(self, state: State) -> State:
        sentences = list(chain.from_iterable(state.sentences))
        distinct = list(dict.fromkeys(sentences))
        source, rows = self.word_vectors, index_of(distinct)
        vectors = (
            self.unit(mean_word_vectors(distinct, source)) if source else self.encode(distinct)
        )
        return state.adding(sentence_vectors=vectors[[rows[sentence] for sentence in sentences]])


@dataclass(eq=False)
class MeanOfSentences(Step):
    """The mean of a document's sentence vectors."""

    name = "mean of sentences"
    stage = Stage.BASELINES

    def transform(self, state: State) -> State:
        means = group_means(state.sentence_vectors, text_of_sentence(state), len(state.sentences))
        return state.adding(vectors=unit_rows(means))
