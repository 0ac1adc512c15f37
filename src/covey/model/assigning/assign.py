"""Answer for any texts: look up those that the model has taken in, and place the others."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from covey.model.assigning.placer import Placer
from covey.model.assignment import Assignment
from covey.model.corpus import Corpus, DistinctTexts
from covey.model.model import Model, check_vectors_are_wanted
from covey.model.placements import Members, Placements, Standing

#: How many texts' vectors an assignment keeps by default. The report's map shows that many.
KEPT_VECTORS = 6000


def assign(
    model: Model, corpus: Corpus, keep_vectors: int = KEPT_VECTORS, others: bool = True
) -> Assignment:
    """Return the model's answer for each row, with the vectors made for the first texts.

    Without `others`, new texts are not searched for second subjects, which is quicker.
    """
    check_vectors_are_wanted(model.method, corpus)
    return Assignment("assign", model, corpus, *placements_of(model, corpus, keep_vectors, others))


def placements_of(
    model: Model, texts: DistinctTexts, keep_vectors: int = 0, others: bool = False
) -> tuple[Placements, list[Members]]:
    """Return a placement for each text, and the vectors made for the first `keep_vectors`."""
    held, entries = model.taken_in.locate(texts.digests)
    placed, examined = _placer(model, others).place(texts, np.flatnonzero(~held), keep_vectors)
    return model.taken_in.take(entries).join(*placed).of_texts(texts), examined


def members_of(
    model: Model, texts: DistinctTexts, examined: Sequence[Members] = (), others: bool = False
) -> Members:
    """Return each text's placement with its vectors, making only those that are not at hand."""
    parts, missing = [], np.arange(len(texts))
    for known in (model.members, *examined):
        held, entries = known.locate(texts.digests[missing])
        parts.append(known.take(entries))
        missing = missing[~held]
    _, made = replace(_placer(model, others), shortcut=None).place(
        texts, missing, keep_vectors=len(texts)
    )
    return Members.join(*parts, *made).of_texts(texts)


def _placer(model: Model, others: bool) -> Placer:
    # The shortcut knows nothing of the clusters that updates have added.
    absorbed = model.members.clusters[model.members.standing == Standing.ABSORBED]
    shortcut = None if (absorbed >= model.first_update_id).any() else model.shortcut
    corrected = model.members.standing >= Standing.MOVED
    return Placer(
        model.method,
        model.language,
        model.cluster_of_group,
        shortcut,
        lambda members: model.neighbourhood.judged(members),  # builds its index only if needed
        model.subjects if others else None,
        model.choices.curated if corrected.any() else (),
    )
