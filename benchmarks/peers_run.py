"""The peers on given vectors, in BERTopic's own environment.

Each line of input names a folder with a job in it. One process does them all, since UMAP takes most
of a minute to compile.
"""

import json
import sys
from pathlib import Path

import numpy as np
from bertopic import BERTopic
from evoc import EVoC
from sklearn.cluster import KMeans
from sklearn.preprocessing import normalize


def without_outliers(labels, vectors):
    """Move each outlier to its nearest centroid, which raises the peers' scores."""
    centres = normalize([vectors[labels == n].mean(axis=0) for n in range(labels.max() + 1)])
    return np.where(labels < 0, (vectors @ centres.T).argmax(axis=1), labels)


def run(vectors, texts, k, seed):
    topics = BERTopic()
    topics.umap_model.random_state = seed
    clusters, _ = topics.fit_transform(texts, vectors)
    reduced = topics.umap_model.embedding_
    layers = EVoC(random_state=seed).fit(vectors).cluster_layers_
    return {
        "names": [
            ", ".join(word for word, _ in topics.get_topic(n)[:4]) for n in range(max(clusters) + 1)
        ],
        "UMAP + k-means": KMeans(k, n_init=5, random_state=seed).fit_predict(reduced),
        "BERTopic": without_outliers(np.array(clusters), vectors),
        "EVoC": [without_outliers(layer, vectors) for layer in layers if layer.max() >= 0],
    }


for line in sys.stdin:
    folder = Path(line.strip())
    job = json.loads((folder / "job.json").read_bytes())
    np.savez(folder / "out.npz", **run(np.load(folder / "in.npy"), **job))
    print("done", flush=True)
