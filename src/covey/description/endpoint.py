"""Ask a language model at an OpenAI-compatible address."""

import json
import os
from collections.abc import Callable
from typing import Any
from urllib.parse import SplitResult, parse_qsl, urlsplit

from covey.messages.errors import CoveyError

KEY_VARIABLE = "COVEY_LLM_API_KEY"
_TIMEOUT_SECONDS = 120
_RETRIES = 5  # after 429, 5xx or a lost connection, with pauses that grow or that the server sets
_QUOTED_CHARACTERS = 500


def endpoint_writer(model: str, url: str) -> Callable[[str], str]:
    """Return a function from prompt to reply. Nothing is sent until it is called."""
    address, key = _checked_address(url), os.environ.get(KEY_VARIABLE, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise CoveyError(f"{KEY_VARIABLE} holds a character that no key has. Copy the key again.")
    import openai

    path = address.path.rstrip("/").removesuffix("/chat/completions")
    client = openai.OpenAI(
        base_url=f"{address.scheme}://{address.netloc}{path}",
        default_query=dict(parse_qsl(address.query)),
        api_key=key or "none",
        timeout=_TIMEOUT_SECONDS,
        max_retries=_RETRIES,
        http_client=openai.DefaultHttpxClient(follow_redirects=False),
    )
    # The client fills its headers from OPENAI_* variables, which are meant for another address.
    headers: dict[str, Any] = dict.fromkeys(client.default_headers, openai.omit) | {
        "Authorization": f"Bearer {key}" if key else openai.omit,
        "Content-Type": "application/json",
        "User-Agent": "covey",
    }

    def failure(reason: str) -> CoveyError:
        quoted = " ".join((reason.replace(key, "[key]") if key else reason).split())
        return CoveyError(
            f"The language model gave no answer ({quoted[:_QUOTED_CHARACTERS]}). Check its name "
            f"and address, and set {KEY_VARIABLE} if it needs a key."
        )

    def write(prompt: str) -> str:
        try:
            body = client.chat.completions.with_raw_response.create(
                model=model, messages=[{"role": "user", "content": prompt}], extra_headers=headers
            ).text
        except openai.APIStatusError as error:
            raise failure(f"status {error.status_code}: {error.response.text}") from None
        except openai.OpenAIError as error:
            raise failure(str(error.__cause__ or error)) from None
        try:
            return _reply_in(json.loads(body)["choices"][0])
        except ValueError, LookupError, TypeError, AttributeError:
            raise failure(f"this is not a chat completion: {body}") from None

    return write


def _checked_address(url: str) -> SplitResult:
    try:
        address = urlsplit(url.strip())
        host = (address.hostname or "").encode("idna")
        plain = url.strip().isprintable() and " " not in url.strip()
        if address.scheme in ("http", "https") and host and address.port != 0 and plain:
            return address
    except ValueError:  # a port or a host that cannot be one
        pass
    raise CoveyError(
        "The language model's address must start with http:// or https:// and name a host. "
        "Write it like http://localhost:11434/v1."
    )


def _reply_in(choice: dict[str, Any]) -> str:
    if choice.get("finish_reason") == "length":
        return ""  # cut off, so perhaps in reasoning that has no opening mark
    content = choice["message"].get("content") or ""
    if isinstance(content, str):
        return content
    return "".join(part["text"] for part in content if part["type"] == "text")
