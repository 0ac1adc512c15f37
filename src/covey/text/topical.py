"""Tell the words that name a subject from those that any letter or cover note may hold."""

import re

from covey.text.language import detect_language
from covey.text.stop_words import STOP_WORDS, VAGUE_WORDS
from covey.text.words import tokenise

_COURTESY = frozenset(
    """
    action advance advice advise afternoon answer anyone appreciate appreciated asap assist
    assistance attached attention best cheers check client colleague colleagues complaint customer
    deal dear e email enquiry evening folks follow following forward forwarded forwarding fw fwd
    fya fyi guys handle hearing hey hope idea ideas inbox info information inquiry kind kindly mail
    message morning note ok okay original pass passing pick pls query question quick re received
    regards reply request respond response review sending sent sincerely soon sorry team think
    thoughts thread ticket today update urgent well writing yesterday
    escalate escalated escalating loop looping queue support sure
    anfrage anschauen ansehen bearbeiten bitte danke frage hallo kenntnis kunde kunden kundin
    kümmern nachricht prüfen prüfung schau siehe unten weiterleitung übernehmen
    bonjour ci cliente demande dessous occuper peux pouvez regarder traiter transfère voir
    abajo ayudar consulta favor gracias hola mensaje reenvío revisar ver
    ciao occhiata domanda grazie inoltro messaggio occupartene puoi vedi
    abaixo mensagem obrigado olá segue
    bericht graag hieronder klant oppakken vraag zie
    请 看 请看 一下 看一下 处理 客户 邮件 转发 帮忙 麻烦 谢谢
    確認 対応 転送 願い お願い 下記 メール 客様
    """.split()  # noqa: SIM905
)
_SAYS_NOTHING = STOP_WORDS | VAGUE_WORDS | _COURTESY
_JUDGED_CHARACTERS = 600

#: The writer speaks of themselves, as no footer or disclaimer does.
FIRST_PERSON = re.compile(
    r"\bI\b(?![./-])|\b(?:[Mm]y|[Ii]ch|[Mm]ein\w{0,2}|[Jj]e|[Jj]['\u2019]ai|[Mm]on|[Mm]is?|[Mm]ijn"
    r"|[Mm]i[ao]|[Mm]eu|[Mm]inha|[Яя]|[Мм]о[йяюи])\b|我(?!们|們)|私"
)


def topical(words: list[str]) -> list[str]:
    """Return those of a text's tokens that could name its subject."""
    return [word for word in words if word not in _SAYS_NOTHING and not word[0].isdigit()]


def count_topical(text: str) -> int:
    """Count the words that could name a subject, at the start of a text in any language."""
    start = text[:_JUDGED_CHARACTERS]
    return len(topical(tokenise([start], False, detect_language([start], guess=True))[0]))
