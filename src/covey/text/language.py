"""Tell which languages a corpus is written in.

A corpus's language is an ISO 639-1 code, or several joined by "+" with the commonest first.
"""

import re
from collections.abc import Sequence

import pycld2

from covey.errors import CoveyError

ENGLISH = "en"
_SAMPLE_TEXTS = 400
_MIN_PERCENT = 10
_MIN_BYTES = 20
_CODES = {"iw": "he", "jw": "jv"}  # CLD2 keeps two withdrawn codes
_KNOWN = {_CODES.get(code, code) for _, code in pycld2.LANGUAGES}


def detect_language(texts: Sequence[str]) -> str:
    """Return the languages that hold a tenth or more of a sample. English where it is unclear."""
    starts = (text[:400] for text in texts[:_SAMPLE_TEXTS])  # in the order of their hashes
    sample = "\n".join("".join(filter(str.isprintable, " ".join(s.split()))) for s in starts)
    _, size, found = pycld2.detect(sample, isPlainText=True)
    codes = [
        _CODES.get(code, code).partition("-")[0]
        for _, code, percent, _ in found
        if code != "un" and percent >= _MIN_PERCENT and size >= _MIN_BYTES
    ]
    return "+".join(dict.fromkeys(codes)) or ENGLISH


def checked_language(language: str) -> str:
    """Return a user's choice in its usual spelling, so that "pt-BR" is "pt"."""
    codes = [re.split("[-_]", part.strip().lower())[0] for part in str(language).split("+")]
    if not _KNOWN.issuperset(codes):
        raise CoveyError(
            f"Unknown language {language!r}. Give an ISO 639-1 code such as de, or de+en."
        )
    return "+".join(dict.fromkeys(codes))
