"""Decide whether a candidate may replace the champion."""

import copy
import zlib
from dataclasses import dataclass

import numpy as np

from covey.metrics.agreement import label_scores
from covey.metrics.label_free import silhouette
from covey.model.clusterer import TextClusterer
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
    candidate: TextClusterer,
    champion: TextClusterer,
    texts: list[str],
    labels: list[str],
    metric: str,
) -> Verdict:
    """Score both models. With no labels, use the silhouette in the champion's vectors."""
    rows = [row for row, text in enumerate(texts) if text.strip()]
    texts, labels = [texts[row] for row in rows], [labels[row] for row in rows]
    metric = metric if any(labels) else "silhouette"
    answers = [model.predict(texts) for model in (candidate, champion)]
    if metric == "silhouette":
        vectors = champion.embed(texts)
        scores = [silhouette(vectors, clusters) for clusters in answers]
    else:
        scores = [label_scores(labels, clusters)[metric] for clusters in answers]
    return Verdict(metric, scores[0], scores[1], len(texts))


def rehearse(base: TextClusterer, champion: TextClusterer, batch: Batch, metric: str) -> Verdict:
    """Judge an update of `base` that leaves out a fifth of the batch, on that fifth."""
    texts, labels = np.array(batch.texts, object), np.array(batch.labels, object)
    hashes = np.array([zlib.crc32(text.strip().encode(errors="replace")) for text in texts])
    held = hashes % _HELD_OUT_ONE_IN == 0
    candidate = copy.copy(base)  # an update replaces a model's state, and never changes it
    if any(text.strip() for text in texts[~held]):
        candidate.partial_fit(texts[~held], source="rehearsal")
    return judge(candidate, champion, list(texts[held]), list(labels[held]), metric)
