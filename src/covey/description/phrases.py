"""Find the words and short phrases of a text, keeping how they were written."""

import re
from collections.abc import Callable, Iterator

from covey.text.language import ENGLISH
from covey.text.masking import masked
from covey.text.stop_words import PARTICLES, stop_words
from covey.text.words import WORD, fold, segments

#: The stems of a phrase's content words, so "reset my password" is also "resetting passwords".
Key = tuple[str, ...]

_MAX_WORDS = 3
_MAX_CHARACTERS = 1500
_NOT_WORDS = re.compile(
    r"\[(?:e-mail|number|secret)\]|(?:https?://|www\.)\S+|</?[a-z]+[ /]?>|&\w+;|\n\s*\n"
)
# Punctuation ends a phrase; the group captures words such as "e-mail", "ASP.NET" and "C++".
_PIECE = re.compile(rf"({WORD}(?:(?:-|\.(?=[^\W\d]{{2,3}}\b)){WORD})*(?:\+\+|#)?)|[^\w\s]")
_NUMBER = re.compile(r"[\W\d_]+|.*\d{4}.*")
_UNSPACED = re.compile(r"[\u0e00-\u0e7f\u3040-\u9fff]")


def phrases(text: str, stem: Callable[[str], str], language: str) -> Iterator[tuple[Key, str]]:
    """Yield the key and the written form of each phrase of up to three words."""
    text = _NOT_WORDS.sub(" ; ", masked(text[: _MAX_CHARACTERS + 400])[:_MAX_CHARACTERS])
    dropped = stop_words(language)
    run: list[tuple[str, str | None]] = []  # (as written, stem or None for a stop word)
    for written in _PIECE.findall(text) if language == ENGLISH else segments(text, language):
        word = fold(written)
        if word in dropped and word[0].isalpha():
            run.append((written, None))
            if word in PARTICLES and len(run) > 1 and (before := run[-2][1]):
                yield (before, word), f"{run[-2][0]} {written}"
        elif not 1 < len(word) <= 30 or _NUMBER.fullmatch(word):
            run = []
        else:
            run.append((written, stem(word)))
            space = "" if language != ENGLISH and _UNSPACED.match(word) else " "
            key: Key = ()
            form = ""
            for earlier, root in reversed(run[-_MAX_WORDS:]):
                form = f"{earlier}{space}{form}" if form else earlier
                if root:
                    key = (root, *key)
                    yield key, form
