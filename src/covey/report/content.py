"""Work out everything that the report shows, as JSON values."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from covey.analysis.categories import Breakdown
from covey.analysis.findings import Findings
from covey.analysis.summary import Name, Sentence, source_sentence, summary_of, trend_sentence
from covey.compute.arrays import Array, Sparse, group_means, row_sums, stochastic, unit_rows
from covey.description.names import unused_name
from covey.model.placements import Standing
from covey.report.backdrop import Backdrop
from covey.report.rows import rows_of

_EXAMPLES = 4
_EXAMPLE_CHARACTERS = 320
_QUOTE_LENGTHS = 25, 160  # of a text that says enough, and fits on two lines

Show = Callable[..., str]


def content_of(findings: Findings, backdrop: Backdrop) -> dict[str, Any]:
    """Return the report's data. Clusters are referred to by their place in `clusters`."""
    assignment, context = findings.assignment, findings.context
    model, corpus, placements = assignment.model, assignment.corpus, assignment.placements
    meaning, hide = backdrop.meaning, backdrop.hide

    def show(value: Any, most: int = 120) -> str:
        # Masking comes first: a cut could leave half an address that no longer looks like one.
        text = hide(" ".join(str(value)[: 4 * most + 200].split()))
        return text if len(text) <= most else text[: most - 1] + "…"

    count, places = len(model.clusters), findings.places(placements.clusters)
    sampled = places[: meaning.shape[0]]
    centres = group_means(meaning, sampled, count)
    present = np.bincount(sampled, minlength=count) > 0
    centres = unit_rows((centres - centres[present].mean(axis=0)) * present[:, None])
    typical = np.zeros(len(places))
    typical[: len(sampled)] = _likeness(meaning, centres, sampled)
    held = rows_of(findings, backdrop.texts, backdrop.rows, hide, typical)
    separation = _separation(backdrop.graph, sampled, count)
    clusters = _clusters(findings, meaning, places, centres, typical, separation, show)
    labels = findings.against_labels
    return held | {
        "title": show(context.title),
        "facts": {
            "rows": len(findings.place_of_row),
            "empty": int((findings.place_of_row < 0).sum()),
            "distinct": len(corpus.texts),
            "novel": int(corpus.counts[placements.standing == Standing.WAITING].sum()),
            "method": show(model.config.method),
            "language": model.language,
            "masked": backdrop.mask,
            "isUpdate": assignment.kind == "update",
        },
        "summary": [_shown_sentence(sentence, show) for sentence in summary_of(findings)],
        "notes": [show(note, 300) for note in context.notes[:50]],
        "clusters": clusters,
        "themes": _themes(findings, show),
        "kWasGiven": model.config.n_clusters is not None,
        "kScores": model.k_score_table.round(3).to_dict("list"),
        "map": (backdrop.points * 9999).round().astype(int).ravel().tolist(),
        "timeline": _timeline(findings),
        "trends": [
            asdict(trend)
            | {
                "sentence": _shown_sentence(trend_sentence(findings, trend), show),
                "source": _shown_sentence(source_sentence(findings, trend), show),
            }
            for trend in findings.trends
        ],
        "ratings": _ratings(findings, show),
        "by": [_shown_table(name, table, show) for name, table in findings.breakdowns.items()],
        "labels": labels and _shown_table("", labels, show) | {"scores": findings.label_scores},
        "changes": findings.changes.map(show).to_dict("records"),
    }


def _likeness(meaning: Any, centres: Array, places: Array) -> Array:
    """Return each text's cosine to its own cluster's centre."""
    likeness = np.zeros(len(places))
    for place in np.unique(places):
        likeness[places == place] = meaning[places == place] @ centres[place]
    return likeness


def _separation(graph: Sparse, places: Array, count: int) -> Array:
    """Return, for each cluster, the share of its texts' links that stay inside it."""
    links = stochastic(graph).tocoo()
    inside = np.bincount(
        places[links.row], links.data * (places[links.row] == places[links.col]), count
    )
    return inside / np.maximum(np.bincount(places, row_sums(links), count), 1e-9)


