"""Fit a model: on all the texts or, where they are many, on a sample that places the rest."""

import logging
from dataclasses import replace

import numpy as np

from covey.compute.arrays import Array
from covey.description.table import Describer
from covey.messages import progress
from covey.messages.errors import CoveyError, check_some_text
from covey.methods.method import Method, Runner, run_directly
from covey.methods.registry import GUIDABLE
from covey.model.assigning.mentions import subjects_of
from covey.model.assigning.placer import Placer
from covey.model.assignment import Assignment
from covey.model.config import Config
from covey.model.corpus import Corpus
from covey.model.editing.names import with_chosen_names
from covey.model.editing.numbering import numbered_by_size, ranks
from covey.model.familiarity import novelty_threshold
from covey.model.fitting.inherit import inherit
from covey.model.fitting.themes import themed
from covey.model.growth import Growth
from covey.model.model import BatchId, LastBatch, Model, check_vectors_are_wanted
from covey.model.placements import Members
from covey.scaling.sampling import sample_of
from covey.scaling.shortcut import learn_shortcut
from covey.steps.state import State
from covey.text.language import ENGLISH, checked_language, detect_language

logger = logging.getLogger(__name__)


def fit(
    config: Config,
    corpus: Corpus,
    previous: Model | None = None,
    source: str | None = None,
    run: Runner = run_directly,
) -> Assignment:
    """Find and name the clusters, with the ids, names and edits of any `previous` model."""
    check_corpus(config, corpus)
    language = checked_language(config.language or detect_language(corpus.texts))
    method = config.new_method(language)
    check_vectors_are_wanted(method, corpus)
    if corpus.vectors is None:
        method = method.pinned()
    elif config.encoder is None:
        # Nothing says that the default encoder made these, so it must not encode later texts.
        method = method.with_encoder(None)
    if language != ENGLISH:
        encoder = method.encoding and method.encoding.encoder
        logger.info(
            "Language: %s.%s", language, f" Encoder: {encoder}." if isinstance(encoder, str) else ""
        )

    model = new_model(config, language, method, corpus, previous, source, run)
    names = corpus.guidance.names if corpus.guidance else []  # of the first groups

    def with_classes(model: Model) -> Model:
        classes = dict(zip(model.cluster_of_group.tolist(), names, strict=False))
        model = replace(model, choices=model.choices.adding(curated=classes))
        return with_chosen_names(model, classes) if classes else model

    model = with_classes(model)
    if previous:
        model = with_classes(inherit(model, previous, corpus))
    return Assignment("cluster", model, corpus, model.taken_in.of_texts(corpus))


