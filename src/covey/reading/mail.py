"""Parse e-mail: one message, or a mailbox of them."""

import email
import io
import logging
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from email.message import EmailMessage
from email.policy import default
from email.utils import parsedate_to_datetime
from itertools import islice
from typing import Any

from covey.disk.spool import spooled
from covey.messages.errors import CoveyError
from covey.reading import limits
from covey.reading.decoding import as_utf8
from covey.reading.table import Table
from covey.text.cleaning import without_markup

#: Many programs leave a body's own "From " lines unescaped, so a separator must have its time.
_SEPARATOR = re.compile(rb"From (?:\S.{0,200}\d:\d\d.{0,20}\d{4}.{0,40}|-?)\s*$")
_HEADER = re.compile(rb"[!-9;-~]+:")
_COLUMNS = ("date", "sender", "subject", "text")

logger = logging.getLogger(__name__)


def has_headers(data: bytes) -> bool:
    """Say whether the data begins as a mailbox or a message does."""
    top = re.split(rb"\r?\n\r?\n", data[:50_000].lstrip())[0]
    opens = _HEADER.match(top) or _SEPARATOR.match(top.partition(b"\n")[0])
    return bool(opens) and all(re.search(rb"(?im)^%b:" % n, top) for n in (b"from", b"date"))


def parse_mail(data: bytes, encoding: str | None = None) -> Table:
    """Return a row for each message. `encoding` serves those that state no charset."""
    if data.startswith((b"\xff\xfe", b"\xfe\xff", b"\xef\xbb\xbf")):  # saved again in an editor
        data = as_utf8(data)
    if b"\n" not in data:
        data = data.replace(b"\r", b"\n")
    limits.check_shape(cells=data.count(b"\n"))
    messages = islice(_messages(io.BytesIO(data.lstrip())), limits.MAX_ROWS + 1)
    notes: list[str] = []

    def rows() -> Iterator[list[str]]:
        for number, message in enumerate(messages, start=1):
            try:
                yield _row(message, encoding)
            except (ValueError, IndexError, RecursionError) as error:  # from malformed headers
                notes.append(f"Could not read message {number}: {error}")
                logger.warning("%s", notes[-1])
                yield [""] * len(_COLUMNS)

    return Table(list(_COLUMNS), spooled(rows()), notes, text_titles=["subject", "text"])


def _messages(lines: Iterable[bytes]) -> Iterator[bytes]:
    """Split a mailbox. The standard library's reader needs a file, and splits at every "From "."""
    message: list[bytes] = []
    in_mailbox = False
    for line in lines:
        if (in_mailbox or not message) and _SEPARATOR.match(line):
            if message:
                yield b"".join(message)
            message, in_mailbox = [], True
        elif message or _HEADER.match(line):
            message.append(re.sub(rb"^>(>*From )", rb"\1", line) if in_mailbox else line)
        elif line.strip():
            raise CoveyError("it does not begin with a mail's headers. Export the mail again.")
    if message:
        yield b"".join(message)


def _row(data: bytes, encoding: str | None) -> list[str]:
    message = email.message_from_bytes(data, EmailMessage, policy=default)
    date = _header(message, "date", encoding)
    with suppress(ValueError, OverflowError):
        date = str(parsedate_to_datetime(date))
    sender, subject = (_header(message, name, encoding) for name in ("from", "subject"))
    return [date, sender, subject, "\n\n".join(filter(None, _bodies(message, encoding)))]


def _header(message: Any, name: str, encoding: str | None) -> str:
    """Read a header as free text: the parser of addresses raises on some malformed ones."""
    raw = next((value for key, value in message.raw_items() if key.lower() == name), "")
    charset = next(filter(None, message.get_charsets()), None)
    text = _decoded(raw.encode("ascii", "surrogateescape"), ["utf-8", charset], encoding)
    return " ".join(str(default.header_factory("subject", " ".join(text.split()))).split())


def _bodies(message: Any, encoding: str | None) -> Iterator[str]:
    """Yield the body, then those of any messages that were forwarded as attachments."""
    bodies = (message.get_body([kind]) for kind in ("plain", "html"))
    texts = (_text(body, encoding) for body in bodies if body is not None)
    yield next(filter(None, texts), "")
    for part in message.iter_attachments() if message.is_multipart() else ():
        if part.get_content_type() == "message/rfc822":
            yield _header(part.get_content(), "subject", encoding)
            yield from _bodies(part.get_content(), encoding)


def _text(part: Any, encoding: str | None) -> str:
    # Much mail that claims Latin-1 is UTF-8 or has the quotation marks of Windows.
    charset = part.get_content_charset()
    charsets = ["utf-8", "cp1252"] if charset in ("iso-8859-1", "windows-1252") else [charset]
    text = _decoded(part.get_payload(decode=True) or b"", charsets, encoding)
    limits.check_cell(len(text))
    text = text.replace("\r\n", "\n")
    return (without_markup(text) if part.get_content_subtype() == "html" else text).strip()


def _decoded(data: bytes, charsets: list[str | None], encoding: str | None) -> str:
    """Decode by the first charset that fits. One bad message never costs the whole mailbox."""
    for charset in filter(None, charsets):
        with suppress(LookupError, ValueError):
            return data.decode(charset)
    try:
        return as_utf8(data, encoding).decode()
    except CoveyError:
        return data.decode(errors="replace")
