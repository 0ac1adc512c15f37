"""What surveys, chats, mail programs and reference managers export is read as its rows."""

import gzip
import io
import zipfile
from email.message import EmailMessage
from pathlib import Path

import pandas as pd
import pytest

import covey
from covey import CoveyError
from covey.cli.main import main
from covey.reading.dataset import Dataset, load_dataset
from tests.support import write_rows

TEXTS = ["The lift is out of order again", "Nobody empties the café bins", "Our room is too cold"]


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(params=["plain", "windows", "utf-16", "gzip", "zip", "pipe", "folder"])
def read_saved(request, monkeypatch):
    """Read a text as it is after one of the ways in which people save and pass it on."""

    def read(name, text):
        data, source = text.encode(), Path(name)
        if request.param == "windows":
            data, source = text.replace("\n", "\r\n").encode("utf-8-sig"), Path(name.upper())
        elif request.param == "utf-16":
            data = text.encode("utf-16")
        elif request.param == "gzip":
            data, source = gzip.compress(data), Path(f"{name}.gz")
        source.write_bytes(data)
        if request.param == "zip":
            with zipfile.ZipFile(source := "export.zip", "w") as archive:
                archive.writestr(name, data)
                archive.writestr("photo.jpg", b"\xff")
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))
        return covey.read({"pipe": "-", "folder": "."}.get(request.param, source))

    return read


def column(batch, title):
    return batch.table.column(batch.table.header.index(title))


CODES = ["StartDate", "ResponseId", "Q1", "Q2"]
QUESTIONS = ["Start Date", "Response ID", "How was it?", "What should we mend?"]
IMPORT_IDS = [f'{{"ImportId":"{code}"}}' for code in CODES]
ANSWERS = [[f"2026-03-1{n} 10:00:00", f"R_{n}k", str(n), text] for n, text in enumerate(TEXTS)]


@pytest.mark.parametrize("top", [[CODES, QUESTIONS, IMPORT_IDS], [CODES, QUESTIONS]])
@pytest.mark.parametrize("name", [(), "Q2", "what should we mend?"])
def test_qualtrics_headers_are_no_answers(top, name):
    batch = covey.read(write_rows(Path("a.csv"), [*top, *ANSWERS]), name)
    assert (batch.texts, batch.table.header, batch.dates.count()) == (TEXTS, CODES, 3)
    assert batch.notes[0] == "Text from: What should we mend?"


def test_a_choice_of_columns_shows_the_questions():
    rows = [[*row[:2], row[3], row[3]] for row in ANSWERS]
    with pytest.raises(CoveyError, match=r"'How was it\?', 'What should we mend\?'"):
        covey.read(write_rows(Path("a.csv"), [CODES, QUESTIONS, IMPORT_IDS, *rows]))


def test_a_survey_whose_extra_rows_were_deleted_keeps_its_first_answer():
    assert covey.read(write_rows(Path("a.csv"), [CODES, *ANSWERS])).texts == TEXTS


def test_surveymonkeys_second_row_names_the_choices():
    top = [
        ["Respondent ID", "Which do you use?", "", "", "What should we mend?"],
        ["", "Lift", "Stairs", "Ramp", "Open-Ended\xa0Response"],
    ]
    rows = [[f"1184{n}", "Lift", "Stairs", "Ramp", text] for n, text in enumerate(TEXTS)]
    batch = covey.read(write_rows(Path("a.csv"), [*top, *rows]))
    assert (batch.texts, batch.table.header[2]) == (TEXTS, "Which do you use? - Stairs")
    assert covey.read(write_rows(Path("a.csv"), [r[::-1] for r in (*top, *rows)])).texts == TEXTS


def test_surveymonkeys_second_row_in_another_language():
    top = [["Nummer", "Sammler", "Beginn", "Was fehlt?"], ["", "", "", "Offene Antwort"]]
    rows = [[f"1184000000{n}", "4432", "2026-03-14", text] for n, text in enumerate(TEXTS)]
    assert covey.read(write_rows(Path("a.csv"), [*top, *rows])).texts == TEXTS


def test_a_first_answer_without_an_id_is_no_header():
    rows = [["respondent_id", "text"], *zip(["", "2", "3"], TEXTS, strict=True)]
    assert covey.read(write_rows(Path("a.csv"), rows)).texts == TEXTS


