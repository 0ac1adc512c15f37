"""Tables about texts: a corpus's statistics, and where two runs disagree."""

import re
from collections import Counter
from collections.abc import Mapping

import pandas as pd

from covey.compute.arrays import Array
from covey.metrics.agreement import placed_rightly
from covey.reading.dataset import LabelledTexts
from covey.text.words import WORD, fold


def statistics(corpora: Mapping[str, LabelledTexts]) -> pd.DataFrame:
    """Return each corpus's documents, classes, distinct words and mean words per document."""
    rows = []
    for name, corpus in corpora.items():
        words = Counter(word for text in corpus.texts for word in re.findall(WORD, fold(text)))
        size, classes = len(corpus.texts), len(set(corpus.labels) - {""})
        rows.append([name, size, classes, len(words), round(words.total() / size, 2)])
    titles = ["dataset", "documents", "classes", "vocabulary", "mean_words"]
    return pd.DataFrame(rows, columns=titles)


def disagreements(corpus: LabelledTexts, clusterings: Mapping[str, Array]) -> pd.DataFrame:
    """Return the labelled texts that only some clusterings place rightly, and name those."""
    table = pd.DataFrame({"label": corpus.labels, "text": corpus.texts})
    labelled = (table["label"] != "").to_numpy()
    table = table[labelled]
    labels = list(table["label"])
    is_right = pd.DataFrame(
        {name: placed_rightly(labels, clusters[labelled]) for name, clusters in clusterings.items()}
    )
    table.insert(0, "right", [" + ".join(is_right.columns[row]) for row in is_right.to_numpy()])
    return table[(is_right.nunique(axis=1) > 1).to_numpy()].rename_axis("row").reset_index()
