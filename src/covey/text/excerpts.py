"""Choose what an encoder reads of a long text, at a cost that does not grow with its length."""

import re
from collections.abc import Sequence

import numpy as np

from covey.compute.arrays import Sparse
from covey.text.terms import count_ids

_WHOLE = 900  # characters; about 200 tokens, which every usual encoder takes in one pass
MOST, LENGTH = 3, 300
_MARKS = re.compile(r"([!-/:-@\[-`{-~])(?:\s?[!-/:-@\[-`{-~])+")
_WIDE = re.compile(r"[\u3040-\u9fff\uac00-\ud7af]")  # scripts with about one token a character


def excerpts(text: str, most: int = MOST, length: int = LENGTH) -> list[str]:
    """Return a short text whole, and of a long one up to `most` passages from start to end."""
    scale = 3 if not text.isascii() and len(_WIDE.findall(text[:200])) > 50 else 1
    if len(text) <= _WHOLE // scale:
        return [text]
    text, length = " ".join(text.split()) or " ", length // scale
    count = min(most, -(-len(text) // length))
    length = min(length, -(-len(text) // count))
    starts = [round(part * (len(text) - length) / max(1, count - 1)) for part in range(count)]
    return [text[_word_start(text, start) : _word_start(text, start + length)] for start in starts]


def excerpts_of(
    texts: Sequence[str], most: int = MOST, length: int = LENGTH, squeeze: bool = True
) -> tuple[list[str], Sparse]:
    """Return the distinct excerpts of some texts, and the texts x excerpts counts.

    `squeeze` cuts each run of marks, such as a ruled line, to its first, unless the text is no
    longer than an excerpt. Each mark would cost as much as a word.
    """
    index: dict[str, int] = {}
    ids_of_text = []
    for text in texts:
        parts = excerpts(text, most, length)
        if squeeze and len(text) > length:
            parts = [_MARKS.sub(r"\1", part) for part in parts]
        ids_of_text.append([index.setdefault(part, len(index)) for part in parts])
    ids = np.array([number for numbers in ids_of_text for number in numbers])
    return list(index), count_ids(ids, np.cumsum([0, *map(len, ids_of_text)]), len(index))


def _word_start(text: str, place: int) -> int:
    """Move a cut back to the start of its word, if that is near."""
    space = text.rfind(" ", max(0, place - 20), place)
    return place if space < 0 or place >= len(text) else space + 1
