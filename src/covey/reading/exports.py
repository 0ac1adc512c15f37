"""Recognise the headers of several rows that Qualtrics, SurveyMonkey and Orange write."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

_QUALTRICS_STAMPS = {"startdate", "enddate", "recordeddate", "responseid"}
_SURVEYMONKEY_KINDS = {"response", "open-ended response"}
_ORANGE_TYPE = re.compile(r"d|c|s|t|discrete|continuous|string|text|time|basket")
_ORANGE_FLAGS = re.compile(r"(?:(?:class|meta|ignore|weight|[cmiw]|\S+=\S+)(?: |$))*")
_TITLE_ROWS = 10

Rows = Sequence[list[str]]


@dataclass(frozen=True)
class ExportHeader:
    """The columns' titles, any questions behind them, and the index of the header's last row."""

    titles: list[str]
    last_row: int
    questions: Sequence[str] = ()


def export_header(rows: Rows) -> ExportHeader | None:
    """Return the header at the top of `rows`, if one of these programs wrote it."""
    used = [index for index, row in enumerate(rows) if any(map(str.strip, row))]
    for place, index in enumerate(used[: min(_TITLE_ROWS, len(used) - 1)]):
        below = used[place + 1 :]
        for program in (_qualtrics, _surveymonkey, _orange):
            if header := program(rows[index], [rows[i] for i in below], below):
                return header
        if all(map(str.strip, rows[index])) and len(rows[index]) >= max(map(len, rows)):
            break  # a full row is no title, so the header cannot start below it
    return None


def _qualtrics(codes: list[str], below: Rows, places: list[int]) -> ExportHeader | None:
    """Codes, then questions, then, but for xlsx and older exports, a row of import ids."""
    if len(below) > 1 and any(re.match(r"\{['\"]ImportId['\"]", cell) for cell in below[1]):
        return ExportHeader(codes, places[1], _questions(codes, below[0]))
    pairs = list(zip(map(str.strip, codes), below[0], strict=False))
    stamps = [
        cell for code, cell in pairs if code.lower() in _QUALTRICS_STAMPS or cell == "ResponseID"
    ]
    asked = [cell for code, cell in pairs if re.fullmatch(r"Q\d[\w.]*", code)]
    # Below StartDate or ResponseId, an answer has digits or an id, and the second row has words.
    worded = stamps and all(re.fullmatch(r"[^\d_]{2,}", cell) for cell in stamps)
    all_asking = len(asked) > 1 and all("?" in cell for cell in asked)
    repeated = [cell.replace(" ", "").lower() in _QUALTRICS_STAMPS for cell in stamps]
    if (worded and asked) or all_asking or (len(stamps) > 1 and all(repeated)):
        return ExportHeader(codes, places[0], _questions(codes, below[0]))
    return None


def _questions(codes: list[str], row: list[str]) -> list[str]:
    pairs = zip_longest(codes, row[: len(codes)], fillvalue="")
    return [" ".join(question.split()) or code for code, question in pairs]


def _surveymonkey(titles: list[str], below: Rows, places: list[int]) -> ExportHeader | None:
    """Questions, then each column's choice or kind, which is blank under the ids and dates."""
    parts, answers = [" ".join(part.split()) for part in below[0]], below[1:]
    kinds = {part.lower() for part in parts}
    # In other languages, the second row shows only by what it lacks.
    lacks_ids_and_dates = not any(parts[:3]) and all(
        len(row) > 3 and all(re.search(r"\d", cell) for cell in row[:3]) for row in answers
    )
    has_respondents = titles[0].lower().startswith("respondent") or all(
        re.fullmatch(r"\d{10,12}", row[0]) for row in answers
    )
    if not answers or not (
        "open-ended response" in kinds
        or ("response" in kinds and not parts[0])
        or (lacks_ids_and_dates and has_respondents)
    ):
        return None
    header, questions, question = [], [], ""
    for title, part in zip_longest(titles, parts, fillvalue=""):
        question = title if title.strip() and not title.startswith("Unnamed: ") else question
        is_choice = part and part.lower() not in _SURVEYMONKEY_KINDS
        questions.append(f"{question} - {part}" if is_choice else question)
        header.append(title if title == question else questions[-1])
    return ExportHeader(header, places[0], questions)


def _orange(titles: list[str], below: Rows, places: list[int]) -> ExportHeader | None:
    """Names, then types, then roles. A category's type may be a list of its values."""
    if len(below) < 2:
        return None
    types, flags = ([cell.strip() for cell in row] for row in below[:2])
    described = [
        kind + flag
        for kind, flag in zip_longest(types, flags, fillvalue="")
        if _ORANGE_TYPE.fullmatch(kind) and _ORANGE_FLAGS.fullmatch(flag)
    ]
    all_flags = all(map(_ORANGE_FLAGS.fullmatch, flags))
    # Letters alone, such as c and m, could be two rows of data.
    spelt_out = any(len(word) > 2 for word in (*described, *(flags if all_flags else ())))
    if described and spelt_out and (all_flags or 2 * len(described) > len(types)):
        return ExportHeader(titles, places[1])
    if "string" in types and places[1] > places[0] + 1:
        return ExportHeader(titles, places[0] + 1)  # no column has a role
    return None
