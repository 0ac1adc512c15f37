"""Fit a model: on all the texts or, where they are many, on a sample that places the rest."""

import logging
from dataclasses import replace

import numpy as np

from covey import progress
from covey.arrays import Array, rows_if_any
from covey.description.hierarchy import group_clusters
from covey.description.table import describe
from covey.model.editing import renumbered
from covey.model.fitted import Fitted
from covey.model.members import Members, Verdicts
from covey.model.sampling import sample_of
from covey.steps import Runner, State, Step
from covey.text.distinct import Distinct

logger = logging.getLogger(__name__)


def fit(
    steps: list[Step],
    found: Distinct,
    state: State,
    language: str,
    runner: Runner,
    previous: Fitted | None,
) -> Fitted:
    """Run the steps, describe the clusters, and number them from the largest."""
    earlier = previous.recall(found).clusters if previous else np.empty(0)
    rows, given = sample_of(steps, state, language, earlier), state.embeddings
    rest = np.setdiff1d(np.arange(len(found.texts)), rows, assume_unique=True)
    if len(rest):
        logger.info(
            "Fitting on %s of %s distinct texts.", f"{len(rows):,}", f"{len(found.texts):,}"
        )
        state = replace(state.take(rows), sampled=not given.size)
    fitted = _fit_on(steps, found.take(rows), state, language, runner)
    if len(rest):
        fitted = _with_the_rest(fitted, found.take(rest), rows_if_any(given, rest))
    sizes = fitted.recounted().clusters["size"].to_numpy()
    return renumbered(fitted, _ranks(sizes)).calibrated()


def _ranks(sizes: Array) -> Array:
    return np.argsort(np.argsort(-sizes, kind="stable"))


def _fit_on(
    steps: list[Step], found: Distinct, state: State, language: str, runner: Runner
) -> Fitted:
    for step in steps:
        progress.begin(step.name)
        state = runner(step, state)
    progress.begin("name clusters")
    state = state.for_every_text()
    cluster_of_group = _ranks(np.bincount(state.labels, found.counts))
    members = replace(Members.of(found, state), clusters=cluster_of_group[state.labels])
    clusters = describe(
        found.texts, state.texts, found.counts, members.clusters, members.meaning, language
    )
    clusters["parent"], hierarchy = group_clusters(members.clusters, members.vectors)
    return Fitted(
        steps=steps,
        members=members,
        others=Verdicts.blank(found.take(np.arange(0))),
        clusters=clusters,
        hierarchy=hierarchy,
        language=language,
        groups=state.labels,
        cluster_of_group=cluster_of_group,
        threshold=0,
        next_id=len(clusters),
        first_born=len(clusters),
        graph=state.graph,
    )


def _with_the_rest(fitted: Fitted, rest: Distinct, given: Array) -> Fitted:
    """Place the texts outside the sample. Vectors that the user gave cannot be made again."""
    if given.size:
        return replace(fitted, members=fitted.members.join(fitted.examine(rest, given)))
    return replace(fitted, others=fitted.answer(rest, given))
