"""The rows that the page holds, whole: all of them, or as many as keep the page small."""

import json
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from covey.analysis.categories import OTHER
from covey.analysis.findings import Findings
from covey.compute.arrays import Array
from covey.model.placements import Standing

ROWS_BYTES = 4_400_000
_LONGEST = 200_000  # characters of one text
_TEXT_BYTES, _ROW_BYTES, _CELL_BYTES = 28, 14, 4  # beside the text itself
_DATE_BYTES, _RARE_BYTES = 22, 40
_REPEATS_AT_A_TIME = 200


def rows_of(
    findings: Findings, texts: list[str], rows: Array, hide: Callable[[str], str], typical: Array
) -> dict[str, Any]:
    """Return the texts and rows that `held_rows` chose, as columns.

    `typical` is each text's cosine to its cluster's centre.
    """
    assignment, context = findings.assignment, findings.context
    dates = None if findings.periods is None else context.dates
    placed = assignment.placements.take(np.arange(len(texts)))
    labels = findings.against_labels
    has_others = np.flatnonzero((placed.others >= 0).any(axis=1))
    return {
        "texts": {
            "text": texts,
            "cluster": findings.places(placed.clusters).tolist(),
            "typical": (100 * typical[: len(texts)]).round().astype(int).tolist(),
            "novel": np.flatnonzero(placed.standing == Standing.WAITING).tolist(),
            "others": {
                str(text): findings.places(others[others >= 0]).tolist()
                for text, others in zip(has_others, placed.others[has_others], strict=True)
            },
        },
        "rows": {
            "number": (rows + 2).tolist(),  # as a spreadsheet numbers assignments.csv
            "text": assignment.corpus.place_of_row[rows].tolist(),
            "date": None if dates is None else _spelt(dates.iloc[rows]),
            "period": None if dates is None else findings.period_of_row[rows].tolist(),
            "by": [table.categories.codes[rows].tolist() for table in findings.breakdowns.values()],
            "rare": [_rare(findings, column, rows, hide) for column in context.by],
            "label": labels and labels.categories.codes[rows].tolist(),
            "score": context.score
            and json.loads(pd.Series(context.score.values[rows]).to_json(orient="values")),
        },
    }


def held_rows(findings: Findings, hide: Callable[[str], str]) -> tuple[list[str], Array]:
    """Take the corpus's first texts, a random sample, and their rows until the page is full.

    A flood of one text cannot fill it.
    """
    corpus, context = findings.assignment.corpus, findings.context
    row_bytes = _ROW_BYTES + _CELL_BYTES * (len(context.by) + 1 + 2 * (context.score is not None))
    row_bytes += _RARE_BYTES * sum(
        OTHER in t.categories.names for t in findings.breakdowns.values()
    )
    row_bytes += _DATE_BYTES * (findings.periods is not None)
    rows = np.flatnonzero(corpus.place_of_row >= 0)
    places = corpus.place_of_row[rows]
    turns = pd.Series(places).groupby(places).cumcount().to_numpy() // _REPEATS_AT_A_TIME
    order = np.lexsort((places, turns))[: ROWS_BYTES // row_bytes]
    texts: list[str] = []
    room, taken = ROWS_BYTES, 0
    for place in places[order].tolist():
        if is_new := place == len(texts):
            text = _whole(corpus.texts[place], hide)
            room -= (
                _TEXT_BYTES
                + len(json.dumps(text, ensure_ascii=False).encode(errors="replace"))
                + 5 * text.count("<")
            )
        room -= row_bytes
        if room < 0 and texts:
            break
        if is_new:
            texts.append(text)
        taken += 1
    return texts, np.sort(rows[order[:taken]])


def _rare(
    findings: Findings, column: str, rows: Array, hide: Callable[[str], str]
) -> dict[str, str]:
    """Return the own value of each held row that the breakdown counts among the other ones."""
    categories, values = findings.breakdowns[column].categories, list(findings.context.by[column])
    is_rare = (np.array(categories.names) == OTHER)[categories.codes[rows]]
    return {str(held): hide(str(values[rows[held]]))[:60] for held in np.flatnonzero(is_rare)}


def _whole(text: str, hide: Callable[[str], str]) -> str:
    # Masking comes first: a cut could leave half an address that no longer looks like one.
    shown = hide(text[: 2 * _LONGEST].strip())
    return shown if len(shown) <= _LONGEST else shown[:_LONGEST] + "…"


def _spelt(dates: pd.Series) -> list[str]:
    is_daily = (dates.dropna() == dates.dropna().dt.normalize()).all()
    spelt = np.datetime_as_string(dates.to_numpy("datetime64[m]"), "D" if is_daily else "m")
    return ["" if date == "NaT" else date.replace("T", " ") for date in spelt.tolist()]
