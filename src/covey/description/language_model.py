"""Have a language model write a cluster's name and summary. Nothing here runs by default."""

import json
import os
import re
import urllib.request
from collections.abc import Callable, Sequence
from http.client import HTTPException
from typing import Any

from covey.errors import CoveyError
from covey.text.cleaning import has_words
from covey.text.masking import masked

#: Takes a prompt and returns the reply.
Writer = Callable[[str], str]

KEY_VARIABLE = "COVEY_LLM_API_KEY"
_MOST_WORDS = 6
_TIMEOUT_SECONDS = 120


def open_writer(model: str, url: str | None = None) -> Writer:
    """Return a model at an OpenAI-compatible `url`, or else one from Hugging Face, run here."""
    return _endpoint(model, url) if url else _local(model)


def name_and_summary(writer: Writer, keywords: str, texts: Sequence[str]) -> tuple[str, str]:
    """Ask for both. Each is empty if the reply is not a short phrase or a sentence."""
    listed = "\n".join(f"- {masked(' '.join(text[:1500].split()))[:250]}" for text in texts)
    about = f"These texts share one subject.\n{listed}\nKeywords: {keywords}\n\n"
    name, summary = (
        _first_line(writer(f"{about}{request} Use the texts' language, and write nothing else."))
        for request in (
            "Give their subject a title of two to five words.",
            "Say in one sentence what they are about.",
        )
    )
    short = len(name.split()) <= _MOST_WORDS and len(name) <= 80 and has_words(name, 1)
    return name.rstrip(".") * short, summary[:300] * has_words(summary)


def _first_line(reply: str) -> str:
    line = re.sub(r"<think>.*</think>", "", reply, flags=re.DOTALL).strip().partition("\n")[0]
    return masked(
        re.sub(r"^\W*(?:title|subject|summary):", "", line, flags=re.I).strip(" \r\"'*#`")
    )


def _endpoint(model: str, url: str) -> Writer:
    if not url.startswith(("http://", "https://")):
        raise CoveyError("The language model's address must start with http:// or https://.")

    def write(prompt: str) -> str:
        body = {"model": model, "messages": [{"role": "user", "content": prompt}]}
        request = urllib.request.Request(
            url.rstrip("/").removesuffix("/chat/completions") + "/chat/completions",
            json.dumps(body).encode(),
            {"Content-Type": "application/json"},
        )
        if key := os.environ.get(KEY_VARIABLE, "").strip():
            request.add_unredirected_header("Authorization", f"Bearer {key}")
        try:
            with urllib.request.urlopen(request, timeout=_TIMEOUT_SECONDS) as response:
                return json.load(response)["choices"][0]["message"]["content"] or ""
        except (OSError, HTTPException, ValueError, LookupError, TypeError) as error:
            raise CoveyError(
                f"The language model gave no answer ({error}). Check its name and address, "
                f"and set {KEY_VARIABLE} if it needs a key."
            ) from None

    return write


def _local(name: str) -> Writer:
    import transformers

    try:
        translates = transformers.AutoConfig.from_pretrained(
            name, trust_remote_code=False
        ).is_encoder_decoder
        kind: Any = (
            transformers.AutoModelForSeq2SeqLM if translates else transformers.AutoModelForCausalLM
        )
        model = kind.from_pretrained(name, trust_remote_code=False)
        tokenizer: Any = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    except (OSError, ValueError) as error:
        raise CoveyError(
            f"Cannot load the language model {name!r} ({str(error).splitlines()[0]}). "
            "Check the name, or give the folder that holds it."
        ) from None

    def write(prompt: str) -> str:
        if tokenizer.chat_template:
            chat = [{"role": "user", "content": prompt}]
            prompt = tokenizer.apply_chat_template(chat, tokenize=False, add_generation_prompt=True)
        given = tokenizer(
            prompt, return_tensors="pt", add_special_tokens=not tokenizer.chat_template
        )
        reply = model.generate(**given, max_new_tokens=48, do_sample=False)[0]
        start = 0 if translates else given["input_ids"].shape[1]
        return tokenizer.decode(reply[start:], skip_special_tokens=True)

    return write
