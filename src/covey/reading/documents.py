"""Read a folder of documents as a table with one row a file."""

import io
import logging
import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from covey.errors import CoveyError
from covey.files import MANIFEST
from covey.reading import limits
from covey.reading.delimited import decoded
from covey.reading.table import Table
from covey.text.cleaning import without_markup

SUFFIXES = (".txt", ".md", ".markdown", ".html", ".htm", ".pdf")

logger = logging.getLogger(__name__)


def files_in(folder: Path) -> Iterator[Path]:
    """Yield the files below `folder`, but for hidden ones and Covey's own results."""
    for place, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(names):
            own = MANIFEST in names and name == "report.html"
            if not (own or name.startswith(".")) and Path(place, name).is_file():
                yield Path(place, name)


def read_documents(folder: Path) -> Table:
    """Return the columns `file` and `text`. A document that cannot be read has no text."""
    files = list(files_in(folder))
    documents = [file for file in files if file.suffix.lower() in SUFFIXES]
    if not documents:
        raise CoveyError(f"it has no {', '.join(SUFFIXES)} files. Name a file, or another folder.")
    limits.check_shape(len(documents))
    others = Counter(file.suffix.lower() for file in files if file.suffix.lower() not in SUFFIXES)
    notes = [f"Skipped {kind or 'unnamed'} files: {count}." for kind, count in others.items()]
    rows, size = [], 0
    for file in documents:
        name = file.relative_to(folder).as_posix()
        try:
            text = _text_of(file)
        except Exception as error:  # a damaged PDF raises errors of every kind
            reason = "it is not text" if isinstance(error, UnicodeError) else error
            notes.append(f"Could not read {name}: {reason}")
            text = ""
            logger.warning(notes[-1])
        limits.check_bytes(size := size + len(text))
        rows.append([name, text])
    return Table(["file", "text"], rows, notes, text_column=1)


def _text_of(file: Path) -> str:
    limits.check_bytes(file.stat().st_size)
    if file.suffix.lower() == ".pdf":
        return _pdf_text(file.read_bytes())
    limits.check_cell(file.stat().st_size // 4)
    text = decoded(file.read_bytes()).read()
    text = without_markup(text) if file.suffix.lower().startswith(".htm") else text
    limits.check_cell(len(text))
    return text


def _pdf_text(data: bytes) -> str:
    from pypdf import PdfReader

    pages, size = [], 0
    for page in PdfReader(io.BytesIO(data)).pages:
        pages.append(page.extract_text())
        limits.check_cell(size := size + len(pages[-1]))
    if not (text := "\n".join(pages).strip()):
        raise CoveyError("it has no text layer. Run OCR on it first.")
    return text
