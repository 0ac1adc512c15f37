"""The peers on given vectors. Runs in BERTopic's own environment: python THIS IN OUT K SEED."""

import json
import sys
from pathlib import Path

import numpy as np
from bertopic import BERTopic
from evoc import EVoC
from sklearn.cluster import KMeans
from sklearn.preprocessing import normalize

vectors, k, seed = np.load(sys.argv[1]), int(sys.argv[3]), int(sys.argv[4])
texts = json.loads(Path(sys.argv[1]).with_suffix(".json").read_bytes())


def without_outliers(labels):
    """Move each outlier to its nearest centroid, which raises the peers' scores."""
    centres = normalize([vectors[labels == n].mean(axis=0) for n in range(labels.max() + 1)])
    return np.where(labels < 0, (vectors @ centres.T).argmax(axis=1), labels)


topics = BERTopic()
topics.umap_model.random_state = seed
found, _ = topics.fit_transform(texts, vectors)
np.savez(
    sys.argv[2],
    names=[", ".join(word for word, _ in topics.get_topic(n)[:4]) for n in range(max(found) + 1)],
    **{
        "UMAP + k-means": KMeans(k, n_init=5, random_state=seed).fit_predict(
            topics.umap_model.embedding_
        ),
        "BERTopic": without_outliers(np.array(found)),
        "EVoC": without_outliers(EVoC(random_state=seed).fit_predict(vectors)),
    },
)
