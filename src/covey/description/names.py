"""Name each cluster by one phrase that is true of its texts and tells it from its neighbours."""

import math
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, count

import numpy as np

from covey.compute.arrays import Array, unit_rows
from covey.description.phrases import DETERMINERS, NOT, Key
from covey.description.wording import Wording, ranked, roots

_CANDIDATES = 15
_CANDIDATES_IF_VARIED = 45  # where no word is common, counts say little
_SINGLE_WORDS = 4
_NEIGHBOUR_WEIGHT = 0.3
_WORDING_WEIGHT = 0.04
_COMMON = 0.25  # the share of a cluster's texts that a word of its name should be in
_USUALLY = 0.7
_THEME_TERMS = 4
_PAIR = 0.5
UNNAMED = "other texts"

#: Possible names, each with its merit as a piece of wording.
Candidates = dict[str, float]


@dataclass(frozen=True)
class Judge:
    """Lets an encoder say how well a phrase names a cluster, given each cluster's mean vector."""

    encode: Callable[[list[str]], Array]
    centres: Array

    def fits(self, phrases: Sequence[Sequence[str]]) -> list[Array]:
        """For each cluster's phrases: the cosine to it, less 0.3 x that to the nearest other."""
        distinct = {phrase: None for listed in phrases for phrase in listed}
        if not distinct:
            return [np.empty(0) for _ in phrases]
        row_of = dict(zip(distinct, count()))
        cosines = self.encode(list(distinct)) @ unit_rows(self.centres).T
        fits = []
        for cluster, listed in enumerate(phrases):
            rows = cosines[[row_of[phrase] for phrase in listed]]
            to_others = np.delete(rows, cluster, axis=1).max(axis=1, initial=0)
            fits.append(rows[:, cluster] - _NEIGHBOUR_WEIGHT * to_others)
        return fits


def choose_names(
    candidates: Sequence[Candidates], judge: Judge | None, taken: Collection[str] = ()
) -> list[str]:
    """Return names that differ from one another and from those `taken`."""
    phrases = [list(merits) for merits in candidates]
    scores = [_WORDING_WEIGHT * np.array(list(merits.values())) for merits in candidates]
    if judge:
        scores = [score + fit for score, fit in zip(scores, judge.fits(phrases), strict=True)]

    # A phrase that two clusters want goes to the one that it suits better.
    offers = [
        (-score, cluster, phrase)
        for cluster, listed in enumerate(phrases)
        for score, phrase in zip(scores[cluster], listed, strict=True)
    ]
    names: dict[int, str] = {}
    used = set(map(_gist, taken))
    for _, cluster, phrase in sorted(offers):
        if cluster not in names and _gist(phrase) not in used:
            names[cluster] = phrase
            used.add(_gist(phrase))
    for cluster, listed in enumerate(phrases):
        if cluster not in names:
            spelt = {name.casefold() for name in [*taken, *names.values()]}
            names[cluster] = unused_name(next(iter(listed), UNNAMED), spelt, listed[1:])
    return [names[cluster] for cluster in range(len(phrases))]


def _gist(name: str) -> frozenset[str]:
    """Return what makes "change my address" the same name as "address changes"."""
    words = name.casefold().split()
    return frozenset(w.removesuffix("s") for w in words if w not in DETERMINERS) or frozenset(words)


def subject_candidates(
    wording: Wording, distinctiveness: dict[Key, float], vague: Collection[Key]
) -> Candidates:
    """Return the phrases that are likeliest to name one subject."""
    counts = wording.counts
    telling = {key[0]: score for key, score in distinctiveness.items() if len(key) == 1}
    telling |= {key[1]: s for key, s in distinctiveness.items() if key[:-1] == (NOT,)}
    best = max(telling.values(), default=1)
    fragments = {
        part
        for key, texts in counts.items()
        if texts > 1
        for part in (key[1:], key[:-1])
        if texts >= _USUALLY * counts.get(part, math.inf)
    }
    holders = Counter[str]()
    for key, texts in counts.items():
        if len(key) == 1 or key[:-1] == (NOT,):
            holders[key[-1]] += texts
    is_varied = max(map(holders.__getitem__, telling), default=0) < _COMMON * wording.texts
    merits = {}
    for key, texts in counts.items():
        words, whole = [word for word in key if word in holders], wording.whole[key] / texts
        worth = [telling.get(word, 0) / best for word in words]
        is_odd_number = key[-1][0].isdigit() and texts <= max(1, _COMMON * holders[words[-1]])
        has_idle_end = min(worth[0], worth[-1]) < 0.05 and texts < _COMMON * wording.texts
        if max(worth) > 0.1 and (whole or texts > 1) and not (is_odd_number or has_idle_end):
            rarity = sum(max(0, math.log(_COMMON * wording.texts / holders[w])) for w in words)
            merits[key] = (
                math.log(0.1 + sum(worth) / len(worth) ** 0.5)  # its words mark the cluster
                - 0.5 * rarity  # and are true of many texts
                + 0.5 * math.log(texts)  # people write it so
                + 0.7 * whole
                - 1.5 * (key in fragments)
                - 2.5 * (len(key) == 1)
                - (0.7 if is_varied else 2) * (texts == 1)
                - (key[:1] in vague)
                - (key[-1:] in vague and texts < 3)
            )
    order = ranked(merits)
    single = [key for key in order if len(key) == 1][:_SINGLE_WORDS]
    likeliest = order[: _CANDIDATES_IF_VARIED if is_varied else _CANDIDATES]
    return {wording.spelling(key): merits[key] for key in [*likeliest, *single]}


def theme_candidates(
    wording: Wording, distinctiveness: dict[Key, float], leads: Sequence[str], conjunction: str
) -> Candidates:
    """Return short, broad terms, and pairs of the subjects' `leads` where none covers it all."""
    worth = {
        term: distinctiveness[key]
        for key in ranked(distinctiveness)[:100][::-1]
        if NOT not in key and (term := wording.spelling(key)).count(" ") < 2
    }
    merits = {term: worth[term] for term in sorted(worth, key=worth.__getitem__)[-_THEME_TERMS:]}
    spelt = {term.lower(): term for term in worth}
    terms = [spelt[lead.lower()] for lead in leads if lead.lower() in spelt][:_THEME_TERMS]
    for first, second in combinations(terms, 2):
        if roots(first.lower().split()).isdisjoint(roots(second.lower().split())):
            merits[first + conjunction + second] = _PAIR * (worth[first] + worth[second])
    return {name: math.log(merit) for name, merit in merits.items()}


def unused_name(base: str, used: Collection[str], details: Sequence[str] = ()) -> str:
    """Return `base`, followed by a detail or else a number if its case-folded form is `used`."""

    def variants() -> Iterator[str]:
        yield base
        yield from (f"{base} ({d})" for d in details if d.casefold() not in base.casefold())
        yield from (f"{base} {number}" for number in count(2))

    return next(name for name in variants() if name.casefold() not in used)
