"""Parse a chat that WhatsApp, or a program with the same layout, exported as text."""

import re
from collections.abc import Iterator
from itertools import islice

from covey.disk.spool import spooled
from covey.reading import limits
from covey.reading.decoding import lines_of
from covey.reading.table import Table

_DAY = r"\d{1,4}[./-] ?\d{1,2}[./-] ?\d{1,4}\.?"
_WORDS = r"[^\d\[\]:-]{0,14}"  # ", ", " klo ", " 下午" or " p. m."
_CLOCK = r"\d{1,2}[:.h]\d\d"
_SECONDS = r"(?:[:.]\d\d)?"
_STAMPED = re.compile(
    rf"(?:\[({_DAY}{_WORDS}{_CLOCK}{_SECONDS}{_WORDS}|{_CLOCK}{_SECONDS}{_WORDS}{_DAY})\]\s"  # iOS
    rf"|({_DAY}{_WORDS}{_CLOCK}{_WORDS})\s[-–]\s"  # Android
    rf"|({_DAY}, {_CLOCK}:\d\d(?:\s[AP]M)?): )(.*)"  # older iOS
)
_SENDER = re.compile(r"([^:\"“]{1,60}?)\s?[:：](?:\s|$)(.*)")
_DIRECTION_MARKS = dict.fromkeys(map(ord, "\u200e\u200f\u202a\u202b\u202c\u2066\u2067\u2068\u2069"))
#: What the program wrote in place of a message. iOS starts these with a left-to-right mark.
_NOTICE = re.compile(
    r"\u200e[^\n]*|<[^<>]{1,80}>|null|\S+\.\w{3,4} \([^()]{1,30}\)|"
    r"(?:This message was deleted|You deleted this message|Missed (?:voice|video) call|"
    r"Diese Nachricht wurde gelöscht|Se eliminó este mensaje|Ce message a été supprimé|"
    r"Mensagem apagada|Questo messaggio è stato eliminato|Dit bericht is verwijderd)\.?"
)
_NOTICE_AT_END = re.compile(r" (?:\u200e.{1,80}|<This message was edited>)$")
_STAMP_LENGTH = 24
_SAMPLE_LINES, _TITLE_LINES = 200, 6


def holds_chat(data: bytes) -> bool:
    """Say whether the data has time stamps from the top, and senders who recur."""
    lines = list(filter(str.strip, islice(lines_of(data, None), _SAMPLE_LINES)))
    stamped = [parts for line in lines if (parts := _split(line))]
    if len(stamped) < 2 or not any(map(_split, lines[:_TITLE_LINES])):
        return False
    senders = [sender for _, sender, _ in stamped if sender]
    # A group's chat may open with many notices of who was added.
    return len(senders) >= len(stamped) / 3 and len(set(senders)) <= max(3, 0.8 * len(senders))


def parse_chat(data: bytes) -> Table:
    """Return a row for each message. The program's own words go to `notice`, and are no text."""
    limits.check_shape(cells=max(data.count(b"\n"), data.count(b"\r")))
    rows = spooled(islice(_rows(data), limits.MAX_ROWS + 1))
    return Table(["date", "sender", "message", "notice"], rows, text_titles=["message"])


def _split(line: str) -> tuple[str, str, str] | None:
    """Return the date, the sender and the words of a line that starts a message."""
    # Right-to-left languages put direction marks between the numbers of the stamp.
    line = line[:_STAMP_LENGTH].replace("\u200f", "").lstrip("\u200e\ufeff") + line[_STAMP_LENGTH:]
    if not (stamped := _STAMPED.match(line)):
        return None
    *dates, rest = stamped.groups("")
    sent = _SENDER.match(rest)
    sender, words = sent.groups() if sent else ("", rest)
    return "".join(dates), sender.translate(_DIRECTION_MARKS).strip(), words


def _rows(data: bytes) -> Iterator[list[str]]:
    date, sender, lines = "", "", list[str]()
    for line in lines_of(data, None):
        if parts := _split(line):
            if any(lines) or date:
                yield _row(date, sender, lines)
            date, sender, lines = parts[0], parts[1], [parts[2]]
        else:
            lines.append(line.rstrip("\n"))
    yield _row(date, sender, lines)


def _row(date: str, sender: str, lines: list[str]) -> list[str]:
    notices = []
    if not sender:
        notices, lines = lines, []
    elif _NOTICE.fullmatch(lines[0].strip()):  # a caption may follow an attachment
        notices, lines = lines[:1], lines[1:]
    message = "\n".join(lines).strip()
    if ending := _NOTICE_AT_END.search(message):
        notices.append(ending[0])
        message = message[: ending.start()]
    return [date, sender, message, " ".join(notices).translate(_DIRECTION_MARKS).strip()]
