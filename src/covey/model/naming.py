"""Replace a model's names with a language model's, and add its summaries."""

import logging
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from covey import progress
from covey.description.language_model import Writer, name_and_summary
from covey.errors import CoveyError
from covey.model.answers import Answers
from covey.model.editing import with_names
from covey.model.fitted import Fitted

_EXAMPLES = 6

logger = logging.getLogger(__name__)


def written_by(writer: Writer, answers: Answers, keep: Collection[int]) -> Fitted:
    """Show the writer each cluster's surest texts. Names in `keep`, or that people chose, stay.

    If the writer fails, the clusters that it has not reached stay as they are.
    """
    fitted, members = answers.fitted, answers.verdicts
    names = {n: name for n, name in fitted.names.items() if n in keep or n in fitted.renamed}
    summaries = list(fitted.clusters.get("summary", [""] * len(fitted.names)))
    progress.begin("write names")
    for done, cluster in enumerate(fitted.names):
        rows = np.flatnonzero(members.clusters == cluster)
        rows = rows[np.argsort(-members.confidence[rows], kind="stable")[:_EXAMPLES]]
        texts = fitted.cleaned([answers.found.texts[row] for row in rows.tolist()])
        keywords = fitted.clusters["keywords"].iloc[done]
        try:
            name, summaries[done] = name_and_summary(writer, keywords, texts)
        except CoveyError as error:
            logger.warning(
                "Naming stopped after %d of %d clusters, and the others keep their names. %s",
                *(done, len(fitted.names), error),
            )
            break
        if name and name.casefold() not in map(str.casefold, names.values()):
            names.setdefault(cluster, name)
        elif cluster not in names:
            logger.info("Cluster %d keeps its name: the reply was not a new, short one.", cluster)
        progress.advance((done + 1) / len(fitted.names))
    return with_names(replace(fitted, clusters=fitted.clusters.assign(summary=summaries)), names)
