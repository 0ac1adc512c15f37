"""Count the phrases of each cluster's texts, and find those that set the cluster apart."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from covey.description.phrases import Key, PhraseFinder
from covey.text.stop_words import VAGUE_WORDS, stop_words
from covey.text.words import PYSTEMMER, new_stemmer, tokenise

_KEYWORDS = 10
_KEYWORD_WORDS = 3
_VAGUE_WEIGHT = 0.3


@dataclass
class Wording:
    """The phrases of some texts. `forms` has one spelling for each text that holds the phrase."""

    texts: int = 0
    forms: dict[Key, list[str]] = field(default_factory=lambda: defaultdict(list))
    whole: Counter[Key] = field(default_factory=Counter)

    @classmethod
    def of(cls, texts: Sequence[str], finder: PhraseFinder) -> Wording:
        wording = cls(len(texts))
        for text in texts:
            for key, form, is_whole in finder.phrases(text):
                wording.forms[key].append(form)
                if is_whole:
                    wording.whole[key] += 1
        return wording

    @cached_property
    def counts(self) -> dict[Key, int]:
        return {key: len(forms) for key, forms in self.forms.items()}

    @cached_property
    def _cases(self) -> dict[str, Counter[str]]:
        cases: dict[str, Counter[str]] = defaultdict(Counter)
        for key, forms in self.forms.items():
            for form in forms if len(key) == 1 else ():
                cases[form.lower()][form] += 1
        return cases

    def spelling(self, key: Key) -> str:
        """Return the commonest spelling, each word in lower case unless people capitalise it."""
        forms = self.forms[key]
        lower = Counter(form.lower() for form in forms).most_common(1)[0][0]
        written = next(form for form in forms if form.lower() == lower)
        return " ".join(map(self._usual_case, written.split(" ")))

    def _usual_case(self, word: str) -> str:
        if not (cases := self._cases.get(lower := word.lower())):
            return word if len(word) == 1 else lower  # as in "vitamin D"
        return lower if 4 * cases[lower] >= cases.total() else cases.most_common(1)[0][0]


def finder_for(
    samples: Sequence[Sequence[str]], language: str, ignored_stems: Collection[str]
) -> PhraseFinder:
    """Where a language has no list of stop words, take those that are spread over the clusters."""
    dropped = set(stop_words(language))
    if not dropped and len(samples) > 1:
        shares = defaultdict(list)
        for texts in samples:
            holders = Counter(
                word for words in tokenise(texts, False, language) for word in {*words}
            )
            for word, count in holders.items():
                shares[word].append(count / len(texts))
        dropped = {
            w for w, s in shares.items() if 2 * len(s) > len(samples) and max(s) < 2 * min(s)
        }
    return PhraseFinder(language, dropped, new_stemmer(language, PYSTEMMER), ignored_stems)


def distinctiveness(wordings: Sequence[Wording], finder: PhraseFinder) -> list[dict[Key, float]]:
    """Score phrases by (p - q) ln(1 + p / q): p is their share here, q in other clusters."""
    overall: Counter[Key] = Counter()
    for wording in wordings:
        overall.update(wording.counts)
    total, vague = sum(wording.texts for wording in wordings), vague_keys(finder)
    scored = []
    for wording in wordings:
        floor = 2 if max(wording.counts.values(), default=0) > 2 else 1
        scores = {}
        for key, inside in wording.counts.items():
            if inside >= floor:
                here = inside / wording.texts
                elsewhere = (overall[key] - inside + 1) / (total - wording.texts + 1)
                excess = max(0.02, 1 - elsewhere / here) * (_VAGUE_WEIGHT if key in vague else 1)
                scores[key] = excess * here * math.log1p(here / (elsewhere + 0.005))
        scored.append(scores)
    return scored


def vague_keys(finder: PhraseFinder) -> set[Key]:
    return {(finder.stem(word),) for word in VAGUE_WORDS}


def ranked(scores: dict[Key, float]) -> list[Key]:
    """Return the keys from the best on, and of equal ones the shorter first."""
    return sorted(scores, key=lambda key: (-scores[key], len(key), key))


def keywords(wording: Wording, scores: dict[Key, float]) -> list[str]:
    """Pick the best phrases that share no word, each grown to the phrase it usually stands in."""
    best = [key for key in ranked(scores)[:300] if _is_short(wording.forms[key])]
    counts, chosen, covered = wording.counts, list[str](), set[str]()
    for key in best:
        if len(chosen) < _KEYWORDS and covered.isdisjoint(roots(key)):
            longer = (
                other
                for other in best
                if counts[other] >= max(2, 0.3 * counts[key])
                and set(key) < set(other)
                and covered.isdisjoint(roots(other))
            )
            grown = next(longer, key)
            chosen.append(wording.spelling(grown))
            covered.update(roots(grown))
    return chosen


def _is_short(forms: Iterable[str]) -> bool:
    return all(form.count(" ") < _KEYWORD_WORDS for form in forms)


def roots(key: Iterable[str]) -> set[str]:
    """Return what makes "top-up" the same as "top up", and "Israeli" as "Israel"."""
    return {part[:6] for word in key for part in word.split("-")}
