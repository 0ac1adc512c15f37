"""Work out everything that the report shows, as JSON values."""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from covey.arrays import Array, Sparse, group_means, row_sums, stochastic, unit_rows
from covey.cores import meanwhile
from covey.description.names import unused_name
from covey.metrics.neighbours import neighbour_graph
from covey.model.answers import Answers
from covey.model.members import Members, Standing
from covey.report.breakdowns import cross_table, timeline
from covey.report.layout import lay_out
from covey.text.masking import masked

MAP_TEXTS = 20_000
_MAP_BYTES = 2_800_000  # for the texts on the map; the page's escapes can add half as much again
_SEARCHED_TEXTS = 6000  # where the fit left no graph, and one has to be built
_EXAMPLES = 4
_EXAMPLE_CHARACTERS = 320

Show = Callable[..., str]

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Context:
    """What is known of the rows beside their texts. Each sequence has one entry per row."""

    title: str = "Texts"
    notes: Sequence[str] = ()
    dates: pd.Series | None = None
    by: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    labels: Sequence[str] = ()
    changes: pd.DataFrame | None = None
    mask: bool = True


def content_of(answers: Answers, context: Context) -> dict[str, Any]:
    """Return the report's data. Clusters are referred to by their place in `clusters`."""
    fitted, found = answers.fitted, answers.found
    sample, graph = _sample(answers)  # first, so that no text is encoded twice
    verdicts = answers.verdicts

    def show(value: Any, most: int = 120) -> str:
        # Masking comes first: a cut could leave half an address that no longer looks like one.
        text = " ".join(str(value)[: 4 * most + 200].split())
        text = masked(text) if context.mask else text
        return text if len(text) <= most else text[: most - 1] + "…"

    count = len(fitted.clusters)
    places = np.searchsorted(fitted.clusters["cluster"].to_numpy(), verdicts.clusters)
    of_row = found.spread(places, -1)
    sampled = places[: len(sample)]
    centres = group_means(sample.meaning, sampled, count)
    present = np.bincount(sampled, minlength=count) > 0
    centres = unit_rows((centres - centres[present].mean(axis=0)) * present[:, None])
    with meanwhile(lambda: lay_out(graph, sample.meaning)) as layout:
        snippets = _snippets(found.texts[: min(len(sample), MAP_TEXTS)], show)
        separation = _separation(graph, sampled, count)
        clusters = _clusters(answers, sample.meaning, places, centres, separation, show)
    points = layout.result()[:MAP_TEXTS]
    changes = pd.DataFrame() if context.changes is None else context.changes
    return {
        "title": show(context.title),
        "facts": {
            "rows": len(of_row),
            "empty": int((of_row < 0).sum()),
            "distinct": len(found.texts),
            "novel": int(found.counts[verdicts.standing == Standing.WAITING].sum()),
            "method": show(answers.method),
            "language": fitted.language,
            "masked": context.mask,
        },
        "notes": [show(note, 300) for note in context.notes[:50]],
        "clusters": clusters,
        "groups": fitted.named_hierarchy.map(show).to_dict("records"),
        "kScores": fitted.k_scores.round(3).to_dict("list"),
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
        "labels": _against_labels(context.labels, of_row, count, show),
        "changes": changes.map(show).to_dict("records"),
    }


def _sample(answers: Answers) -> tuple[Members, Sparse]:
    """Return the first texts, which their hashes make a random sample, and their links."""
    fitted, digests = answers.fitted, answers.found.digests
    size = 0 if fitted.graph is None else fitted.graph.shape[0]
    if 0 < size <= 2 * MAP_TEXTS and np.array_equal(digests[:size], fitted.members.digests[:size]):
        return answers.examine(size), fitted.graph
    sample = answers.examine(_SEARCHED_TEXTS)
    return sample, neighbour_graph(sample.meaning, count=10)


def _separation(graph: Sparse, places: Array, count: int) -> Array:
    """Return, for each cluster, the share of its texts' links that stay inside it."""
    links = stochastic(graph).tocoo()
    inside = np.bincount(
        places[links.row], links.data * (places[links.row] == places[links.col]), count
    )
    return inside / np.maximum(np.bincount(places, row_sums(links), count), 1e-9)


def _clusters(
    answers: Answers, meaning: Any, places: Array, centres: Array, separation: Array, show: Show
) -> list[dict[str, Any]]:
    members, texts = answers.verdicts, answers.found.texts
    sizes = np.bincount(places, minlength=len(centres))
    rows_of = np.split(np.argsort(places, kind="stable"), np.cumsum(sizes)[:-1])
    described = []
    for place, (cluster, rows) in enumerate(
        zip(answers.fitted.clusters.to_dict("records"), rows_of, strict=True)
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


def _against_labels(labels: Sequence[str], of_row: Array, count: int, show: Show) -> Any:
    if not any(labels):
        return None
    labelled = np.where(np.array(labels, object) != "", of_row, -1)
    if labelled.max() < 0:
        logger.warning("No row has both a text and a label, so there are no scores.")
        return None
    from covey.metrics.agreement import label_scores  # scikit-learn is slow to import

    table = cross_table(labels, labelled, count, 160)
    return _shown_table("", table, show) | {"scores": label_scores(labels, of_row)}
