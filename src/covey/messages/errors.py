"""The error that users see."""

from collections.abc import Iterable
from difflib import get_close_matches


class CoveyError(ValueError):
    """Covey refuses an input. The message names the cause and the remedy."""


def unknown(kind: str, name: object, choices: Iterable[str]) -> CoveyError:
    """Return the error for a name that is not among `choices`, with the likeliest one."""
    known = list(choices)
    close = get_close_matches(str(name).lower(), known, n=1)
    hint = f" Did you mean {close[0]!r}?" if close else ""
    return CoveyError(
        f"Unknown {kind} {name!r}.{hint} Choose from: {', '.join(known) or '(none)'}."
    )


def check_choice(kind: str, name: object, choices: Iterable[str]) -> None:
    """Refuse a name that is not among `choices`."""
    if name not in list(choices):
        raise unknown(kind, name, choices)


def check_some_text(count: int) -> None:
    """Refuse input in which no text was count."""
    if not count:
        raise CoveyError("There is no usable text: every row is empty. Check the text column.")
