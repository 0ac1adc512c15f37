"""Take out of one text what its writer did not say: markup, quoted replies and the signature."""

import html
import re

_LOOKS_MARKED_UP = re.compile(r"</[a-z][a-z0-9]*>|<br ?/?>", re.IGNORECASE)
_LINK = re.compile(r"!?\[([^\[\]\n]{0,200})\]\([^()\s]{1,2000}\)|(?:https?://|www\.)\S+")
_ENTITY = re.compile(r"&#?\w{2,8};")
_QUOTED_LINE = re.compile(r"^[ \t]*>.*\n?", re.MULTILINE)
_ATTRIBUTION = re.compile(
    r"^(?:.{0,200}\b(?:wrote|writes|schrieb\b.{0,100}|a écrit|escribió) ?:|In article .{0,200})"
    r"[ \t]*$(?P<quotes>\s{1,9}>)?",
    re.MULTILINE,
)
_HISTORY = re.compile(
    r"^[ \t]*(?:-{2,40} ?Original Message ?-{2,40}"
    r"|From: .{1,200}\n(?:Sent|Date): .{1,99}\n(?:To|Subject): "
    r"|On .{5,200}\bwrote:[ \t]*\n(?!\s{0,9}>))",
    re.MULTILINE | re.IGNORECASE,
)
_SIGN_OFF = re.compile(
    r"\n[ \t]*(?:--|(?:(?:with )?(?:best|kind|warm|many) )?(?:regards|wishes|thanks)|best|cheers"
    r"|thank you|(?:yours )?(?:sincerely|faithfully)|sent from my .{1,40}|cordialement|saludos"
    r"|(?:mit freundlichen|viele|beste) grü(?:ß|ss)en?)[,.!]?[ \t]*(?:\n|$)",
    re.IGNORECASE,
)
_SIGNATURE_CHARACTERS = 600
_WORDS = re.compile(r"[\u3040-\u9fff]|[^\W\d_]{2,}")
_ENOUGH_WORDS = 3
_MESSAGE_WORDS = 12


def has_words(text: str, count: int = _ENOUGH_WORDS) -> bool:
    """Say whether a text has enough words to stand alone."""
    return any(number >= count for number, _ in enumerate(_WORDS.finditer(text), start=1))


def without_markup(markup: str) -> str:
    """Return what a browser would show of some HTML, one block a line."""
    from selectolax.lexbor import LexborHTMLParser

    page = LexborHTMLParser(markup)
    page.strip_tags(["script", "style", "template", "head"])
    for block in page.css("br, p, div, li, tr, td, h1, h2, h3, h4, blockquote"):
        block.insert_before("\n")
        block.insert_after("\n")
    lines = (" ".join(line.split()) for line in page.text().split("\n"))
    return "\n".join(filter(None, lines))


def own_words(text: str) -> str:
    """Return the text without each part that is not its own, as long as some words are left."""

    def keep(shorter: str) -> str:
        return shorter.strip() if has_words(shorter) else text

    if "<" in text and _LOOKS_MARKED_UP.search(text):
        text = without_markup(text) or text
    elif "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    if "/" in text or "www." in text:
        text = keep(_LINK.sub(r"\1", text))
    if "\n" in text:
        if history := _HISTORY.search(text):
            text = keep(text[: history.start()])
        text = keep(_QUOTED_LINE.sub("", _ATTRIBUTION.sub(r"\g<quotes>", text)))
        signature = _SIGN_OFF.search(text, max(0, len(text) - _SIGNATURE_CHARACTERS))
        # "Thanks!" can also open a message, and is then followed by its sentences.
        if signature and _ends_the_message(signature):
            text = keep(text[: signature.start()])
    return text


def _ends_the_message(sign_off: re.Match[str]) -> bool:
    before, lines = (
        sign_off.string[: sign_off.start()],
        sign_off.string[sign_off.end() :].strip().split("\n"),
    )
    if has_words(before, _MESSAGE_WORDS):
        return "--" in sign_off[0] or not has_words(lines[0], 6)
    return not any(
        has_words(line, 6) or (has_words(line) and line.rstrip()[-1] in ".?!") for line in lines
    )
