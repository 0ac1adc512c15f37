"""Drop what says who a text is to or from: handles, and copyright lines."""

import re
from collections.abc import Sequence

from covey.text.words import has_words

_HANDLE = re.compile(r"(?:^RT )?(?<![\w@])@\w{2,30}(?!\w|\.\w):?")
_MIN_SHARE = 0.05
_NOTICE = (
    r"(?:Crown )?(?:Copyright:? ?)?(?:©|\([cC]\)(?= ?(?:19|20)\d\d))|Copyright,? (?:19|20)\d\d"
)
#: A notice starts a sentence, and runs to the end of its line.
_COPYRIGHT = re.compile(rf"(?:^|(?<=[.!?)] ))(?:{_NOTICE})[^\n]{{0,200}}$", re.MULTILINE)


def has_many_handles(texts: Sequence[str]) -> bool:
    """Say whether these are posts, which address people and firms by their handles."""
    return sum("@" in text and bool(_HANDLE.search(text)) for text in texts) >= _MIN_SHARE * len(
        texts
    )


def without_handles(text: str) -> str:
    rest = _HANDLE.sub("", text).strip() if "@" in text else text
    return rest or text


def without_copyright(text: str) -> str:
    if not ("©" in text or "Copyright" in text or "(c)" in text or "(C)" in text):
        return text
    rest = _COPYRIGHT.sub("", text).strip()
    return rest if has_words(rest) else text
