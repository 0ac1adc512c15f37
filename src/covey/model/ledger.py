"""The rows that have an id or a date, so that a row in two overlapping exports counts once."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd
from xxhash import xxh3_64_intdigest

from covey.compute.arrays import Array
from covey.messages.errors import CoveyError
from covey.model.guidance import label_name

_MOST = 0.5


def _hashes(ids: Any) -> Array:
    return np.fromiter((xxh3_64_intdigest(n.encode(errors="replace")) for n in ids), np.uint64)


_NO_ID = _hashes([""])[0]


@dataclass(frozen=True, eq=False)
class Ledger:
    """For each row: the digest of its text, a hash of its id, and its time or NaT.

    With `is_numbered`, the ids count the rows of one file, and say little about any other file.
    """

    digests: Array = field(default_factory=partial(np.zeros, 0, np.uint64))
    ids: Array = field(default_factory=partial(np.zeros, 0, np.uint64))
    times: Array = field(default_factory=partial(np.zeros, 0, "datetime64[s]"))
    is_numbered: bool = False

    @classmethod
    def of(
        cls, digests: Array, place_of_row: Array, ids: Sequence[Any] | None, dates: pd.Series | None
    ) -> Self:
        """List the rows that have a text, and an id or a date."""
        if ids is None and dates is None:
            return cls()
        count = len(place_of_row)
        names = [""] * count if ids is None else list(map(label_name, ids))
        if isinstance(ids, str) or len(names) != count:
            raise CoveyError(f"Expected an id for each of {count} texts.")
        hashes, times = _hashes(names), np.full(count, "NaT", "datetime64[s]")
        if dates is not None:
            times = dates.to_numpy(times.dtype)
        kept = (place_of_row >= 0) & ((hashes != _NO_ID) | ~np.isnat(times))
        is_numbered = any(
            all(name == str(number) for number, name in enumerate(names, first)) for first in (0, 1)
        )
        return cls(digests[place_of_row[kept]], hashes[kept], times[kept], is_numbered)

    def take(self, rows: Array) -> Ledger:
        return Ledger(self.digests[rows], self.ids[rows], self.times[rows])

    def joined(self, other: Ledger) -> Ledger:
        pairs = (self.digests, other.digests), (self.ids, other.ids), (self.times, other.times)
        return Ledger(*(np.concatenate(pair) for pair in pairs))  # type: ignore[arg-type]

    def is_in(self, earlier: Ledger) -> Array:
        """Mark the rows that are among the `earlier` ones: by text and id, or by text and time."""
        has_ids = (self.ids != _NO_ID).any() and (earlier.ids != _NO_ID).any()
        has_times = not (np.isnat(self.times).all() or np.isnat(earlier.times).all())
        if has_ids and not self.is_numbered:
            return _matches(self.digests, self.ids, earlier.digests, earlier.ids)
        if has_times:
            times = self.times.view(np.int64), earlier.times.view(np.int64)
            matches = _matches(self.digests, times[0], earlier.digests, times[1])
            return _plausible(matches, self.digests, times[0], earlier.digests, times[1])
        matches = _matches(self.digests, self.ids, earlier.digests, earlier.ids) & has_ids
        at_once = np.zeros(len(self.ids)), np.zeros(len(earlier.ids))
        return _plausible(matches, self.digests, at_once[0], earlier.digests, at_once[1])


def _matches(digests: Array, marks: Array, earlier_digests: Array, earlier_marks: Array) -> Array:
    """Pair rows that have the same text and mark. Each earlier row answers for only one."""

    def keys(texts: Array, their_marks: Array) -> pd.MultiIndex:
        rows = pd.DataFrame({"text": texts, "mark": their_marks})
        return pd.MultiIndex.from_frame(rows.assign(turn=rows.groupby(["text", "mark"]).cumcount()))

    shared = np.isin(earlier_digests, digests)
    return keys(digests, marks).isin(keys(earlier_digests[shared], earlier_marks[shared]))


def _plausible(
    matches: Array, digests: Array, times: Array, earlier_digests: Array, earlier_times: Array
) -> Array:
    """Keep the matches of those times at which most texts of one side or the other match.

    Two people can write "Thanks" on one day. An export that overlaps repeats the day's other texts.
    """

    def distinct(texts: Array, at: Array) -> pd.Series:
        return pd.Series(texts).groupby(at).nunique().reindex(times, fill_value=0)

    fewer = np.minimum(distinct(digests, times), distinct(earlier_digests, earlier_times))
    return matches & np.asarray(distinct(digests[matches], times[matches]) > _MOST * fewer)
