"""What a method is made of: named steps that read and add fields of one state."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, fields, replace
from typing import Any, ClassVar

import numpy as np

from covey import progress
from covey.arrays import Array, Matrix, Sparse, rows_if_any

DEFAULT_RANK = 30


def _unset() -> Any:
    return field(default_factory=lambda: np.empty(0))


@dataclass(frozen=True, eq=False)
class State:
    """What the steps have worked out about some distinct, non-empty texts.

    Attributes
    ----------
    guide
        For each text, the class that the user says it is an example of, or -1. Empty if none is.
    descriptions
        What the user says of some of those classes, by their numbers.
    stand_ins
        Set once near-copies are left out of a fit: for each original text, the one that stands in.
    sampled
        Whether the corpus has more texts, which the fitted steps will have to encode and place.
    tokens
        Each text's words, in order.
    terms
        Texts x vocabulary, as counts or TF-IDF weights.
    embeddings
        One vector per text from an encoder, or as the user gave them.
    components
        The embeddings' principal components.
    graph
        Weighted links from each text to its nearest fitted texts.
    words, word_graph, word_vectors
        A vocabulary, the links between its words, and one vector per word.
    sentences, sentence_vectors
        Each text's sentences, and their vectors end to end.
    keywords
        Texts x vocabulary, marking each text's keywords.
    nodes, node_counts, edges
        The keyword graphs: node features end to end, the nodes per text, and one block-diagonal
        matrix per kind of edge.
    vectors
        The method's document vectors.
    labels, confidence
        Each text's group, and how clearly it belongs there, from 0 to 1.
    """

    texts: list[str] = field(default_factory=list)
    n_clusters: int | None = None
    seed: int = 0
    guide: Array = _unset()
    descriptions: dict[int, str] = field(default_factory=dict)
    stand_ins: Array = _unset()
    sampled: bool = False
    tokens: list[list[str]] = field(default_factory=list)
    terms: Sparse = None
    embeddings: Array = _unset()
    components: Array = _unset()
    graph: Sparse = None
    words: list[str] = field(default_factory=list)
    word_graph: Sparse = None
    word_vectors: Array = _unset()
    sentences: list[list[str]] = field(default_factory=list)
    sentence_vectors: Array = _unset()
    keywords: Sparse = None
    nodes: Array = _unset()
    node_counts: Array = _unset()
    edges: list[Sparse] = field(default_factory=list)
    vectors: Matrix = _unset()
    labels: Array = _unset()
    confidence: Array = _unset()

    def take(self, rows: Array) -> "State":
        """Return some of the texts, with what the user gave for them."""
        guide, given = (rows_if_any(own, rows) for own in (self.guide, self.embeddings))
        return replace(self, texts=[self.texts[r] for r in rows], guide=guide, embeddings=given)

    def for_every_text(self) -> "State":
        """Return the outcome of a fit with an entry for each near-copy that it left out."""
        if not (rows := self.stand_ins).size:
            return self
        outcome = {n: getattr(self, n) for n in ("embeddings", "vectors", "labels", "confidence")}
        return State(
            [self.texts[row] for row in rows],
            **{name: own[rows] for name, own in outcome.items() if len(own)},
        )


@dataclass(eq=False)
class Step:
    """One step of a method.

    Dataclass fields are its parameters. Attributes that end in `_` are what it learned, and hold
    only arrays and JSON values, so that one piece of code saves every step.
    """

    name: ClassVar[str]
    #: Set on a step worth sharing between methods and seeds: every state field that `fit` reads.
    reads: ClassVar[tuple[str, ...]] = ()

    def fit(self, state: State) -> State:
        """Learn from the training texts and return their state with this step's fields added."""
        return self.transform(state)

    def transform(self, state: State) -> State:
        """Add this step's fields for unseen texts, each independently of the others."""
        raise NotImplementedError

    def update(self, state: State) -> State:
        """Learn from more texts, and add this step's fields for them and all texts before them.

        Only the steps of a method whose vectors change with an update have this.
        """
        return self.transform(state)

    def parameters(self) -> dict[str, Any]:
        """Return the parameters, as they are saved."""
        return {item.name: getattr(self, item.name) for item in fields(self)}

    def learned(self) -> dict[str, Any]:
        """Return what `fit` learned."""
        return {name: value for name, value in vars(self).items() if name.endswith("_")}


def rank_of(rank: int | None, state: State) -> int:
    """Return a step's rank or topic count: its own parameter, else k, else a fixed default."""
    return rank or state.n_clusters or DEFAULT_RANK


#: Fits one step. Flows pass their own, to make each step a task.
Runner = Callable[[Step, State], State]


def fit_step(step: Step, state: State) -> State:
    """The plain runner."""
    return step.fit(state)


def transform(steps: Iterable[Step], state: State) -> State:
    """Send unseen texts through fitted steps."""
    for step in steps:
        progress.begin(step.name)
        state = step.transform(state)
    return state