@pytest.mark.parametrize(
    "top",
    [
        "",
        "discrete\tstring\nclass\tmeta\n",
        "a b\ts\nclass\tm\n",
        "d\tstring\n\nc\tm\n",
        "d\tstring\n\t\n",
    ],
)
def test_a_tab_file_with_or_without_oranges_types(top):
    Path("a.tab").write_text(f"kind\ttext\n{top}" + "".join(f"a\t{t}\n" for t in TEXTS), "utf-8")
    assert covey.read("a.tab").texts == TEXTS


@pytest.mark.parametrize("name", ["app.log", "app.log.1"])
def test_a_log_has_one_text_a_line(name):
    lines = [f"[2026-03-01 10:00:0{n}] ERROR:\t{text}" for n, text in enumerate(TEXTS)]
    Path(name).write_text("\n".join(lines), "utf-8")
    batch = covey.read(name)
    assert (batch.texts, batch.dates) == (lines, None)


CITATIONS = {
    "a.ris": "TY  - JOUR\nAU  - Ng, A\nAU  - Li, B\nT1  - Cold rooms\nAB  - Why they\n"
    "ARE - cold.\nPY  - 2019/03//\nER  - \n\n",
    "a.nbib": "PMID- 12\nDP  - 2019 Mar\nTI  - Cold\n      rooms\nAB  - Why they\n"
    "      ARE - cold.\nFAU - Ng, Al\nAU  - Ng, A\nAU  - Li, B\n\n",
    "a.ciw": "PT J\nAU Ng, A\n   Li, B\nTI Cold\n   rooms\n"
    "AB Why they ARE - cold.\nPY 2019\nER\n\n",
    "a.enw": "%0 Journal Article\n%A Ng, A\n%A Li, B\n%T Cold rooms\n%X Why they ARE - cold.\n"
    "%D 2019\n\n",
}


@pytest.mark.parametrize("name", CITATIONS)
@pytest.mark.parametrize("as_txt", [False, True])
def test_a_citation_is_one_row(read_saved, name, as_txt):
    top, end = ("FN Some Export\nVR 1.0\n", "EF") if name == "a.ciw" else ("", "")
    batch = read_saved("a.txt" if as_txt else name, top + CITATIONS[name] * 2 + end)
    assert batch.texts == ["Cold rooms\nWhy they ARE - cold."] * 2
    assert column(batch, "authors") == ["Ng, A; Li, B"] * 2
    assert list(batch.dates.dt.year) == [2019] * 2


@pytest.mark.parametrize(
    "stamp",
    [
        "14/03/2026, 16:05 - ",
        "3/14/26, 4:05\u202fPM - ",
        "14.03.26, 16:05 - ",
        "14/3/26 4:05 p. m. - ",
        "2026/3/14 下午4:05 - ",
        "١٤\u200f/٣\u200f/٢٠٢٦، ٤:٠٥ م - ",
        "\u200e[14/03/2026, 16:05:00] ",
        "[14.3.2026 klo 16.05.00] ",
        "[4:05 PM, 3/14/2026] ",
    ],
)
def test_a_chat_has_a_date_a_sender_and_a_message(read_saved, stamp):
    said = ["Messages are encrypted.", f"Al Ng: {TEXTS[0]}\nNote: twice", "Bo: <Media omitted>"]
    said += ["Bo: \u200eimage omitted", f"\u202a+44 20 7946 0958\u202c: {TEXTS[1]}"]
    batch = read_saved("chat.txt", "".join(f"{stamp}{line}\n" for line in said))
    assert batch.texts == ["", f"{TEXTS[0]}\nNote: twice", "", "", TEXTS[1]]
    assert column(batch, "sender") == ["", "Al Ng", "Bo", "Bo", "+44 20 7946 0958"]
    assert column(batch, "notice")[2] == "<Media omitted>"
    assert set(batch.dates) == {pd.Timestamp("2026-03-14 16:05")}


def mail(subject, body, **options):
    message = EmailMessage()
    message["From"], message["Subject"] = "Zoë Ng <zoe@example.org>", subject
    message["Date"] = "Sun, 15 Mar 2026 01:00:00 +0900"
    message.set_content(body, **options)
    return message


