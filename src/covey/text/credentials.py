"""Hide keys, tokens and passwords: by the name before them, by their prefix, or by their look."""

import re
from urllib.parse import unquote

from covey.text.words import UNSPACED

_MASK = "[secret]"
#: Pasted text has no-break spaces, and French puts one before every colon.
_SPACE = "[ \u00a0\u202f]"

_PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----(?:(?:\s|\\n)*+[A-Za-z0-9+/=]{16,}+)*+"
    r"(?:[\sA-Za-z0-9+/=\\]{0,99}-----END [A-Z ]{1,40}-----)?"
)
_LOGIN = re.compile(r"(?<=://)[^\s/:@]{0,99}:[^\s/]{1,200}(?=@[\w\[])")
_CURL_LOGIN = re.compile(r"( -(?:u|-user) [\"']?[\w.@-]{1,99}:)[^\s\"']{4,}")
_LINK = re.compile(rf"(?:://|www\.|\.[a-z]{{2,6}}(?=[/?]))[^\s<>\"{UNSPACED}]+", re.ASCII)
_LINK_PARAMETER = re.compile(
    r"((?:[?&#;]|%3F|%26)(?:[\w.-]{0,30}(?:token|key|secret|signature|pass(?:word|wd|code)?"
    r"|credential|sess(?:ion)?_?(?:id)?)|(?:\w{1,20}[_-])?(?:sig|auth|pwd?|otp|pin|sid|jwt|hash)"
    r"|(?:oob|auth|reset|access)?_?code|ticket|nonce)(?:=|%3D))[^&#;]{3,}[^&#;.,!?)\]']",
    re.IGNORECASE,
)
_LINK_PART = re.compile(r"(?<=[/=#?])(?:[\w+~-]|%[0-9A-F]{2}){8,}+(?!\.[a-z]{2,}[/:])", re.ASCII)
_WORDING = re.compile(r".{0,7}|(?:[A-Z]?[a-z]{2,}+)++\d{0,4}|[A-Z]+\d{0,4}|\d+[a-z]*")

_NAME = (
    r"pass(?:word|wd|phrase|code|wort)|pwd|secret|token|_pass|mot de passe|contraseña|senha"
    r"|wachtwoord|kennwort|пароль|密码|密碼|パスワード|비밀번호"
)
_KEY = (
    r"(?:(?:api|access|account|private|secret|licen[cs]e|product|auth|app|subscription|my|our"
    rf"|developer)(?:{_SPACE}|-)?|_)key"
)
_NAMED = re.compile(
    rf"(?P<lead>(?:{_NAME}|{_KEY})"
    rf"(?P<sign>[\"']?{_SPACE}?(?:=>?|[:：]){_SPACE}?"
    rf"|{_SPACE}(?:is|was|ist|est|es):?{_SPACE}|[是は]|{_SPACE})"
    rf"|\b(?:bearer|authorization:{_SPACE}(?:basic|token)){_SPACE})"
    rf"(?P<quote>[\"'`])?(?P<value>[^\s\"'`<>&,;{UNSPACED}]{{0,999}}[^\s\"'`<>&,;.?)\]{UNSPACED}])",
    re.IGNORECASE,
)
_NOT_A_WORD = re.compile(r"\d[A-Za-z]|[A-Za-z][-_.]?\d|[a-z][A-Z]{2}|\w[!@#$%^*+=]+\w|^\d{4,}$")
_NO_SECRET = re.compile(
    r"\[.*|none|null|true|false|undefined|invalid|incorrect|wrong|reset|lost|help|error"
    r"|[a-z]{3,}(?:ed|ten|ken|ing)|\d+-?(?:char|digit|bit|day|hour|min)\w*",
    re.IGNORECASE,
)
_MORE_WORDS = re.compile(rf",?{_SPACE}\w++(?![:=])")
_PIN = re.compile(
    rf"(\b(?:pin|cvv|cvc|otp|(?:pin|verification|security|one-time){_SPACE}code)"
    rf"(?:{_SPACE}is|{_SPACE}?:)?{_SPACE})\d{{3,8}}\b",
    re.IGNORECASE,
)
#: Ten times as quick as the two searches that it spares most texts.
_MENTION = re.compile(rf"{_NAME}|key|bearer|authorization|pin\b|cv[vc]|otp|code")

