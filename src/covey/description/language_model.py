"""Have a language model name clusters, or answer a review. Nothing here runs by default."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from covey.description.endpoint import endpoint_writer
from covey.encoders.hub import prepare_hub
from covey.messages.errors import CoveyError
from covey.text.cleaning import has_words
from covey.text.masking import masked

#: Takes a prompt and returns the reply.
Writer = Callable[[str], str]

_MOST_WORDS = 6
_MOST_SUBJECTS = 20
# The marks that models put around their reasoning: tags, and the tokens of named channels.
_THOUGHT = r"(?:\w+:)?(?:think(?:ing)?|thoughts?|reasoning|reflection|analysis|scratchpad)"
_REASONING_START = re.compile(
    rf"<{_THOUGHT}>|\[think\]|◁think▷|<\|(?:begin_of_thought|start_thinking|channel)\|?>", re.I
)
_REASONING_END = re.compile(
    rf"</{_THOUGHT}>|\[/think\]|◁/think▷|<\|(?:end_of_thought|end_thinking)\|>|<channel\|>"
    r"|<\|channel\|>final<\|message\|>|assistantfinal",
    re.I,
)
_ANSWER_MARK = re.compile(r"</?(?:answer|response|output|title)>|<\|\w+\|>", re.I)
_PREAMBLE = re.compile(r"^(?:thinking|thoughts?|reasoning)(?: process)?\W*(?::|\.\.\.)|:$", re.I)


def open_writer(model: str, url: str | None = None) -> Writer:
    """Return a model at an OpenAI-compatible `url`, or else one from Hugging Face, run here."""
    return endpoint_writer(model, url) if url is not None else _local(model)


def name_and_summary(
    writer: Writer, keywords: str, texts: Sequence[str], neighbours: Sequence[str] = ()
) -> tuple[str, str]:
    """Ask for both. Each is empty if the reply is not a short phrase or a sentence."""
    about = f"These texts share one subject.\n{_listed(texts)}\nKeywords: {keywords}\n\n"
    others = masked(f"Other subjects, which these texts are not about: {'; '.join(neighbours)}.\n")
    name = _ask(
        writer,
        f"{others if neighbours else ''}{about}Give their subject a title of two to five words.",
    )
    summary = _ask(writer, f"{about}Say in one sentence what they are about.")
    return _as_name(name), summary[:300] * has_words(summary)


def theme_name(writer: Writer, subjects: Sequence[str]) -> str:
    """Ask for a name that covers some subjects. It is empty if the reply is not a short phrase."""
    listed = "".join(f"- {masked(subject)}\n" for subject in subjects[:_MOST_SUBJECTS])
    request = "Give the theme a title of one to four words."
    return _as_name(_ask(writer, f"These subjects form one theme.\n{listed}\n{request}"))


def is_one_subject(writer: Writer, left: Sequence[str], right: Sequence[str]) -> bool:
    """Ask whether two lists of texts belong under one heading."""
    reply = writer(
        f"List A:\n{_listed(left)}\n\nList B:\n{_listed(right)}\n\n"
        "Are the two lists about one and the same subject? Answer yes or no, and nothing else."
    )
    if not (word := re.match(r"\W*(?:answer\W*)?(yes|no)\b", _without_reasoning(reply), re.I)):
        raise CoveyError("The language model answered neither yes nor no. Try another.")
    return word[1].lower() == "yes"


def _listed(texts: Sequence[str]) -> str:
    return "\n".join(f"- {masked(' '.join(text[:1500].split()))[:250]}" for text in texts)


def _ask(writer: Writer, request: str) -> str:
    return _first_line(writer(f"{request} Use the texts' language, and write nothing else."))


def _as_name(reply: str) -> str:
    short = len(reply.split()) <= _MOST_WORDS and len(reply) <= 80 and has_words(reply, 1)
    return reply.rstrip(".") if short else ""


def _without_reasoning(reply: str) -> str:
    """Return what follows the reasoning. A chat template may have opened it, or a limit cut it."""
    after_last_end = _REASONING_END.split(reply)[-1]
    return _ANSWER_MARK.sub("", _REASONING_START.split(after_last_end)[0])


def _first_line(reply: str) -> str:
    line = _without_reasoning(reply).strip().partition("\n")[0]
    line = re.sub(r"^\W*(?:title|subject|summary):", "", line, flags=re.I).strip(" \r\"'*#`")
    return "" if _PREAMBLE.search(line) else masked(line)


def _local(name: str) -> Writer:
    prepare_hub()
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
        opening = ""
        if tokenizer.chat_template:
            chat = [{"role": "user", "content": prompt}]
            prompt = tokenizer.apply_chat_template(
                chat, tokenize=False, add_generation_prompt=True, enable_thinking=False
            )
            marks = _REASONING_START.findall(prompt)
            opening = marks[-1] if marks and prompt.rstrip().endswith(marks[-1]) else ""
        given = tokenizer(
            prompt, return_tensors="pt", add_special_tokens=not tokenizer.chat_template
        )
        try:
            reply = model.generate(**given, max_new_tokens=48, do_sample=False)[0]
        except (RuntimeError, IndexError, ValueError, MemoryError) as error:
            raise CoveyError(f"The language model failed ({error}). Try another.") from None
        start = 0 if translates else given["input_ids"].shape[1]
        # The marks may be special tokens, so those are skipped only once the reasoning is gone.
        answer = _without_reasoning(opening + tokenizer.decode(reply[start:]))
        tokens = tokenizer.encode(answer, add_special_tokens=False)
        return tokenizer.decode(tokens, skip_special_tokens=True)

    return write
