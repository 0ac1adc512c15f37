"""Name clusters by the phrases that set them apart."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from covey.description.phrases import Key, phrases
from covey.text.language import ENGLISH
from covey.text.words import new_stemmer

_KEYWORDS = 10
_NAME_WORDS = 5


def name_clusters(
    samples: Sequence[Sequence[str]], language: str = ENGLISH, taken: Collection[str] = ()
) -> list[tuple[str, list[str]]]:
    """Return a name and keywords for each cluster, given some of its texts.

    The names differ from one another and from those in `taken`.
    """
    stem = new_stemmer(language)
    counts: list[Counter[Key]] = []
    forms: list[dict[Key, list[str]]] = []
    for texts in samples:
        written = defaultdict(list)
        for text in texts:
            for key, form in dict(phrases(text, stem, language)).items():
                written[key].append(form)
        forms.append(written)
        counts.append(Counter({key: len(found) for key, found in written.items()}))
    overall: Counter[Key] = Counter()
    for count in counts:
        overall.update(count)
    total = sum(map(len, samples))

    used = {name.casefold() for name in taken}
    described = []
    for texts, count, found in zip(samples, counts, forms, strict=True):
        scores = _distinctiveness(count, len(texts), overall, total)
        keys = _leading_phrases(scores, count)
        keywords = [_usual_form(found[key]) for key in keys]
        name = _name(keywords, [scores[key] for key in keys], used)
        used.add(name.casefold())
        described.append((name, keywords))
    return described


def _distinctiveness(
    count: Counter[Key], size: int, overall: Counter[Key], total: int
) -> dict[Key, float]:
    """Score phrases by p ln(1 + p / q): p is their share of this cluster, q of the others."""
    floor = 2 if max(count.values(), default=0) > 2 else 1
    scores = {}
    for key, inside in count.items():
        if inside >= floor:
            here = inside / size
            elsewhere = (overall[key] - inside + 1) / (total - size + 1)
            scores[key] = here * math.log1p(here / (elsewhere + 0.005))
    return scores


def _leading_phrases(scores: dict[Key, float], count: Counter[Key]) -> list[Key]:
    """Pick the best phrases that share no word, each grown to the phrase it usually stands in."""
    ranked = sorted(scores, key=lambda key: (-scores[key], len(key), key))[:300]
    chosen: list[Key] = []
    covered: set[str] = set()
    for key in ranked:
        if not covered.isdisjoint(key):
            continue
        longer = (
            other
            for other in ranked
            if set(key) < set(other)
            and covered.isdisjoint(other)
            and count[other] >= max(2, 0.3 * count[key])
        )
        best = next(longer, key)
        scores[best] = scores[key]
        chosen.append(best)
        covered.update(best)
        if len(chosen) == _KEYWORDS:
            break
    return chosen


def _usual_form(forms: list[str]) -> str:
    """Return the commonest spelling, in lower case unless people mostly capitalise it."""
    spelling = Counter(form.lower() for form in forms).most_common(1)[0][0]
    cases = Counter(form for form in forms if form.lower() == spelling)
    return spelling if 4 * cases[spelling] >= cases.total() else cases.most_common(1)[0][0]


def _name(keywords: list[str], scores: list[float], used: set[str]) -> str:
    parts: list[str] = []
    for keyword, score in zip(keywords, scores, strict=True):
        words = len(" ".join(parts).split())
        needed = words < 2 or ", ".join(parts).casefold() in used
        if not needed and (len(parts) > 1 or score < 0.35 * scores[0]):
            break
        if words + len(keyword.split()) <= _NAME_WORDS:
            parts.append(keyword)
    return unused_name(", ".join(parts) or "other texts", used)


def unused_name(base: str, used: Collection[str]) -> str:
    """Return `base`, with a number after it if its case-folded form is in `used`."""
    name, number = base, 1
    while name.casefold() in used:
        number += 1
        name = f"{base} {number}"
    return name
