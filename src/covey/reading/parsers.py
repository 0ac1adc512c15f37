"""Choose the parser for a file, by its suffix and, where that says too little, by its content."""

import re

from covey.messages.errors import CoveyError
from covey.reading import chats, citations, delimited, documents, mail, records
from covey.reading.decoding import as_utf8
from covey.reading.table import Table
from covey.reading.unpacking import only_member

MAIL = (".eml", ".mbox")
CITATIONS = (".ris", ".nbib", ".ciw", ".enw")
_WORKBOOKS = (".xlsx", ".xlsm")
_TEXT_PARSERS = {
    **dict.fromkeys([".csv", ".tsv", ".tab"], delimited.parse_csv),
    ".txt": delimited.parse_text,
    ".log": delimited.parse_lines,
    ".json": records.parse_json,
    **dict.fromkeys([".jsonl", ".ndjson"], records.parse_json_lines),
    **dict.fromkeys(CITATIONS, citations.parse_citations),
}
_SUFFIXES = [*_TEXT_PARSERS, *_WORKBOOKS, ".parquet", *MAIL]
_SINGLE_DOCUMENT = "it is a single document. Name the folder that holds the documents."


def check_supported(suffix: str) -> None:
    """Refuse a kind of file that has no parser."""
    if suffix not in ("", ".zip", *_SUFFIXES):
        if suffix in documents.SUFFIXES:
            raise CoveyError(_SINGLE_DOCUMENT)
        kinds = ", ".join(_SUFFIXES)
        raise CoveyError(f"{suffix} files are not supported. Save it as one of: {kinds}.")


def parse(data: bytes, suffix: str, sheet: str | None = None, encoding: str | None = None) -> Table:
    """Parse the bytes of a file. Its `suffix` is empty if it has none, or has no name."""
    suffix = suffix or _suffix_by_signature(data)
    if suffix == ".zip":
        data, suffix = only_member(data, _SUFFIXES)
    if not data or data.isspace():
        raise CoveyError("it is empty. Give a file with at least one text.")
    if suffix in _WORKBOOKS:
        from covey.reading.workbook import parse_workbook  # openpyxl is slow to import

        return parse_workbook(data, sheet)
    if sheet:
        raise CoveyError("only a workbook has sheets. Leave out --sheet.")
    if suffix == ".parquet":
        from covey.reading.parquet import parse_parquet  # and so is pyarrow

        return parse_parquet(data)
    if holds_mail(data, suffix):  # each message states its own encoding
        return mail.parse_mail(data, encoding)
    return _parse_text(as_utf8(data, encoding), suffix)


def _suffix_by_signature(data: bytes) -> str:
    is_zip = data.startswith(b"PK\x03\x04")
    if data.startswith(b"%PDF-") or (is_zip and b"word/document" in data):
        raise CoveyError(_SINGLE_DOCUMENT)
    if is_zip:
        return ".xlsx" if b"xl/workbook" in data else ".zip"
    return ".parquet" if data.startswith(b"PAR1") else ""


def holds_mail(data: bytes, suffix: str) -> bool:
    """Say whether a file is mail. The archives of mailing lists are mailboxes named .txt."""
    may_be = not suffix or (suffix == ".txt" and data.startswith(b"From "))
    return suffix in MAIL or (may_be and mail.has_headers(data))


def _parse_text(data: bytes, suffix: str) -> Table:
    if suffix in ("", ".txt") and citations.holds_citations(data):
        return citations.parse_citations(data)
    if suffix in ("", ".txt") and chats.holds_chat(data):
        return chats.parse_chat(data)
    if suffix:
        return _TEXT_PARSERS[suffix](data)
    is_json = re.match(rb'\s*[\[{]\s*["{]', data)
    return records.parse_json(data) if is_json else delimited.parse_unnamed(data)
