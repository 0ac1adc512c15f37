"""Take the tags out of HTML.

A browser's parser does not suit: it takes quadratic time over tags that are never closed, and
hides all that follows where a sentence mentions <style>, <title> or <!--.
"""

import html
import re

_ATTRIBUTES = r"""(?:\s[^<>="']*+(?:=\s*+(?:"[^"]*+"|'[^']*+')?|["']|[^<>="']++){0,200}+)?/?"""
_TAG = re.compile(rf"<(?P<slash>/?)(?P<name>[a-z][\w:-]*+)(?P<attributes>{_ATTRIBUTES})>", re.I)
_END_TAG = re.compile(r"</([a-z][\w:-]*+)\s*+>", re.IGNORECASE)
# No match passes a second opening, so the time stays linear however many are left unclosed.
_UNSEEN = re.compile(
    r"<!--(?:(?!<!--).)*?-->|<[!?](?:doctype|xml|\[)[^<>]*+>"
    r"|<(?!(?<=\w <)\w+>[,.?]? \w)(script|style|template|head)(?=[\s>])"
    r"(?:[^<]++|<(?!/?\1[\s>]))*+</\1\s*+>",
    re.IGNORECASE | re.DOTALL,
)
_BLOCKS = frozenset(
    """
    article blockquote body br dd div dl dt footer h1 h2 h3 h4 h5 h6 header hr html li ol option p
    pre section table tbody td th title tr ul
    """.split()  # noqa: SIM905
)


def without_markup(markup: str) -> str:
    """Return the text of some HTML, one block a line. A tag that is only mentioned stays."""
    markup = _UNSEEN.sub("", markup)
    closed = {name.lower() for name in _END_TAG.findall(markup)}

    def replacement(tag: re.Match[str]) -> str:
        name, attributes = tag["name"].lower(), tag["attributes"]
        if name in _BLOCKS:
            return "\n"
        return "" if name in closed or "=" in attributes or attributes.endswith("/") else tag[0]

    text = unescaped(_TAG.sub(replacement, markup))
    lines = (" ".join(line.split()) for line in text.split("\n"))
    return "\n".join(filter(None, lines))


def unescaped(text: str) -> str:
    """Spell out entities, but for those without a semicolon, such as a link's "&copy=1"."""
    return re.sub(r"&#?\w{2,8};", lambda entity: html.unescape(entity[0]), text)
