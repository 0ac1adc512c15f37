"""Planted corpora and a tiny encoder, shared by the tests."""

import csv
import zlib
from pathlib import Path

import numpy as np

from covey.encoders.probe import PROBE_TEXTS

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared" / "data"

SUBJECTS = {
    "cooking": "oven flour butter dough recipe sugar pastry simmer garlic onion",
    "football": "goal striker referee league penalty keeper stadium match coach tackle",
    "space": "orbit rocket planet galaxy telescope comet lunar astronaut nebula satellite",
    "banking": "loan mortgage deposit savings credit cheque overdraft banker debt cashier",
}


def planted(subjects=("cooking", "football", "space"), each=30, seed=0, sentences=2):
    """Return texts and labels in which each subject has words of its own."""
    random = np.random.default_rng(seed)
    texts, labels = [], []
    for subject in subjects:
        words = SUBJECTS[subject].split()
        for _ in range(each):
            parts = (" ".join(random.choice(words, 4, replace=False)) for _ in range(sentences))
            texts.append(" ".join(f"The {part} today." for part in parts))
            labels.append(subject)
    return texts, labels


def hashing_encoder(texts):
    """A bag of random word vectors: quick, and good enough for planted subjects."""

    def vector(word):
        return np.random.default_rng(zlib.crc32(word.encode())).normal(size=48)

    return np.array(
        [sum(map(vector, text.lower().replace(".", " ").split() or "-")) for text in texts]
    )


class RecordingEncoder:
    """Notes the texts that it encodes, other than the fixed ones by which a model knows it."""

    def __init__(self, encoder=hashing_encoder):
        self.encoder, self.texts = encoder, []

    def encode(self, texts):
        self.texts += [text for text in texts if text not in PROBE_TEXTS]
        return self.encoder(texts)


def write_rows(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def read_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
