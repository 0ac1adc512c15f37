"""Tables about texts: a corpus's statistics, and where two runs disagree."""

import re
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
        vocabulary, length = set(), 0
        for text in corpus.texts:
            words = re.findall(WORD, fold(text))
            vocabulary.update(words)
            length += len(words)
        size = len(corpus.texts)
        rows.append(
            [name, size, len(set(corpus.labels) - {""}), len(vocabulary), round(length / size, 2)]
        )
    return pd.DataFrame(
        rows, columns=["dataset", "documents", "classes", "vocabulary", "mean_words"]
    )


def disagreements(corpus: LabelledTexts, clusterings: Mapping[str, Array]) -> pd.DataFrame:
    """Return the labelled texts that one clustering places rightly and the other does not."""
    table = pd.DataFrame({"label": corpus.labels, "text": corpus.texts})
    labelled = (table["label"] != "").to_numpy()
    table = table[labelled]
    (first, one), (second, other) = (
        (name, placed_rightly(list(table["label"]), clusters[labelled]))
        for name, clusters in clusterings.items()
    )
    table.insert(0, "right", [first if right else second for right in one])
    return table[one != other].rename_axis("row").reset_index()
