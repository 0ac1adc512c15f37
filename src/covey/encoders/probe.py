"""Tell encoders apart by their vectors for a few fixed texts."""

from base64 import b64decode, b64encode
from dataclasses import dataclass

import numpy as np

from covey.compute.arrays import Array, unit_rows

# Saved models hold the vectors of these texts, so they can never change.
_SENTENCES = [
    "The courier left my parcel at the wrong house.",
    "Interest rates rose again, and shares fell by 3%.",
    "Enzymes speed up the chemical reactions in a cell.",
    "Wo kann ich mein Passwort ändern?",
]
#: The last text changes its subject every hundred words, so it shows how far an encoder reads.
PROBE_TEXTS = [*_SENTENCES, " ".join(sentence for sentence in _SENTENCES for _ in range(12))]
_ROUNDING = 0.002  # what float16 can add to the distance between two vectors of length 1


@dataclass(frozen=True)
class Profile:
    """What a sentence-transformers model is, apart from any export of it.

    `revision` is None for a folder. `probes` holds the probe for each of the two prompts.
    """

    revision: str | None
    default_prompt: str
    clustering_prompt: str
    probes: dict[str, str]


def probe_from(vectors: Array) -> str:
    """Return the directions of an encoder's vectors for `PROBE_TEXTS`, as text."""
    return b64encode(unit_rows(vectors).astype("<f2").tobytes()).decode()


def vectors_in(probe: str) -> Array:
    """Undo `probe_from`."""
    return np.frombuffer(b64decode(probe), "<f2").reshape(len(PROBE_TEXTS), -1).astype(np.float32)


def agree(expected: str, actual: str, tolerance: float) -> bool:
    """Say whether no vector has moved by over `tolerance` times the spread of the vectors.

    The spread is the yardstick because some models' vectors all point nearly the same way.
    """
    before, after = vectors_in(expected), vectors_in(actual)
    if before.shape != after.shape:
        return False
    spread = np.linalg.norm(before - before.mean(axis=0), axis=1).mean()
    return bool(np.linalg.norm(after - before, axis=1).max() <= tolerance * spread + _ROUNDING)
