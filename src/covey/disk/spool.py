"""Sequences that move to a temporary file once they are long, so that memory stays bounded."""

import marshal
import tempfile
import threading
import weakref
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice
from operator import eq
from typing import Any

from covey.messages.errors import CoveyError

IN_MEMORY = 50_000
_BLOCK = 64  # items are stored and read this many at a time


def spooled[Item](items: Iterable[Item]) -> Sequence[Item]:
    """Return strings, or lists or dicts of them, as a list if they are few."""
    rest = iter(items)
    first = list(islice(rest, IN_MEMORY + 1))
    return first if len(first) <= IN_MEMORY else Spool(chain(first, rest))


class View[Item](Sequence[Item]):
    """A sequence whose items are worked out from their positions. A slice of it is a list."""

    def __init__(self, size: int, item: Callable[[int], Item]) -> None:
        self._positions, self._item = range(size), item

    def __len__(self) -> int:
        return len(self._positions)

    def __getitem__(self, place: Any) -> Any:
        positions = self._positions[place]
        if isinstance(positions, range):
            return list(map(self._item, positions))
        return self._item(positions)

    def __iter__(self) -> Iterator[Item]:
        return map(self._item, self._positions)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, list | View)
            and len(self) == len(other)
            and all(map(eq, self, other, strict=True))
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (), None, iter(self)


class Spool[Item](View[Item]):
    """Items in a file that has no name, and so is gone with the process."""

    def __init__(self, items: Iterator[Item]) -> None:
        file, ends, size = tempfile.TemporaryFile(), array("q", [0]), 0  # noqa: SIM115
        weakref.finalize(self, file.close)
        while block := list(islice(items, _BLOCK)):
            try:
                ends.append(ends[-1] + file.write(marshal.dumps(block)))
                file.flush()
            except OSError as error:
                raise CoveyError(
                    f"a long table needs room in {tempfile.gettempdir()} ({error}). "
                    "Free some, or set TMPDIR to another folder."
                ) from None
            size += len(block)
        lock = threading.Lock()

        @lru_cache(maxsize=1)
        def read(number: int) -> list[Item]:
            with lock:
                file.seek(ends[number])
                return marshal.loads(file.read(ends[number + 1] - ends[number]))

        super().__init__(size, lambda place: read(place // _BLOCK)[place % _BLOCK])
        self._blocks = lambda: map(read, range(len(ends) - 1))

    def __iter__(self) -> Iterator[Item]:
        for block in self._blocks():
            yield from block
