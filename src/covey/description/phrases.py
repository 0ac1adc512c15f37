"""Find the phrases of a text that could stand alone as a name, keeping how they were written."""

import re
from collections.abc import Callable, Collection, Iterator
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from covey.text.language import ENGLISH
from covey.text.masking import masked
from covey.text.stop_words import PARTICLES
from covey.text.words import WORD, fold, segments

#: The stems of a phrase's content words, so "reset my password" is also "resetting passwords".
Key = tuple[str, ...]
NOT = "¬"  # stands in a key for any negation

_MOST_WORDS = 5
_LONGEST_WORD = 45
_NOT_WORDS = re.compile(
    r"\[[\w -]{1,20}\]|(?:https?://|www\.)\S+|</?[a-z]+[ /]?>|&\w+;|\n\s*\n|(?<!\w)@\w+"
    r"|\b[xX]{3,}\b|\b(?:REDACTED|[Rr]edacted)\b|<[A-Z_]+>"
)
# Punctuation ends a phrase; the group captures words such as "e-mail", "ASP.NET" and "C++".
_PIECE = re.compile(
    rf"(\d+(?:\.\d+)+|{WORD}(?:(?:-|\.(?=[^\W\d]{{2,3}}\b)){WORD})*(?:\+\+|#)?)|[^\w\s]"
)
_NUMBER = re.compile(r"[\W\d_]+|.*\d{4}.*")
_SUFFIX = re.compile(r"[B-HJ-Z]|\d{1,2}(?:\.\d)?")
_UNSPACED = re.compile(r"[\u0e00-\u0e7f\u3040-\u9fff]")


def _words(listing: str) -> frozenset[str]:
    return frozenset(listing.split())


_NEGATIONS = _words(
    """not no never cannot cant dont doesnt didnt wont isnt wasnt hasnt havent without nicht kein
    keine keinen nie ohne ne pas jamais sans non nunca sin não sem niet geen inte ikke не нет без
    不 没 没有 未 无法"""
)
DETERMINERS = _words("a an the my our your his her their its this these")
_MODALS = _words("would will could can do does did")
_INFINITIVES = _words("be been")
_COPULAS = _words("is are was were")
_LINKS = (
    _MODALS
    | _words("of for to on in with from by about at into after too and")
    | _COPULAS
    | _words("be been being has have get got")
)


class _Kind(Enum):
    CONTENT = auto()
    SUFFIX = auto()  # completes the word before it, as in "vitamin D", "type 2" and "top up"
    NEGATION = auto()
    DETERMINER = auto()
    LINK = auto()  # may stand between two content words
    BREAK = auto()


class Phrase(NamedTuple):
    """`is_whole` says that the text itself begins and ends a phrase at these words."""

    key: Key
    form: str
    is_whole: bool


class PhraseFinder:
    """Finds phrases of up to five words that begin with a content word or a negation."""

    def __init__(
        self,
        language: str,
        stop_words: Collection[str],
        stem: Callable[[str], str],
        ignored_stems: Collection[str],
    ) -> None:
        self.language, self.stop_words, self.stem = language, stop_words, stem
        self._ignored_stems = ignored_stems
        self._meaning = cache(self._meaning_of)
        #: Returns each of a text's phrases once. Themes are named from texts that were read before.
        self.phrases = cache(lambda text: list({p.key: p for p in self._all(text)}.values()))

    def _all(self, text: str) -> Iterator[Phrase]:
        """A negated word is yielded only with its negation."""
        text = _NOT_WORDS.sub(" ; ", masked(text))
        words = _PIECE.findall(text) if self.language == ENGLISH else segments(text, self.language)
        kinds, stems = map(list, zip(*map(self._meaning, ["", *words, ""]), strict=True))
        words = ["", *words, ""]
        for place in range(1, len(words) - 1):
            completes = kinds[place - 1] is _Kind.CONTENT or (
                words[place - 1] in _COPULAS and words[place] in PARTICLES
            )
            if kinds[place] is _Kind.SUFFIX and not completes:
                kinds[place] = _Kind.BREAK
            elif words[place] in ("in", "on") and stems[place - 1] in ("log", "sign", "check"):
                kinds[place], stems[place] = _Kind.SUFFIX, words[place]
        for place, kind in enumerate(kinds):
            if kind is _Kind.CONTENT:
                yield from self._from(place, words, kinds, stems)

    def _from(
        self, first: int, words: list[str], kinds: list[_Kind], stems: list[str]
    ) -> Iterator[Phrase]:
        """Yield the phrases whose first content word is at `first`."""
        begins_whole = kinds[first - 1] is not _Kind.CONTENT
        negation = first - 1 - (kinds[first - 1] in (_Kind.LINK, _Kind.DETERMINER))
        start, key = first, Key()
        if kinds[negation] is _Kind.NEGATION:
            if kinds[first - 1] is _Kind.DETERMINER and words[negation].endswith("n't"):
                return  # a question, whose words are in no order for a name
            start, key = negation - (fold(words[negation - 1]) in _MODALS), (NOT,)
        gap = 0
        for end in range(first, min(start + _MOST_WORDS, len(words) - 1)):
            kind, following = kinds[end], kinds[end + 1]
            gap = gap + 1 if kind in (_Kind.LINK, _Kind.DETERMINER) else 0
            lacks_auxiliary = words[end] in _INFINITIVES and kinds[end - 1] is _Kind.CONTENT
            if kind is _Kind.BREAK or gap > 2 or lacks_auxiliary:
                return
            if not gap:
                key = (*key, stems[end])
            if kind in (_Kind.CONTENT, _Kind.SUFFIX):
                # A determiner after a word shows a verb that has lost its object.
                ends_whole = following not in (_Kind.CONTENT, _Kind.SUFFIX, _Kind.DETERMINER)
                unspaced = self.language != ENGLISH and _UNSPACED.match(words[end])
                form = ("" if unspaced else " ").join(words[start : end + 1])
                yield Phrase(key, form, begins_whole and ends_whole)

    def _meaning_of(self, written: str) -> tuple[_Kind, str]:
        word = fold(written)
        if word in _NEGATIONS or word.endswith("n't"):
            return _Kind.NEGATION, NOT
        if word in PARTICLES or _SUFFIX.fullmatch(written):
            return _Kind.SUFFIX, word
        if word in self.stop_words and word[0].isalpha():
            if word in DETERMINERS:
                return _Kind.DETERMINER, ""
            is_link = word in _LINKS or (self.language != ENGLISH and len(word) <= 3)
            return _Kind.LINK if is_link else _Kind.BREAK, ""
        if not 1 < len(word) <= _LONGEST_WORD or _NUMBER.fullmatch(word):
            return _Kind.BREAK, ""
        stem = self.stem(word)
        return (_Kind.BREAK, "") if stem in self._ignored_stems else (_Kind.CONTENT, stem)
