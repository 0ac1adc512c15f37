"""Rewrite the tables and figures of docs/papers.md from the experiments. Run: make papers"""

import re
import shutil

import pandas as pd
from tables import DOCS, publish

PAGE, RESULTS = "papers.md", DOCS.parent / "papers/results/experiments"
QUOTED_WORDS = 12
SHORT = ["tweet", "gnews_t", "gnews_s", "gnews_ts"]

# The papers' own figures, in %.
#: Table 1 of each: documents, classes, vocabulary and mean length.
CORPORA = {
    "tweet": (2472, 89, 5098, 8.56),
    "gnews_t": (11109, 152, 8111, 6.23),
    "gnews_s": (11109, 152, 18478, 22.2),
    "gnews_ts": (11109, 152, 19672, 28.43),
    "reuters": (7316, 10, 27792, 141),
    "20ng": (18612, 20, 55970, 245),
}
#: IDRL's Tables 2 to 5: Micro- and Macro-F1 at 30, 50, 70 and 90%.
CLASSIFICATION = {
    "tweet": {
        "idrl": "68.44 64.50 71.28 67.91 72.32 69.58 72.82 70.26",
        "sif": "61.99 59.67 62.82 60.15 63.74 61.47 65.82 64.18",
        "word2vec": "52.87 47.28 54.77 49.19 56.62 50.48 60.72 54.08",
    },
    "gnews_t": {
        "idrl": "67.36 63.43 69.56 66.32 70.67 67.85 70.94 67.48",
        "sif": "59.91 56.11 60.47 56.95 60.37 56.93 60.24 56.89",
        "word2vec": "63.73 59.67 65.46 61.54 65.06 61.13 65.28 61.03",
    },
    "gnews_s": {
        "idrl": "59.81 56.17 61.93 57.47 62.71 58.36 64.36 59.91",
        "sif": "59.88 55.59 60.19 55.97 59.93 55.76 60.18 56.04",
        "word2vec": "54.98 47.99 55.69 48.56 56.16 49.26 57.31 50.43",
    },
    "gnews_ts": {
        "idrl": "60.60 52.38 62.91 55.90 64.83 59.30 65.70 60.90",
        "sif": "50.51 45.52 51.06 46.17 51.61 46.48 51.27 46.04",
        "word2vec": "59.54 53.58 60.25 53.92 60.64 54.22 61.97 55.98",
    },
}
#: KCG's Tables 3 and 4: AMI / ACC on reuters, then on 20ng.
CLUSTERING = {
    "kcg": ("58.4 / 56.3", "53.0 / 47.4"),
    "tfidf": ("45.6 / 35.0", "41.7 / 33.7"),
    "lsi": ("40.0 / 42.0", "39.8 / 32.3"),
    "lpp": ("42.6 / 33.1", "51.5 / 11.7"),
    "nmf": ("43.8 / 49.6", "45.3 / 31.9"),
    "lda": ("50.3 / 54.9", "28.8 / 37.2"),
    "word2vec": ("41.3 / -", "37.6 / -"),
    "doc2vec": ("47.1 / -", "27.5 / -"),
    "d2c": ("53.4 / -", "49.3 / -"),
    "avg-glove": ("37.1 / 38.5", "21.0 / 21.7"),
    "avg-bert": ("42.6 / 47.1", "40.5 / 41.9"),
    "avg-sbert": ("52.4 / 51.4", "45.1 / 44.1"),
    "co-occurrence-edges": ("52.4 / 50.0", "46.6 / 44.0"),
    "position-edges": ("55.0 / 49.1", "50.1 / 45.1"),
    "glove-nodes": ("43.1 / 45.5", "33.6 / 38.7"),
    "kcg-bert": ("54.0 / 52.1", "42.1 / 43.3"),
    "vgae": ("53.3 / 53.1", "48.1 / 43.1"),
    "gae": ("48.4 / 52.3", "49.3 / 41.4"),
    "ae": ("55.0 / 53.7", "48.7 / 41.7"),
}


def pair(first: float, second: float) -> str:
    return f"{first:.1f} / {second:.1f}"


def with_interval(row: pd.Series, metric: str) -> str:
    interval = row.get(f"{metric}_ci95")
    return f"{100 * row[metric]:.1f}" + (f" ± {100 * interval:.1f}" if pd.notna(interval) else "")


