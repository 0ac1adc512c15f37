"""Replace a model's names with a language model's, and add its summaries."""

import logging
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from covey.description.language_model import Writer, name_and_summary
from covey.messages import progress
from covey.messages.errors import CoveyError
from covey.model.assignment import Assignment
from covey.model.editing.edits import with_names
from covey.model.model import Model

_EXAMPLES = 6

logger = logging.getLogger(__name__)


def written_by(writer: Writer, assignment: Assignment, keep: Collection[int]) -> Model:
    """Show the writer each cluster's surest texts. Names in `keep`, or that people chose, stay.

    If the writer fails, the clusters that it has not reached stay as they are.
    """
    model, placed = assignment.model, assignment.placements
    names = {n: name for n, name in model.names.items() if n in keep or n in model.renamed}
    summaries = list(model.clusters.get("summary", [""] * len(model.names)))
    progress.begin("write names")
    for done, cluster in enumerate(model.names):
        places = np.flatnonzero(placed.clusters == cluster)
        places = places[np.argsort(-placed.confidence[places], kind="stable")[:_EXAMPLES]]
        texts = model.method.cleaned([assignment.corpus.texts[place] for place in places.tolist()])
        keywords = model.clusters["keywords"].iloc[done]
        try:
            name, summaries[done] = name_and_summary(writer, keywords, texts)
        except CoveyError as error:
            logger.warning(
                "Naming stopped after %d of %d clusters, and the others keep their names. %s",
                *(done, len(model.names), error),
            )
            break
        if name and name.casefold() not in map(str.casefold, names.values()):
            names.setdefault(cluster, name)
        elif cluster not in names:
            logger.info("Cluster %d keeps its name: the reply was not a new, short one.", cluster)
        progress.advance((done + 1) / len(model.names))
    return with_names(replace(model, clusters=model.clusters.assign(summary=summaries)), names)
