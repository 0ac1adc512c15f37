"""Split texts into words and stem them."""

import re
from collections.abc import Callable, Iterable
from functools import cache

from covey.text.stop_words import STOP_WORDS

WORD = r"[^\W_]+(?:['\u2019][^\W_]+)*"
_WORD = re.compile(WORD)


def fold(text: str) -> str:
    """Lower the case and straighten apostrophes."""
    return text.lower().replace("\u2019", "'")


def new_stemmer() -> Callable[[str], str]:
    """Return NLTK's English Snowball stemmer, remembering the words it has seen."""
    from nltk.stem.snowball import EnglishStemmer

    return cache(EnglishStemmer().stem)


def tokenise(texts: Iterable[str], stem: bool = True) -> list[list[str]]:
    """Return each text's lower-case words, without stop words, and stemmed if asked."""
    form = new_stemmer() if stem else cache(lambda word: word.removesuffix("'s"))
    return [
        [form(word) for word in _WORD.findall(fold(text)) if word not in STOP_WORDS]
        for text in texts
    ]
