"""What Covey refuses to read. Each limit is checked before the work that it bounds."""

import zipfile

from covey.messages.errors import CoveyError

MAX_BYTES = 2**30  # after decompression
MAX_ROWS = 5_000_000
MAX_CELLS = 30_000_000
MAX_CELL_CHARACTERS = 10_000_000
MAX_NESTING = 100


def check_bytes(count: int) -> None:
    if count > MAX_BYTES:
        raise CoveyError(f"it holds over {MAX_BYTES >> 20:,} MB. Split it.")


def check_archive(archive: zipfile.ZipFile) -> None:
    """Python unpacks no more of a member than its stated size, so the stated sizes are a bound."""
    check_bytes(sum(member.file_size for member in archive.infolist()))


def check_shape(rows: int = 0, cells: int = 0) -> None:
    if rows > MAX_ROWS:
        raise CoveyError(f"it has over {MAX_ROWS:,} rows. Split it.")
    if cells > MAX_CELLS:
        raise CoveyError(f"it has over {MAX_CELLS:,} cells. Split it, or drop some columns.")


def check_cell(characters: int) -> None:
    if characters > MAX_CELL_CHARACTERS:
        raise CoveyError(f"a cell has over {MAX_CELL_CHARACTERS:,} characters. Split that text.")


def check_nesting(depth: int) -> None:
    if depth > MAX_NESTING:
        raise CoveyError(f"it is nested over {MAX_NESTING} levels deep. Flatten it.")
