"""A peer from CSV to CSV, in the peers' own environment: python THIS PEER IN OUT K."""

import sys

import pandas as pd

peer, source, target, k = sys.argv[1:]
table = pd.read_csv(source, dtype=str, keep_default_na=False)
texts = table["text"].tolist()
if peer == "BERTopic":
    from bertopic import BERTopic

    table["cluster"], _ = BERTopic().fit_transform(texts)
else:
    from sentence_transformers import SentenceTransformer

    vectors = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2").encode(texts)
    if peer == "EVoC":
        from evoc import EVoC

        table["cluster"] = EVoC().fit_predict(vectors)
    else:
        from sklearn.cluster import KMeans

        table["cluster"] = KMeans(int(k), random_state=0).fit_predict(vectors)
table.to_csv(target, index=False)
