"""Let a refitted model take over the ids, names and edits of the model before it."""

from dataclasses import dataclass, replace

import numpy as np

from covey.compute.arrays import Array
from covey.model.assigning.assign import placements_of
from covey.model.corpus import Corpus
from covey.model.editing.edits import with_theme
from covey.model.editing.names import cluster_called, with_names
from covey.model.editing.numbering import numbered_by_size, renumbered
from covey.model.fitting.keeping import with_absent_pins, with_kept_clusters
from covey.model.model import Change, Model
from covey.model.placements import Placements, Standing

_PART = 0.25  # the share of a cluster that counts as a real part of it


@dataclass(frozen=True)
class _Overlap:
    """Old ids x new ids: the texts that two clusters share, and what share that is of each."""

    texts: Array
    of_old: Array
    of_new: Array


def inherit(model: Model, previous: Model, corpus: Corpus) -> Model:
    """Return a new fit of `corpus` with the ids, names and edits of the matching old clusters."""
    model, overlap, inherited = _matched(model, previous, corpus, keeps_names=True)
    fresh = [cluster for cluster in model.names if cluster not in inherited]
    next_id = previous.next_id + len(fresh)
    id_of = inherited | dict(zip(fresh, range(previous.next_id, next_id), strict=True))
    new_ids = np.zeros(model.next_id, np.int64)
    new_ids[list(id_of)] = list(id_of.values())

    model = renumbered(replace(model, next_id=next_id, first_update_id=next_id), new_ids)
    heirs = {cluster: cluster for cluster in sorted(inherited.values())}
    model = with_names(model, {cluster: previous.names[cluster] for cluster in heirs})
    model = _with_choices(_with_batches(model, previous, corpus), previous, heirs)
    changes = _changes(previous, model, overlap, new_ids)
    return replace(model, last_batch=replace(model.last_batch, changes=changes))


def inherit_edits(model: Model, previous: Model, corpus: Corpus) -> Model:
    """Like `inherit`, but take over only what people did. Ids and other names stay new."""
    model = _with_batches(model, previous, corpus)
    if not previous.choices:
        return model
    model, _, inherited = _matched(model, previous, corpus, keeps_names=False)
    heirs = {old: new for new, old in inherited.items()}
    names = {heirs[old]: previous.names[old] for old in previous.choices.renamed if old in heirs}
    return numbered_by_size(_with_choices(with_names(model, names), previous, heirs))


def _matched(
    model: Model, previous: Model, corpus: Corpus, keeps_names: bool
) -> tuple[Model, _Overlap, dict[int, int]]:
    """Return the model with the clusters that people shaped, and each new cluster's old id.

    With `keeps_names`, a cluster that a person named is kept too if no new one matches it.
    """
    has_choices = previous.choices or corpus.guidance
    texts = model.taken_in if has_choices else model.members
    places = np.searchsorted(corpus.digests, texts.digests)
    earlier, _ = placements_of(previous, corpus.take(places))
    named, is_guided, corrected = _guided(model, previous, corpus, earlier, places)
    kept = {*previous.choices.curated, *corrected}
    while True:
        refit, heirs = model, dict[int, int]()
        if kept:
            refit, heirs = with_kept_clusters(model, previous, earlier, kept, is_guided)
        # A class that has the name of an old cluster is that cluster.
        new_ids = np.arange(refit.next_id)
        for heir, old in heirs.items():
            new_ids[heir] = named.get(old, heir)
        refit = renumbered(refit, new_ids)
        heirs = {int(new_ids[heir]): old for heir, old in heirs.items()}
        heirs |= {new: old for old, new in named.items()}
        overlap = _overlap(refit, previous, earlier)
        inherited = heirs | _match(overlap, refit, previous, heirs)
        lost = set(previous.choices.renamed) - {*inherited.values(), *kept}
        if not (lost and keeps_names):
            return refit, overlap, inherited
        kept |= lost


def _guided(
    model: Model, previous: Model, corpus: Corpus, earlier: Placements, places: Array
) -> tuple[dict[int, int], Array, set[int]]:
    """Return the class of each old cluster that guidance names, and the texts that it places.

    Examples for an old name correct that cluster. It and those that they leave are returned
    third, and otherwise stay as they were.
    """
    if not (guidance := corpus.guidance):
        return {}, np.zeros(len(places), bool), set()
    classes = model.cluster_of_group[: len(guidance.names)].tolist()
    olds = [cluster_called(previous, name) for name in guidance.names]
    named = {old: new for old, new in zip(olds, classes, strict=True) if old is not None}
    clusters, is_example = model.taken_in.clusters, guidance.class_of_text[places] >= 0
    corrects = np.isin(clusters, list(named.values()))
    is_taken = np.isin(clusters, classes) & ~corrects & (earlier.standing != Standing.PINNED)
    return named, is_example | is_taken, {*named, *earlier.clusters[is_example & corrects].tolist()}


