"""Choose the question whose answer is worth most, and act on the answer."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from covey.compute.arrays import Array, dense
from covey.grouping.bisection import best_cut
from covey.messages.errors import CoveyError
from covey.model.assigning.assign import members_of
from covey.model.choices import Answer
from covey.model.corpus import DistinctTexts
from covey.model.describing import described, with_rows, word_weights
from covey.model.editing.edits import merge
from covey.model.editing.splitting import split_along
from covey.model.editing.undo import recorded
from covey.model.model import Model
from covey.model.reviewing.likeness import Reviewer, Views
from covey.model.reviewing.proposals import merges

type Ask = Callable[[list[str], list[str]], bool]

SHOWN = 5
_MOST_TEXTS = 20_000
_NAMING_TEXTS = 200
_FEWEST_TO_SPLIT = 10
_SPLIT_WORTH = 0.2  # beside a merge: the parts of a split are seldom as pure as whole subjects
_RISK = 0.05  # the share of all rows that an edit is expected to spoil, if it is to be asked twice


@dataclass(frozen=True, eq=False)
class Question:
    """Are two sides one subject? Sides are places among the review's texts.

    `clusters` has the ids on each side. For a split, both sides have the same one.
    """

    sides: tuple[Array, Array]
    clusters: tuple[list[int], list[int]]
    likeness: float
    chance_of_same: float
    worth: float
    is_repeat: bool = False

    @property
    def is_split(self) -> bool:
        return self.clusters[0] == self.clusters[1]


class Review:
    """Questions about the texts of a corpus that a model has taken in. It outlives edits."""

    def __init__(self, model: Model, corpus: DistinctTexts) -> None:
        places = np.flatnonzero(model.taken_in.locate(corpus.digests)[0])[:_MOST_TEXTS]
        if not len(places):
            raise CoveyError("A review needs texts that the model was fitted or updated on.")
        self._corpus, self._texts = corpus, corpus.take(places)
        words = word_weights(model, self._texts.texts)
        self._views = Views.of(members_of(model, self._texts), words)
        self._cuts: dict[bytes, tuple[Array, float]] = {}

    def question(self, model: Model) -> Question | None:
        """Return the next question, or None if there is nothing left to ask."""
        clusters, reviewer = self._clusters(model), Reviewer(model.answers)
        answered = [(self._places(a.left), self._places(a.right), a) for a in model.answers]
        proposed = self._merges(model, clusters, answered, reviewer)
        best = max(proposed, key=lambda question: question.worth, default=None)
        kept_whole = {
            own[0]
            for left, right, answer in answered
            if answer.is_same and len(own := np.unique(clusters[np.append(left, right)])) == 1
            and answer.rows == self._texts.counts[clusters == own[0]].sum()
        }  # fmt: skip
        sizes = np.bincount(clusters, self._texts.counts)
        for cluster in np.argsort(-sizes, kind="stable").tolist():
            if _SPLIT_WORTH * sizes[cluster] / 2 <= (best.worth if best else 0):
                break
            rows = np.flatnonzero(clusters == cluster)
            if len(rows) >= _FEWEST_TO_SPLIT and cluster not in {*kept_whole, *model.aside}:
                split = self._split(cluster, rows, reviewer)
                best = split if not best or split.worth > best.worth else best
        return best

    def shown(self, question: Question) -> tuple[list[str], list[str]]:
        """Return the texts that stand for each side."""
        left, right = ([self._texts.texts[p] for p in side] for side in self._shown(question))
        return left, right

    def second_look(self, question: Question, is_same: bool) -> Question | None:
        """Return the question again, with other texts, if the answer is a surprise and a risk."""
        if question.is_repeat or is_same == question.is_split:
            return None
        counts = self._texts.counts
        share = min(counts[side].sum() for side in question.sides) / counts.sum()
        is_risky = share * abs(is_same - question.chance_of_same) > _RISK
        has_more = min(map(len, question.sides)) >= 4 * SHOWN
        return replace(question, is_repeat=True) if is_risky and has_more else None

    def answered(self, model: Model, question: Question, is_same: bool) -> Model:
        """Return the model with the answer, and with the merge or split that it asks for."""
        after, title = model, "Left as it is."
        if question.is_split and not is_same:
            rows = np.concatenate(question.sides)
            parts = np.repeat([0, 1], list(map(len, question.sides)))
            after = split_along(model, self._texts.take(rows), parts, self._corpus)
        elif is_same and not question.is_split:
            sizes = model.clusters.set_index("cluster")["size"]
            ids = [*question.clusters[0], *question.clusters[1]]
            ids.sort(key=lambda n: (n not in model.choices.renamed, -sizes[n]))
            is_outgrown = (
                ids[0] not in model.choices.renamed and 2 * sizes[ids[0]] < sizes[ids].sum()
            )
            after = merge(self._named_for_all(model, ids) if is_outgrown else model, ids)
        if after is not model:
            title = after.history[-1].title
        left, right = (self._texts.digests[side].tolist() for side in self._shown(question))
        total = int(sum(self._texts.counts[side].sum() for side in question.sides))
        answer = Answer(left, right, question.likeness, bool(is_same), total)
        return recorded(model, replace(after, answers=[*model.answers, answer]), title)

    def _named_for_all(self, model: Model, ids: list[int]) -> Model:
        """Give the first of some clusters a name and keywords that cover them all."""
        is_outside = ~np.isin(self._clusters(model), ids)
        sides = (np.flatnonzero(side)[:_NAMING_TEXTS] for side in (~is_outside, is_outside))
        texts = self._texts.take(places := np.concatenate(list(sides)))
        taken = [name for cluster, name in model.names.items() if cluster not in ids]
        groups = is_outside[places].astype(np.int64)
        row = described(model, texts.texts, members_of(model, texts), groups, taken)[:1]
        parent = model.clusters.set_index("cluster")["parent"][ids[0]]
        return with_rows(model, row.assign(cluster=ids[0], parent=parent))

    def _clusters(self, model: Model) -> Array:
        return model.taken_in.of_texts(self._texts).clusters

    def _places(self, digests: list[int]) -> Array:
        return np.flatnonzero(np.isin(self._texts.digests, np.array(digests, np.uint64)))

    def _merges(
        self,
        model: Model,
        clusters: Array,
        answered: list[tuple[Array, Array, Answer]],
        reviewer: Reviewer,
    ) -> Iterator[Question]:
        rows = np.flatnonzero(~np.isin(clusters, model.aside))
        ids, groups = np.unique(clusters[rows], return_inverse=True)
        if len(ids) < 2:
            return
        refused = np.zeros((len(ids), len(ids)))
        for left, right, answer in answered:
            if not answer.is_same and len(left) and len(right):
                shares = [(clusters[side, None] == ids).mean(axis=0) for side in (left, right)]
                refused += np.outer(*shares) + np.outer(*shares).T
        sizes = np.bincount(groups, self._texts.counts[rows])
        for proposal in merges(self._views.likeness(rows, groups), sizes, refused):
            chance = reviewer.chance_of_same(proposal.likeness) * max(0, 1 - proposal.refused)
            # With several subjects on a side, a yes is right for all of them less often.
            worth = proposal.gain * chance ** min(2, len(proposal.left + proposal.right) - 1)
            if worth > 0:
                left, right = ids[proposal.left].tolist(), ids[proposal.right].tolist()
                sides = (
                    np.flatnonzero(np.isin(clusters, left)),
                    np.flatnonzero(np.isin(clusters, right)),
                )
                yield Question(sides, (left, right), proposal.likeness, chance, worth)

    def _split(self, cluster: int, rows: Array, reviewer: Reviewer) -> Question:
        if (key := rows.tobytes()) not in self._cuts:
            sides = best_cut(self._views.meaning[rows], self._views.words[rows]).sides
            self._cuts[key] = sides, float(self._views.likeness(rows, sides)[0, 1])
        sides, likeness = self._cuts[key]
        chance = reviewer.chance_of_same(likeness)
        worth = _SPLIT_WORTH * (1 - chance) * np.bincount(sides, self._texts.counts[rows]).min()
        halves = rows[sides == 0], rows[sides == 1]
        return Question(halves, ([cluster], [cluster]), likeness, chance, worth)

    def _shown(self, question: Question) -> Iterator[Array]:
        """Yield texts of each side, evenly spread over its more typical half."""
        for side in question.sides:
            points = self._views.meaning[side]
            typical = side[np.argsort(-points @ dense(points.mean(axis=0)).ravel(), kind="stable")]
            typical = typical[: max(SHOWN, len(side) // 2)]
            steps = np.linspace(0, len(typical) - 1, 2 * SHOWN).astype(int)
            yield (
                typical[np.unique(steps[question.is_repeat :: 2])]
                if len(typical) > SHOWN
                else typical
            )


def review(model: Model, corpus: DistinctTexts, ask: Ask, limit: int) -> Iterator[Model]:
    """Ask up to `limit` questions, and yield the model after each answer."""
    questions, repeat = Review(model, corpus), None
    for _ in range(limit):
        if not (question := repeat or questions.question(model)):
            return
        is_same = bool(ask(*questions.shown(question)))
        if not (repeat := questions.second_look(question, is_same)):
            model = questions.answered(model, question, is_same)
        yield model
