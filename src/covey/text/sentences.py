"""Split texts into sentences."""

import re

import numpy as np
import sentencex

_PARAGRAPH = re.compile(r"\n\s*\n")
_LONGEST = 600  # characters; tables and listings can run on without a full stop
_HAS_WORD = re.compile(r"[^\W\d_]{2}")


def split_sentences(text: str, most: int, language: str) -> list[str]:
    """Return at least one sentence of `text` and at most `most`, spread evenly over it."""
    sentences = [
        sentence[start : start + _LONGEST].strip()
        for paragraph in _PARAGRAPH.split(text)
        # A single line break is usually wrapping, not the end of a sentence.
        for sentence in sentencex.segment(language.partition("+")[0], " ".join(paragraph.split()))
        for start in range(0, len(sentence), _LONGEST)
    ]
    sentences = [sentence for sentence in sentences if _HAS_WORD.search(sentence)] or [text]
    kept = np.linspace(0, len(sentences) - 1, min(most, len(sentences))).round().astype(int)
    return [sentences[index] for index in kept]
