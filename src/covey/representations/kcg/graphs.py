"""Build one graph per document: keywords as nodes, each standing for its sentences."""

from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np
from scipy import sparse

from covey.compute.arrays import Array, Sparse, group_means, unit_rows
from covey.messages.errors import check_choice
from covey.representations.sentences import text_of_sentence
from covey.steps.state import DocumentGraphs, State
from covey.steps.step import Stage, Step
from covey.text.terms import count_terms, index_of, inverse_frequency, tfidf
from covey.text.words import tokenise

EDGES = ("similarity", "co-occurrence", "position")
_POSITION_DECAY = 0.2


def nearest_keywords(weights: Sparse) -> Array:
    """Return each sentence's keyword, or -1, from its TF-IDF weights on its document's keywords.

    A keyword's own TF-IDF vector is one-hot, so the largest weight is the largest cosine.
    """
    return np.where(weights.getnnz(axis=1) > 0, np.asarray(weights.argmax(axis=1)).ravel(), -1)


def similarity_edges(features: Array) -> Array:
    """The mean cosine between two sets of unit vectors is the dot product of their means."""
    return np.clip(features @ features.T, 0, 1)


def co_occurrence_edges(holds: Array, scaled: bool) -> Array:
    """Count the sentences that hold both keywords; if `scaled`, as a share of the largest count."""
    counts = holds.T @ holds
    np.fill_diagonal(counts, 0)
    return counts / max(1, counts.max()) if scaled else counts


def position_edges(node_of_sentence: Array) -> Array:
    """P_ab = (P_a + P_b) / 2, where P_a is the mean of exp(-0.2 position) over a's sentences."""
    decay = np.exp(-_POSITION_DECAY * np.arange(len(node_of_sentence)))
    scores = np.bincount(node_of_sentence, decay) / np.bincount(node_of_sentence)
    return (scores[:, None] + scores) / 2


def _shuffled_within(documents: list[list[str]]) -> Array:
    """Return an order of all sentences that shuffles each document's, whatever the others are."""
    places = [np.random.default_rng(len(" ".join(d))).permutation(len(d)) for d in documents]
    starts = np.cumsum([0, *map(len, documents)])
    return np.concatenate([start + order for start, order in zip(starts, places, strict=False)])


@dataclass(frozen=True)
class _Nodes:
    """The nodes of all documents, end to end."""

    features: Array
    counts: Array  # for each document
    keywords: Array  # -1 for the node of the sentences that hold none
    of_sentence: Array
    sentence_weights: Sparse  # sentences x vocabulary, on the keywords


@dataclass(eq=False)
class KeywordGraphs(Step):
    """Keywords with no sentence are dropped. Sentences with no keyword share one more node.

    With `centre`, a node is its sentences' mean less that of all nodes, scaled to length 1. The
    `edges` "random" are a control: they deal the sentences into the nodes at random, and link all.
    """

    name = "keyword graphs"
    stage = Stage.GRAPH_BUILD
    edges: str = "similarity"
    centre: bool = True
    scale_counts: bool = True

    def __post_init__(self) -> None:
        check_choice("edges", self.edges, [*EDGES, "all", "random"])

    def fit(self, state: State) -> State:
        self.idf_ = inverse_frequency(state.term_counts)
        nodes = self._nodes(state)
        self.mean_ = nodes.features.mean(axis=0)
        return self._linked(state, nodes)

    def transform(self, state: State) -> State:
        return self._linked(state, self._nodes(state))

    def _nodes(self, state: State) -> _Nodes:
        owners = text_of_sentence(state)
        tokens = tokenise(chain.from_iterable(state.sentences), language=state.language)
        counts = count_terms(tokens, index_of(state.vocabulary))
        weights = tfidf(counts, self.idf_).multiply(state.keywords[owners]).tocsr()
        weights.eliminate_zeros()
        keywords, width = nearest_keywords(weights), weights.shape[1] + 1
        if self.edges == "random":
            keywords = keywords[_shuffled_within(state.sentences)]
        names, node_of = np.unique(owners * width + keywords + 1, return_inverse=True)
        features = group_means(state.sentence_vectors, node_of, len(names))
        return _Nodes(features, np.bincount(names // width), names % width - 1, node_of, weights)

    def _linked(self, state: State, nodes: _Nodes) -> State:
        features = unit_rows(nodes.features - self.mean_) if self.centre else nodes.features
        kinds = EDGES if self.edges == "all" else (self.edges,)
        blocks: list[list[Array]] = [[] for _ in kinds]
        for (first, last), (start, end) in zip(
            pairwise(np.cumsum([0, *nodes.counts])),
            pairwise(np.cumsum([0, *map(len, state.sentences)])),
            strict=True,
        ):
            for kind, of_kind in zip(kinds, blocks, strict=True):
                if kind == "similarity":
                    block = similarity_edges(features[first:last])
                elif kind == "position":
                    block = position_edges(nodes.of_sentence[start:end] - first)
                elif kind == "random":
                    block = np.ones((last - first,) * 2)
                else:
                    columns = nodes.keywords[first:last]
                    weights = nodes.sentence_weights[start:end][:, columns].toarray()
                    holds = (weights > 0) & (columns >= 0)
                    block = co_occurrence_edges(holds.astype(np.float32), self.scale_counts)
                np.fill_diagonal(block, 1)
                of_kind.append(block)
        edges = [sparse.csr_matrix(sparse.block_diag(part, "csr", np.float32)) for part in blocks]
        return state.adding(keyword_graphs=DocumentGraphs(features, nodes.counts, edges))