def _with_choices(model: Model, previous: Model, heirs: dict[int, int]) -> Model:
    """Pass on what people decided. `heirs` leads from old ids to new ones."""
    model = replace(model, choices=previous.choices.renumbered(heirs), answers=previous.answers)
    themes, groups = dict[str, list[int]](), previous.named_hierarchy.set_index("group")["name"]
    parents = previous.clusters.set_index("cluster")["parent"]
    for old in heirs.keys() & previous.choices.themed:
        themes.setdefault(groups[parents[old]], []).append(heirs[old])
    table = model.clusters
    for theme, clusters in sorted(themes.items()):
        # A new subject joins the theme if most of its own group does.
        inside = table["size"].where(table["cluster"].isin(clusters), 0).groupby(table["parent"])
        is_most = 2 * inside.transform("sum") > table.groupby("parent")["size"].transform("sum")
        joining = table["cluster"][is_most & ~table["cluster"].isin(heirs.values())]
        model = with_theme(model, [*clusters, *joining], theme)
    return with_absent_pins(model, previous, heirs)


def _with_batches(model: Model, previous: Model, corpus: Corpus) -> Model:
    """A refit that holds all the earlier rows must not count their batches again."""
    held, entries = previous.taken_in.locate(corpus.digests)
    rows = np.zeros(len(previous.taken_in), np.int64)
    rows[entries] = corpus.counts[held]
    if (rows < previous.taken_in.counts).any():
        return model
    unknown = [batch for batch in model.batches if not batch.is_among(previous.batches)]
    return replace(model, batches=unknown + previous.batches)


def _overlap(model: Model, previous: Model, earlier: Placements) -> _Overlap:
    """Compare the clusters of the refit's members with what `previous` says of those texts."""
    members = model.members
    old = earlier.take(np.arange(len(members)))
    known = old.standing != Standing.WAITING
    texts = np.zeros((previous.next_id, model.next_id))
    np.add.at(texts, (old.clusters[known], members.clusters[known]), 1)
    of_old = texts / np.maximum(texts.sum(axis=1, keepdims=True), 1)
    sizes = np.bincount(members.clusters, minlength=model.next_id)
    return _Overlap(texts, of_old, texts / np.maximum(sizes, 1))


def _match(
    overlap: _Overlap, model: Model, previous: Model, heirs: dict[int, int]
) -> dict[int, int]:
    """Return the old id of each new cluster that inherits one, beside the `heirs` that have one."""
    from scipy.optimize import linear_sum_assignment  # slow to import

    texts, of_old, of_new = overlap.texts, overlap.of_old, overlap.of_new
    alike = (np.minimum(of_old, of_new) >= _PART / 2) & (np.maximum(of_old, of_new) >= 2 * _PART)
    # Where clusters run together, a name that a person chose outlives the others.
    edited = np.isin(np.arange(len(texts)), previous.choices.renamed)[:, None]
    worth = np.where(edited & (of_old >= 2 * _PART), texts + texts.sum(), texts * alike)
    worth[list(heirs.values())] = worth[:, list(heirs)] = 0
    # "No subject" and a real subject must not take each other's name.
    was_aside = np.isin(np.arange(previous.next_id), previous.aside)
    worth *= was_aside[:, None] == np.isin(np.arange(model.next_id), model.aside)
    pairs = zip(*linear_sum_assignment(worth, maximize=True), strict=True)
    return {int(new): int(old) for old, new in pairs if worth[old, new] > 0}


def _changes(previous: Model, model: Model, overlap: _Overlap, new_ids: Array) -> list[Change]:
    changes, pieces = [], set()
    for cluster, name in previous.names.items():
        descended = (overlap.of_old[cluster] >= _PART) | (overlap.of_new[cluster] > 2 * _PART)
        heirs = sorted(set(new_ids[descended].tolist()))
        into = f"into {', '.join(map(str, heirs))}"
        if len(heirs) > 1:
            changes.append(Change(cluster, name, "split", into))
            pieces.update(heirs)
        elif cluster not in model.names:
            changes.append(Change(cluster, name, *(("merged", into) if heirs else ("gone", ""))))
    for (cluster, name), size in zip(model.names.items(), model.clusters["size"], strict=True):
        if cluster not in previous.names and cluster not in pieces:
            changes.append(Change(cluster, name, "new", f"{size} texts"))
    return changes
