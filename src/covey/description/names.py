"""Name clusters by the phrases that set them apart."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from covey.description.phrases import Key, phrases
from covey.text.language import ENGLISH
from covey.text.stop_words import VAGUE_WORDS
from covey.text.words import PYSTEMMER, new_stemmer

_KEYWORDS = 10
_NAME_WORDS = 5
_VAGUE_WEIGHT = 0.3


def name_clusters(
    samples: Sequence[Sequence[str]], language: str = ENGLISH, taken: Collection[str] = ()
) -> list[tuple[str, list[str]]]:
    """Return a name and keywords for each cluster, given some of its texts.

    The names differ from one another and from those in `taken`.
    """
    stem = new_stemmer(language, PYSTEMMER)
    counts: list[Counter[Key]] = []
    forms: list[dict[Key, list[str]]] = []
    for texts in samples:
        written = defaultdict(list)
        for text in texts:
            for key, form in dict(phrases(text, stem, language)).items():
                written[key].append(form)
        forms.append(written)
        counts.append(Counter({key: len(spellings) for key, spellings in written.items()}))
    overall: Counter[Key] = Counter()
    for count in counts:
        overall.update(count)
    total = sum(map(len, samples))

    used = {name.casefold() for name in taken}
    vague = {(stem(word),) for word in VAGUE_WORDS}
    described = []
    for texts, count, forms_of in zip(samples, counts, forms, strict=True):
        scores = _distinctiveness(count, len(texts), overall, total)
        for key in vague & scores.keys():
            scores[key] *= _VAGUE_WEIGHT
        keys = _leading_phrases(scores, count)
        keywords = [_usual_form(forms_of[key]) for key in keys]
        name = _name(keys, scores, forms_of, used)
        used.add(name.casefold())
        described.append((name, keywords))
    return described


def _distinctiveness(
    count: Counter[Key], size: int, overall: Counter[Key], total: int
) -> dict[Key, float]:
    """Score phrases by (p - q) ln(1 + p / q): p is their share here, q in other clusters."""
    floor = 2 if max(count.values(), default=0) > 2 else 1
    scores = {}
    for key, inside in count.items():
        if inside >= floor:
            here = inside / size
            elsewhere = (overall[key] - inside + 1) / (total - size + 1)
            excess = max(0.02, 1 - elsewhere / here)
            scores[key] = excess * here * math.log1p(here / (elsewhere + 0.005))
    return scores


def _leading_phrases(scores: dict[Key, float], count: Counter[Key]) -> list[Key]:
    """Pick the best phrases that share no word, each grown to the phrase it usually stands in."""
    ranked = sorted(scores, key=lambda key: (-scores[key], len(key), key))[:300]
    chosen: list[Key] = []
    covered: set[str] = set()
    for key in ranked:
        if not covered.isdisjoint(_roots(key)):
            continue
        longer = (
            other
            for other in ranked
            if set(key) < set(other)
            and covered.isdisjoint(_roots(other))
            and count[other] >= max(2, 0.3 * count[key])
        )
        best = next(longer, key)
        scores[best] = scores[key]
        chosen.append(best)
        covered.update(_roots(best))
        if len(chosen) == _KEYWORDS:
            break
    return chosen


def _roots(key: Key) -> set[str]:
    """Return what makes "top-up" the same as "top up", and "Israeli" as "Israel"."""
    return {part[:6] for word in key for part in word.split("-")}


def _usual_form(forms: list[str]) -> str:
    """Return the commonest spelling, in lower case unless people mostly capitalise it."""
    spelling = Counter(form.lower() for form in forms).most_common(1)[0][0]
    cases = Counter(form for form in forms if form.lower() == spelling)
    return spelling if 4 * cases[spelling] >= cases.total() else cases.most_common(1)[0][0]


def _name(
    keys: list[Key], scores: dict[Key, float], forms: dict[Key, list[str]], used: set[str]
) -> str:
    """Join the leading phrases into two to five words that no other cluster has."""
    parts: list[Key] = []
    name = ""
    for key in keys:
        needed = len(name.split()) < 2 or name.casefold() in used
        if not needed and (len(parts) > 1 or scores[key] < 0.35 * scores[keys[0]]):
            break
        longer = _spelt([*parts, key], forms)
        if len(longer.split()) <= _NAME_WORDS:
            parts, name = [*parts, key], longer
    return unused_name(name or "other texts", used)


def _spelt(parts: list[Key], forms: dict[Key, list[str]]) -> str:
    """List the parts, or give two as one phrase where people often write them as one."""
    if len(parts) == 2:
        first, second = parts
        together = max(forms.get(first + second, []), forms.get(second + first, []), key=len)
        if len(together) >= max(2, 0.1 * min(len(forms[first]), len(forms[second]))):
            return _usual_form(together)
    return ", ".join(_usual_form(forms[key]) for key in parts)


def unused_name(base: str, used: Collection[str]) -> str:
    """Return `base`, with a number after it if its case-folded form is in `used`."""
    name, number = base, 1
    while name.casefold() in used:
        number += 1
        name = f"{base} {number}"
    return name
