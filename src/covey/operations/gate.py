"""Decide whether a candidate may replace the champion."""

import zlib
from dataclasses import dataclass

import numpy as np

from covey.metrics.agreement import label_scores
from covey.metrics.label_free import silhouette
from covey.model.assigning.assign import assign, members_of
from covey.model.corpus import corpus_of
from covey.model.model import Model
from covey.model.updating.update import update
from covey.reading.batch import Batch

_HELD_OUT_ONE_IN = 5


@dataclass(frozen=True)
class Verdict:
    """Both models' scores on the same held-out texts."""

    metric: str
    candidate: float
    champion: float
    texts: int

    @property
    def passed(self) -> bool:
        return self.candidate >= self.champion - 1e-9

    @property
    def scores(self) -> dict[str, float]:
        return {self.metric: self.candidate, f"champion_{self.metric}": self.champion}

    def __str__(self) -> str:
        return (
            f"{self.metric} {self.candidate:.4f} against the champion's {self.champion:.4f}, "
            f"on {self.texts} held-out texts"
        )


def judge(
    candidate: Model, champion: Model, texts: list[str], labels: list[str], metric: str
) -> Verdict:
    """Score both models. With no labels, use the silhouette in the champion's vectors."""
    rows = [row for row, text in enumerate(texts) if text.strip()]
    texts, labels = [texts[row] for row in rows], [labels[row] for row in rows]
    metric = metric if any(labels) else "silhouette"
    corpus = corpus_of(texts)
    answers = [
        assign(model, corpus, others=False).cluster_of_row for model in (candidate, champion)
    ]
    if metric == "silhouette":
        vectors = corpus.vectors_for_each_row(members_of(champion, corpus).meaning)
        scores = [silhouette(vectors, clusters) for clusters in answers]
    else:
        scores = [label_scores(labels, clusters)[metric] for clusters in answers]
    return Verdict(metric, scores[0], scores[1], len(texts))


def rehearse(base: Model, champion: Model, batch: Batch, metric: str) -> Verdict:
    """Judge an update of `base` that leaves out a fifth of the batch, on that fifth."""
    texts, labels = np.array(batch.texts, object), np.array(batch.labels, object)
    hashes = np.array([zlib.crc32(text.strip().encode(errors="replace")) for text in texts])
    held = hashes % _HELD_OUT_ONE_IN == 0
    rest = corpus_of(texts[~held])
    candidate = update(base, rest, "rehearsal").model if len(rest) else base
    return judge(candidate, champion, list(texts[held]), list(labels[held]), metric)
