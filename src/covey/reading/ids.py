"""Find the column that identifies a row."""

import re
from collections.abc import Container

from covey.reading.table import Table

_ID_TITLE = re.compile(
    r"(?:(?:ticket|case|issue|response|respondent|review|record|row|message|comment|feedback|tweet|"
    r"post|request|incident|conversation|submission|complaint) ?)?"
    r"(?:id|uuid|guid|key|number|no\.?|nr\.?|ref|reference|#)|ticket|case|#"
)
_SAMPLE_ROWS = 5000
_NEARLY_ALL = 0.95


def id_column(table: Table, taken: Container[int]) -> int | None:
    """Return the first column that is titled as the row's id, and differs from row to row."""
    rows = table.rows[:_SAMPLE_ROWS]
    for index, title in enumerate(table.header):
        words = re.sub(r"(?<=[a-z])(?=[A-Z])|[\s_-]+", " ", title).strip().lower()
        if index not in taken and _ID_TITLE.fullmatch(words):
            cells = {row[index].strip() for row in rows} - {""}
            if len(cells) >= _NEARLY_ALL * len(rows):
                return index
    return None
