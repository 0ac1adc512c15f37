"""Split texts into words and stem them."""

import re
from collections.abc import Callable, Iterable
from functools import cache

from Stemmer import Stemmer

from covey.text.language import ENGLISH
from covey.text.stop_words import stop_words

#: Whose stemmers. NLTK's follow older rules, and take over a second to import.
NLTK, PYSTEMMER = "nltk", "pystemmer"
WORD = r"[^\W_]+(?:['\u2019][^\W_]+)*"
_WORD = re.compile(WORD)
#: For a character class: the scripts, with their marks, in which no space need precede a link.
UNSPACED = (
    r"\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3000-\u9fff\uac00-\ud7af\uff01-\uff0c\uff1a-\uff1f"
)
_SNOWBALL = {
    **{"ar": "arabic", "da": "danish", "de": "german", "en": "english", "es": "spanish"},
    **{"fi": "finnish", "fr": "french", "hu": "hungarian", "it": "italian", "nl": "dutch"},
    **{"no": "norwegian", "pt": "portuguese", "ro": "romanian", "ru": "russian", "sv": "swedish"},
}
_ELISION = re.compile(r"^(?:[cdjlmnst]|qu|un|[dn][ae]ll|all|sull)['\u2019](?=\w)", re.IGNORECASE)
_KANA_ENDING = re.compile(r"[\u3040-\u309f]{1,3}")
_WORD_OR_CHARACTER = re.compile(r"[\u3040-\u9fff]|[^\W\d_\u3040-\u9fff]{2,}")


def has_words(text: str, count: int = 3) -> bool:
    """Say whether a text has enough words to stand alone."""
    words = _WORD_OR_CHARACTER.finditer(text)
    return any(number >= count for number, _ in enumerate(words, start=1))


def fold(text: str) -> str:
    """Lower the case and straighten apostrophes."""
    return text.lower().replace("\u2019", "'")


def new_stemmer(language: str = ENGLISH, library: str = NLTK) -> Callable[[str], str]:
    """Return a Snowball stemmer for the main language, remembering the words it has seen."""
    if not (name := _SNOWBALL.get(language.partition("+")[0])):
        return str
    if library == PYSTEMMER:
        return cache(Stemmer(name, 0).stemWord)
    from nltk.stem.snowball import SnowballStemmer

    return cache(SnowballStemmer(name).stem)


def segments(text: str, language: str) -> list[str]:
    """Return a text's words and marks by ICU's rules, which need no spaces between words.

    A Japanese ending or particle becomes "", and an elided article is left out.
    """
    from icu4py.breakers import WordBreaker

    return [
        "" if _KANA_ENDING.fullmatch(piece) else _ELISION.sub("", piece)
        for piece in WordBreaker(text, language.partition("+")[0])
        if not piece.isspace()
    ]


def tokenise(
    texts: Iterable[str],
    stem: bool = True,
    language: str = ENGLISH,
    stemmer: str = NLTK,
    drop_stop_words: bool = True,
) -> list[list[str]]:
    """Return each text's lower-case words, without stop words, and stemmed if asked."""
    form = new_stemmer(language, stemmer) if stem else cache(lambda word: word.removesuffix("'s"))
    dropped = stop_words(language) if drop_stop_words else frozenset()

    def by_icu(text: str) -> list[str]:
        return [piece for piece in segments(text, language) if piece[:1].isalnum()]

    words = _WORD.findall if language == ENGLISH else by_icu
    return [[form(word) for word in words(fold(text)) if word not in dropped] for text in texts]
