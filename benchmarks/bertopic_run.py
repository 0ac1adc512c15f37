"""Default BERTopic from CSV to CSV. Runs in BERTopic's own environment: python THIS IN OUT."""

import sys

import pandas as pd
from bertopic import BERTopic

table = pd.read_csv(sys.argv[1], dtype=str, keep_default_na=False)
table["cluster"], _ = BERTopic().fit_transform(table["text"].tolist())
table.to_csv(sys.argv[2], index=False)
