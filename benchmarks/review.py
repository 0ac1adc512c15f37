"""Let the labels answer a review, and rewrite the table of docs/correcting.md. It can be resumed.

python benchmarks/review.py
"""

import copy
from collections import Counter

import numpy as np
import pandas as pd
from processes import kept
from runs import FEEDBACK, corpus_of, scored
from tables import publish

from covey import TextClusterer
from covey.experiments.fingerprint import code_hash
from covey.reading.catalog import catalog


def reviewed(name: str) -> dict[str, float]:
    """The answer is yes if the commonest label among the texts shown is the same on both sides."""
    corpus, random = corpus_of(name), np.random.default_rng(0)
    label_of = dict(zip(corpus.texts, corpus.labels, strict=True))
    fitted = TextClusterer().fit(corpus.texts)

    def accuracy_after(wrong: float) -> list[float]:
        model, before_each = copy.copy(fitted), []

        def ask(*sides: list[str]) -> bool:
            before_each.append(model.labels_)
            left, right = (Counter(filter(None, map(label_of.get, side))) for side in sides)
            same = bool(left and right) and max(left, key=left.get) == max(right, key=right.get)
            return same != (random.random() < wrong)

        model.review(corpus.texts, ask, limit=50)
        labels = before_each + [model.labels_] * 51
        return [scored(corpus, labels[answers])["acc"] for answers in (0, 20, 50)]

    titles = "No answers", "20 answers", "50 answers", "50, one in ten wrong"
    return dict(zip(titles, [*accuracy_after(0), accuracy_after(0.1)[-1]], strict=True))


if __name__ == "__main__":
    code = code_hash("covey.estimator.clusterer", "covey.methods.diffusion")
    for table, names in {"review": catalog(), "review-feedback": FEEDBACK}.items():
        rows = pd.DataFrame(
            {n: kept("review", [n, code], lambda n=n: reviewed(n)) for n in names}
        ).T
        rows.loc["mean"] = rows.mean()
        publish("correcting.md", table, rows.rename_axis("ACC in %"))
