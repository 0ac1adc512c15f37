"""Take out of one text what it is not about: markup, links, answered messages and signatures."""

import re
import unicodedata

from covey.text.markup import unescaped, without_markup
from covey.text.threads import what_it_says
from covey.text.words import UNSPACED, has_words

__all__ = ["has_words", "own_words", "spell_emoji", "without_markup"]

_LOOKS_MARKED_UP = re.compile(r"</[a-z][a-z0-9]*>|<br ?/?>", re.IGNORECASE)
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
_LINK = re.compile(
    r"!?\[([^\[\]\n]{0,200})\]\([^()\s]{1,2000}\)"
    rf"|(?:https?://|(?<![A-Za-z])www\.)(?:[^\s{UNSPACED}]|(?<=[/=])\w+)+"
)


def own_words(text: str) -> str:
    """Return the text without each part that is not its own, as long as some words are left."""
    if "<" in text and _LOOKS_MARKED_UP.search(text):
        text = without_markup(text) or text
    elif "&" in text:
        text = unescaped(text)
    if ("/" in text or "www." in text) and has_words(unlinked := _LINK.sub(r"\1", text)):
        text = unlinked.strip()
    if "\x1b" in text:
        text = _COLOUR_CODE.sub("", text) or text
    if "\n" in text and has_words(message := what_it_says(text.replace("\r\n", "\n")), 2):
        text = message
    return text


def spell_emoji(text: str) -> str:
    """Return a text that has symbols and no words as their names, which an encoder can read."""
    if text.isascii() or has_words(text, 1):
        return text
    symbols = (mark for mark in sorted(set(text)) if unicodedata.category(mark) == "So")
    return ", ".join(unicodedata.name(symbol, "").lower() for symbol in symbols) or text
