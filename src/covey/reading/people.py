"""Recognise a column of people's names, which is wordy and varied but has no subjects."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from itertools import compress

_PERSON = (
    "customer|client|user|author|sender|respondent|employee|student|patient|contact|agent|owner|"
    "assignee|reporter|requester|reviewer|participant|member|person|speaker|manager|teacher"
)
#: A title that speaks of a person, in lower case and with its words joined.
_PERSON_TITLE = re.compile(
    rf"(?:whatis|whats)?(?:your|full|first|last|given|family|display|screen|sur|fore|{_PERSON})*"
    rf"(?:names?|e?mail(?:address)?|{_PERSON})s?|from|who|\w+edby|"
    r"(?:vor|nach|achter|voor)na(?:me|am)|naam|na[vm]n|nimi|(?:pré)?nom(?:complet)?|"
    r"(?:nombre|nome)(?:completo)?|apellidos?|cognome|autor|auteur|kunde|cliente|imię(?:inazwisko)?|"
    r"nazwisko|jméno|név|adsoyad|nama|имя|фамилия|фио|автор|όνομα|שם|ال[اإ]سم|姓名|名前|氏名|이름|성명"
)
_THING_TITLE = re.compile(
    "text|tit[lre]|subject|product|item|job|occupation|role|position|query|headline|comment|"
    "description|answer|summary|topic|keyword|message|course|skill|company"
)
_PARTICLES = {"al", "bin", "da", "de", "del", "den", "der", "di", "dos", "du", "la", "van", "von"}
_NAME_PART = re.compile(r"(?:[^\W\d_]|[.'’-])+")
_ADDRESS = re.compile(r"\S+@\S+\.\w+>?$")
_MOST_PARTS = 4
_MOST_IDEOGRAPHS = 5


class Names(Enum):
    """Whether a column holds people's names."""

    NO = auto()
    PERHAPS = auto()  # "Staff Nurse" is spelt like a name, and "name" may be a product's
    SURELY = auto()


def names_in(title: str, cells: Sequence[str]) -> Names:
    """Judge a column by its title and by the spelling of its cells."""
    filled = [cell.strip()[:100] for cell in cells if cell.strip()]
    if not filled:
        return Names.NO
    title = re.sub(r"[\W\d_]", "", title.rpartition(".")[2].lower() or title.lower())
    parts = [[p for p in re.split(r"[\s,]+", cell) if p not in _PARTICLES] for cell in filled]
    short = [0 < len(name) <= _MOST_PARTS and not _unspaced_text(name) for name in parts]
    spelt = [ok and all(map(_is_name_part, name)) for ok, name in zip(short, parts, strict=True)]

    def most(verdicts: Sequence[object]) -> bool:
        return sum(map(bool, verdicts)) >= 0.8 * len(filled)

    if most([len(cell.split()) <= _MOST_PARTS and _ADDRESS.search(cell) for cell in filled]):
        return Names.SURELY
    if _PERSON_TITLE.fullmatch(title):
        return Names.SURELY if most(spelt) else Names.PERHAPS if most(short) else Names.NO
    full_names = [len(name) > 1 and name[0][0].isupper() for name in compress(parts, spelt)]
    return Names.PERHAPS if most(full_names) and not _THING_TITLE.search(title) else Names.NO


def _is_name_part(word: str) -> bool:
    return bool(_NAME_PART.fullmatch(word)) and not word[0].islower()


def _unspaced_text(words: list[str]) -> bool:
    return len(re.findall("[\u3040-\u9fff]", "".join(words))) > _MOST_IDEOGRAPHS
