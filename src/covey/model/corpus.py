"""What the user gave: the distinct texts of some rows, and any vectors and guidance for them."""

import hashlib
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from covey.compute.arrays import Array, Matrix, Sparse
from covey.disk.spool import View
from covey.encoders.load import checked_vectors
from covey.messages.errors import CoveyError
from covey.model.guidance import Guidance, guidance_of, label_name
from covey.model.ledger import Ledger
from covey.reading.batch import Batch

#: What word processors put in place of the marks that were typed.
_PLAIN = str.maketrans("\u00a0\u202f\u2018\u2019\u201c\u201d", "  ''\"\"")


@dataclass(frozen=True, eq=False)
class DistinctTexts:
    """Texts that differ from one another. A text's position among them is called its place.

    Attributes
    ----------
    digests, counts, first_rows
        For each text: a 64-bit hash, the number of rows that hold it, and the first of those.
    vectors
        The user's own, which stand in for the encoder's.
    """

    texts: Sequence[str]
    digests: Array
    counts: Array
    first_rows: Array
    vectors: Array | None

    def __len__(self) -> int:
        return len(self.digests)

    def take(self, places: Array) -> DistinctTexts:
        """Return some of the texts."""
        return DistinctTexts(
            [self.texts[place] for place in places.tolist()],
            self.digests[places],
            self.counts[places],
            self.first_rows[places],
            None if self.vectors is None else self.vectors[places],
        )


@dataclass(frozen=True, eq=False)
class Corpus(DistinctTexts):
    """The distinct texts of some rows, in the order of their digests.

    In that order the rows' own order never shapes a result, and the first texts are a random
    sample. `place_of_row` is -1 for a row with no text, as that row's cluster is. `ignored`
    has, for each text, the share of its rows in each category of the columns not to group by.
    """

    place_of_row: Array
    guidance: Guidance | None
    ignored: Sparse | None
    ledger: Ledger

    def for_each_row(self, values: Array, empty: Any) -> Array:
        """Turn one value for each text into one for each row, with `empty` for no text."""
        return for_each_row(values, empty, self.place_of_row)

    def vectors_for_each_row(self, vectors: Matrix) -> Matrix:
        """Turn one vector for each text into one for each row, with zeros for no text."""
        rows = np.flatnonzero(self.place_of_row >= 0)
        ones = np.ones(len(rows), np.float32), (rows, self.place_of_row[rows])
        return sparse.csr_matrix(ones, (len(self.place_of_row), len(self))) @ vectors


def for_each_row(values: Array, empty: Any, place_of_row: Array) -> Array:
    """Look up each row's place in `values`. The place -1 gives `empty`."""
    return np.append(values, np.array([empty], dtype=values.dtype))[place_of_row]


def corpus_of(
    rows: Any,
    vectors: Any = None,
    examples: Any = None,
    descriptions: Mapping[str, str] | None = None,
    ignore: Any = None,
    ids: Any = None,
    dates: pd.Series | None = None,
) -> Corpus:
    """Find the distinct texts in a list, Series, array or one-column table of strings.

    Texts that are on disk stay there. `TextClusterer.fit` describes the other arguments.
    """
    on_disk = isinstance(rows, View)
    texts: Sequence[str]
    if on_disk:
        texts = View(len(rows), lambda row: _normalised(rows[row]))
    else:
        texts = [_normalised(item) for item in as_rows(rows)]
    hashes, filled = bytearray(), bytearray()
    for text in texts:
        filled.append(bool(text))
        if text:
            hashes += hashlib.blake2b(text.encode(), digest_size=8).digest()
    filled_rows = np.flatnonzero(np.frombuffer(filled, bool))
    digests, first, places, counts = np.unique(
        np.frombuffer(hashes, "<u8"), return_index=True, return_inverse=True, return_counts=True
    )
    place_of_row = np.full(len(texts), -1)
    place_of_row[filled_rows] = places
    first_rows = filled_rows[first]
    distinct = View(len(first_rows), lambda place: texts[first_rows[place]])
    return Corpus(
        texts=distinct if on_disk else list(distinct),
        digests=digests,
        counts=counts,
        first_rows=first_rows,
        vectors=None if vectors is None else checked_vectors(vectors, len(texts))[first_rows],
        place_of_row=place_of_row,
        guidance=guidance_of(examples, descriptions or {}, place_of_row, len(digests)),
        ignored=_category_shares(ignore, place_of_row, counts),
        ledger=Ledger.of(digests, place_of_row, ids, dates),
    )


def corpus_of_batch(batch: Batch, descriptions: Mapping[str, str] | None = None) -> Corpus:
    """Return the corpus of a file, with all that its other columns say."""
    return corpus_of(
        batch.texts, None, batch.examples, descriptions, batch.ignore, batch.ids, batch.dates
    )


def _category_shares(ignore: Any, place_of_row: Array, counts: Array) -> Sparse | None:
    """Take one value for each row, or a dict or table of such columns."""
    several = isinstance(ignore, Mapping | pd.DataFrame)
    columns = [ignore[name] for name in ignore] if several else [] if ignore is None else [ignore]
    rows, parts = np.flatnonzero(place_of_row >= 0), []
    for column in columns:
        values = [] if isinstance(column, str) else [label_name(v).casefold() for v in column]
        if len(values) != len(place_of_row):
            raise CoveyError(
                f"A column to ignore needs a value for each of {len(place_of_row)} texts."
            )
        codes, places = (
            pd.factorize(np.array(values, object)[rows], sort=True)[0],
            place_of_row[rows],
        )
        parts.append(sparse.csr_matrix((1 / counts[places], (places, codes)), dtype=np.float32))
    return sparse.hstack(parts, "csr") if parts and len(rows) else None


def as_rows(items: Any) -> list[Any]:
    """Return a list, Series, array or one-column table as a list."""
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


def _normalised(item: Any) -> str:
    if not isinstance(item, str):
        if isinstance(item, bytes) or not pd.api.types.is_scalar(item):
            raise CoveyError(f"Each text must be a string, but one is a {type(item).__name__}.")
        item = "" if pd.isna(item) else str(item)
    text = str(item).strip().replace("\r\n", "\n")
    if text.isascii():
        return text
    # Half an emoji, which JSON can hold, is not valid UTF-8.
    return unicodedata.normalize("NFC", text.encode(errors="replace").decode()).translate(_PLAIN)
