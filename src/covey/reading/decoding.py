"""Turn the bytes of a text file into UTF-8, which every parser takes, or refuse them."""

import codecs
import io
import logging
import re
from collections import deque
from itertools import islice

import chardet

from covey.errors import CoveyError
from covey.reading import limits

#: What programs save in today. With its rarer code pages, chardet misreads "café" and "5 €".
_CODE_PAGES = [
    *(f"cp{number}" for number in (850, 866, 874, 932, 949, *range(1250, 1259))),
    *("big5", "euc_jp", "gb18030", "iso8859_2", "iso8859_15", "koi8_r", "mac_roman"),
]
#: A few accents fit many code pages equally well, and most such files are Western.
_HEAD_START = {"cp1252": 0.01}
_SAMPLE_LINES = 2000
_BLOCK = 2**20
_NOT_TEXT = (
    "it is not text in an encoding that Covey can tell. Save it as UTF-8, or add --encoding."
)
#: Faults that ftfy does not count: donÕt, Zoы, Przesy³ka, and Û5 for €5.
_MISSPELT = re.compile(
    r"[a-z][À-ÖØ-ÞŠŽŒŸ]|[A-Za-z][\u0370-\u06ff]|[a-z][¢-©¬¯±³¹¼-¾][a-z]|\b[À-ÖØ-öø-ÿ]\d"
)

logger = logging.getLogger(__name__)


def as_utf8(data: bytes, encoding: str | None = None) -> bytes:
    """Return the text of `data` as UTF-8 with no byte-order mark.

    With a stated `encoding`, a few bytes that do not fit it become U+FFFD.
    """
    if encoding:
        text = _decoded_as_stated(data, encoding)
    elif not (wide := _wide_encoding_of(data)) and _is_utf8(data):
        return data.removeprefix(codecs.BOM_UTF8)
    else:
        detected = wide or _narrow_encoding_of(data)
        try:
            text = data.decode(detected)
        except UnicodeDecodeError as error:
            raise _misfit(error, detected) from None
    return text.removeprefix("\ufeff").encode(errors="replace")


def lines_of(data: bytes, newline: str | None = "") -> io.TextIOWrapper:
    """Return UTF-8 as a stream of lines, after refusing a line that no cell could hold."""
    longest = 4 * limits.MAX_CELL_CHARACTERS
    for start in range(0, len(data) - longest, longest):
        if all(data.find(end, start, start + longest) < 0 for end in (b"\n", b"\r")):
            limits.check_cell(longest)
    return io.TextIOWrapper(io.BytesIO(data), "utf-8", newline=newline)


def _wide_encoding_of(data: bytes) -> str | None:
    """Return the form of UTF-16 or UTF-32, if the data is in one."""
    start = data[:4096]
    if b"\0" not in start and not start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return None
    name = chardet.detect(start, compat_names=False)["encoding"]
    if not name and 10 * len(re.findall(rb"[\0-\x08\x0e-\x1f]", start)) > len(start):
        raise CoveyError(_NOT_TEXT)
    return name if name and name.startswith(("utf-16", "utf-32")) else None


def _is_utf8(data: bytes) -> bool:
    blocks = (data[start : start + _BLOCK] for start in range(0, len(data), _BLOCK))
    try:
        deque(codecs.iterdecode(blocks, "utf-8"), maxlen=0)
    except UnicodeDecodeError:
        return False
    return True


def _narrow_encoding_of(data: bytes) -> str:
    """Return UTF-8 if most of the data is that, or the likeliest code page that garbles nothing."""
    # Lines of plain ASCII say nothing of the encoding, and would drown those that do.
    lines = (line for line in io.TextIOWrapper(io.BytesIO(data), "latin-1") if not line.isascii())
    sample = "".join(islice(lines, _SAMPLE_LINES)).encode("latin-1")
    if data.startswith(codecs.BOM_UTF8) or _mostly_fits(sample.decode(errors="replace")):
        return "utf-8"
    guesses = chardet.detect_all(
        sample, ignore_threshold=True, include_encodings=_CODE_PAGES, compat_names=False
    )
    scores = {
        name: guess["confidence"] + _HEAD_START.get(name, 0)
        for guess in guesses
        if (name := guess["encoding"])
    }
    for name in sorted(scores, key=scores.__getitem__, reverse=True):
        if 2 * scores[name] >= max(scores.values()) and not _garbled(sample[:_BLOCK], name):
            return name
    raise CoveyError(_NOT_TEXT)


def _garbled(sample: bytes, encoding: str) -> bool:
    """Say whether many lines read badly. A few may have been garbled before the file was saved."""
    from ftfy.badness import badness

    def reads_badly(line: str) -> bool:
        faults = badness(line) + len(_MISSPELT.findall(line)) + line.count("\ufffd")
        return 10 * faults > _beyond_ascii(line)

    lines = sample.decode(encoding, errors="replace").rstrip("\n").split("\n")
    return 3 * sum(map(reads_badly, lines)) > len(lines)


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
        text = data.decode(encoding, errors="replace")
        if text.count("\ufffd") > 1 and not _mostly_fits(text):
            raise CoveyError(
                f"line {_line_of(error, encoding)} is not {encoding}, nor are others. "
                "Name another --encoding, or leave it out."
            ) from None
        logger.warning(
            "Bytes that are not %s became \ufffd, the first in line %d.",
            encoding,
            _line_of(error, encoding),
        )
        return text


def _misfit(error: UnicodeDecodeError, encoding: str) -> CoveyError:
    name = codecs.lookup(encoding).name
    return CoveyError(
        f"line {_line_of(error, encoding)} has a byte that is not {name}, as the rest is. Mend "
        f"that line, or add --encoding {name} to read such bytes as \ufffd."
    )


def _line_of(error: UnicodeDecodeError, encoding: str) -> int:
    before = error.object[: error.start].decode(encoding, errors="replace")
    return 1 + max(before.count("\n"), before.count("\r"))
