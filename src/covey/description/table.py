"""Build the tables of clusters and themes: names, sizes, keywords and examples."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice

import numpy as np
import pandas as pd

from covey.compute.arrays import Array, Matrix, group_means, unit_rows
from covey.description.names import (
    UNNAMED,
    Judge,
    choose_names,
    subject_candidates,
    theme_candidates,
)
from covey.description.pairs import KEYWORDS, better_pair
from covey.description.phrases import Key, PhraseFinder
from covey.description.wording import Wording, distinctiveness, finder_for, keywords, vague_keys
from covey.text.language import ENGLISH
from covey.text.masking import masked

NO_SUBJECT = "No subject"
_NAMING_TEXTS = 100
_NAMING_CHARACTERS = 15_000  # for each cluster
_TEXT_CHARACTERS = 500  # of one text, for naming and as an example


@dataclass(frozen=True)
class Describer:
    """Describes the clusters, given as `labels`, of distinct `texts` that hold `counts` rows.

    Names come from the `cleaned` texts. `encode` gives vectors like `vectors`, and without it
    names are chosen by their wording alone. No name or keyword holds one of `ignored_stems`.
    """

    texts: Sequence[str]
    cleaned: list[str]
    counts: Array
    vectors: Matrix
    language: str
    encode: Callable[[list[str]], Array] | None
    labels: Array
    ignored_stems: Collection[str] = ()

    def clusters(self, taken: Collection[str] = (), aside: int | None = None) -> pd.DataFrame:
        """Describe clusters 0 to k - 1, with no name that is `taken`. `parent` is left empty."""
        labels = self.labels
        members, centres = _members(labels), self._centres(labels)
        wordings, scores, vague = self._wordings(members)
        candidates = [
            subject_candidates(*pair, vague) for pair in zip(wordings, scores, strict=True)
        ]
        central = [r[(self.vectors[r] @ c).argmax()] for r, c in zip(members, centres, strict=True)]
        for merits, row in zip(candidates, central, strict=True):
            merits |= {} if merits else {_opening(self.cleaned[row]): 0}
        names = choose_names(candidates, self._judge(centres), [*taken, NO_SUBJECT])
        terms = list(map(keywords, wordings, scores, strict=True))
        names = self._widened(names, terms, members, taken)
        is_aside = np.arange(len(members)) == aside
        return pd.DataFrame(
            {
                "cluster": np.arange(len(members)),
                "name": np.where(is_aside, NO_SUBJECT, names).tolist(),
                "size": np.bincount(labels, self.counts).astype(np.int64),
                "parent": "",
                "keywords": list(map(", ".join, terms)),
                "example": [_shortened(self.texts[row]) for row in central],
                "aside": is_aside,
            }
        )

    def themes(self, theme_of: Array, clusters: pd.DataFrame) -> list[str]:
        """Name themes 0 to k - 1, given each cluster's theme."""
        wordings, scores, _ = self._wordings(_members(theme_of[self.labels]))
        leads: list[list[str]] = [[] for _ in wordings]
        for row in clusters.sort_values("size", ascending=False, kind="stable").to_dict("records"):
            terms = row["name"], *row["keywords"].split(", ")
            leads[theme_of[row["cluster"]]] += [term for term in terms if term.count(" ") < 2][:1]
        parts = zip(wordings, scores, leads, strict=True)
        candidates = [theme_candidates(*part, self._conjunction) for part in parts]
        # A theme of one subject has that subject's name. The others need names of their own.
        taken = clusters["name"][np.bincount(theme_of)[theme_of] == 1]
        return choose_names(candidates, self._judge(self._centres(theme_of[self.labels])), taken)

    def _widened(
        self, names: list[str], terms: list[list[str]], members: list[Array], taken: Collection[str]
    ) -> list[str]:
        """Replace each name that leaves out much of its cluster by a pair of its keywords."""
        if self.encode is None:
            return names
        phrases = [[name, *own[:KEYWORDS]] for name, own in zip(names, terms, strict=True)]
        encoded = self.encode(list(chain(*phrases)))
        vectors, names = np.split(encoded, np.cumsum(list(map(len, phrases)))), names.copy()
        for cluster, rows in enumerate(members):
            cosines = vectors[cluster] @ self.vectors[rows[:_NAMING_TEXTS]].T
            if pair := better_pair(phrases[cluster][1:], cosines):
                name = self._conjunction.join(pair)
                if name.casefold() not in map(str.casefold, [*names, *taken]):
                    names[cluster] = name
        return names

    @property
    def _conjunction(self) -> str:
        return " and " if self.language.startswith(ENGLISH) else " & "

    @cached_property
    def _finder(self) -> PhraseFinder:
        samples = list(map(self._sample, _members(self.labels)))
        return finder_for(samples, self.language, self.ignored_stems)

    def _centres(self, labels: Array) -> Array:
        return unit_rows(group_means(self.vectors, labels, labels.max() + 1))

    def _judge(self, centres: Array) -> Judge | None:
        return Judge(self.encode, centres) if self.encode else None

    def _wordings(
        self, members: list[Array]
    ) -> tuple[list[Wording], list[dict[Key, float]], set[Key]]:
        """Return each group's phrases and how distinctive those are, and the vague words."""
        finder = self._finder
        wordings = [Wording.of(self._sample(rows), finder) for rows in members]
        return wordings, distinctiveness(wordings, finder), vague_keys(finder)

    def _sample(self, rows: Array) -> list[str]:
        """Return the starts of the first texts, which their hashes make a random sample."""
        texts = dict.fromkeys(_start(self.cleaned[row]) for row in rows[: 2 * _NAMING_TEXTS])
        fits = np.cumsum(list(map(len, texts))) <= _NAMING_CHARACTERS
        return list(texts)[: min(_NAMING_TEXTS, int(fits.sum()))]


def _members(labels: Array) -> list[Array]:
    return np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels))[:-1])


def _start(text: str) -> str:
    """Cut at a space, since half an address would not be masked."""
    if len(text) <= _TEXT_CHARACTERS:
        return text
    return text[:_TEXT_CHARACTERS].rpartition(" ")[0] or text[:_TEXT_CHARACTERS]


def _opening(text: str) -> str:
    """Return the first words, which name a cluster that has no phrase."""
    words = (word for word in masked(_start(text)).split() if "[" not in word and "@" not in word)
    return " ".join(islice(words, 5))[:60] or UNNAMED


def _shortened(text: str) -> str:
    return text if len(text) <= _TEXT_CHARACTERS else text[: _TEXT_CHARACTERS - 1] + "…"
