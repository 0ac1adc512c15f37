"""Take a batch of texts into a model."""

import copy
import logging
from dataclasses import replace

import numpy as np

from covey.messages import progress
from covey.messages.errors import CoveyError, check_some_text
from covey.methods.registry import UPDATABLE
from covey.model.assigning.assign import members_of
from covey.model.assignment import Assignment
from covey.model.corpus import Corpus, DistinctTexts
from covey.model.describing import described, with_rows
from covey.model.familiarity import novelty_threshold
from covey.model.growth import Growth
from covey.model.model import BatchId, Change, LastBatch, Model, check_vectors_are_wanted
from covey.model.placements import Members, Standing
from covey.model.updating.discovery import discover
from covey.model.updating.floods import with_floods
from covey.model.updating.regrouping import regrouped
from covey.model.updating.trends import trends
from covey.steps.state import State

MAX_WAITING = 20_000
_MOST_TO_REGROUP = 2  # times a fit's sample

logger = logging.getLogger(__name__)


def update(model: Model, corpus: Corpus, source: str | None = None) -> Assignment:
    """Count a batch's texts, and found new clusters among them. A batch counts only once."""
    if model.config.method not in UPDATABLE:
        raise CoveyError(
            f"The method {model.config.method} cannot update. Refit on all the texts and inherit "
            f"the ids (--inherit, or inherit=), or use one of: {', '.join(UPDATABLE)}."
        )
    check_some_text(len(corpus))
    check_vectors_are_wanted(model.method, corpus)
    if (batch := BatchId.of(corpus, source)).is_among(model.batches):
        logger.info("The model has taken in this batch before. Nothing changes.")
        after, changes = model, list[Change]()
    else:
        fresh, changes = _without_known_rows(corpus, model), []
        if model.growth and model.growth.is_due:
            model, changes = regrouped(model, model.growth)
        after = replace(_absorbed(model, fresh), batches=[*model.batches, batch])
        changes += trends(model, after, after.taken_in.of_texts(fresh))
    after = replace(after, last_batch=LastBatch(corpus.digests, corpus.place_of_row, changes))
    return Assignment("update", after, corpus, after.taken_in.of_texts(corpus))


def _without_known_rows(corpus: Corpus, model: Model) -> Corpus:
    """Leave the rows that an earlier file held too out of the counts and the ledger."""
    is_known = corpus.ledger.is_in(model.ledger)
    if is_known.any():
        logger.info("Rows that were taken in before, and count once: %s.", f"{is_known.sum():,}")
    places = np.searchsorted(corpus.digests, corpus.ledger.digests[is_known])
    counts = corpus.counts - np.bincount(places, minlength=len(corpus))
    return replace(corpus, counts=counts, ledger=corpus.ledger.take(~is_known))


def _absorbed(model: Model, corpus: Corpus) -> Model:
    held, _ = model.taken_in.locate(corpus.digests)
    unseen = corpus.take(np.flatnonzero(~held))
    members = model.members.counting(corpus).join(members_of(model, unseen, others=True))

    # A model keeps no texts but the waiting ones. Those and the batch are at hand, by member.
    waiting = np.flatnonzero(model.members.standing == Standing.WAITING)
    texts = dict(zip(waiting.tolist(), model.waiting_texts, strict=True))
    is_member, entries = members.locate(corpus.digests)
    texts |= zip(entries.tolist(), corpus.take(np.flatnonzero(is_member)).texts, strict=True)

    outside, ledger = model.outside_sample.counting(corpus), model.ledger.joined(corpus.ledger)
    before, model = model, replace(model, members=members, outside_sample=outside, ledger=ledger)
    if len(unseen) and model.method.retrains:
        model = _retrained(model, list(unseen.texts))
    model = replace(model, growth=_grown(model, unseen))
    progress.begin("look for new clusters")
    members = with_floods(model, before, texts)
    if len(unseen):
        members = discover(replace(model, members=members), texts)
    model = _with_new_clusters(model, members, texts)

    standing = model.members.standing.copy()
    waiting = np.flatnonzero(standing == Standing.WAITING)
    standing[waiting[:-MAX_WAITING]] = Standing.ABSORBED  # the oldest stay in their nearest cluster
    members = replace(model.members, standing=standing)
    return replace(
        model,
        members=members,
        waiting_texts=[texts[member] for member in waiting[-MAX_WAITING:].tolist()],
        novelty_threshold=novelty_threshold(members, model.held_out),
    ).recounted()


def _grown(model: Model, unseen: DistinctTexts) -> Growth | None:
    """A model with far more texts than a fit ever looks at has little more to gain."""
    scaling = model.method.scaling
    if not (model.growth and scaling) or len(model.members) > _MOST_TO_REGROUP * scaling.sample:
        return None
    state = model.method.preprocess(State(texts=unseen.texts, language=model.language))
    return model.growth.adding(unseen.digests, state.tokens, unseen.texts)


def _retrained(model: Model, texts: list[str]) -> Model:
    """Let a copy of the method go on learning, and move the members' vectors along with it."""
    method = copy.deepcopy(model.method)
    state = method.retrain(
        State(
            texts=texts, language=model.language, seed=model.config.seed, groups=model.fitted_groups
        )
    )
    return replace(model, method=method, members=replace(model.members, vectors=state.vectors))


def _with_new_clusters(model: Model, members: Members, texts: dict[int, str]) -> Model:
    next_id = max(model.next_id, int(members.clusters.max()) + 1)
    if not (count := next_id - model.next_id):
        return replace(model, members=members)

    # The other texts at hand form one more group, which the names must stand out from.
    at_hand = members.take(np.array(list(texts)))
    groups = np.where(at_hand.clusters >= model.next_id, at_hand.clusters - model.next_id, count)
    table = described(model, list(texts.values()), at_hand, groups, model.names.values())[:count]
    subjects = model.clusters[~model.clusters["aside"] | model.clusters["aside"].all()]
    ids, parents = np.arange(model.next_id, next_id), subjects.set_index("cluster")["parent"]
    nearest = members.nearest_cluster(members.centres(ids), parents.index.to_numpy())
    table = table.assign(cluster=ids, parent=parents[nearest].to_numpy())
    return with_rows(replace(model, members=members), table)
