"""Cut the signature from the end of a message."""

import re

from covey.text.topical import FIRST_PERSON
from covey.text.words import has_words

_SIGN_OFF = re.compile(
    r"\n[ \t]*+(?:(?P<rule>--)|(?P<thanks>(?:many )?thanks|thank you|cheers|best|danke|merci"
    r"|gracias)|(?:(?:with |thanks (?:and|&) )?(?:best|kind|warm) )?(?:regards|wishes)"
    r"|(?:yours )?(?:sincerely|faithfully)|sent from my (?:\w+ )?(?:i?phone|ipad|android|samsung"
    r"|galaxy|mobile|smartphone|blackberry|huawei|pixel|tablet)[\w ]{0,30}|(?:bien )?cordialement"
    r"|saludos|un saludo|atentamente|cordiali saluti|atenciosamente|met vriendelijke groet(?:en)?"
    r"|(?:mit freundlichen|viele|beste) grü(?:ß|ss)en?)(?P<mark>[,.!]?)[ \t]*+(?=\n|$)",
    re.IGNORECASE,
)
_POSTSCRIPT = re.compile(
    r"^[ \t]*+(?:p\.? ?p?\.?s\b|edit\b|update:|btw\b|by the way|also\b|oh\b|one more thing)",
    re.IGNORECASE,
)
_ERROR = re.compile(r"(?:Error|Exception)\b|\bERROR\b|^Traceback")
_SIGNATURE_CHARACTERS = 600
_MESSAGE_WORDS = 12
_SENTENCE_WORDS = 6


def without_signature(text: str) -> str:
    """Return the text up to its sign-off, and whatever the writer adds after their name.

    "Thanks!" can also stand in the middle of a message, and is then followed by no name.
    """
    for sign_off in _SIGN_OFF.finditer(text, max(0, len(text) - _SIGNATURE_CHARACTERS)):
        message = text[: sign_off.start()]
        first, *others = text[sign_off.end() :].strip().split("\n")
        if sign_off["rule"] and has_words(message, _MESSAGE_WORDS):
            # Mail programs put a space after the dashes. Without it they may be a mere divider.
            if sign_off[0].endswith(" ") or not _goes_on(first):
                return message
        elif _is_name(first, formal=not sign_off["thanks"] or sign_off["mark"] == ","):
            added = next((row for row, line in enumerate(others) if _goes_on(line)), len(others))
            return "\n".join([message, *others[added:]])
    return text


def _is_name(line: str, formal: bool) -> bool:
    """Say whether a line is empty, or could be "Ann Lee" or, if `formal`, "The accounts team"."""
    words = line.split()
    if _goes_on(line) or line.endswith(("?", "!", ":", "。", "？", "！")):
        return False
    if len(words) < 2:
        return not has_words(line, 5)  # each Chinese character counts as a word
    small = sum(word[0].islower() for word in words)
    if line.endswith(".") and small:
        return False
    return small <= (3 if formal or line.lower().endswith(" team") else 0)


def _goes_on(line: str) -> bool:
    """Say whether a line is more of the message: an afterthought, a complaint or a log."""
    is_sentence = has_words(line, _SENTENCE_WORDS) or line.rstrip().endswith((".", "?", "!", "。"))
    is_in_columns = "|" in line or "   " in line.strip()
    return bool(
        _POSTSCRIPT.match(line)
        or _ERROR.search(line)
        or (is_sentence and not is_in_columns and FIRST_PERSON.search(line))
    )
