"""Parse formats in which every value carries its name: JSON and JSON Lines."""

import json
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from covey.disk.spool import spooled
from covey.messages.errors import CoveyError
from covey.reading import limits
from covey.reading.columns import count_words
from covey.reading.delimited import counted_lines
from covey.reading.table import Table


class _Typed(float):
    """A JSON number that remembers how it was typed."""

    def __init__(self, typed: str) -> None:
        self.typed = typed


def parse_json_lines(data: bytes) -> Table:
    """Parse one object, or one string, a line."""

    def records() -> Iterator[Any]:
        for number, line in enumerate(counted_lines(data), start=1):
            if line.strip():
                if not isinstance(record := _load(line, number), dict | str):
                    raise CoveyError(f"line {number} is not a JSON object. Put one on each line.")
                yield record

    limits.check_shape(data.count(b"\n") - data.count(b"\n\n") - data.count(b"\n\r\n"))
    return table_of_records(records())


def parse_json(data: bytes) -> Table:
    """Parse a list of records, an object that holds one such list, or an object of columns."""
    limits.check_shape(cells=data.count(b",") + 3 * (data.count(b"{") + data.count(b"[")))
    try:
        content = _load(data.decode())
    except _MoreThanOneValueError:
        return parse_json_lines(data)
    if isinstance(content, dict):
        content = _records_in(content)
    if not isinstance(content, list) or not all(isinstance(r, dict | str | None) for r in content):
        raise CoveyError("it is not a list of objects or of strings. Save it as one.")
    return table_of_records(content)


def _records_in(content: dict[str, Any]) -> list[Any]:
    values = list(content.values())
    if values and all(isinstance(value, dict) for value in values):  # columns, as pandas saves them
        keys = dict.fromkeys(key for column in values for key in column)
        limits.check_shape(len(keys), len(keys) * len(values))
        if len(keys) < len(values):  # or records, by their ids
            return values
        return [{name: column.get(key) for name, column in content.items()} for key in keys]
    lists = {name: value for name, value in content.items() if isinstance(value, list) and value}
    plain = not any(isinstance(value[0], dict) for value in lists.values())
    if plain and any(isinstance(value, str) and count_words(value) > 3 for value in values):
        return [content]
    if plain and len(set(map(len, lists.values()))) == 1:
        return [dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)]
    if len(lists) > 1:
        raise CoveyError(
            f"it holds several lists: {', '.join(lists)}. Keep the one with the texts."
        )
    return next(iter(lists.values()), [content])


class _MoreThanOneValueError(CoveyError):
    pass


def _load(text: str, line: int = 1) -> Any:
    try:
        return json.loads(text, parse_float=_Typed)
    except RecursionError:
        limits.check_nesting(limits.MAX_NESTING + 1)
    except ValueError as error:
        kind = _MoreThanOneValueError if str(error).startswith("Extra data") else CoveyError
        line += min(getattr(error, "lineno", 1), len(text.splitlines())) - 1
        reason = getattr(error, "msg", "a number is too long")
        raise kind(f"line {line} is not valid JSON ({reason}). Mend that line.") from None


def table_of_records(records: Iterable[Any]) -> Table:
    """Return a table with a column for each name that any record has."""
    flat = spooled(
        dict(_flattened(record if isinstance(record, dict) else {"text": record}))
        for record in islice(records, limits.MAX_ROWS + 1)
    )
    header = list(dict.fromkeys(key for record in flat for key in record))
    limits.check_shape(len(flat), len(flat) * len(header))
    return Table(header, spooled([record.get(key, "") for key in header] for record in flat))


def _flattened(record: dict[str, Any], prefix: str = "", depth: int = 1) -> Iterator[Any]:
    """Yield names and cells, with {"a": {"b": 1}} as the column a.b."""
    limits.check_nesting(depth)
    for key, value in record.items():
        if isinstance(value, dict) and value and not any(f"{key}.{k}" in record for k in value):
            yield from _flattened(value, f"{prefix}{key}.", depth + 1)
        else:
            yield prefix + key, cell_of(value, depth)


def cell_of(value: Any, depth: int = 0) -> str:
    """Spell a value as text. A list or an object is spelt as JSON."""
    if isinstance(value, _Typed):
        return value.typed
    if isinstance(value, list | dict | bool):
        inner = [value]
        while inner := [part for part in inner if isinstance(part, list | dict)]:
            limits.check_nesting(depth := depth + 1)
            inner = [v for part in inner for v in (part.values() if type(part) is dict else part)]
        return json.dumps(value, ensure_ascii=False, default=str)
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return "" if value is None or value != value else str(value)
