"""Work out everything that the report shows, as JSON values."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from covey.compute.arrays import Array, Sparse, group_means, row_sums, stochastic, unit_rows
from covey.compute.cores import meanwhile
from covey.description.names import unused_name
from covey.metrics.neighbours import neighbour_graph
from covey.model.assigning.assign import KEPT_VECTORS, members_of
from covey.model.assignment import Assignment
from covey.model.placements import Members, Standing
from covey.report.breakdowns import cross_table, timeline
from covey.report.layout import lay_out
from covey.text.masking import masked

MAP_TEXTS = 20_000
_MAP_BYTES = 2_800_000  # for the texts on the map; the page's escapes can add half as much again
_EXAMPLES = 4
_EXAMPLE_CHARACTERS = 320

Show = Callable[..., str]


@dataclass(frozen=True)
class Context:
    """What is known of the rows beside their texts. Each sequence has one entry per row."""

    title: str = "Texts"
    notes: Sequence[str] = ()
    dates: pd.Series | None = None
    by: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    labels: Sequence[str] = ()
    scores: Mapping[str, float] = field(default_factory=dict)
    changes: pd.DataFrame | None = None
    mask: bool = True


def content_of(assignment: Assignment, context: Context) -> dict[str, Any]:
    """Return the report's data. Clusters are referred to by their place in `clusters`."""
    model, corpus, placements = assignment.model, assignment.corpus, assignment.placements
    sample, graph = _sample(assignment)

    def show(value: Any, most: int = 120) -> str:
        # Masking comes first: a cut could leave half an address that no longer looks like one.
        text = " ".join(str(value)[: 4 * most + 200].split())
        text = masked(text) if context.mask else text
        return text if len(text) <= most else text[: most - 1] + "…"

    count = len(model.clusters)
    places = np.searchsorted(model.clusters["cluster"].to_numpy(), placements.clusters)
    of_row = corpus.for_each_row(places, -1)
    sampled = places[: len(sample)]
    centres = group_means(sample.meaning, sampled, count)
    present = np.bincount(sampled, minlength=count) > 0
    centres = unit_rows((centres - centres[present].mean(axis=0)) * present[:, None])
    with meanwhile(lambda: lay_out(graph, sample.meaning)) as layout:
        snippets = _snippets(corpus.texts[: min(len(sample), MAP_TEXTS)], show)
        separation = _separation(graph, sampled, count)
        clusters = _clusters(assignment, sample.meaning, places, centres, separation, show)
    points = layout.result()[:MAP_TEXTS]
    changes = pd.DataFrame() if context.changes is None else context.changes
    return {
        "title": show(context.title),
        "facts": {
            "rows": len(of_row),
            "empty": int((of_row < 0).sum()),
            "distinct": len(corpus.texts),
            "novel": int(corpus.counts[placements.standing == Standing.WAITING].sum()),
            "method": show(model.config.method),
            "language": model.language,
            "masked": context.mask,
        },
        "notes": [show(note, 300) for note in context.notes[:50]],
        "clusters": clusters,
        "groups": model.named_hierarchy.map(show).to_dict("records"),
        "kWasGiven": model.config.n_clusters is not None,
        "kScores": model.k_score_table.round(3).to_dict("list"),
        "map": {
            "xy": (points * 9999).round().astype(int).ravel().tolist(),
            "cluster": places[: len(points)].tolist(),
            "text": snippets,
        },
        "timeline": None if context.dates is None else timeline(context.dates, of_row, count),
        "by": [
            _shown_table(name, cross_table(values, of_row, count, 15), show)
            for name, values in context.by.items()
        ],
        "labels": _against_labels(context, of_row, count, show),
        "changes": changes.map(show).to_dict("records"),
    }


def _sample(assignment: Assignment) -> tuple[Members, Sparse]:
    """Return the first texts, which their hashes make a random sample, and their links."""
    model, corpus = assignment.model, assignment.corpus

    def first(count: int) -> Members:
        return members_of(model, corpus.take(np.arange(len(corpus))[:count]), assignment.examined)

    if model.graph is not None:
        size = model.graph.shape[0]
        same_texts = np.array_equal(corpus.digests[:size], model.members.digests[:size])
        if same_texts and size <= 2 * MAP_TEXTS:
            return first(size), model.graph
    sample = first(KEPT_VECTORS)
    return sample, neighbour_graph(sample.meaning, count=10)


def _separation(graph: Sparse, places: Array, count: int) -> Array:
    """Return, for each cluster, the share of its texts' links that stay inside it."""
    links = stochastic(graph).tocoo()
    inside = np.bincount(
        places[links.row], links.data * (places[links.row] == places[links.col]), count
    )
    return inside / np.maximum(np.bincount(places, row_sums(links), count), 1e-9)


def _clusters(
    assignment: Assignment,
    meaning: Any,
    places: Array,
    centres: Array,
    separation: Array,
    show: Show,
) -> list[dict[str, Any]]:
    members, texts = assignment.placements, assignment.corpus.texts
    sizes = np.bincount(places, minlength=len(centres))
    rows_of = np.split(np.argsort(places, kind="stable"), np.cumsum(sizes)[:-1])
    described = []
    for place, (cluster, rows) in enumerate(
        zip(assignment.model.table_for(members).to_dict("records"), rows_of, strict=True)
    ):
        sampled = rows[rows < meaning.shape[0]]
        ranked = sampled[np.argsort(-(meaning[sampled] @ centres[place]), kind="stable")[:200]]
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
                "parent": cluster["parent"],
                "aside": bool(cluster["aside"]),
                "theme": show(cluster["theme"]),
                "mentions": int(cluster["mentions"]),
                "keywords": show(cluster["keywords"], 400).split(", ")
                if cluster["keywords"]
                else [],
                "size": int(members.counts[rows].sum()),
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


def _snippets(texts: Sequence[str], show: Show) -> list[str]:
    """Shorten the texts on the map until they fit their share of the page."""
    snippets, most = [show(text, 240) for text in texts], 240
    while sum(len(s.encode()) + 5 * s.count("<") for s in snippets) > _MAP_BYTES:
        most = int(most * 0.8)
        snippets = [s if len(s) <= most else s[: most - 1] + "…" for s in snippets]
    return snippets


def _shown_table(name: str, table: dict[str, Any], show: Show) -> dict[str, Any]:
    """Number the values that look alike once they are masked or shortened."""
    headings: dict[str, str] = {}
    for value in table["values"]:
        heading = unused_name(show(value, 60), headings)
        headings[heading.casefold()] = heading
    return table | {"name": show(name), "values": list(headings.values())}


def _against_labels(context: Context, of_row: Array, count: int, show: Show) -> Any:
    if not context.scores:
        return None
    labelled = np.where(np.array(context.labels, object) != "", of_row, -1)
    table = cross_table(context.labels, labelled, count, 160)
    return _shown_table("", table, show) | {"scores": dict(context.scores)}
