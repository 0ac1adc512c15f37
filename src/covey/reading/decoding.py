"""Turn the bytes of a text file into UTF-8, which every parser takes, or refuse them."""

import codecs
import io
import logging
from collections import deque
from itertools import filterfalse, islice
from typing import Any

import chardet

from covey.messages.errors import CoveyError
from covey.reading import limits

#: With fewer accents and symbols to go by, a rare code page often wins by chance.
_TELLING_BYTES = 10
_COMMON_ONLY: dict[str, Any] = {
    "encoding_era": chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_MAC,
    "exclude_encodings": ["mac_latin2"],
}
#: One "café" fits many code pages equally well, and most such files are Western.
_HEAD_START = {"cp1252": 0.008}
_SAMPLE_LINES = 2000
_BLOCK = 2**20

logger = logging.getLogger(__name__)


def as_utf8(data: bytes, encoding: str | None = None) -> bytes:
    """Return the text of `data` as UTF-8 with no byte-order mark.

    With a stated `encoding`, a few bytes that do not fit it become U+FFFD.
    """
    if encoding:
        text = _decoded_as_stated(data, encoding)
    elif b"\0" not in data[:_BLOCK] and _is_utf8(data):
        return data.removeprefix(codecs.BOM_UTF8)
    else:
        detected = _encoding_of(data)
        try:
            text = data.decode(detected)
        except UnicodeDecodeError as error:
            name = codecs.lookup(detected).name
            raise CoveyError(
                f"line {_line_of(error, detected)} has a byte that is not {name}, as the rest is. "
                f"Mend that line, or add --encoding {name} to read such bytes as \ufffd."
            ) from None
    return text.removeprefix("\ufeff").encode(errors="replace")


def lines_of(data: bytes, newline: str | None = "") -> io.TextIOWrapper:
    """Return UTF-8 as a stream of lines, after refusing a line that no cell could hold."""
    longest = 4 * limits.MAX_CELL_CHARACTERS
    for start in range(0, len(data) - longest, longest):
        if all(data.find(end, start, start + longest) < 0 for end in (b"\n", b"\r")):
            limits.check_cell(longest)
    return io.TextIOWrapper(io.BytesIO(data), "utf-8", newline=newline)


def _is_utf8(data: bytes) -> bool:
    blocks = (data[start : start + _BLOCK] for start in range(0, len(data), _BLOCK))
    try:
        deque(codecs.iterdecode(blocks, "utf-8"), maxlen=0)
    except UnicodeDecodeError:
        return False
    return True


def _encoding_of(data: bytes) -> str:
    """Return chardet's likeliest encoding, unless that garbles the text."""
    from ftfy.badness import is_bad

    sample = data[:_BLOCK]
    if b"\0" not in sample:  # lines of plain ASCII would drown those that show the encoding
        lines = io.TextIOWrapper(io.BytesIO(data), "latin-1")
        sample = "".join(islice(filterfalse(str.isascii, lines), _SAMPLE_LINES)).encode("latin-1")
        if _mostly_fits(sample.decode(errors="replace")):
            return "utf-8"
    candidates = {} if _beyond_ascii(sample.decode("latin-1")) >= _TELLING_BYTES else _COMMON_ONLY
    guesses = chardet.detect_all(
        sample, ignore_threshold=True, prefer_superset=True, compat_names=False, **candidates
    )
    best = max(guesses, key=lambda g: g["confidence"] + _HEAD_START.get(g["encoding"] or "", 0))
    if name := best["encoding"]:
        texts = sample[:_BLOCK].decode(name, errors="replace").splitlines()
        if 3 * sum(map(is_bad, texts)) <= len(texts):  # a few were garbled before they were saved
            return name
    raise CoveyError(
        "it is not text in an encoding that Covey can tell. Save it as UTF-8, or add --encoding."
    )


def _beyond_ascii(text: str) -> int:
    return len(text) - len(text.encode("ascii", errors="ignore"))


def _mostly_fits(text: str) -> bool:
    """Say whether at most half of the characters beyond ASCII failed to decode."""
    return 2 * text.count("\ufffd") <= _beyond_ascii(text)


def _decoded_as_stated(data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except LookupError:
        raise CoveyError(
            f"there is no encoding {encoding!r}. Name one such as utf-8, cp1252 or mac_roman."
        ) from None
    except UnicodeDecodeError as error:
        text, line = data.decode(encoding, errors="replace"), _line_of(error, encoding)
        if text.count("\ufffd") > 1 and not _mostly_fits(text):
            raise CoveyError(
                f"line {line} is not {encoding}, nor are others. "
                "Name another --encoding, or leave it out."
            ) from None
        logger.warning("Bytes that are not %s became \ufffd, the first in line %d.", encoding, line)
        return text


def _line_of(error: UnicodeDecodeError, encoding: str) -> int:
    before = error.object[: error.start].decode(encoding, errors="replace")
    return 1 + max(before.count("\n"), before.count("\r"))
