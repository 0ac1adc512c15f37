"""Hide keys and passwords, e-mail addresses, and phone, card and account numbers."""

import re

from covey.text.credentials import without_credentials
from covey.text.words import UNSPACED

#: A terminal's colour codes end in a letter, which would join the key or the word after it.
_COLOUR = re.compile(r"\x1b\[[\d;]*+[mK]")
_LETTER = rf"[^\W{UNSPACED}]"
_AT = r"(?:[@＠]|%40|&#0*64;|&#x40;|&commat;)"
_MAILBOX = rf"(?<!{_LETTER}){_LETTER}(?:{_LETTER}|[+'-]|\.(?!\.)|%(?!40)){{0,63}}+"
_LABEL = rf"{_LETTER}(?:{_LETTER}|-(?!-)){{0,62}}+"
# A capital after ".com." starts a sentence. "react@18.2" is a version and "3@5pm" a time.
_DOMAIN = (
    rf"(?!latest\b(?!\.\w))(?=[^\W\d]|[\w.-]{{1,99}}\.[^\W\d]{{2}})"
    rf"{_LABEL}(?:(?!(?<=\.com|\.org|\.net)\.[A-Z][a-z])\.{_LABEL}){{0,8}}"
)
# Nothing shows where a Chinese mailbox begins, so the length of a person's name is taken.
_HAN = r"[\u4e00-\u9fff]"
_HAN_DOMAIN = rf"{_HAN}{{1,20}}\.(?:{_LABEL}|{_HAN}{{2}})"
_HAS_AT = re.compile(_AT)
_ADDRESS = re.compile(
    rf"{_MAILBOX}{_AT}(?:{_DOMAIN}|{_HAN_DOMAIN})"
    rf"|{_HAN}{{1,3}}{_AT}(?:(?={_LABEL}\.[a-z]{{2}}){_DOMAIN}|{_HAN_DOMAIN})"
)

_YEAR, _MONTH, _DAY = r"(?:19|20)\d\d", r"(?:1[0-2]|0?[1-9])", r"(?:[12]\d|3[01]|0?[1-9])"
_TO = r" ?[-/~\u2010-\u2015\u301c\uff5e] ?"
_DAY_AND_MONTH = rf"(?:{_DAY}(?:[-/]|\. ?){_MONTH}|{_MONTH}[-./]{_DAY})"
_DATE = rf"(?:{_YEAR}(?:[-/]|\. ?){_MONTH}(?:[-/]|\. ?){_DAY}|{_DAY_AND_MONTH}(?:[-/]|\. ?){_YEAR})"
_PART_OF_DATE = (
    rf"(?:{_DAY_AND_MONTH}[-./]\d\d|{_YEAR}[-./]{_MONTH}|{_MONTH}[-./]{_YEAR}|{_YEAR}"
    rf"|(?:{_DAY}[./]{_MONTH}|{_MONTH}/{_DAY})\.?)"
)
_PACKED_DATE = rf"{_YEAR}[01]\d[0-3]\d"
_DATES = (
    rf"(?:(?:{_DAY_AND_MONTH}|{_DAY})\.?{_TO})?{_DATE}(?:{_TO}(?:{_DATE}|{_DAY_AND_MONTH}|{_DAY}))?"
    rf"|{_PACKED_DATE}{_TO}{_PACKED_DATE}|[0-2]?\d:[0-5]\d(?::[0-5]\d(?:[.,]\d{{1,9}})?)?"
)

_THOUSANDS = r"[1-9]\d{0,2}(?:(?:,\d\d){0,3}[ ,.'\u2019\u00a0\u2009\u202f]\d{3}){1,4}"
_SUM = rf"(?:{_THOUSANDS}|\d{{1,12}})(?:[.,]\d\d?)?"
_SUMS = rf"{_SUM}(?:{_TO}{_SUM})?"
_CURRENCY = (
    r"(?:[$£¥¢\u20a0-\u20bf\u0e3f\uffe5]|(?<![A-Za-z])(?:USD|EUR|GBP|CHF|JPY|CNY|RMB|INR|CAD|AUD"
    r"|NZD|SEK|NOK|DKK|PLN|CZK|HUF|RON|RUB|UAH|TRY|BRL|MXN|ARS|COP|CLP|KRW|IDR|VND|THB|ZAR|NGN|AED"
    r"|HKD|SGD|Rs\.?|Rp\.?|kr\.?|zł|Kč|Ft|TL)(?![A-Za-z]))"
)
_UNIT = (
    rf"(?:{_CURRENCY}(?! ?\d)|[円元원万萬đ]|руб|грн|บาท|(?i:euros?|dollars?|pounds?|yen|yuan"
    r"|rupees?|pesos?|reais|kron[eo]r|francs?|franken|rupiah|lei|bytes)\b)"
)
# With no currency beside it, only a figure that no telephone number looks like is an amount.
_FIGURE = (
    rf"(?:(?:{_THOUSANDS}|\d{{1,9}})(?:,|(?<!\.\d{{3}})\.)\d\d|\d\.\d{{1,20}}|\d{{1,3}}(?:,\d{{3}}){{1,5}}"
    rf"|(?:{_THOUSANDS}|[1-9]\d{{3,8}})(?<=000)|[1-9](?:[ .\u00a0\u202f]\d{{3}}){{2}}"
    rf"|[1-9]\d{{0,5}}00{_TO}[1-9]\d{{0,5}}00|\d{{1,3}}\.\d\.\d{{3,5}}(?:\.\d{{1,5}})?"
    rf"|{_DAY}{_TO}{_DAY} {_YEAR}|{_PART_OF_DATE})"
)
_GAP = r"(?:[\s().\-/_\u00ad\u00b7\u200b\u2010-\u2015\u2212\u30fc\uff08\uff09\uff0d]|&nbsp;|&#160;)"
_DATE_OR_PRICE = rf"(?:{_DATES}|{_SUMS}\s?{_UNIT})(?![-./]?\d)"
_HARMLESS = (
    rf"{_CURRENCY}\s?{_SUMS}(?![-./ ]?\d)|(?<!\d)(?=\d)(?:{_DATE_OR_PRICE}"
    rf"|{_FIGURE}(?:(?:{_TO}| ){_FIGURE}){{0,3}}(?!{_GAP}?\d))"
)
_NUMBER = re.compile(
    rf"(?P<harmless>{_HARMLESS})"
    rf"|(?:\((?=\+?\d{{1,5}}\)))?\+?\d(?:\d|{_GAP}{{1,3}}(?!(?<=\s){_DATE_OR_PRICE})\d){{6,}}"
)
_SEVEN_DIGITS = re.compile(rf"\d(?:{_GAP}{{0,3}}\d){{6}}")


def masked(text: str) -> str:
    """Replace credentials, addresses, and runs of seven or more digits but dates and amounts."""
    text = without_credentials(_COLOUR.sub("", text))
    if _HAS_AT.search(text):
        text = _ADDRESS.sub("[e-mail]", text)
    if _SEVEN_DIGITS.search(text):
        text = _NUMBER.sub(lambda number: number["harmless"] or "[number]", text)
    return text
