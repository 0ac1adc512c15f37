"""Scores of a clustering that need no labels."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from sklearn import metrics

from covey.compute.arrays import Array, Matrix, dense
from covey.text.language import ENGLISH
from covey.text.terms import count_terms, index_of
from covey.text.words import tokenise

_SILHOUETTE_SAMPLE = 3000


def silhouette(vectors: Matrix, clusters: Array) -> float:
    """Return the cosine silhouette of a fixed sample, or 0 where it is undefined."""
    rows = np.random.default_rng(0).permutation(len(clusters))[:_SILHOUETTE_SAMPLE]
    if not 1 < len(set(clusters[rows])) < len(rows):
        return 0.0
    return float(metrics.silhouette_score(vectors[rows], clusters[rows], metric="cosine"))


def coherence(texts: Sequence[str], keywords: Sequence[str], language: str = ENGLISH) -> float:
    """Return the mean NPMI of each cluster's keyword stems, by their co-occurrence in texts.

    NPMI(a, b) = ln(p(a, b) / (p(a) p(b))) / -ln p(a, b), from -1 (never together) to 1.
    """
    topics = [list(dict.fromkeys(words))[:10] for words in tokenise(keywords, language=language)]
    index = index_of(sorted({word for topic in topics for word in topic}))
    counts = count_terms(tokenise(texts, language=language), index)
    present = (counts > 0).astype(np.float64).tocsc()
    scores = []
    for topic in (topic for topic in topics if len(topic) > 1):
        columns = present[:, [index[word] for word in topic]]
        joint = dense(columns.T @ columns) / len(texts)
        a, b = np.triu_indices(len(topic), 1)
        both = joint[a, b]
        with np.errstate(divide="ignore", invalid="ignore"):
            npmi = np.log(both / (joint[a, a] * joint[b, b])) / -np.log(both)
        scores.append(np.select([both == 0, both == 1], [-1, 1], npmi).mean())
    return float(np.mean(scores)) if scores else 0.0


def stability(clusterings: Sequence[Array]) -> float:
    """Return the mean ARI between the clusterings of different seeds."""
    return float(
        np.mean([metrics.adjusted_rand_score(*two) for two in combinations(clusterings, 2)])
    )
