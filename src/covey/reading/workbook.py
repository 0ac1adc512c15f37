"""Parse one sheet of an xlsx workbook."""

import datetime
import io
import re
import warnings
import zipfile
import zlib
from typing import Any
from xml.etree.ElementTree import ParseError

from openpyxl.cell.text import Text
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils.escape import unescape
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS
from openpyxl.xml.functions import iterparse

from covey.messages.errors import CoveyError, unknown
from covey.reading import limits
from covey.reading.header import table_of
from covey.reading.table import Table

_DAMAGE = (zipfile.BadZipFile, zlib.error, ParseError, OSError, LookupError, ValueError, TypeError)


class _Reader(ExcelReader):
    """openpyxl's own drops the `_x005F_` that tells a typed `_x0020_` from an escaped space."""

    def read_strings(self) -> None:
        if (part := self.package.find(SHARED_STRINGS)) is not None:
            with self.archive.open(part.PartName[1:]) as strings:
                for _, node in iterparse(strings):
                    if node.tag == f"{{{SHEET_MAIN_NS}}}si":
                        self.shared_strings.append(Text.from_tree(node).content)
                        node.clear()


def parse_workbook(data: bytes, sheet: str | None = None) -> Table:
    """Parse the named sheet, or the only visible one that holds anything."""
    try:
        limits.check_archive(zipfile.ZipFile(io.BytesIO(data)))
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # about styles that it skips
            reader = _Reader(io.BytesIO(data), read_only=True, data_only=True)
            reader.read()
            chosen = _choose(reader.wb.worksheets, sheet)
            table = table_of(_rows(chosen))
    except CoveyError:
        raise
    except _DAMAGE as error:
        raise CoveyError(
            f"it is damaged, or has a password ({error}). Save it again as xlsx or CSV."
        ) from None
    table.notes.insert(0, f"Sheet: {chosen.title}.")
    return table


def _choose(sheets: list[Any], name: str | None) -> Any:
    for sheet in sheets:
        sheet.reset_dimensions()  # some programs state them wrongly
        if name and sheet.title.strip().casefold() == name.strip().casefold():
            return sheet
    if name:
        raise unknown("sheet", name, [sheet.title for sheet in sheets])
    used = [s for s in sheets if s.sheet_state == "visible" and any(map(any, s.values))]
    if len(used) > 1:
        titles = ", ".join(repr(sheet.title) for sheet in used)
        raise CoveyError(f"it has several sheets: {titles}. Name one with --sheet.")
    return (used or sheets)[0]


def _rows(sheet: Any) -> list[list[str]]:
    rows, cells = list[list[str]](), 0
    for row in sheet.iter_rows():
        limits.check_shape(len(rows), cells := cells + len(row))
        shown = list(map(_shown, row))
        while shown and not shown[-1]:
            shown.pop()
        rows.append(shown)
    return rows


def _shown(cell: Any) -> str:
    """Spell a value as it was typed, as far as a workbook keeps that."""
    value = cell.value
    if value is None or isinstance(value, str):
        # An emoji may be escaped as two halves, which UTF-16 joins again.
        return unescape(value or "").encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, int | float) and value == int(value) and abs(value) < 1e21:
        padded = re.fullmatch("0+", cell.number_format or "")
        return str(int(value)).zfill(len(padded[0]) if padded else 0)
    return str(value)
