"""Tell which languages a corpus is written in.

A corpus's language is an ISO 639 code, or several joined by "+" with the commonest first.
"""

import re
from collections.abc import Sequence

import pycld2

from covey.messages.errors import CoveyError

ENGLISH = "en"
_SAMPLE_TEXTS = 400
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
    """Return the languages that hold a tenth or more of a sample.

    Where that is unclear, return English or, if asked, a `guess`.
    """
    starts = (text[:400] for text in texts[:_SAMPLE_TEXTS])  # in the order of their hashes
    sample = "\n".join("".join(filter(str.isprintable, " ".join(s.split()))) for s in starts)
    _, size, languages = pycld2.detect(sample, isPlainText=True, bestEffort=guess)
    codes = [
        _usual_code(code)
        for _, code, percent, _ in languages
        if code != "un" and percent >= _MIN_PERCENT and (guess or size >= _MIN_BYTES)
    ]
    return "+".join(dict.fromkeys(codes)) or ENGLISH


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
