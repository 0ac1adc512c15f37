"""Measure how well scores without labels rank the methods, and rewrite that in docs/pipeline.md.

python benchmarks/ranking.py
"""

from functools import partial

import pandas as pd
from inputs import corpus_of
from processes import kept
from runs import with_mean
from tables import publish

from covey import TextClusterer
from covey.experiments.yardstick import Yardstick
from covey.metrics.agreement import label_scores
from covey.metrics.label_free import coherence
from covey.reading.dataset import LabelledTexts

METHODS = ("diffusion", "avg-sbert", "tfidf", "lsi", "word2vec", "lda", "btm", "gsdmm")
SHORT = (
    *("tweet", "gnews_t", "gnews_s", "banking77"),
    *("stackoverflow", "searchsnippets", "biomedical", "agnews"),
)
CASES = (*(f"{name}-1000" for name in SHORT), "reuters-500", "20ng-500")


def scores(corpus: LabelledTexts, yardstick: Yardstick, method: str, k: int | None) -> dict:
    model = TextClusterer(method, k).fit(corpus.texts)
    return {
        "ami": label_scores(corpus.labels, model.labels_)["ami"],
        "Modularity": yardstick.score(model.labels_),
        "Coherence": coherence(corpus.texts, list(model.clusters_["keywords"])),
    }


def main() -> None:
    rows = {}
    for case in CASES:
        corpus, rows[case] = corpus_of(case), {}
        yardstick = Yardstick.of(corpus.texts)
        for title, k in (("k given", corpus.cluster_count("classes")), ("no k", None)):
            runs = pd.DataFrame(
                kept("ranking", [case, method, k], partial(scores, corpus, yardstick, method, k))
                for method in METHODS
            )
            agreement = runs.corr("spearman")["ami"].drop("ami")
            rows[case] |= {f"{name}, {title}": 100 * value for name, value in agreement.items()}
    publish("pipeline.md", "ranking", with_mean(rows).sort_index(axis=1, ascending=False))


if __name__ == "__main__":
    main()
