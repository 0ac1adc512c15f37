"""Return the text of one document: plain text, HTML, PDF or Word."""

import io
import zipfile

from covey.messages.errors import CoveyError
from covey.reading import limits
from covey.reading.decoding import as_utf8
from covey.text.cleaning import without_markup

SUFFIXES = (".txt", ".md", ".markdown", ".html", ".htm", ".pdf", ".docx")

#: Word stores a text box a second time as a fallback, and moved text where it was as well.
_WORD_TEXT = (
    "(.//w:p | .//w:t | .//w:r/w:tab | .//w:br | .//w:cr | .//w:noBreakHyphen)"
    "[not(ancestor::w:moveFrom or ancestor::*[local-name() = 'Fallback'])]"
)
_WORD_MARKS = {"p": "\n", "br": "\n", "cr": "\n", "tab": "\t", "noBreakHyphen": "-"}


def document_text(data: bytes, suffix: str, encoding: str | None = None) -> str:
    """Return what a reader of the document would see."""
    if suffix == ".pdf":
        return _pdf_text(data)
    if suffix == ".docx":
        return _word_text(data)
    limits.check_cell(len(data) // 4)
    text = io.StringIO(as_utf8(data, encoding).decode(), newline=None).read()
    return without_markup(text) if suffix.startswith(".htm") else text


def _pdf_text(data: bytes) -> str:
    from pypdf import PdfReader

    reader = PdfReader(io.BytesIO(data))
    if reader.is_encrypted and not reader.decrypt(""):
        raise CoveyError("it needs a password. Save a copy without one.")
    pages, size = [], 0
    for page in reader.pages:
        pages.append(page.extract_text())
        limits.check_cell(size := size + len(pages[-1]))
    if not (text := "\n".join(pages).strip()):
        raise CoveyError("it has no text layer. Run OCR on it first.")
    return text


def _word_text(data: bytes) -> str:
    """Return the paragraphs, tables and text boxes in order, with tracked changes accepted."""
    import docx

    if not zipfile.is_zipfile(io.BytesIO(data)):
        raise CoveyError("it is damaged, or has a password. Save it again as docx.")
    archive = zipfile.ZipFile(io.BytesIO(data))
    limits.check_archive(archive)
    markup = [part for part in archive.infolist() if part.filename.endswith((".xml", ".rels"))]
    limits.check_cell(sum(part.file_size for part in markup) // 4)  # it is parsed whole
    nodes = docx.Document(io.BytesIO(data)).element.xpath(_WORD_TEXT)
    parts = (_WORD_MARKS.get(node.tag.rpartition("}")[2]) or node.text or "" for node in nodes)
    return "".join(parts).strip()
