"""Run Covey and its peers on a labelled corpus, and score them. Each run is kept on disk."""

import subprocess
import tempfile
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from processes import HERE, bertopic_python, kept

from covey import TextClusterer
from covey.compute.arrays import unit_rows
from covey.disk.files import write_json
from covey.encoders.load import DEFAULT_ENCODER, encode
from covey.experiments.fingerprint import code_hash
from covey.methods.registry import module_of
from covey.metrics.agreement import label_scores
from covey.model.corpus import corpus_of as distinct_texts_of
from covey.reading.catalog import mirror_file
from covey.reading.dataset import Dataset, LabelledTexts, load_dataset

SEEDS = (0, 1, 2)
#: Not in the catalog: docs/accuracy.md says where they come from.
FEEDBACK = ("patients", "airlines", "insurance", "shop_chat")


def feedback_table(name: str) -> pd.DataFrame:
    path = mirror_file(name)
    if not (path and path.exists()):
        raise SystemExit(f"Set COVEY_DATA_MIRROR to a folder that holds {name}.jsonl.gz.")
    table = pd.read_json(path, lines=True, dtype=str, convert_dates=False)
    return table[table["text"].str.strip() != ""]


@cache
def corpus_of(name: str) -> LabelledTexts:
    """A row with several labels is clustered, and counts as unlabelled."""
    if name not in FEEDBACK:
        return load_dataset(Dataset(name))
    table = feedback_table(name)
    return LabelledTexts(list(table["text"]), ["" if "|" in n else n for n in table["label"]])


def scored(corpus: LabelledTexts, clusters: np.ndarray) -> dict[str, float]:
    """`found` is the % of classes of ten or more rows for which a cluster has an F1 of 0.5."""
    scores = {name: 100 * value for name, value in label_scores(corpus.labels, clusters).items()}
    labels = np.array(corpus.labels)
    shared = pd.crosstab(labels[labels != ""], clusters[labels != ""]).to_numpy()
    sizes = shared.sum(axis=1)
    best_f1 = (2 * shared / np.add.outer(sizes, shared.sum(axis=0))).max(axis=1)[sizes >= 10]
    found = 100 * float((best_f1 >= 0.5).sum() / max(1, len(best_f1)))
    return scores | {"k": len(set(clusters)), "found": found}


def remembered_run(key: list, method: str, work) -> dict:
    return kept("accuracy", [*key, code_hash(module_of(method), "covey.model.fitting.fit")], work)


def covey_run(corpus: LabelledTexts, seed=0, give_k=True, method="diffusion", **parameters) -> dict:
    """Return the subjects' scores, and the themes' under names that start with `theme_`."""

    def work() -> dict:
        k = corpus.cluster_count("classes") if give_k else None
        model = TextClusterer(method, k, seed, method_params=parameters).fit(corpus.texts)
        themes = scored(corpus, pd.factorize(model.clusters_["theme"])[0][model.labels_])
        return scored(corpus, model.labels_) | {f"theme_{n}": v for n, v in themes.items()}

    return remembered_run([corpus.digest(), seed, give_k, method, parameters], method, work)


def name_of_class(corpus: LabelledTexts, names: np.ndarray) -> dict[str, str]:
    """Return, for each class, the name of the cluster that holds most of it."""
    return pd.Series(names).groupby(corpus.labels).agg(lambda group: group.mode()[0]).to_dict()


@cache
def _peers_process(env: Path) -> subprocess.Popen:
    command = [bertopic_python(env), HERE / "peers_run.py"]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def peers_run(corpus: LabelledTexts, seed: int, env: Path) -> dict:
    """Return each peer's scores, with EVoC's for its best layer, and BERTopic's names."""

    def work() -> dict:
        distinct = distinct_texts_of(corpus.texts)
        with tempfile.TemporaryDirectory() as folder:
            vectors = unit_rows(encode(DEFAULT_ENCODER, distinct.texts))
            np.save(Path(folder, "in.npy"), vectors[distinct.place_of_row])
            job = {"texts": corpus.texts, "k": corpus.cluster_count("classes"), "seed": seed}
            write_json(Path(folder, "job.json"), job)
            print(folder, file=_peers_process(env).stdin, flush=True)
            _peers_process(env).stdout.readline()
            runs = dict(np.load(Path(folder, "out.npz")))
        names = name_of_class(corpus, runs.pop("names")[runs["BERTopic"]])
        layers = [scored(corpus, layer) for layer in runs.pop("EVoC")]
        scores = {peer: scored(corpus, clusters) for peer, clusters in runs.items()}
        return {"scores": scores | {"EVoC": max(layers, key=lambda s: s["ami"])}, "names": names}

    return kept("accuracy", [corpus.digest(), seed, "peers"], work)


def with_mean(rows: dict[str, dict]) -> pd.DataFrame:
    table = pd.DataFrame(rows).T.infer_objects()
    mean = table.mean(numeric_only=True).to_frame("mean").T
    return pd.concat([table, mean]).rename_axis("Corpus")
