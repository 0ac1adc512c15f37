"""Find the rows of assignments.csv that a person has given another subject."""

import logging
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from covey.correcting.cells import cells, earlier_rows, id_in
from covey.messages.errors import CoveyError
from covey.messages.words import counted
from covey.model.assigning.assign import assign
from covey.model.assignment import ANSWER_COLUMNS
from covey.model.corpus import Corpus, corpus_of
from covey.model.editing.edits import rename
from covey.model.editing.moving import move
from covey.model.editing.names import cluster_called
from covey.model.model import Model
from covey.reading.columns import has_column, text_columns, texts_of
from covey.reading.table import Table

_SAMPLE_ROWS = 200
_SAME_CONFIDENCE = 0.0011  # the tables round it to three places

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class RowEdits:
    """The places of the texts to move to each id or new name."""

    corpus: Corpus | None = None
    moves: dict[int | str, list[int]] = field(default_factory=dict)

    def applied(self, model: Model, heirs: Mapping[int, int]) -> tuple[Model, list[str]]:
        """Return the model and a sentence for each move. `heirs` is what merged ids became."""
        done, heirs = [], dict(heirs)
        for to, places in self.moves.items():
            assert self.corpus is not None
            texts, before = self.corpus.take(np.array(places)), model
            while isinstance(to, int) and to in heirs:
                to = heirs[to]
            held = model.taken_in.take(model.taken_in.locate(texts.digests)[1])
            is_whole = len(np.unique(held.clusters)) == 1 and (
                (model.taken_in.clusters == held.clusters[0]).sum() == len(held) == len(texts)
            )
            if is_whole and isinstance(to, str) and cluster_called(model, to) is None:
                model = rename(model, int(held.clusters[0]), to)
            else:
                model = move(model, texts, to, among=self.corpus)
            target = int(model.taken_in.of_texts(texts).clusters[0])
            heirs |= dict.fromkeys(before.names.keys() - model.names.keys(), target)
            done.append(model.history[-1].title)
        return model, done


def row_edits(model: Model, table: Table, text: list[str]) -> RowEdits:
    """Compare each row's `cluster` and `cluster_name` with what the model says of its text.

    A row whose id and name agree is no edit if it was written before the model moved its text.
    Then it has another confidence than the model's, or an answer that an edit has replaced.
    """
    corpus = corpus_of(list(texts_of(table, _text_columns(model, table, text))))
    now = assign(model, corpus, keep_vectors=0, others=False).rows
    known = {(row["cluster"], row["name"].casefold()) for row in earlier_rows(model)}
    known |= {(cluster, name.casefold()) for cluster, name in model.names.items()}
    confidence = np.array([_number(cell) for cell in cells(table, "confidence")])
    is_outdated = abs(confidence - now["confidence"].to_numpy()) > _SAME_CONFIDENCE
    ids = [id_in(cell, model) for cell in cells(table, "cluster")]
    rows = zip(
        corpus.place_of_row.tolist(), now["cluster"], ids, cells(table, "cluster_name"), strict=True
    )
    replaced = {
        pair
        for edit in model.history
        for pair in zip(edit.texts.digests.tolist(), edit.texts.clusters.tolist(), strict=True)
    }
    outdated = 0
    targets, spellings = dict[int, int | str](), dict[str, str]()
    for row, (place, present, cluster, name) in enumerate(rows):
        if place < 0 or (cluster is None and not name):
            continue
        agrees = cluster is not None and (not name or (cluster, name.casefold()) in known)
        was_replaced = (int(corpus.digests[place]), cluster) in replaced and bool(name)
        if agrees and (
            cluster == present or is_outdated[row] or was_replaced or cluster not in model.names
        ):
            outdated += cluster != present
            continue
        to: int | str | None = cluster
        if not agrees and (cluster in (None, present) or (present, name.casefold()) not in known):
            called = cluster_called(model, name)
            to = spellings.setdefault(name.casefold(), name) if called is None else called
        if to is not None and to != present and targets.setdefault(place, to) != to:
            raise CoveyError(
                f"Row {row + 2} and another have the same text but different subjects. "
                "A text can have only one."
            )
    if outdated:
        logger.warning("Left out %s from before a later change.", counted(outdated, "row"))
    moves = defaultdict[int | str, list[int]](list)
    for place, to in sorted(targets.items()):
        moves[to].append(place)
    return RowEdits(corpus, dict(moves))


def _text_columns(model: Model, table: Table, names: list[str]) -> list[int]:
    """Return the named columns, or else the one whose texts the model knows, or the wordiest."""
    answers = [title for title in ANSWER_COLUMNS if has_column(table, title)]
    if not names:
        sample = Table(table.header, table.rows[:_SAMPLE_ROWS])
        known = [
            model.taken_in.locate(corpus_of(sample.column(index)).digests)[0].sum()
            for index in range(len(table.header))
        ]
        if max(known):
            return [int(np.argmax(known))]
    return text_columns(table, names, *answers)


def _number(cell: str) -> float:
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return np.nan