_PREFIXED = re.compile(
    r"(?<![\w-])(?:eyJ[\w-]{8,}+(?:\.[\w-]++){1,4}|[srp]k_(?:live|test)_\w{4,}|A[KS]IA[A-Z0-9]{12,}"
    r"|(?:SG|ya29|hvs)\.[\w-]{10,}+(?:\.[\w-]{10,}+)?|\d{8,10}:[\w-]{30,}"
    r"|(?i:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})"
    r"|(?:(?:sk|xox[a-z]|xapp|glpat|pypi|xai|xkeysib|sq0[a-z]{3})-|AIza|GOCSPX-|dapi"
    r"|(?:gh[pousr]|github_pat|hf|npm|whsec|shp[a-z]{2}|do[opr]_v1|gsk|r8|sk|lin_api|ntn)_)"
    r"(?=[\w-]{0,40}?(?:[A-Z]|\d[a-z]|\d{4}))[\w-]{10,})",
    re.ASCII,
)
_LONG_RUN = re.compile(r"[\w+/-]{20,}+(?:\.[\w-]{6}(?=\.[\w-]{20})|={1,2}(?![\w=]))?", re.ASCII)
_FOLDER = re.compile(r"(?:^|/)[a-z]{4,}/")
_SYLLABLE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+|\d+")
_SEPARATOR = re.compile(r"[\W_]+")


def without_credentials(text: str) -> str:
    """Replace each key, token and password with "[secret]"."""
    for pattern in (_PRIVATE_KEY, _LOGIN, _PREFIXED):
        text = pattern.sub(_MASK, text)
    text = _LINK.sub(_masked_link, _CURL_LOGIN.sub(rf"\1{_MASK}", text))
    if _MENTION.search(text.lower()):
        text = _PIN.sub(rf"\1{_MASK}", _NAMED.sub(_masked_value, text))
    return _LONG_RUN.sub(_masked_run, text)


def without_prefixed_keys(text: str) -> str:
    """Drop the keys that a prefix gives away, which is quick enough to do for every text."""
    return _PREFIXED.sub(" ", text) if "_" in text or "-" in text else text


def _masked_link(link: re.Match[str]) -> str:
    """Leave the host and the parts that are words, which say what the link is for."""

    def masked_part(part: re.Match[str]) -> str:
        pieces = _SEPARATOR.split(unquote(part[0]))
        return part[0] if all(map(_WORDING.fullmatch, pieces)) else _MASK

    return _LINK_PART.sub(masked_part, _LINK_PARAMETER.sub(rf"\1{_MASK}", link[0]))


def _masked_value(named: re.Match[str]) -> str:
    """Tell "password=swordfish" and "password is hunter2" from "password: forgotten"."""
    value, sign = named["value"], named["sign"] or ""
    stands_alone = not _MORE_WORDS.match(named.string, named.end())
    is_assigned = sign == "=" or named["quote"] or (sign.strip() in (":", "=") and stands_alone)
    # With only a space before it, a short value is as likely to be an error code or "2FA".
    is_odd = len(value) >= (7 if sign.isspace() else 4) and _NOT_A_WORD.search(value)
    if (is_assigned or is_odd) and not _NO_SECRET.fullmatch(value):
        return f"{named['lead']}{named['quote'] or ''}{_MASK}"
    return named[0]


def _masked_run(run: re.Match[str]) -> str:
    """Hide a random run whole, slashes and all, and of a path only the random parts."""
    if not _FOLDER.search(run[0]) and _is_random(run[0]):
        return _MASK
    return "/".join(_MASK if _is_random(part) else part for part in run[0].split("/"))


def _is_random(run: str) -> bool:
    """A key changes between capitals, small letters and digits every two or three characters.

    A name such as "NullPointerException" or "paraphrase-MiniLM-L12-v2" does so less often, or is
    made of short parts.
    """
    pieces = _SEPARATOR.split(run)
    is_base64 = len(pieces) < len(run) / 6 and not (run.islower() or run.isupper())
    letters = "".join(piece for piece in pieces if is_base64 or len(piece) >= 8)
    if len(letters) < max(18, 0.5 * len(run)) or letters.isdigit():
        return False
    syllables = _SYLLABLE.findall(letters)
    has_numbers = sum(map(str.isdigit, syllables)) > 2 and max(map(len, pieces)) >= 16
    return len(letters) < (7 if has_numbers else 2.9) * len(syllables)
