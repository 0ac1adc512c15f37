"""Measure assigning and updating, and rewrite the tables of docs/updating.md.

    python benchmarks/updates.py quality many speed

Run `speed` on an otherwise idle machine.
"""

import argparse
import copy
import os
import time
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from tables import publish

from covey import TextClusterer
from covey.encoders.load import DEFAULT_ENCODER
from covey.encoders.original import load_original
from covey.metrics.agreement import label_scores
from covey.reading.dataset import Dataset, load_dataset


def held_out_run(name: str, seed: int) -> dict[str, float]:
    """Fit without a tenth of the texts and a fifth of the classes, then bring them in."""
    corpus, random = load_dataset(Dataset(name)), np.random.default_rng(seed)
    texts, labels = np.array(corpus.texts, object), np.array(corpus.labels, object)
    classes = np.unique(labels)
    unknown = np.isin(labels, random.permutation(classes)[: len(classes) // 5])
    held = (random.random(len(texts)) < 0.1) & ~unknown
    first = ~held & ~unknown

    def ami(rows: np.ndarray, model: TextClusterer) -> float:
        return 100 * label_scores(labels[rows], model.predict(texts[rows]))["ami"]

    model = TextClusterer(random_state=seed).fit(texts[first])
    answers = model.assign(texts[held])
    usual = pd.Series(labels[first]).groupby(model.labels_).agg(lambda group: group.mode()[0])
    right = usual[answers["cluster"]].to_numpy() == labels[held]
    order = np.argsort(answers["confidence"].to_numpy(), kind="stable")
    row = {
        "AMI of assigned texts": ami(held, model),
        "AMI of the same in a fit that had them": ami(
            held, TextClusterer(random_state=seed).fit(texts[~unknown])
        ),
        "% right in the least sure third": 100 * right[order[: len(order) // 3]].mean(),
        "% right in the surest third": 100 * right[order[-len(order) // 3 :]].mean(),
        "% of known classes flagged novel": 100 * answers["novel"].mean(),
        "% of unknown classes flagged novel": 100 * model.assign(texts[unknown])["novel"].mean(),
    }
    changed, everything = 0, np.ones(len(texts), bool)
    for batch in np.array_split(random.permutation(np.flatnonzero(~first)), 10):
        names = model.model_.names
        changed += len(names.items() - model.partial_fit(texts[batch]).model_.names.items())
    return row | {
        "Ids or names changed by ten updates": float(changed),
        "AMI after ten updates": ami(everything, model),
        "AMI of a full refit": ami(everything, TextClusterer(random_state=seed).fit(texts)),
    }


def quality() -> None:
    columns = {
        name: pd.DataFrame(held_out_run(name, seed) for seed in range(3)).mean()
        for name in ("banking77", "gnews_t")
    }
    publish("updating.md", "quality", pd.DataFrame(columns).rename_axis("Mean of three seeds"))


def long_run(name: str, rows: int, first: int, seed: int) -> dict[str, float]:
    """Fit on the `first` of some random rows, and take the others in as 30 updates."""
    corpus = load_dataset(Dataset(name))
    chosen = np.random.default_rng(seed).permutation(len(corpus.texts))[:rows]
    texts, labels = (np.array(column, object)[chosen] for column in (corpus.texts, corpus.labels))
    model = TextClusterer(random_state=seed).fit(texts[:first])
    start = model.n_clusters_
    for batch in np.array_split(texts[first:], 30):
        model.partial_fit(batch)
    refit = TextClusterer(random_state=seed).fit(texts)
    return {
        "Subjects at first": start,
        "After 30 updates": model.n_clusters_,
        "In a refit": refit.n_clusters_,
        "AMI after 30 updates": 100 * label_scores(labels, model.predict(texts))["ami"],
        "AMI of the refit": 100 * label_scores(labels, refit.labels_)["ami"],
    }


def many() -> None:
    cases = [("banking77", 4000, 1000), ("banking77", 8000, 2000), ("banking77", 4000, 300)]
    cases += [("gnews_t", 4000, 1000), ("stackoverflow", 4000, 1000)]
    rows = {
        f"{name}, from {first:,} rows to {rows:,}": pd.DataFrame(
            long_run(name, rows, first, seed) for seed in range(2)
        ).mean()
        for name, rows, first in cases
    }
    publish("updating.md", "many", pd.DataFrame(rows).T.rename_axis("Mean of two seeds"))


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def speed() -> None:
    os.environ["COVEY_VECTOR_CACHE_MB"] = "0"
    old, new = (
        load_dataset(Dataset("stackoverflow")).texts,
        load_dataset(Dataset("banking77", rows=1200)).texts,
    )
    model, original = TextClusterer().fit(old), load_original(DEFAULT_ENCODER).model
    copy.copy(model).partial_fit(new[1000:])  # loads the compiled code
    rows = {
        "Add 1,000 texts to 20,000": seconds(lambda: copy.copy(model).partial_fit(new[:1000])),
        "Refit on the 21,000": seconds(lambda: TextClusterer().fit(old + new[:1000])),
        **{
            title: np.median([seconds(partial(work, [text])) for text in new[:200]])
            for title, work in (
                ("`predict` one text", model.predict),
                ("Encode one text with sentence-transformers", original.encode),
            )
        },
    }
    table = pd.DataFrame({"Milliseconds": pd.Series(rows) * 1000}).rename_axis("In process, warm")
    publish("updating.md", "speed", table)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="+", choices=["quality", "many", "speed"])
    for part in parser.parse_args().parts:
        globals()[part]()
