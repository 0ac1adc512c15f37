"""A column's values as categories in their natural order, and which subjects each one raises."""

import calendar
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from covey.compute.arrays import Array
from covey.metrics.contingency import cross_counts, z_needed, z_scores

EMPTY, OTHER = "(empty)", "(other)"
_CHANCE = 0.05  # of any mark at all in a table that has no real difference
_RATIO = 1.25
_NUMBER = re.compile(r"(under |less than |<)?\D{0,12}?((?<!\w)-?\d+(?:\.\d+)?|\d+)")
_SCALES = [
    *(
        ",".join(filter(None, names)).casefold()
        for names in (
            calendar.month_name,
            calendar.month_abbr,
            calendar.day_name,
            calendar.day_abbr,
        )
    ),
    "lowest,very low,low,normal,medium,high,very high,highest,urgent,critical",
    "very poor,very bad,poor,bad,fair,average,neither good nor poor,neutral,"
    "good,very good,excellent",
    "never,rarely,seldom,sometimes,often,usually,always",
    "detractor,passive,promoter",
    "very negative,negative,neutral,mixed,positive,very positive",
    *(
        f"extremely {no},very {no},strongly {no},{no},somewhat {no},neutral,neither {yes} nor {no},"
        f"somewhat {yes},{yes},strongly {yes},very {yes},extremely {yes}"
        for yes, no in (
            ("agree", "disagree"),
            ("satisfied", "dissatisfied"),
            ("likely", "unlikely"),
        )
    ),
]


@dataclass(frozen=True, eq=False)
class Categories:
    """`codes` has each row's place in `names`, or -1 for a row that is left out."""

    names: list[str]
    codes: Array

    @classmethod
    def of(cls, values: Sequence[Any], counted: Array, most: int) -> Self:
        """Keep the `most` commonest values of the `counted` rows, and put the rest together."""
        cells = pd.Series(list(values), dtype=object).fillna("").map(_spelt)[counted]
        keys = cells.str.casefold()
        common = pd.Index(_in_order(list(keys.value_counts().index[:most])))
        codes = np.full(len(counted), -1)
        codes[counted] = common.get_indexer(keys) % (len(common) + 1)  # -1, the rest, goes last
        names = [name or EMPTY for name in cells.groupby(keys).first()[common]]
        return cls(names + [OTHER] * int(codes.max() == len(common)), codes)


@dataclass(frozen=True, eq=False)
class Breakdown:
    """Subjects x categories. A mark is 1 or -1 where a category clearly raises it more or less."""

    categories: Categories
    counts: Array
    totals: Array
    marks: Array

    @classmethod
    def of(cls, categories: Categories, place_of_row: Array, is_subject: Array) -> Self:
        """Count the rows. The totals and the marks leave out what is set aside."""
        shape = len(is_subject), len(categories.names)
        counts = cross_counts(place_of_row, categories.codes, shape)
        counted = counts * is_subject[:, None]
        totals = counted.sum(axis=0)
        others, their_totals = counted.sum(axis=1, keepdims=True) - counted, totals.sum() - totals
        scores = z_scores(counted, totals, others, their_totals)
        here, there = counted / np.maximum(totals, 1), others / np.maximum(their_totals, 1)
        is_large = np.maximum(here, there) >= _RATIO * np.minimum(here, there)
        is_clear = abs(scores) >= z_needed(_CHANCE / counts.size)
        return cls(categories, counts, totals, np.sign(scores).astype(int) * (is_clear & is_large))

    @property
    def shares(self) -> Array:
        """Of each category's texts."""
        return self.counts / np.maximum(self.totals, 1)


def _spelt(value: Any) -> str:
    """A column of whole numbers with a gap arrives from pandas as floats."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()


def _in_order(keys: list[str]) -> list[str]:
    """Sort numbered values and known scales. Strays such as "don't know" follow, by size."""
    numbers = {key: _NUMBER.match(key) for key in keys}
    rankings: list[dict[str, Any]] = [
        {key: scale.split(",").index(key) for key in keys if key in scale.split(",")}
        for scale in _SCALES
    ]
    rankings.append({key: (float(n[2]), not n[1], key) for key, n in numbers.items() if n})
    ranks = max(rankings, key=len)
    if len(ranks) < max(2, 0.6 * len(set(keys) - {""})):
        ranks = {}
    strays = [key for key in keys if key not in ranks]
    return [*sorted(ranks, key=ranks.__getitem__), *sorted(strays, key=lambda key: not key)]
