"""What people have decided about a model, and what it takes to undo each decision."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

from covey.compute.arrays import Array
from covey.model.placements import Placements


class Answer(NamedTuple):
    """A question of a review, by the digests of the texts that it showed, and its answer.

    `likeness` is how alike Covey found the two sides, and `rows` is how many they held together.
    """

    left: list[int]
    right: list[int]
    likeness: float
    is_same: bool
    rows: int


@dataclass(frozen=True)
class Choices:
    """The ids of the clusters whose name, whose texts and whose theme a person has decided."""

    renamed: list[int] = field(default_factory=list)
    curated: list[int] = field(default_factory=list)
    themed: list[int] = field(default_factory=list)

    def __bool__(self) -> bool:
        return any(vars(self).values())

    def adding(self, **ids: Iterable[int]) -> Self:
        return replace(
            self, **{kind: sorted({*vars(self)[kind], *map(int, ids[kind])}) for kind in ids}
        )

    def renumbered(self, new_ids: Mapping[int, int]) -> Self:
        """Map the ids, and forget those that have no new one."""
        return type(self)(
            *(sorted({new_ids[n] for n in ids if n in new_ids}) for ids in vars(self).values())
        )

    def among(self, clusters: Iterable[int]) -> Self:
        return self.renumbered({cluster: cluster for cluster in clusters})


@dataclass(frozen=True, eq=False)
class Edit:
    """What one edit did, in words, and the parts of the model that it changed, as they were.

    Attributes
    ----------
    rows, created
        The rows of the table of clusters that it changed or removed, and the ids that it added.
    texts, clusters_after
        The placements that it changed, and the clusters that those texts had afterwards.
    waiting_texts
        The texts among those that were novel, in their order.
    added, promoted
        The digests of texts that were new to the model, and of those that got their vectors.
    answer_count, member_count
        How many answers there were before it, and how many members after it.
    """

    title: str
    rows: list[dict[str, Any]]
    created: list[int]
    hierarchy: list[dict[str, str]]
    cluster_of_group: list[int]
    choices: Choices
    texts: Placements
    clusters_after: Array
    waiting_texts: list[str]
    added: list[int]
    promoted: list[int]
    answer_count: int
    member_count: int

    def saved(self) -> dict[str, Any]:
        return vars(self) | {"choices": vars(self.choices), "texts": self.texts.arrays()}

    @classmethod
    def restored(cls, saved: dict[str, Any]) -> Self:
        parts: dict[str, Any] = {
            "choices": Choices(**saved["choices"]),
            "texts": Placements(**saved["texts"]),
        }
        return cls(**saved | parts)
