"""Bring in a team's own subjects: rows with a name and no id."""

from collections import defaultdict

import numpy as np

from covey.compute.arrays import centred, group_means, unit_rows
from covey.correcting.cells import cells
from covey.messages.words import counted
from covey.model.assigning.assign import members_of
from covey.model.corpus import corpus_of
from covey.model.editing import edits
from covey.model.editing.moving import move
from covey.model.editing.names import cluster_called
from covey.model.model import Model
from covey.reading.table import Table

CODE_TITLES = ("name", "subject", "category", "topic", "label", "code")
_WORDING_TITLES = ("description", "definition", "example", "examples", "text", "keywords")
_MATCH = 0.3  # a cosine between a code and a subject, from which the members' mean is taken


def with_codes(model: Model, table: Table) -> tuple[Model, list[str]]:
    """Give each code the subjects that it describes best, of those that no one has edited.

    A code that describes none starts a subject from its own wording.
    """
    wordings, themes = defaultdict[str, list[str]](list), dict[str, str]()
    spellings = dict[str, str]()
    columns = (
        cells(table, *titles) for titles in (["cluster"], CODE_TITLES, _WORDING_TITLES, ["theme"])
    )
    for cluster, name, wording, theme in zip(*columns, strict=True):
        if name and not cluster:
            name = spellings.setdefault(name.casefold(), name)
            wordings[name].append(wording or name)
            themes |= {name: theme} if theme else {}
    decided = {*model.choices.renamed, *model.choices.curated}
    done, matches = [], _matches(model, wordings, decided)
    for name, texts in wordings.items():
        own = cluster_called(model, name)
        if own in decided and not matches[name]:
            continue
        if clusters := [own, *matches[name]] if own is not None else matches[name]:
            model = edits.folded(model, set(clusters[1:]), clusters[0])
            model = edits.rename(model, clusters[0], name)
            done.append(f"“{name}” took {counted(len(clusters), 'subject')}.")
        else:
            model = move(model, corpus_of(texts), name)
            done.append(model.history[-1].title)
    for name, theme in themes.items():
        if (own := cluster_called(model, name)) is not None and model.themes[own] != theme:
            model = edits.set_theme(model, [own], theme)
            done.append(model.history[-1].title)
    return model, done


def _matches(
    model: Model, wordings: dict[str, list[str]], decided: set[int]
) -> dict[str, list[int]]:
    """Return the subjects that are nearer to each code than to any other, the largest first."""
    matches: dict[str, list[int]] = {name: [] for name in wordings}
    named = {cluster_called(model, name) for name in wordings}
    ranked = model.clusters.sort_values("size", ascending=False, kind="stable")["cluster"]
    free = [n for n in ranked.tolist() if n not in {*decided, *named, *model.aside}]
    if not (free and wordings):
        return matches
    texts = corpus_of([text for name, own in wordings.items() for text in (name, *own)])
    code_of_row = np.repeat(np.arange(len(wordings)), [1 + len(own) for own in wordings.values()])
    members = model.members
    vectors = members_of(model, texts).meaning[texts.place_of_row]
    codes = centred(unit_rows(group_means(vectors, code_of_row, len(wordings))), members.meaning)
    subjects = group_means(
        centred(members.meaning, members.meaning), members.clusters, model.next_id
    )
    for cluster, cosines in zip(free, unit_rows(subjects[free]) @ codes.T, strict=True):
        if cosines.max() >= _MATCH:
            matches[list(wordings)[cosines.argmax()]].append(cluster)
    return matches
