"""Recognise the texts that raise no subject: non-answers, bare greetings and noise."""

import re

from covey.text.language import ENGLISH
from covey.text.words import fold, has_words, tokenise

#: An encoder finds their rewordings, and a multilingual one their translations.
EXAMPLES = (
    """
nothing | nothing really | nothing to add | nothing to say | nothing else | nothing at all
nothing in particular | nothing comes to mind | nothing at the moment | none | no | nope | yes
not really | no comment | no comments | no further comments | no suggestions | no opinion | no idea
no answer | did not answer | prefer not to say | n/a | not applicable | I don't know | don't know
not sure | can't think of anything | I can't remember | see above | as above | same as before
see previous answer | test | ok | okay | hi | hello | hey | hello there | good morning
good evening | good afternoon | thanks | thank you | thank you very much | ok thanks | no thanks
bye | goodbye
""".strip()
    .replace("\n", " | ")
    .split(" | ")
)
#: These lie close to "okay" and "no", and are answers.
VERDICTS = ["good", "very good", "great", "fine", "all good", "bad", "not good", "no way"]
_OTHER_LANGUAGES = """
na | nil | null | nan | idk | tbd | blank | unknown | asdf | qwerty | nichts | nix | nein | keine
keine ahnung | keine angabe | k.a. | kein kommentar | weiß nicht | hallo | danke | rien | non
aucun | r.a.s. | rien à dire | rien à signaler | je ne sais pas | bonjour | merci | nada | ninguno
ninguna
no sé | sin comentarios | hola | gracias | niente | nulla | nessuno | non so | ciao | grazie | não
nenhum | não sei | olá | obrigado | obrigada | niets | niks | nee | geen | geen idee | inget | nej
ingen | ei | nic | brak | nie wiem | yok | hayır | нет | ничего | не знаю | привет | спасибо | لا
لا شيء | 无 | 没有 | 不知道 | 你好 | 谢谢 | なし | 特になし | 特にありません | 없음 | 없습니다
"""
_MARKS = re.compile(r"[\W_]+")
_REPLIES = [*EXAMPLES, *re.split("[|\n]", _OTHER_LANGUAGES)]
_STOCK = {_MARKS.sub("", fold(reply)) for reply in _REPLIES}
_NOISE = re.compile(r"[\W\d_]*(?:([a-z])\1*[\W\d_]*)?", re.IGNORECASE)
_LONGEST = 60  # characters
_MOST_WORDS = 4  # in a language whose empty words are not listed here
_EMPTY_WORDS = frozenset(
    word
    for words in tokenise([*EXAMPLES, "honestly sorry guys sir madam"], stem=False)
    for word in words
)


def is_noise(text: str) -> bool:
    """Say whether a short text has only marks, digits and at most one letter, as "xxx" has."""
    return len(text) <= _LONGEST and bool(_NOISE.fullmatch(text))


def is_stock_reply(text: str) -> bool:
    """Say whether a text is one of the listed replies, in any case and with any marks."""
    return len(text) <= _LONGEST and _MARKS.sub("", fold(text)) in _STOCK


def least_likeness(language: str) -> float:
    """Return the cosine to an example that a non-answer needs. English has a second test."""
    return 0.65 if language == ENGLISH else 0.9


def could_say_nothing(text: str, language: str) -> bool:
    """Say whether a text lacks a word that could be its subject, as "nothing works" does not."""
    if len(text) > _LONGEST:
        return False
    if language == ENGLISH:
        return _EMPTY_WORDS.issuperset(tokenise([text], stem=False)[0])
    return not has_words(text, _MOST_WORDS + 1)
