"""Measure the default method's accuracy, and rewrite the tables of docs/accuracy.md.

    python benchmarks/accuracy.py k_given k_chosen variations guidance effort names
    python benchmarks/accuracy.py ablations savings

Each finished cell is kept in .work/accuracy, so an interrupted run carries on where it stopped.
"""

import argparse
import re
from pathlib import Path

import numpy as np
import pandas as pd
from inputs import corpus_of as sample_of
from processes import HERE
from runs import FEEDBACK, SEEDS, corpus_of, covey_run, name_of_class, peers_run, with_mean
from tables import publish

from covey import TextClusterer
from covey.compute.arrays import unit_rows
from covey.encoders.load import DEFAULT_ENCODER, encode
from covey.metrics.agreement import label_scores
from covey.reading.catalog import catalog
from covey.reading.dataset import LabelledTexts

PAGE = "accuracy.md"
#: High effort on the whole catalog would take many hours on two cores.
EFFORT_CASES = (
    *("banking77", "tweet", "stackoverflow-3000"),
    *("searchsnippets-3000", "biomedical-3000", "gnews_t-3000"),
)
ABLATIONS = {
    "The default": {},
    "No words in the graph": {"word_weight": 0.0},
    "No hub penalty": {"hub_penalty": 0.0},
    "No diffusion": {"rounds": 0},
    "Always 12 rounds": {"rounds": 12, "variance_left": 0.0},
    "Always exponent 0.6": {"merge_exponent": 0.6},
    "No refinement": {"refine_rounds": 0},
}


def peers_means(name: str, arguments: argparse.Namespace) -> dict[str, pd.Series]:
    seeds = SEEDS[: arguments.peer_seeds]
    runs = [peers_run(corpus_of(name), seed, arguments.env)["scores"] for seed in seeds]
    return {peer: pd.DataFrame(run[peer] for run in runs).mean() for peer in runs[0]}


def k_given(arguments: argparse.Namespace) -> None:
    rows = {}
    for name in arguments.corpora:
        corpus = corpus_of(name)
        scores = [covey_run(corpus, seed)["acc"] for seed in SEEDS]
        rows[name] = {
            "k-means": np.mean([covey_run(corpus, s, method="avg-sbert")["acc"] for s in SEEDS]),
            "UMAP + k-means": peers_means(name, arguments)["UMAP + k-means"]["acc"],
            "Covey": np.mean(scores),
            **{f"seed {seed}": acc for seed, acc in zip(SEEDS, scores, strict=True)},
        }
    publish(PAGE, "k-given", with_mean(rows))


def k_chosen(arguments: argparse.Namespace) -> None:
    for table, corpora in (("feedback", FEEDBACK), ("k-chosen", arguments.corpora)):
        rows = {}
        for name in corpora:
            peers = peers_means(name, arguments)
            run = pd.DataFrame(covey_run(corpus_of(name), s, give_k=False) for s in SEEDS).mean()
            level = "theme_" if run["theme_ami"] > run["ami"] else ""
            rows[name] = {
                "BERTopic": peers["BERTopic"]["ami"],
                "EVoC": peers["EVoC"]["ami"],
                "Covey": run[f"{level}ami"],
                "Found: BERTopic": peers["BERTopic"]["found"],
                "Found: EVoC": peers["EVoC"]["found"],
                "Found: Covey": run[f"{level}found"],
                "Subjects": f"{run['ami']:.1f} ({run['k']:.0f})",
                "Themes": f"{run['theme_ami']:.1f} ({run['theme_k']:.0f})",
                "Classes": str(corpus_of(name).cluster_count("classes")),
            }
        publish(PAGE, table, with_mean(rows))


def ablations(arguments: argparse.Namespace) -> None:
    rows = {}
    for title, parameters in ABLATIONS.items():
        runs = pd.DataFrame({n: covey_run(corpus_of(n), **parameters) for n in arguments.corpora}).T
        change = runs["acc"] - [covey_run(corpus_of(name))["acc"] for name in arguments.corpora]
        rows[title] = {"ACC": runs["acc"].mean(), "AMI": runs["ami"].mean()}
        if parameters:
            rows[title]["Largest loss"] = f"{change.idxmin()} {change.min():+.1f}"
            rows[title]["Largest gain"] = f"{change.idxmax()} {change.max():+.1f}"
    publish("diffusion.md", "ablations", pd.DataFrame(rows).T.rename_axis("Variant"))


