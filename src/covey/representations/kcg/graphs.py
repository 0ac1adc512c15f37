"""Build one graph per document: keywords as nodes, each standing for its sentences."""

from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np
from scipy import sparse

from covey.compute.arrays import Array, Sparse, group_means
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


def co_occurrence_edges(holds: Array) -> Array:
    """Count the sentences that hold both keywords, as a share of the document's largest count."""
    counts = holds.T @ holds
    np.fill_diagonal(counts, 0)
    return counts / max(1, counts.max())


def position_edges(node_of_sentence: Array) -> Array:
    """P_ab = (P_a + P_b) / 2, where P_a is the mean of exp(-0.2 position) over a's sentences."""
    decay = np.exp(-_POSITION_DECAY * np.arange(len(node_of_sentence)))
    scores = np.bincount(node_of_sentence, decay) / np.bincount(node_of_sentence)
    return (scores[:, None] + scores) / 2


@dataclass(eq=False)
class KeywordGraphs(Step):
    """Keywords with no sentence are dropped. Sentences with no keyword share one more node."""

    name = "keyword graphs"
    stage = Stage.GRAPH_BUILD
    edges: str = "similarity"

    def __post_init__(self) -> None:
        check_choice("edges", self.edges, [*EDGES, "all"])

    def fit(self, state: State) -> State:
        self.idf_ = inverse_frequency(state.term_counts)
        return self.transform(state)

    def transform(self, state: State) -> State:
        owners = text_of_sentence(state)
        tokens = tokenise(chain.from_iterable(state.sentences), language=state.language)
        counts = count_terms(tokens, index_of(state.vocabulary))
        weights = tfidf(counts, self.idf_).multiply(state.keywords[owners]).tocsr()
        weights.eliminate_zeros()
        width = weights.shape[1] + 1
        names, node_of = np.unique(
            owners * width + nearest_keywords(weights) + 1, return_inverse=True
        )
        nodes = group_means(state.sentence_vectors, node_of, len(names))
        node_counts = np.bincount(names // width)
        keywords = names % width - 1

        kinds = EDGES if self.edges == "all" else (self.edges,)
        blocks: list[list[Array]] = [[] for _ in kinds]
        for (first, last), (start, end) in zip(
            pairwise(np.cumsum([0, *node_counts])),
            pairwise(np.cumsum([0, *np.bincount(owners)])),
            strict=True,
        ):
            for kind, of_kind in zip(kinds, blocks, strict=True):
                if kind == "similarity":
                    block = similarity_edges(nodes[first:last])
                elif kind == "position":
                    block = position_edges(node_of[start:end] - first)
                else:
                    columns = keywords[first:last]
                    holds = (weights[start:end][:, columns].toarray() > 0) & (columns >= 0)
                    block = co_occurrence_edges(holds.astype(np.float32))
                np.fill_diagonal(block, 1)
                of_kind.append(block)
        edges = [sparse.csr_matrix(sparse.block_diag(part, "csr", np.float32)) for part in blocks]
        return state.adding(keyword_graphs=DocumentGraphs(nodes, node_counts, edges))