def new_model(
    config: Config,
    language: str,
    method: Method,
    corpus: Corpus,
    previous: Model | None = None,
    source: str | None = None,
    run: Runner = run_directly,
) -> Model:
    """Fit the method, describe its groups, and number them from the largest."""
    state = State(
        texts=corpus.texts,
        counts=corpus.counts,
        ignored=corpus.ignored,
        language=language,
        n_clusters=config.n_clusters and int(config.n_clusters),
        seed=config.seed,
        given_vectors=corpus.vectors,
        guide=corpus.guidance and corpus.guidance.class_of_text,
    )
    sampled = _sample(method, corpus, state, previous)
    sample, rest = corpus.take(sampled), np.delete(np.arange(len(corpus)), sampled)
    fitted = method.fit(
        state.take(sampled), run, corpus.guidance.descriptions if corpus.guidance else {}
    )
    state, entries = fitted.state, fitted.entries

    progress.begin("name clusters")
    cluster_of_group = ranks(np.bincount(state.groups[entries], sample.counts))
    members = Members.of(sample, state, entries, cluster_of_group)
    cleaned = [state.texts[entry] for entry in entries.tolist()]
    describer = Describer(
        sample.texts,
        cleaned,
        sample.counts,
        members.meaning,
        language,
        method.phrase_encoder,
        members.clusters,
        state.ignored_words,
    )
    aside = None if fitted.aside_group is None else cluster_of_group[fitted.aside_group]
    clusters = describer.clusters(aside=aside)
    clusters["parent"], hierarchy = themed(
        clusters, state, cluster_of_group, describer, config.n_themes
    )

    shortcut, outside_sample = None, members.placements.take(rest[:0])
    if len(rest) and method.scaling and corpus.vectors is None:
        shortcut = learn_shortcut(state, method.scaling.sure_lead)
    subjects = subjects_of(method, members, clusters, language)
    placer = Placer(method, language, cluster_of_group, shortcut, subjects=subjects)
    progress.begin("find second subjects")
    members = placer.with_others(members, cleaned)
    if corpus.vectors is None:
        outside_sample = outside_sample.join(*placer.place(corpus, rest, keep_vectors=0)[0])
    else:  # vectors that the user gave cannot be made again
        members = members.join(*placer.place(corpus, rest, keep_vectors=len(corpus))[1])

    growth = None
    if _can_regroup(config, language, corpus) and not len(rest):
        growth = Growth.of(members.digests, [state.tokens[entry] for entry in entries.tolist()])

    model = Model(
        config=config,
        language=language,
        method=method,
        shortcut=shortcut,
        k_scores=state.k_scores,
        clusters=clusters,
        hierarchy=hierarchy,
        fitted_groups=state.groups[entries],
        cluster_of_group=cluster_of_group,
        next_id=len(clusters),
        first_update_id=len(clusters),
        members=members,
        outside_sample=outside_sample,
        novelty_threshold=novelty_threshold(members, fitted.held_out),
        held_out=fitted.held_out,
        batches=[BatchId.of(corpus, source)],
        last_batch=LastBatch(corpus.digests, corpus.place_of_row),
        ledger=corpus.ledger,
        growth=growth,
        graph=state.graph if len(state.texts) == len(sample) else None,
    )
    return numbered_by_size(model.recounted())


def check_corpus(config: Config, corpus: Corpus) -> None:
    """Refuse a corpus that cannot be fitted with these settings."""
    check_some_text(len(corpus))
    if config.n_clusters and config.n_clusters > len(corpus):
        raise CoveyError(
            f"Cannot make {config.n_clusters} clusters from {len(corpus)} distinct texts. "
            f"Ask for at most {len(corpus)}, or let Covey choose."
        )
    if config.n_themes and config.n_themes > (config.n_clusters or len(corpus)):
        raise CoveyError(f"There are too few clusters for {config.n_themes} themes. Ask for fewer.")
    if corpus.ignored is not None and config.method not in GUIDABLE:
        raise CoveyError(f"Only {', '.join(GUIDABLE)} can ignore a column. Use that.")
    if corpus.guidance:
        if config.method not in GUIDABLE:
            raise CoveyError(
                f"Only {', '.join(GUIDABLE)} takes examples and descriptions. Use that."
            )
        corpus.guidance.check_room(config.n_clusters)


def _can_regroup(config: Config, language: str, corpus: Corpus) -> bool:
    """Say whether Covey chose k, and went by nothing but the encoder's vectors and the words."""
    is_plain = config.effort == Config.effort and corpus.ignored is None and "+" not in language
    return config.method == Config.method and config.n_clusters is None and is_plain


def _sample(method: Method, corpus: Corpus, state: State, previous: Model | None) -> Array:
    """Return the places of the texts to fit on."""
    if method.scaling is None:
        return np.arange(len(corpus))
    earlier_clusters = []
    if previous:
        held, entries = previous.taken_in.locate(corpus.digests)
        places, clusters = np.flatnonzero(held), previous.taken_in.clusters[entries]
        earlier_clusters = [places[clusters == cluster] for cluster in previous.names]
    descriptions = corpus.guidance.descriptions.values() if corpus.guidance else ()
    sampled = sample_of(state, method.scaling.sample, descriptions, earlier_clusters)
    if len(sampled) < len(corpus):
        logger.info("Fitting on %s of %s distinct texts.", f"{len(sampled):,}", f"{len(corpus):,}")
    return sampled
