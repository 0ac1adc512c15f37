"""Reduce whatever the user passed to its distinct, non-empty texts."""

import hashlib
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from covey.arrays import Array
from covey.deferred import pd
from covey.errors import CoveyError
from covey.spool import View

#: What word processors put in place of the marks that were typed.
_PLAIN = str.maketrans("\u00a0\u202f\u2018\u2019\u201c\u201d", "  ''\"\"")


@dataclass(frozen=True)
class Distinct:
    """Distinct texts in the order of their digests, so that row order never shapes a result.

    Attributes
    ----------
    digests, counts, first_rows
        For each text: a 64-bit hash, the number of rows that hold it, and the first of those.
    of_row
        For each input row, the index of its text, or -1 if it has none.
    """

    texts: Sequence[str]
    digests: Array
    counts: Array
    first_rows: Array
    of_row: Array

    def spread(self, values: Array, empty: Any) -> Array:
        """Turn one value per distinct text into one per input row."""
        return np.append(values, np.array([empty], dtype=values.dtype))[self.of_row]

    def take(self, places: Array) -> "Distinct":
        """Return some of the texts, without the rows that they stood in."""
        own = self.digests[places], self.counts[places], self.first_rows[places]
        return Distinct([self.texts[place] for place in places.tolist()], *own, self.of_row[:0])


def distinct_texts(items: Any) -> Distinct:
    """Find the distinct texts in a list, Series, array or one-column table of strings.

    Texts that are on disk stay there.
    """
    on_disk = isinstance(items, View)
    texts: Sequence[str]
    if on_disk:
        texts = View(len(items), lambda row: _clean(items[row]))
    else:
        texts = [_clean(item) for item in _flatten(items)]
    hashes, filled = bytearray(), bytearray()
    for text in texts:
        filled.append(bool(text))
        if text:
            hashes += hashlib.blake2b(text.encode(), digest_size=8).digest()
    rows = np.flatnonzero(np.frombuffer(filled, bool))
    digests, first, inverse, counts = np.unique(
        np.frombuffer(hashes, "<u8"), return_index=True, return_inverse=True, return_counts=True
    )
    of_row = np.full(len(texts), -1)
    of_row[rows] = inverse
    first = rows[first]
    own = View(len(first), lambda place: texts[first[place]])
    return Distinct(own if on_disk else list(own), digests, counts, first, of_row)


def _flatten(items: Any) -> list[Any]:
    if isinstance(items, str | bytes | Mapping) or not isinstance(items, Iterable):
        raise CoveyError(f"Expected a list of texts, not one {type(items).__name__}.")
    if sparse.issparse(items) or getattr(items, "ndim", 1) > 1:
        table: Any = items
        if table.shape[1:] != (1,):
            raise CoveyError(
                f"Expected one column of texts, not shape {table.shape}. "
                "Pass precomputed vectors as fit(texts, vectors=...)."
            )
        return list(np.asarray(table, dtype=object)[:, 0])
    return list(items)


def _clean(item: Any) -> str:
    if not isinstance(item, str):
        if isinstance(item, bytes) or not pd.api.types.is_scalar(item):
            raise CoveyError(f"Each text must be a string, but one is a {type(item).__name__}.")
        item = "" if pd.isna(item) else str(item)
    text = str(item).strip().replace("\r\n", "\n")
    if text.isascii():
        return text
    # Half an emoji, which JSON can hold, is not valid UTF-8.
    return unicodedata.normalize("NFC", text.encode(errors="replace").decode()).translate(_PLAIN)
