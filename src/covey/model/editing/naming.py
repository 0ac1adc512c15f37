"""Replace the names of a model's clusters and themes with a language model's, and add summaries."""

import logging
from collections.abc import Collection, Iterable
from dataclasses import replace

import numpy as np

from covey.compute.arrays import Array, group_means, unit_rows
from covey.description.language_model import Writer, name_and_summary, theme_name
from covey.messages import progress
from covey.messages.errors import CoveyError
from covey.model.assignment import Assignment
from covey.model.editing.names import with_names
from covey.model.model import Model

_EXAMPLES = 6
_NEIGHBOURS = 3
_ALLOWANCE = 0.1  # Covey's name was chosen for its cosine, so an equally good one scores lower

logger = logging.getLogger(__name__)


def written_by(writer: Writer, assignment: Assignment, keep: Collection[int]) -> Model:
    """Show the writer each cluster's surest texts. Names in `keep`, or that people chose, stay.

    If the writer fails, the clusters that it has not reached stay as they are.
    """
    model, placed = assignment.model, assignment.placements
    fixed = {*keep, *model.choices.renamed, *model.aside.tolist()}
    names = {cluster: name for cluster, name in model.names.items() if cluster in fixed}
    summaries = list(model.clusters.get("summary", [""] * len(model.names)))
    centres = unit_rows(group_means(model.members.meaning, model.members.clusters, model.next_id))
    theme_names, done = list(model.hierarchy["name"]), 0
    progress.begin("write names")
    try:
        for cluster, keywords in zip(model.names, model.clusters["keywords"], strict=True):
            if cluster not in model.aside:
                places = np.flatnonzero(placed.clusters == cluster)
                places = places[np.argsort(-placed.confidence[places], kind="stable")[:_EXAMPLES]]
                texts = model.method.cleaned([assignment.corpus.texts[p] for p in places.tolist()])
                neighbours = _neighbours(model, cluster, centres)
                name, summaries[done] = name_and_summary(writer, keywords, texts, neighbours)
                if _is_fit(model, name, model.names[cluster], centres[cluster], names.values()):
                    names.setdefault(cluster, name)
                elif cluster not in names:
                    logger.info("Cluster %d keeps its name: the reply was no better.", cluster)
            done += 1
            progress.advance(done / len(model.names))
        for row, group in enumerate(model.hierarchy["group"]):
            inside = model.clusters[model.clusters["parent"] == group]
            if (
                theme_names[row]
                and len(inside)
                and not inside["cluster"].isin(model.choices.themed).any()
            ):
                name = theme_name(writer, [names.get(n, model.names[n]) for n in inside["cluster"]])
                centre = unit_rows((inside["size"].to_numpy() @ centres[inside["cluster"]])[None])[
                    0
                ]
                if _is_fit(model, name, theme_names[row], centre, [*theme_names, *names.values()]):
                    theme_names[row] = name
    except CoveyError as error:
        logger.warning(
            "Naming stopped after %d of %d clusters, and the others keep their names. %s",
            *(done, len(model.names), error),
        )
    clusters = model.clusters.assign(summary=summaries)
    hierarchy = model.hierarchy.assign(name=theme_names)
    return with_names(replace(model, clusters=clusters, hierarchy=hierarchy), names)


def _neighbours(model: Model, cluster: int, centres: Array) -> list[str]:
    others = [other for other in model.names if other != cluster and other not in model.aside]
    others.sort(key=lambda other: -centres[other] @ centres[cluster])
    return [model.names[other] for other in others[:_NEIGHBOURS]]


def _is_fit(model: Model, reply: str, present: str, centre: Array, taken: Iterable[str]) -> bool:
    """Say whether a reply is a new name that, by the model's encoder if any, fits no worse."""
    if not reply or reply.casefold() in map(str.casefold, taken):
        return False
    if not (encode := model.method.phrase_encoder):
        return True
    of_reply, of_present = encode([reply, present]) @ centre
    return bool(of_reply >= of_present - _ALLOWANCE)
