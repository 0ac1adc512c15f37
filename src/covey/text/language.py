"""Tell which languages a corpus is written in.

A corpus's language is an ISO 639 code, or several joined by "+" with the commonest first.
"""

import re
from collections import Counter
from collections.abc import Sequence

import pycld2

from covey.messages.errors import CoveyError

ENGLISH = "en"
_SAMPLE_TEXTS = 1500
_MIN_SHARE = 0.018  # of the texts, since a short one often has no clear language
_MIN_TEXTS = 3
_MIN_PERCENT = 10
_MIN_BYTES = 20
#: CLD2 keeps two withdrawn codes, and says "xx" where it knows the script but not the language.
_CODES = {"iw": "he", "jw": "jv", "xx": "und"}
#: The lists of stop words and the stemmers have these languages under another code.
_FILED_UNDER = {"nb": "no", "fil": "tl"}


def _usual_code(cld2_code: str) -> str:
    code = cld2_code.partition("-")[0]
    return _CODES.get(code, code)


_DETECTABLE = {_usual_code(code) for _, code in pycld2.LANGUAGES}


def detect_language(texts: Sequence[str], guess: bool = False) -> str:
    """Return the languages that hold a tenth of a sample's words, or about 3% of its texts.

    Where that is unclear, return English or, if asked, a `guess`.
    """
    starts = list(map(_start, texts[:_SAMPLE_TEXTS]))  # in the order of their hashes
    _, size, languages = pycld2.detect("\n".join(starts), isPlainText=True, bestEffort=guess)
    codes = [
        _usual_code(code)
        for _, code, percent, _ in languages
        if code != "un" and percent >= _MIN_PERCENT and (guess or size >= _MIN_BYTES)
    ] or [ENGLISH]
    least = max(_MIN_TEXTS, _MIN_SHARE * len(starts))
    by_text = Counter(map(_clear_language, starts)).most_common()
    codes += [code for code, count in by_text if code and count >= least]
    return "+".join(dict.fromkeys(codes))


def language_of(text: str, languages: Sequence[str]) -> str:
    """Return which of a corpus's languages a text is in: the first, unless another is likelier."""
    code = _usual_code(pycld2.detect(_start(text), isPlainText=True, bestEffort=True)[2][0][1])
    return code if code in languages else languages[0]


def _clear_language(start: str) -> str | None:
    is_reliable, _, languages = pycld2.detect(start, isPlainText=True)
    return _usual_code(languages[0][1]) if is_reliable and languages[0][1] != "un" else None


def _start(text: str) -> str:
    return "".join(filter(str.isprintable, " ".join(text[:400].split())))


def checked_language(language: str) -> str:
    """Return a user's choice in its usual spelling, so that "pt-BR" and "por" are "pt"."""
    codes = [re.split("[-_]", part.strip().lower())[0] for part in str(language).split("+")]
    return "+".join(dict.fromkeys(map(_standard_code, codes)))


def _standard_code(code: str) -> str:
    if code in _DETECTABLE:
        return code
    import langcodes

    if not (re.fullmatch("[a-z]{2,3}", code) and langcodes.tag_is_valid(code)):
        raise CoveyError(f"Unknown language {code!r}. Give an ISO 639 code such as de, or de+en.")
    standard = str(langcodes.Language.get(code).prefer_macrolanguage().language)
    return _FILED_UNDER.get(standard, standard)
