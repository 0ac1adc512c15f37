"""Hide e-mail addresses and phone and card numbers."""

import re

_ADDRESS = re.compile(
    r"[\w.%+'-]{1,64}(?:[@＠]|%40|&#0*64;|&#x40;|&commat;)[\w-]{1,63}(?:\.[\w-]{1,63}){0,8}"
)
_GAP = r"[\s().\-/_\u00ad\u00b7\u200b\u2010-\u2015\u2212\u30fc\uff08\uff09\uff0d]|&nbsp;|&#160;"
_DIGITS = re.compile(rf"[+(]{{0,2}}\d(?:(?:{_GAP}){{0,3}}\d){{6,40}}")
_DATE_OR_AMOUNT = re.compile(
    r"(?:(?:19|20)\d\d([-./])[01]?\d\1[0-3]?\d|[0-3]?\d([-./])[0-3]?\d\2(?:19|20)\d\d)(?: \d\d?)?"
    r"|(?:19|20)\d\d ?[-/\u2013] ?(?:19|20)\d\d|\d{1,7}\.\d\d"
)


def masked(text: str) -> str:
    """Replace addresses, and any run of seven or more digits that is not a date or a price."""
    if any(mark in text for mark in "@＠%&"):
        text = _ADDRESS.sub("[e-mail]", text)
    return _DIGITS.sub(
        lambda run: run[0] if _DATE_OR_AMOUNT.fullmatch(run[0]) else "[number]", text
    )
