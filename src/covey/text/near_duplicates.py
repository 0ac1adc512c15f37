"""Find the texts that are one message with different identifiers filled in."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
import xxhash

from covey.compute.arrays import Array
from covey.text.words import has_words

_TOKEN = re.compile(r"\w+")
_IDENTIFIER = re.compile(r"[0-9][0-9a-f]*")
_MIN_COPIES = 10
_MIN_SHARED = 0.1  # a number in this share of the copies is a code, and may be their subject


def family_of(text: str) -> int:
    """Return a hash that ignores case, marks and numbers."""
    words = " ".join(_TOKEN.findall(_IDENTIFIER.sub("0", text.lower())))
    return xxhash.xxh3_64_intdigest(words.encode(errors="replace")) >> 1


def originals(texts: Sequence[str]) -> Array:
    """Return, for each text, the first one of which it is a copy: usually itself.

    Copies differ only in case, marks and rare numbers, and there are at least ten of them.
    """
    families = defaultdict(list)
    for row, text in enumerate(texts):
        families[family_of(text)].append(row)
    first = np.arange(len(texts))
    for rows in families.values():
        if len(rows) >= _MIN_COPIES and has_words(texts[rows[0]]):
            numbers = [set(_IDENTIFIER.findall(texts[row].lower())) for row in rows]
            counts = Counter(number for in_row in numbers for number in in_row)
            codes = {n for n, count in counts.items() if count >= max(5, _MIN_SHARED * len(rows))}
            seen: dict[frozenset[str], int] = {}
            first[rows] = [
                seen.setdefault(frozenset(in_row & codes), row)
                for row, in_row in zip(rows, numbers, strict=True)
            ]
    return first
