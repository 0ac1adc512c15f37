"""Recognise the lines with which mail programs introduce an earlier message."""

import re

_FORWARD_TITLES = (
    "forwarded message|forwarded by .{1,120}|weitergeleitete nachricht|message transféré"
    "|mensaje reenviado|messaggio inoltrato|mensagem (?:re)?encaminhada|doorgestuurd bericht"
    "|vidarebefordrat meddelande|videresendt (?:melding|meddelelse)|välitetty viesti"
    "|przekazana wiadomość|wiadomość przekazana dalej|(?:пересылаемое|пересланное) сообщение"
    "|转发的?邮件|轉寄的?郵件|転送(?:された)?メッセージ|전달된 메시지|message réexpédié"
    "|weitergeleiteten nachricht"
)
_ORIGINAL_TITLES = (
    "original message|ursprüngliche nachricht|original-nachricht|message d['\u2019]origine"
    "|mensaje original|messaggio originale|mensagem original|oorspronkelijk bericht"
    "|исходное сообщение|原始邮件|元のメッセージ"
)
#: Gmail's and Thunderbird's ruled title, or Apple Mail's "Begin forwarded message:".
TITLE = re.compile(
    rf"^[ \t>]*+(?:(?:-{{2,40}} ?|(?:begin|anfang der|début du|inicio del?|inizio|início da) )?"
    rf"(?P<forward>{_FORWARD_TITLES})(?: from .{{1,200}})?|-{{2,40}} ?(?:{_ORIGINAL_TITLES}))"
    r" ?(?:-{2,40}|[:：])[ \t]*+$",
    re.IGNORECASE | re.MULTILINE,
)

_FROM = "from|von|de|da|van|från|fra|od|lähettäjä|kimden|от|发件人|寄件者|差出人|보낸 ?사람"
_SUBJECT = (
    "subject|betreff|objet|sujet|asunto|oggetto|assunto|onderwerp|ämne|emne|temat|předmět|aihe|konu"
    "|тема|主题|主旨|件名|제목"
)
_FIELD = r"[ \t>]*+\*?(?:{})[ \u00a0]?[:：]\*?"
_ANY_FIELD = _FIELD.format(r"[^\W\d][\w-]{0,13}(?: \w{1,10})?")
#: Three to eight fields, each of which may wrap, up to the last one that mail programs write.
HEADER = re.compile(
    rf"^(?:_{{8,}}+\s{{1,4}})?(?={_FIELD.format(f'{_FROM}|{_SUBJECT}')})"
    rf"(?:{_ANY_FIELD}.*+(?:\n|\Z)(?:(?!{_ANY_FIELD}).{{0,200}}@.{{0,99}}[>,;]\n)?){{3,8}}",
    re.IGNORECASE | re.MULTILINE,
)
#: Sender, time, recipients and subject. Fields in any other order were pasted in to be read.
OUTLOOK_HEADER = re.compile(
    rf"[_\s]*+{_FIELD.format(_FROM)}.*+\n(?=\W*+sent|.*\d)[^@\n]*+\n(?:.++\n){{0,5}}?"
    + _FIELD.format(_SUBJECT),
    re.IGNORECASE,
)
SENDER = re.compile(rf"^{_FIELD.format(_FROM)}", re.IGNORECASE | re.MULTILINE)
SUBJECT = re.compile(
    rf"^{_FIELD.format(_SUBJECT)}[ \t]*+(?P<reply>(?:re|aw|sv|antw|odp|r|回复|答复) ?[:：] ?)?"
    r"(?:(?:re|fwd?|wg|tr|rv) ?: ?)*+(?P<subject>.*)",
    re.IGNORECASE | re.MULTILINE,
)
#: A line of a header, after the subject, that is not yet the message.
ROUTING = re.compile(
    _FIELD.format(
        "to|cc|bcc|date|sent|reply-to|importance|attachments|an|datum|kopie|antwort an|à|pour|para"
        "|fecha|data|a|aan|till|til|dato|do|кому|дата|收件人|日期|宛先|日付|日時|날짜|받는 ?사람"
    )
    + r"|.*@.*>$",
    re.IGNORECASE,
)

_WROTE = (
    r"\b(?:wrote|writes|a écrit|escribió|ha scritto|escreveu|napisał\S{0,3}|пишет|писал\S{0,3})"
    r"|\b(?:schrieb|schreef|skrev|kirjoitti)\b.{0,100}|写道|寫道|書きました|작성|\d:\d\d.{0,99}@\S{1,99}>"
)
#: "On Monday, Ann wrote:", which may wrap, or a newsreader's "In article <1@host> ...".
ATTRIBUTION = re.compile(
    r"^(?:(?:(?:On|Am|Le|El) [^\n\d]{0,20}\d.{0,150}(?<![.:?!])|In article .{0,99}@.{0,99})\n)?"
    rf"(?![ \t]*+>)(?=.{{0,300}}+(?<=[:： \t])$).{{0,200}}(?:{_WROTE})[ \u00a0]?[:：][ \t]*+$"
    r"|^In article <?\S{1,99}@.{0,200}$",
    re.MULTILINE,
)
SENT_ON = re.compile(r"(?:On|Am|Le|El|Il|Em|Op|Den) |.{0,60}\d:\d\d")
#: A mail program gives an address or a time, where a person who tells of a message seldom does.
STAMP = re.compile(r"\w@\w|\d:\d\d|\d{4}|\d[/.]\d")
#: The writer passes on what somebody said, so that is what the text is about.
REPORT = re.compile(
    r"\b(?:customer|client|user|patient|guest|caller|tenant|member|reporter|s?he|they|kundin|kunde"
    r"|cliente|klant)(?: \w+)? (?:wrote|writes|schrieb|schreef|a écrit|escribió|ha scritto) ?:"
    r"|\bschrieb (?:der|die|eine?) kund",
    re.IGNORECASE,
)
#: The writer sends the reader on to the message below.
POINTER = re.compile(
    r"\b(?:below|fyi|fwd?|forward(?:ing|ed)|passing|unten|anbei|weiterleit\w+|dessous|transfère"
    r"|abajo|reenvío|inoltro|sotto|abaixo|hieronder)\b|转发|転送|下記|[:：]$",
    re.IGNORECASE,
)
#: The writer speaks of something as if the reader had it before them.
REFERENCE = re.compile(
    r"\b(?:this|these|one|yours|dies\w*|das|ceci|cela|ça|cet?|cette|est[aeo]|quest[ao]|dit|deze)\b",
    re.IGNORECASE,
)
