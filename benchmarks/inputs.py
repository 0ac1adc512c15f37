"""The files that the speed benchmark runs on."""

import numpy as np

from covey.reading.dataset import Dataset, LabelledTexts, load_dataset


def corpus_of(case: str) -> LabelledTexts:
    """Return NAME whole, or NAME-N: N of its rows, or N spliced texts if it has fewer."""
    name, _, rows = case.partition("-")
    whole = load_dataset(Dataset(name))
    if int(rows or 0) > len(whole.texts):
        return spliced(whole, int(rows))
    return load_dataset(Dataset(name, rows=int(rows))) if rows else whole


def spliced(corpus: LabelledTexts, count: int) -> LabelledTexts:
    """Make distinct texts, each the first half of one text and the second of one of its class."""
    random, words = np.random.default_rng(0), [text.split() for text in corpus.texts]
    labels = np.array(corpus.labels)
    kin = {label: np.flatnonzero(labels == label) for label in set(corpus.labels)}
    made: dict[str, str] = {}
    while len(made) < count:
        label = corpus.labels[row := random.integers(len(words))]
        first, second = words[row], words[kin[label][random.integers(len(kin[label]))]]
        made.setdefault(" ".join(first[: len(first) // 2] + second[len(second) // 2 :]), label)
    return LabelledTexts(list(made), list(made.values()))