def test_a_mailbox_gives_subjects_and_bodies_with_senders_and_dates(read_saved):
    forward = mail("Fwd", "See this")
    forward.add_attachment(mail("Cold", TEXTS[2]))
    forward.add_attachment("not a body", filename="notes.txt")
    messages = [
        mail("Lift", f"{TEXTS[0]}\n\nFrom now on I walk\n>From Monday"),
        mail("Café", f"<p>{TEXTS[1]}</p>", subtype="html", charset="cp1252", cte="base64"),
        forward,
    ]
    box = "".join(f"From - Sun Mar 15 01:00:00 2026\n{m.as_string()}\n" for m in messages)
    batch = read_saved("a.mbox", box)
    assert batch.texts == [
        f"Lift\n{TEXTS[0]}\n\nFrom now on I walk\nFrom Monday",
        f"Café\n{TEXTS[1]}",
        f"Fwd\nSee this\n\nCold\n\n{TEXTS[2]}",
    ]
    assert set(column(batch, "sender")) == {"Zoë Ng <zoe@example.org>"}
    assert set(batch.dates) == {pd.Timestamp("2026-03-14 16:00")}


def test_a_folder_of_mail_survives_malformed_messages():
    Path("1.eml").write_bytes(mail("Lift", TEXTS[0]).as_bytes())
    broken = 'From: "<@\nDate: soon\nSubject: Café\nContent-Type: text/plain; charset=none\n\n'
    Path("2.EML").write_bytes((broken + TEXTS[1]).encode())
    Path("3.eml").write_bytes(b"From: a\nContent-Type: text/plain; name*=u\0''%C3\n\nlost")
    batch = covey.read(".")
    assert batch.texts == [f"Lift\n{TEXTS[0]}", f"Café\n{TEXTS[1]}", ""]
    assert "3.eml: Could not read message 1" in batch.notes[1]
    assert covey.read("1.eml").texts == [f"Lift\n{TEXTS[0]}"]


def test_word_documents_give_their_paragraphs_and_tables_within_the_limits():
    import docx

    document = docx.Document()
    document.add_paragraph("one\ttwo\nthree")
    document.add_table(1, 1).cell(0, 0).text = TEXTS[1]
    document.save("a.docx")
    Path("~$a.docx").write_bytes(b"\0")
    with zipfile.ZipFile("b.docx", "w") as archive:
        archive.writestr("word/document.xml", "")
        archive.filelist[0].file_size = 2**31
    batch = covey.read(".")
    assert batch.texts == [f"one\ttwo\nthree\n{TEXTS[1]}", ""]
    assert "b.docx: it holds over 1,024 MB" in batch.notes[-1]


PEOPLE = [f"{a} {b}" for a in ("Al", "Bo", "Éva", "Jan van") for b in ("Ng", "O'Neil", "Ruiz")]
JOBS = ["nurse", "roofer", "baker", "web developer"] * 3


@pytest.mark.parametrize(
    ("title", "people"),
    [
        ("name", PEOPLE),
        ("Customer_Name", [name.upper() for name in PEOPLE]),
        ("姓名", [first + last for first in "王李张刘" for last in ("小明", "芳", "建国")]),
        ("login", [f"person{n}@example.org" for n in range(12)]),
    ],
)
def test_people_are_not_the_text(title, people):
    path = write_rows(Path("a.csv"), [[title, "trade"], *zip(people, JOBS, strict=True)])
    assert covey.read(path).texts == JOBS


def test_what_may_be_people_is_asked_about_and_products_are_not():
    with pytest.raises(CoveyError, match="--text"):
        covey.read(write_rows(Path("a.csv"), [["x", "y"], *zip(PEOPLE, JOBS, strict=True)]))
    products = [f"Blue cotton shirt, size {size}" for size in range(12)]
    assert (
        covey.read(write_rows(Path("a.csv"), [["id", "name"], *enumerate(products)])).texts
        == products
    )


def test_the_command_says_which_columns_it_took(capsys):
    write_rows(Path("a.csv"), [CODES, *ANSWERS])
    assert main(["cluster", "a.csv", "--method", "tfidf", "--k", "2"]) == 0
    assert "Text from: Q2.\nDates from: StartDate.\n" in capsys.readouterr().err


def test_a_corpus_is_loaded_without_parsing_its_dates(monkeypatch):
    monkeypatch.delattr("covey.reading.dates.parse_dates")
    write_rows(Path("a.csv"), [CODES, *ANSWERS])
    assert load_dataset(Dataset("a", file="a.csv")).texts == TEXTS
