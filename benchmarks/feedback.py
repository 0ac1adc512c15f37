"""Measure what matters on real feedback, and rewrite those tables of docs/accuracy.md.

python benchmarks/feedback.py steadiness second_subjects ignoring
"""

import argparse
from itertools import combinations

import numpy as np
import pandas as pd
from runs import FEEDBACK, SEEDS, corpus_of, feedback_table, remembered_run, scored
from sklearn.metrics import adjusted_rand_score
from tables import publish

from covey import TextClusterer
from covey.reading.dataset import Dataset, LabelledTexts, load_dataset

PAGE = "accuracy.md"


def steadiness() -> None:
    """Fit three times, each with another seed and without another 2% of the rows."""

    def work() -> dict:
        runs = []
        for seed in SEEDS:
            kept = np.random.default_rng(seed).random(len(texts)) > 0.02
            model = TextClusterer(random_state=seed).fit(texts[kept])
            runs.append(pd.Series(model.labels_, texts.index[kept]))
        counts, shared = [run.nunique() for run in runs], pd.concat(runs, axis=1, join="inner")
        aris = [adjusted_rand_score(shared[a], shared[b]) for a, b in combinations(shared, 2)]
        return {
            "k": ", ".join(map(str, counts)),
            "Range of k, %": 100 * float(np.ptp(counts) / np.mean(counts)),
            "ARI": 100 * float(np.mean(aris)),
        }

    corpora = {name: corpus_of(name) for name in (*FEEDBACK, "tweet")}
    for name in ("banking77", "stackoverflow", "20ng"):
        corpora[f"{name}, 3,000 rows"] = load_dataset(Dataset(name, rows=3000))
    rows = {}
    for name, corpus in corpora.items():
        texts = pd.Series(corpus.texts)
        rows[name] = remembered_run([corpus.digest(), "steadiness"], "diffusion", work)
    publish(PAGE, "steadiness", pd.DataFrame(rows).T.rename_axis("Corpus"))


def _joined_pairs(name: str, seed: int) -> dict[str, float]:
    """Fit on most rows. Of the others, join pairs that differ in their class and their subject."""
    corpus = corpus_of(name)
    table = pd.DataFrame({"text": corpus.texts, "label": corpus.labels})
    table = table.sample(frac=1, random_state=seed)
    model = TextClusterer(random_state=seed).fit(table["text"][2000:])
    held = table[:2000].join(model.assign(table["text"][:2000]))
    single = held[(held["label"] != "") & (held["cluster_name"] != "No subject")]
    pairs = [
        (left, right)
        for left, right in zip(single[::2].itertuples(), single[1::2].itertuples(), strict=False)
        if left.label != right.label and left.cluster != right.cluster
    ]
    answers = model.assign([f"{left.text} {right.text}" for left, right in pairs])
    raised = (answers["cluster"].astype(str) + ";" + answers["other_clusters"]).str.split(";")
    both = [
        {str(a.cluster), str(b.cluster)} <= {*ids}
        for (a, b), ids in zip(pairs, raised, strict=True)
    ]
    has_second = held["other_clusters"] != ""
    return {
        "Two texts joined: both subjects are found": 100 * np.mean(both),
        "A text with one label gets a second subject": 100 * has_second[single.index].mean(),
        "A text with several labels gets one": 100 * has_second[held["label"] == ""].mean(),
    }


def second_subjects() -> None:
    columns = {
        name: pd.DataFrame(_joined_pairs(name, seed) for seed in SEEDS).mean()
        for name in ("banking77", "patients")
    }
    publish(PAGE, "second-subjects", pd.DataFrame(columns).rename_axis("% of cases"))


def ignoring() -> None:
    corpus, airline, rows = corpus_of("airlines"), feedback_table("airlines")["airline"], {}
    by_airline = LabelledTexts(corpus.texts, list(airline))
    for title, column in (("Default", None), ("`--ignore airline`", airline)):
        models = (TextClusterer(n_clusters=9, random_state=seed) for seed in SEEDS)
        runs = [model.fit(corpus.texts, ignore=column).labels_ for model in models]
        rows[title] = {
            "ACC": np.mean([scored(corpus, run)["acc"] for run in runs]),
            "AMI with the airline": np.mean([scored(by_airline, run)["ami"] for run in runs]),
        }
    publish(PAGE, "ignoring", pd.DataFrame(rows).T.rename_axis("k = 9"))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (steadiness, second_subjects, ignoring)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="+", choices=parts)
    for name in parser.parse_args().parts:
        parts[name]()
