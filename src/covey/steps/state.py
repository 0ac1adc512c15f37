"""What the steps of a method have worked out about some texts."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from covey.compute.arrays import Array, Matrix, Sparse
from covey.text.language import ENGLISH

#: The fields with one entry for each text that `State.take` can cut.
_PER_TEXT_LISTS = ("texts", "tokens")
_PER_TEXT_ARRAYS = (
    *("counts", "guide", "ignored", "given_vectors"),
    *("term_counts", "term_weights", "embeddings", "vectors"),
)


@dataclass(frozen=True)
class DocumentGraphs:
    """One graph for each text, end to end. `edges` has a block-diagonal matrix for each kind."""

    nodes: Array
    node_counts: Array
    edges: list[Sparse]


class State:
    """Some distinct, non-empty texts. Each step returns a copy with its own fields added.

    A field without a default does not exist until a step adds it, so a step that comes too early
    in a method fails at once.
    """

    # What the user gave.
    texts: list[str]
    counts: Array  # the rows that hold each text
    language: str = ENGLISH
    n_clusters: int | None = None
    seed: int = 0
    given_vectors: Array | None = None
    guide: Array | None = None  # the class that each text is an example of, or -1
    ignored: Sparse | None = None  # texts x categories not to group by, as shares of the rows

    # Words.
    tokens: list[list[str]]  # each text's words, in order
    vocabulary: list[str]
    ignored_words: frozenset[str] = frozenset()  # those that give an ignored category away
    term_counts: Sparse  # texts x vocabulary
    term_weights: Sparse  # the counts as TF-IDF weights, in rows of length 1
    idf: Array
    word_graph: Sparse
    word_vectors: Array
    word_strengths: Array  # how firmly each word belongs to any community of the word graph

    # Sentences, for long texts.
    sentences: list[list[str]]
    sentence_vectors: Array  # of all texts' sentences, end to end
    keywords: Sparse  # texts x vocabulary, marking each text's keywords
    keyword_graphs: DocumentGraphs

    # One vector for each text.
    embeddings: Array | None = None  # from the encoder, in a method that encodes whole texts
    encode: Callable[[list[str]], Array] | None = None  # gives embeddings for any phrases
    components: Array  # the embeddings' principal components
    lightly_diffused: Array
    graph: Sparse | None = None  # weighted links from each text to its nearest fitted texts
    vectors: Matrix  # the method's own, which the grouping reads

    # The grouping.
    reserved: Array  # which of the reserved groups each text is in, or -1
    groups: Array
    confidence: Array  # how clearly each text belongs to its group, from 0 to 1
    k_scores: dict[str, list[float]] | None = None  # the label-free score of each cut of a tree

    def __init__(self, **fields: Any) -> None:
        vars(self).update(fields)

    def adding(self, **fields: Any) -> State:
        """Return a copy with these fields added or replaced."""
        return State(**vars(self) | fields)

    def take(self, places: Array) -> State:
        """Return some of the texts, with what the user gave for them and their word counts."""
        fields = {name: value for name, value in vars(self).items() if value is not None}
        for name in fields.keys() & _PER_TEXT_LISTS:
            fields[name] = [fields[name][place] for place in places.tolist()]
        for name in fields.keys() & _PER_TEXT_ARRAYS:
            fields[name] = fields[name][places]
        return State(**fields)