def varied(corpus: LabelledTexts) -> dict[str, LabelledTexts]:
    table = pd.DataFrame({"text": corpus.texts, "label": corpus.labels}).sample(
        frac=1, random_state=0
    )
    rank, place = table["label"].factorize()[0], table.groupby("label").cumcount()
    parts = {
        "300 texts": table[:300],
        "2,000 texts": table[:2000],
        "A third of the classes": table[rank < max(2, (rank.max() + 1) // 3)][:3000],
        "Balanced, 40 a class": table[place < 40],
        "Skewed, 600 / rank": table[place < 600 / (1 + rank)],
    }
    return {
        title: LabelledTexts(list(part["text"]), list(part["label"]))
        for title, part in parts.items()
    }


def variations(arguments: argparse.Namespace) -> None:
    rows = []
    for name in arguments.corpora:
        for title, corpus in varied(corpus_of(name)).items():
            plain, default = (
                covey_run(corpus, method=m)["acc"] for m in ("avg-sbert", "diffusion")
            )
            free = covey_run(corpus, give_k=False)
            best_ami = max(free["ami"], free["theme_ami"])
            rows.append([title, plain, default, 100.0 * (default > plain - 1), best_ami])
    titles = ["k-means ACC", "Covey ACC", "% within 1 or ahead", "AMI, no k"]
    table = pd.DataFrame(rows, columns=["Variation", *titles]).groupby("Variation", sort=False)
    publish(PAGE, "variations", table.mean())


def guidance(arguments: argparse.Namespace) -> None:
    corpus, rows = corpus_of("banking77"), {}
    labels = pd.Series(corpus.labels)
    for title, k in (("77", 77), ("chosen", None)):
        scores = []
        for seed in SEEDS:
            shown = labels.index.isin(labels.groupby(labels).sample(5, random_state=seed).index)
            model = TextClusterer(n_clusters=k, random_state=seed)
            scores.append(
                [
                    100
                    * label_scores(
                        labels[~shown], model.fit_predict(corpus.texts, examples=examples)[~shown]
                    )["acc"]
                    for examples in (None, labels.where(shown))
                ]
            )
        rows[title] = dict(zip(["Unguided", "Guided"], np.mean(scores, axis=0), strict=True))
    publish(PAGE, "guidance", pd.DataFrame(rows).T.rename_axis("k"))


def effort(arguments: argparse.Namespace) -> None:
    rows = {}
    for name in EFFORT_CASES:
        corpus = sample_of(name) if "-" in name else corpus_of(name)
        runs = {"normal": covey_run(corpus), "high": covey_run(corpus, effort="high")}
        rows[name] = {
            f"{score.upper()}, {level}": run[score]
            for score in ("acc", "ami")
            for level, run in runs.items()
        }
        print(name, rows[name], flush=True)
    publish(PAGE, "effort", with_mean(rows))


def savings(arguments: argparse.Namespace) -> None:
    """Try what large corpora get on real ones, by halving the sample."""
    rows, novel = {}, {}
    for name in ("stackoverflow", "biomedical", "20ng", "banking77"):
        corpus = corpus_of(name)
        half = {"budget": 0, "sample": len(corpus.texts) // 2}
        settings = {
            "All encoded": {"budget": 0},
            "Estimates": {"budget": len(corpus.texts) * 3 // 8},
            "Half fitted": half | {"sure_lead": 9.0},
            "Half fitted, shortcut": half,
        }
        runs = {
            title: pd.DataFrame(covey_run(corpus, seed, **saving) for seed in SEEDS).mean()
            for title, saving in settings.items()
        }
        rows[name] = {title: "{acc:.1f} / {ami:.1f}".format(**run) for title, run in runs.items()}
        novel[name] = {title: flagged(corpus, saving) for title, saving in settings.items()}
    publish("scale.md", "savings", pd.DataFrame(rows).T.rename_axis("ACC / AMI"))
    publish("scale.md", "novel", pd.DataFrame(novel).T.rename_axis("Known / unknown"))


def flagged(corpus: LabelledTexts, parameters: dict) -> str:
    """Fit without a fifth of the classes, and say how much of them and of the others is novel."""
    texts, random = np.array(corpus.texts, object), np.random.default_rng(0)
    classes = random.permutation(np.unique(corpus.labels))
    unknown = np.isin(corpus.labels, classes[: len(classes) // 5])
    held = random.random(len(texts)) < 0.05
    model = TextClusterer(method_params=parameters).fit(texts[~held & ~unknown])
    shares = (model.assign(texts[held & part])["novel"].mean() for part in (~unknown, unknown))
    return " / ".join(f"{100 * share:.0f}" for share in shares)


def names(arguments: argparse.Namespace) -> None:
    rows, examples = {}, []
    for name in ("banking77", "stackoverflow", "20ng"):
        corpus = corpus_of(name)
        model = TextClusterer().fit(corpus.texts)
        table = pd.DataFrame(
            {
                "Covey": name_of_class(
                    corpus, model.assign(corpus.texts)["cluster_name"].to_numpy()
                ),
                "BERTopic": peers_run(corpus, 0, arguments.env)["names"],
            }
        )
        truth = unit_rows(encode(DEFAULT_ENCODER, [re.sub(r"[\W_]", " ", n) for n in table.index]))
        rows[name] = {
            program: 100
            * float((unit_rows(encode(DEFAULT_ENCODER, list(given))) * truth).sum(axis=1).mean())
            for program, given in table.items()
        }
        examples.append(table[:: len(table) // 5][:5])
    publish(PAGE, "name-likeness", pd.DataFrame(rows).T.rename_axis("Corpus"))
    publish(PAGE, "names", pd.concat(examples).rename_axis("Class"))


def main() -> None:
    parts = {
        part.__name__: part
        for part in (k_given, k_chosen, ablations, variations, guidance, effort, savings, names)
    }
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--corpora", nargs="+", default=list(catalog()))
    parser.add_argument("--peer-seeds", type=int, default=1, choices=[1, 2, 3])
    parser.add_argument("--env", type=Path, default=HERE / ".venv", help="BERTopic's environment")
    arguments = parser.parse_args()
    for name in arguments.parts:
        parts[name](arguments)


if __name__ == "__main__":
    main()
