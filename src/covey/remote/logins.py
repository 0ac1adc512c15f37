"""Keep the logins of addresses out of what people read."""

import re


def without_logins(text: str) -> str:
    """Return a message or an address with `user:password@` taken out of every address."""
    return re.sub(r"(?<=://)(?:[^/\s]*|[^/\s:]+:(?!\d+/|:)(?:(?!://)\S)*?)@", "", text)
