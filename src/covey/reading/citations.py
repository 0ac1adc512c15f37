"""Parse the tagged records that RIS, Web of Science, PubMed and EndNote exports are made of."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from covey.messages.errors import CoveyError
from covey.reading.delimited import counted_lines
from covey.reading.records import table_of_records
from covey.reading.table import Table

#: Each named column, and the tags that fill it, the best first. Other tags keep their own names.
_COLUMNS = {
    "title": ("TI", "T1", "BTI", "%T"),
    "abstract": ("AB", "N2", "OAB", "%X"),
    "year": ("PY", "Y1", "DP", "%D", "DA", "EA"),
    "authors": ("AU", "A1", "%A"),
    "source": ("JT", "JF", "JO", "T2", "SO", "%J"),
}
#: A line break within these separates two items, and within the others it is a space.
_LISTS = {"AU", "AF", "CR", "KW"}
_PREAMBLE_BYTES = 2000


@dataclass(frozen=True)
class _Style:
    opening: bytes  # matches the top of a file in this style
    line: str  # matches a tag and its value
    first_tag: str


_DASHED = r"([A-Z][A-Z0-9]{1,3})\s{0,2}[-–](?:\s(.*))?$"
_STYLES = [
    _Style(rb"(?:^|[\r\n])TY {1,2}- \w+\s*[\r\n][A-Z]\w {1,2}-", r"(?=..\s)" + _DASHED, "TY"),
    _Style(rb"^\s*PMID- ?\d+\s*[\r\n]", r"(?=.{4}[-–])" + _DASHED, "PMID"),
    _Style(
        rb"^\s*(?:FN[ \t][^\r\n]*\s+VR[ \t][\d.]+\s+)?PT[ \t][A-Z]\s*[\r\n][A-Z]\w[ \t]",
        r"([A-Z][A-Z0-9])(?:\s(.*))?$",
        "PT",
    ),
    _Style(rb"^\s*%0 [\w ]+[\r\n]+%\w ", r"(%\S) (.*)$", "%0"),
]


def _style_of(data: bytes) -> _Style | None:
    return next((s for s in _STYLES if re.search(s.opening, data[:_PREAMBLE_BYTES])), None)


def holds_citations(data: bytes) -> bool:
    """Say whether the data begins as a citation export does."""
    return _style_of(data) is not None


def parse_citations(data: bytes) -> Table:
    """Return a row for each citation. Its text is the title and the abstract."""
    if not (style := _style_of(data)):
        raise CoveyError("it has no RIS, PubMed or Web of Science records. Export them again.")
    table = table_of_records(map(_named, _records(counted_lines(data), style)))
    return replace(table, text_titles=("title", "abstract"))


def _records(lines: Iterable[str], style: _Style) -> Iterator[dict[str, list[str]]]:
    """Yield the lines of each tag, record by record. A line with no tag continues the last one."""
    record: dict[str, list[str]] = {}
    values: list[str] = []
    for line in map(str.rstrip, lines):
        if not (tagged := re.match(style.line, line)):
            values.append(line.strip())
            continue
        tag, value = tagged[1], (tagged[2] or "").strip()
        if record and tag in (style.first_tag, "ER"):
            yield record
            record, values = {}, []
        if record or tag == style.first_tag:
            values = record.setdefault(tag, [])
            if values and tag not in (*_LISTS, *_COLUMNS["abstract"]):
                values[-1] += ";"
            values.append(value)
    if record:
        yield record


def _named(record: dict[str, list[str]]) -> dict[str, str]:
    cells = {
        tag: ("; " if tag in _LISTS else " ").join(filter(None, lines))
        for tag, lines in record.items()
    }
    named = {}
    for column, tags in _COLUMNS.items():
        tag = next((tag for tag in tags if cells.get(tag)), tags[0])
        named[column] = cells.get(tag, "") if column == "year" else cells.pop(tag, "")
    year = re.search(r"\d{4}", named["year"])
    return named | {"year": year[0] if year else ""} | cells
