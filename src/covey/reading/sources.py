"""The one reader behind every door: from a file, a folder or standard input to a table."""

import os
import sys
import zlib
from itertools import chain
from pathlib import Path

from covey.messages.errors import CoveyError
from covey.reading import limits, parsers
from covey.reading.folders import read_folder
from covey.reading.table import Table
from covey.reading.unpacking import bytes_of, suffix_of, unpacked

STANDARD_INPUT = "-"


def read_table(
    source: str | os.PathLike[str], sheet: str | None = None, encoding: str | None = None
) -> Table:
    """Read a file, a folder of documents, or "-" for standard input. See docs/files.md.

    Raises
    ------
    CoveyError
        If the input is missing, of another kind, damaged, empty or past a limit.
    """
    path = Path(source)
    if str(path) != STANDARD_INPUT and not path.exists():
        raise CoveyError(f"There is no file {path}. Check the path.")
    try:
        table = read_folder(path, encoding) if path.is_dir() else _read_file(path, sheet, encoding)
        limits.check_shape(len(table.rows))
        limits.check_cell(max(map(len, chain.from_iterable(table.rows)), default=0))
    except UnicodeError:
        raise CoveyError(f"Cannot read {path}: it is not text. Save it as UTF-8.") from None
    except (OSError, EOFError, zlib.error) as error:
        raise CoveyError(f"Cannot read {path}: {error}. Give a whole, readable file.") from None
    except CoveyError as error:
        raise CoveyError(f"Cannot read {path}: {error}") from None
    return table


def _read_file(path: Path, sheet: str | None, encoding: str | None) -> Table:
    parsers.check_supported(suffix_of(path))
    data = unpacked(sys.stdin.buffer) if str(path) == STANDARD_INPUT else bytes_of(path)
    return parsers.parse(data, suffix_of(path), sheet, encoding)
