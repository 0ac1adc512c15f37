"""Find the words and short phrases of a text, keeping how they were written."""

import re
from collections.abc import Callable, Iterator

from covey.text.stop_words import PARTICLES, STOP_WORDS
from covey.text.words import WORD, fold

#: The stems of a phrase's content words, so "reset my password" is also "resetting passwords".
Key = tuple[str, ...]

_MAX_WORDS = 3
_MAX_CHARACTERS = 1500
# Addresses, links, markup and punctuation end a phrase; the group captures words such as "e-mail",
# "ASP.NET" and "C++".
_PIECE = re.compile(
    rf"[\w.+-]{{1,64}}@[\w.-]+|(?:https?://|www\.)\S+|</?[a-z]+[ /]?>|&\w+;"
    rf"|({WORD}(?:(?:-|\.(?=[^\W\d]{{2,3}}\b)){WORD})*(?:\+\+|#)?)|[^\w\s]|\n\s*\n"
)
_NUMBER = re.compile(r"[\d-]+|.*\d{4}.*")


def phrases(text: str, stem: Callable[[str], str]) -> Iterator[tuple[Key, str]]:
    """Yield the key and the written form of each phrase of up to three words."""
    run: list[tuple[str, str | None]] = []  # (as written, stem or None for a stop word)
    for written in _PIECE.findall(text[:_MAX_CHARACTERS]):
        word = fold(written)
        if word in STOP_WORDS:
            run.append((written, None))
            if word in PARTICLES and len(run) > 1 and (before := run[-2][1]):
                yield (before, word), f"{run[-2][0]} {written}"
        elif not 1 < len(word) <= 30 or _NUMBER.fullmatch(word):
            run = []
        else:
            run.append((written, stem(word)))
            key: Key = ()
            form = ""
            for earlier, root in reversed(run[-_MAX_WORDS:]):
                form = f"{earlier} {form}" if form else earlier
                if root:
                    key = (root, *key)
                    yield key, form