def scores(experiment: str, *metrics: str, columns: str = "dataset") -> pd.DataFrame:
    """Return methods x `columns`, with the metrics side by side in each cell."""
    board = pd.read_csv(RESULTS / experiment / "leaderboard.csv")
    board["cell"] = [
        " / ".join(with_interval(row, metric) for metric in metrics) for _, row in board.iterrows()
    ]
    rows = ["dataset", "method"] if columns != "dataset" else "method"
    table = board.pivot_table("cell", rows, columns, "first", sort=False)
    return table.rename_axis(columns=None)


def corpora() -> None:
    parts = (RESULTS / name / "corpora.csv" for name in ("short-clustering", "long-clustering"))
    ours = pd.concat(map(pd.read_csv, parts)).set_index("dataset").astype(object)
    for name, stated in CORPORA.items():
        ours.loc[name] = [f"{a:,g} ({b:,g})" for a, b in zip(ours.loc[name], stated, strict=True)]
    publish(PAGE, "corpora", ours)


def classification() -> None:
    everything = scores("short-classification", "micro_f1", "macro_f1", columns="train_share")
    for name in SHORT:
        table = everything.loc[name].rename(columns="{:.0%}".format)
        for method, line in CLASSIFICATION[name].items():
            values = list(map(float, line.split()))
            table.loc[f"*paper: {method}*"] = list(
                map(pair, values[::2], values[1::2], strict=True)
            )
        publish(PAGE, f"classification-{name}", table.rename_axis(name))


def beside_the_paper(experiment: str) -> None:
    table = scores(experiment, "ami", "acc")
    for place, name in enumerate(["reuters", "20ng"]):
        stated = [CLUSTERING.get(method, ("", ""))[place] for method in table.index]
        table.insert(2 * place + 1, f"*paper: {name}*", stated)
    publish(PAGE, experiment, table)


def disagreements() -> None:
    """Count each pattern, and quote one post of each from the class that the paper takes."""
    folder = RESULTS / "kcg-ablations"
    tables = {
        name: pd.read_csv(folder / f"disagreements-{name}.csv")
        for name in ("reuters-2500", "20ng-2500")
    }
    counts = pd.DataFrame({name: table["right"].value_counts() for name, table in tables.items()})
    publish(PAGE, "disagreements", counts.astype("Int64").rename_axis("Placed rightly only by"))
    posts = tables["20ng-2500"].query("label == 'comp.sys.mac.hardware'").groupby("right").first()
    starts = [" ".join(re.findall(r"[\w']+", text)[:QUOTED_WORDS]) + " …" for text in posts["text"]]
    examples = pd.DataFrame({"Row": posts["row"], "The post's start": starts})
    publish(PAGE, "disagreement-examples", examples.rename_axis("Placed rightly only by"))


def copy_charts(*experiments: str) -> None:
    for experiment in experiments:
        shutil.copy(RESULTS / experiment / "chart.png", DOCS / "figures" / f"{experiment}.png")


def idrl() -> None:
    classification()
    for experiment in ("short-clustering", "idrl-pretrained", "idrl-departures"):
        publish(PAGE, experiment, scores(experiment, "acc", "nmi"))
    publish(PAGE, "idrl-no-k", scores("idrl-no-k", "ami", "acc"))
    publish(PAGE, "short-spectral", scores("short-clustering", "spectral_acc"))
    copy_charts("short-clustering", "idrl-k")
    copy_charts("idrl-dimension-classification", "idrl-dimension-clustering")


def kcg() -> None:
    for experiment in ("long-clustering", "long-samples", "kcg-ablations"):
        beside_the_paper(experiment)
    for experiment in ("kcg-departures", "kcg-keywords"):
        publish(PAGE, experiment, scores(experiment, "ami", "acc"))
    groupings = [
        scores(name, "kmeans_ami", "spectral_ami") for name in ("long-clustering", "long-samples")
    ]
    publish(PAGE, "long-groupings", groupings[0])
    publish(PAGE, "sample-groupings", groupings[1])
    disagreements()
    copy_charts("long-clustering")


if __name__ == "__main__":
    corpora()
    idrl()
    kcg()
