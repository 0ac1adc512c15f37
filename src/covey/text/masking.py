"""Hide e-mail addresses and phone and card numbers."""

import re

_ADDRESS = re.compile(r"[\w.%+'-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){0,8}")
_DIGITS = re.compile(r"[+(]{0,2}\d(?:[\s().\-/\u2010-\u2015]{0,3}\d){6,40}")
_DATE_OR_AMOUNT = re.compile(
    r"(?:(?:19|20)\d\d([-./])[01]?\d\1[0-3]?\d|[0-3]?\d([-./])[0-3]?\d\2(?:19|20)\d\d)(?: \d\d?)?"
    r"|(?:19|20)\d\d ?[-/\u2013] ?(?:19|20)\d\d|\d{1,7}\.\d\d"
)


def masked(text: str) -> str:
    """Replace addresses, and any run of seven or more digits that is not a date or an amount."""
    if "@" in text:
        text = _ADDRESS.sub("[e-mail]", text)
    return _DIGITS.sub(
        lambda run: run[0] if _DATE_OR_AMOUNT.fullmatch(run[0]) else "[number]", text
    )
