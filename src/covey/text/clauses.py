"""Split a text where it may turn to another subject."""

import re

from covey.text.words import has_words

_TURN = re.compile(
    r"(?<=[.!?;])\s+|(?<=[a-z]{2}[.!?])(?=[A-Z])|(?<=[。！？；])|\n+"
    r"|,? (?=(?:but|however|although|plus|aber|außerdem|mais|pero|además|maar|mas)\b)"
    r"|(?:,| and|, and) (?=(?i:also|the|my|our|your|i)\b)"
    r"|(?<=[a-z]) (?=(?:Also|How|What|Why|When|Where|Can|Is|Do|My|The|Please)\b)"
)
_MOST = 8


def clauses(text: str) -> list[str]:
    """Return the first sentences and clauses that have enough words to raise a subject."""
    return [part.strip() for part in _TURN.split(text) if has_words(part)][:_MOST]
