"""Make the texts that a person points at part of the model."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from covey.model.assigning.assign import members_of
from covey.model.corpus import DistinctTexts
from covey.model.model import Model
from covey.model.placements import Members, Standing


def holding(model: Model, texts: DistinctTexts) -> tuple[Model, Members]:
    """Return a model that holds some texts with their vectors, and those texts as it has them.

    A text that is new to the model counts as no row until a file brings it.
    """
    examples = members_of(model, texts).overwritten(model.outside_sample)
    is_held, entries = model.taken_in.locate(texts.digests)
    counts = np.zeros_like(examples.counts)
    counts[is_held] = model.taken_in.counts[entries]
    standing = np.where(is_held, examples.standing, np.int8(Standing.ABSORBED))
    examples = replace(examples, counts=counts, standing=standing)
    outside = model.outside_sample
    if model.method.retrains:  # whose members are exactly the texts that it has trained on
        unseen = examples.placements.take(np.flatnonzero(~is_held))
        return replace(model, outside_sample=outside.join(unseen)), examples
    joining = examples.take(np.flatnonzero(~model.members.locate(texts.digests)[0]))
    if not len(joining):
        return model, examples
    outside = outside.take(np.flatnonzero(~examples.locate(outside.digests)[0]))
    return replace(model, members=model.members.join(joining), outside_sample=outside), examples


def holding_clusters(model: Model, texts: DistinctTexts, clusters: Collection[int]) -> Model:
    """Make vectors for those of `texts` that lie outside the fit's sample, in some clusters."""
    is_outside, entries = model.outside_sample.locate(texts.digests)
    is_wanted = np.isin(model.outside_sample.clusters[entries], list(clusters))
    places = np.flatnonzero(is_outside)[is_wanted]
    return holding(model, texts.take(places))[0] if len(places) else model
