"""Of a message that holds earlier ones, keep the part that says what it is about.

A reply is about its writer's words. A forward, a report of what somebody wrote, and a reply that
names no subject are about the earlier message too.
"""

import re
from dataclasses import dataclass
from enum import Enum, auto

from covey.text import mail_marks as marks
from covey.text.signatures import without_signature
from covey.text.topical import FIRST_PERSON, count_topical
from covey.text.words import has_words

_QUOTE_MARK = re.compile(r"^[ \t]*+> ?", re.MULTILINE)
_QUOTED_LINES = re.compile(r"(?:^[ \t]*+>.*+\n?)++", re.MULTILINE)
_INTRODUCED_QUOTE = re.compile(
    rf"(?P<lead>^(?![ \t]*+>).*+\n\s{{0,4}}?)?(?P<quote>{_QUOTED_LINES.pattern})", re.MULTILINE
)
_PROGRAM_OUTPUT = re.compile(
    r"[=_{}\\$`]|\w\(|::|<-| --?[a-z]|\w/\w+[/.]\w|(?:Error|Exception)\b|\b(?:ERR|WARN|FAIL|FATAL)"
    r"|\b(?:error|warning|fatal):|^[ \t]*+>>> "
)
_SENTENCE_END = re.compile(r"[^\W\d][.?!](?:\s|$)|[。？！]")
_MOST_MESSAGES = 6  # each one is another pass over the text
_NOTE_WORDS = 40
_SHORT_QUOTE_CHARACTERS = 160


class _Role(Enum):
    FORWARDED = auto()
    ANSWERED = auto()
    EITHER = auto()  # Outlook heads both alike


@dataclass(frozen=True)
class _Thread:
    note: str
    earlier: str
    role: _Role


def what_it_says(text: str, messages: int = _MOST_MESSAGES) -> str:
    """Return a message without headers, signatures, mere cover notes and answered messages."""
    thread = _split(text) if messages else None
    if thread is None:
        return _as_written(text)
    note = _as_written(thread.note)
    is_short = not has_words(note, _NOTE_WORDS)
    subject_words = count_topical(note)
    if thread.role is _Role.FORWARDED or (is_short and marks.POINTER.search(note)):
        keeps_note = subject_words > 1
    elif is_short and subject_words == 0:
        keeps_note = thread.role is _Role.ANSWERED
    elif is_short and thread.role is _Role.EITHER and _hands_over(note, subject_words):
        keeps_note = True
    else:
        return note
    earlier = what_it_says(thread.earlier, messages - 1)
    return f"{note}\n{earlier}".strip() if keeps_note or not has_words(earlier) else earlier


def _hands_over(note: str, subject_words: int) -> bool:
    """Tell "This one is for billing" from "My card is blocked"."""
    refers_on = subject_words < 5 and marks.REFERENCE.search(note)
    return bool(subject_words < 2 or refers_on) and not FIRST_PERSON.search(note)


def _split(text: str) -> _Thread | None:
    """Part a text at the first mark of an earlier message, if it has one."""
    title = marks.TITLE.search(text)
    header = next(filter(_is_mail_header, marks.HEADER.finditer(text)), None)
    attribution = next(filter(_is_stamped, marks.ATTRIBUTION.finditer(text)), None)
    if not (openings := [mark for mark in (title, header, attribution) if mark]):
        return None
    first = min(openings, key=re.Match.start)
    above = text[: first.start()]
    below = text[first.start() if first is header else first.end() :].lstrip()
    # Mail that was HTML has no ">", and there all that follows "On 2 March, Ann wrote:" is Ann's.
    is_unmarked = first is not attribution or (
        marks.SENT_ON.match(first[0]) and below[:1].isalnum()
    )
    if below.startswith(">") or not is_unmarked:
        above += _QUOTED_LINES.sub("", marks.ATTRIBUTION.sub("", below))
        below = _QUOTE_MARK.sub("", "".join(_QUOTED_LINES.findall(below))).lstrip()
    earlier, is_reply = _without_header(below)
    is_pasted = first is header and not marks.OUTLOOK_HEADER.match(below)
    if is_pasted or (first is title and first["forward"]):
        return _Thread(above, earlier, _Role.FORWARDED)
    is_answered = is_reply or first is attribution
    return _Thread(above, earlier, _Role.ANSWERED if is_answered else _Role.EITHER)


def _is_mail_header(fields: re.Match[str]) -> bool:
    """A journey also has "From:", "To:" and "Date:", but neither a subject nor an address."""
    lines = fields[0]
    return bool(marks.SENDER.search(lines) and ("@" in lines or marks.SUBJECT.search(lines)))


def _is_stamped(attribution: re.Match[str]) -> bool:
    line = attribution[0]
    return "@" in line or bool(marks.STAMP.search(line) and not marks.REPORT.search(line))


def _without_header(message: str) -> tuple[str, bool]:
    """Return a message's subject and body, and whether it is itself a reply."""
    if not (header := marks.HEADER.match(message)):
        return message, False
    body = message[header.end() :].strip()
    if not (subject := marks.SUBJECT.search(header[0])):
        return body, False
    # With no blank line between them, a body that opens with "Error: ..." looks like a field.
    after = header[0][subject.end() :].split("\n")
    lines = [subject["subject"]] if count_topical(subject["subject"]) else []
    lines += [line for line in after if line and not marks.ROUTING.match(line)]
    return "\n".join([*lines, body]), bool(subject["reply"])


def _as_written(text: str) -> str:
    """Return one message without its signature and the ">" lines that it merely answers."""
    if ">" in text:
        written = _QUOTED_LINES.sub("", text)
        outweighed = len(text) - len(written) > max(len(written), _SHORT_QUOTE_CHARACTERS)
        is_reply = outweighed or text.startswith(("Re:", "RE:"))
        answer = _INTRODUCED_QUOTE.sub(lambda quote: _unless_answered(quote, is_reply), text)
        if answer != text and count_topical(answer):
            text = answer
    unsigned = without_signature(text.strip()).strip()
    return unsigned if has_words(unsigned, 1) else text.strip()


def _unless_answered(quote: re.Match[str], is_reply: bool) -> str:
    """Keep a program's output, and prose that the writer presents or does not reply to."""
    lead, lines = quote["lead"] or "", quote["quote"].splitlines()
    prose = [line for line in lines if not _PROGRAM_OUTPUT.search(line)]
    sentences = sum(bool(_SENTENCE_END.search(line)) for line in prose)
    if len(lines) - len(prose) > sentences or marks.REPORT.search(lead):
        return quote[0]
    if marks.ATTRIBUTION.match(lead):
        return ""
    is_presented = lead.rstrip().endswith((":", "："))
    return lead if sentences and is_reply and not is_presented else quote[0]