def _clusters(
    findings: Findings,
    meaning: Any,
    places: Array,
    centres: Array,
    typical: Array,
    separation: Array,
    show: Show,
) -> list[dict[str, Any]]:
    members, texts = findings.assignment.placements, findings.assignment.corpus.texts
    in_all_files = findings.assignment.clusters["size"].tolist()
    sizes = np.bincount(places, minlength=len(centres))
    texts_of = np.split(np.argsort(places, kind="stable"), np.cumsum(sizes)[:-1])
    described = []
    for place, (cluster, rows) in enumerate(
        zip(findings.subjects.to_dict("records"), texts_of, strict=True)
    ):
        sampled = rows[rows < meaning.shape[0]]
        ranked = sampled[np.argsort(-typical[sampled], kind="stable")[:200]]
        by_confidence = rows[np.argsort(members.confidence[rows], kind="stable")]
        central = _varied(ranked, meaning) or by_confidence[::-1][:_EXAMPLES].tolist()
        doubtful = by_confidence[: 2 * _EXAMPLES]
        doubtful = doubtful[~np.isin(doubtful, central)][:_EXAMPLES]
        nearest = [
            int(n) for n in np.argsort(-(centres @ centres[place]))[:9] if n != place and sizes[n]
        ]
        described.append(
            {
                "id": cluster["cluster"],
                "name": show(cluster["name"]),
                "summary": show(cluster.get("summary", ""), 300),
                "share": _number(cluster["share"]),
                "sizeInAllFiles": in_all_files[place],
                "aside": bool(cluster["aside"]),
                "theme": show(cluster["theme"]),
                "mentions": int(cluster["mentions"]),
                "keywords": show(cluster["keywords"], 400).split(", ")
                if cluster["keywords"]
                else [],
                "size": cluster["size"],
                "quote": show(_quote([texts[row] for row in [*ranked[:30], *central]]), 200),
                "separation": round(float(separation[place]), 2),
                "central": [show(texts[row], _EXAMPLE_CHARACTERS) for row in central],
                "borderline": [show(texts[row], _EXAMPLE_CHARACTERS) for row in doubtful],
                "nearest": nearest[:3],
            }
        )
    return described


def _varied(rows: Array, meaning: Any) -> list[int]:
    """Return the first few rows that are not rewordings of an earlier one."""
    chosen: list[int] = []
    for row in rows.tolist():
        if not chosen or (meaning[chosen] @ meaning[[row]].T).max() < 0.9:
            chosen.append(row)
            if len(chosen) == _EXAMPLES:
                break
    return chosen


def _quote(texts: list[str]) -> str:
    """Return the first text of a handy length and with no link, or else the first."""
    least, most = _QUOTE_LENGTHS
    handy = (text for text in texts if least <= len(text) <= most and "://" not in text)
    return next(handy, next(iter(texts), ""))


def _number(value: float) -> float | None:
    return None if pd.isna(value) else round(float(value), 5)


def _shown_sentence(sentence: Sentence, show: Show) -> list[Any]:
    """A column's title can be in the plain parts, so they are masked too. Their spaces stay."""
    return [
        {"words": show(part.words), "filters": part.filters}
        if isinstance(part, Name)
        else show(f"|{part}|", 400)[1:-1]
        for part in sentence
    ]


def _themes(findings: Findings, show: Show) -> list[dict[str, Any]]:
    subjects = findings.subjects[findings.is_subject].query("size > 0")
    ranked = subjects.sort_values("size", ascending=False, kind="stable")
    return [
        {
            "name": show(theme["theme"]),
            "size": theme["size"],
            "share": _number(theme["share"]),
            "clusters": ranked.index[ranked["theme"] == theme["theme"]].tolist(),
        }
        for theme in findings.themes.to_dict("records")
    ]


def _timeline(findings: Findings) -> dict[str, Any] | None:
    if (periods := findings.periods) is None:
        return None
    has_text = findings.place_of_row >= 0
    dated = int((has_text & (findings.period_of_row >= 0)).sum())
    return {
        "unit": periods.unit,
        "periods": periods.labels,
        "endsEarly": bool(periods.ends_early),
        "counts": findings.counts_by_period.tolist(),
        "undated": int(has_text.sum()) - dated,
        "earlier": int(findings.counts_by_period.sum()) - dated,
    }


def _ratings(findings: Findings, show: Show) -> dict[str, Any] | None:
    if findings.ratings is None or (score := findings.context.score) is None:
        return None
    columns = {name: list(map(_number, column)) for name, column in findings.ratings.items()}
    return columns | {"name": show(score.title), "overall": _number(np.nanmean(score.values))}


def _shown_table(name: str, table: Breakdown, show: Show) -> dict[str, Any]:
    """Number the values that look alike once they are masked or shortened."""
    headings: dict[str, str] = {}
    for value in table.categories.names:
        heading = unused_name(show(value, 60), headings)
        headings[heading.casefold()] = heading
    cells = {part: getattr(table, part).tolist() for part in ("counts", "totals", "marks")}
    cells["shares"] = table.shares.round(4).tolist()
    return cells | {"name": show(name), "values": list(headings.values())}
