"""Read a folder as one table, with a row for each document, message or citation in it."""

import logging
import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from covey.disk.files import MANIFEST
from covey.messages.errors import CoveyError
from covey.reading import chats, citations, documents, limits, parsers
from covey.reading.records import table_of_records
from covey.reading.table import Table
from covey.reading.unpacking import bytes_of, suffix_of

_SUFFIXES = (*documents.SUFFIXES, *parsers.MAIL, *parsers.CITATIONS)
_TEXT_TITLES = ("title", "subject", "abstract", "message", "text")

logger = logging.getLogger(__name__)


def files_in(folder: Path) -> Iterator[Path]:
    """Yield the files below `folder`, but for hidden ones, Word's locks and Covey's own results."""
    for place, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(names):
            is_report = MANIFEST in names and name == "report.html"
            if not (is_report or name.startswith((".", "~$"))) and Path(place, name).is_file():
                yield Path(place, name)


def read_folder(folder: Path, encoding: str | None = None) -> Table:
    """Return the column `file` and those of the files. An unreadable file's row has no text."""
    files = list(files_in(folder))
    # One stray log would outnumber the documents, so logs are read only where there are none.
    kinds = _SUFFIXES if any(suffix_of(file) in _SUFFIXES for file in files) else (".log",)
    chosen = [file for file in files if suffix_of(file) in kinds]
    if not chosen:
        raise CoveyError(f"it has no {', '.join(_SUFFIXES)} files. Name a file, or another folder.")
    limits.check_shape(len(chosen))
    skipped = Counter(suffix for suffix in map(suffix_of, files) if suffix not in kinds)
    notes = [f"Skipped {kind or 'unnamed'} files: {count}." for kind, count in skipped.items()]

    def records() -> Iterator[dict[str, str]]:
        size = 0
        for file in chosen:
            name = file.relative_to(folder).as_posix()
            try:
                part = _table_of(file, encoding, alone=len(chosen) == 1)
            except Exception as error:  # a damaged document raises errors of every kind
                notes.append(f"Could not read {name}: {error}")
                logger.warning("%s", notes[-1])
                part = Table(["text"], [[""]])
            notes.extend(f"{name}: {note}" for note in part.notes)
            for row in part.rows:
                limits.check_bytes(size := size + sum(map(len, row)))
                yield {"file": name} | dict(zip(part.header, row, strict=True))

    table = table_of_records(records())
    text_titles = [title for title in _TEXT_TITLES if title in table.header]
    return replace(table, notes=notes, text_titles=text_titles)


def _table_of(file: Path, encoding: str | None, alone: bool) -> Table:
    data, suffix = bytes_of(file), suffix_of(file)
    if suffix not in documents.SUFFIXES or parsers.holds_mail(data, suffix):
        return parsers.parse(data, suffix, encoding=encoding)
    text = documents.document_text(data, suffix, encoding)
    if suffix == ".txt" and citations.holds_citations(text.encode()):
        return citations.parse_citations(text.encode())
    # Among other transcripts a chat is one document, unless WhatsApp named the file.
    is_export = alone or file.name.lower().startswith("_chat") or "whatsapp" in file.name.lower()
    if suffix == ".txt" and is_export and chats.holds_chat(text.encode()):
        return chats.parse_chat(text.encode())
    limits.check_cell(len(text))
    return Table(["text"], [[text]])
