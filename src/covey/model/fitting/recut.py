"""Fit again with another number of clusters, from the vectors that a model holds."""

from dataclasses import replace

import numpy as np

from covey.model.assigning.assign import members_of
from covey.model.corpus import Corpus
from covey.model.familiarity import novelty_threshold
from covey.model.fitting.fit import check_corpus, new_model
from covey.model.fitting.inherit import inherit_edits
from covey.model.model import Model


def recut(model: Model, corpus: Corpus, n_clusters: int | None) -> Model:
    """Return a model of the corpus with new clusters, the same encoder, and people's edits."""
    config = replace(model.config, n_clusters=n_clusters, language=model.language)
    check_corpus(config, corpus)
    method = replace(config.new_method(model.language), encoding=model.method.encoding)
    # Most texts of a corpus that was fitted on a sample have no vectors to reuse.
    reuses_vectors = method.takes_vectors and not model.outside_sample.counts.any()
    if reuses_vectors:
        corpus = replace(corpus, vectors=members_of(model, corpus).meaning)
    edited = model if model.choices else None  # its clusters stay in a sample
    other = new_model(config, model.language, method, corpus, edited)
    if reuses_vectors and model.held_out:  # some of those vectors are estimates
        last = np.sort(model.members.digests)[model.held_out - 1]
        held_out = max(1, int((corpus.digests <= last).sum()))
        threshold = novelty_threshold(other.members, held_out)
        other = replace(other, held_out=held_out, novelty_threshold=threshold)
    return inherit_edits(other, model, corpus)
