"""Cleaning keeps what a text is about, and nothing else."""

import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from covey import TextClusterer
from covey.text.boilerplate import find_boilerplate, key_of
from covey.text.cleaning import own_words, without_markup
from covey.text.excerpts import excerpts
from covey.text.masking import masked
from tests.support import hashing_encoder, planted

BODY = "The boiler leaks whenever the heating comes on."
EARLIER = "Our telescope and rocket club meets at dusk on the hill."
FIELDS = "From: Ann <ann@example.org>\nDate: 2 March 2026 10:00\nSubject: Question\nTo: Bo\n"
OUTLOOK = "From: Ann Lee\nSent: Monday, March 2, 2026 10:00 AM\nTo: Helpdesk\nSubject: "
FORWARDS = {
    "gmail": f"Can you help with this one?\n\n---------- Forwarded message ---------\n{FIELDS}\n",
    "no note": f"---------- Forwarded message ---------\n{FIELDS}\n",
    "signed note": f"Hi Bo,\nFYI\n\nRegards,\nCy Dale\n\n--- Forwarded message ---\n{FIELDS}\n",
    "apple": f"Thoughts?\n\nBegin forwarded message:\n\n{FIELDS}\n",
    "apple, quoted": "See this.\n\n> Begin forwarded message:\n> \n> From: a@example.org\n"
    "> Subject: Question\n> Date: 2 March\n> To: Bo\n> \n> ",
    "outlook": f"Could someone take a look please?\n\n{'_' * 32}\n{OUTLOOK}Question\n\n",
    "outlook, titled": f"Please see below, Bo.\n\n-----Original Message-----\n{OUTLOOK}Help\n\n",
    "thunderbird": "Please handle.\n\n-------- Forwarded Message --------\nSubject: \tQuestion\n"
    "Date: \tMon, 2 Mar 2026\nFrom: \tAnn <ann@example.org>\nTo: \tBo\n\n\n",
    "twice": f"FYI\n\n--- Forwarded message ---\n{FIELDS}\nFor you.\n\n"
    f"--- Forwarded message ---\n{FIELDS}\n",
    "german": "Kannst du dich bitte darum kümmern?\n\nVon: Ann <ann@example.org>\n"
    "Gesendet: Montag, 2. März 2026 10:00\nAn: Bo\nBetreff: Frage\n\n",
    "french": "Peux-tu regarder ce message ?\n\n---------- Message transféré ---------\n"
    "De : Ann <ann@example.org>\nDate : lun. 2 mars 2026\nObjet : Question\nÀ : Bo\n\n",
    "spanish": "¿Puedes revisar esto por favor?\n\nInicio del mensaje reenviado:\n\n"
    "De: Ann <ann@example.org>\nAsunto: Consulta\nFecha: 2 de marzo\nPara: Bo\n\n",
    "chinese": "请看一下\n\n---------- 转发的邮件 ---------\n发件人： <ann@example.org>\n"
    "日期： 2026年3月2日\n收件人： Bo\n\n",
}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("program", FORWARDS)
def test_a_forward_is_about_the_forwarded_message(program, newline):
    assert own_words((FORWARDS[program] + BODY).replace("\n", newline)) == BODY


def test_a_forward_in_html_is_too():
    assert own_words(FORWARDS["gmail"].replace("\n", "<br>") + f"<div>{BODY}</div>") == BODY


def test_a_cover_note_and_a_subject_line_stay_if_they_name_something():
    note = "The plumber never repaired this boiler, see below."
    assert own_words(f"{note}\n\n{OUTLOOK}FW: Flooded cellar\n\n{BODY}\n\nRegards,\nAnn") == (
        f"{note}\nFlooded cellar\n{BODY}"
    )


@pytest.mark.parametrize(
    "lead",
    [
        f"This one belongs with the plumbing department.\n\n{OUTLOOK}Question\n\n",
        f"The caretaker of block C sent me the following yesterday:\n{OUTLOOK}Question\n\n",
        "Flooded cellar in block C\n\nFrom: ann@example.org\nTo: Bo\nSubject: Hello\n\n",
    ],
)
def test_a_message_that_is_handed_on_with_no_title_stays(lead):
    assert own_words(lead + BODY) == f"{lead.splitlines()[0]}\n{BODY}"


def test_forwards_are_grouped_as_their_bodies_are():
    texts = planted()[0]
    notes = list(FORWARDS.values())
    forwards = [notes[row % len(notes)] + text for row, text in enumerate(texts)]
    model = TextClusterer(encoder=hashing_encoder, n_clusters=3).fit(forwards)
    assert [len(set(model.labels_[row : row + 30])) for row in (0, 30, 60)] == [1, 1, 1]
    assert len(set(model.labels_)) == 3


@pytest.mark.parametrize(
    "history",
    [
        f"On Monday, the helpdesk wrote:\n> {EARLIER}",
        f"On Mon, 2 Mar 2026 at 10:00, Helpdesk <help@example.org>\nwrote:\n\n> {EARLIER}",
        f"On Mon, 2 Mar 2026 at 10:00, Helpdesk wrote:\n{EARLIER}",
        f"Am 02.03.2026 um 10:00 schrieb Bo <bo@example.org>:\n> {EARLIER}",
        f"2026年3月2日(月) 10:00 Bo <bo@example.org>:\n> {EARLIER}",
        f"In article <1@example.org> bo@example.org writes:\n> {EARLIER}",
        f"-----Original Message-----\n{OUTLOOK}RE: Club\n\n{EARLIER}",
        f"{OUTLOOK}Club\n\n{EARLIER}",
        f"> {EARLIER}\n" * 4,
        "Thanks,\nAnn Lee\nZephyr Logistics\nThis e-mail is confidential and may be privileged.",
        "-- \nAnn Lee",
        "Sent from my iPhone",
    ],
)
def test_a_reply_is_about_its_writers_words(history):
    assert own_words(f"{BODY}\n\n{history}") == BODY


def test_an_answer_below_the_quotation_stays():
    assert own_words(f"On 2 March 2026, Bo wrote:\n> {EARLIER}\n\n{BODY}") == BODY
    assert BODY in own_words(f"A club\nbo@example.org (Bo) writes:\n| {EARLIER}\n\n{BODY}")


def test_a_reply_that_names_nothing_is_about_what_it_answers():
    reply = f"Any update on this, please?\n\nOn 2 March 2026, Ann wrote:\n> {BODY}"
    assert own_words(reply) == f"Any update on this, please?\n{BODY}"


@pytest.mark.parametrize(
    "text",
    [
        "The nightly build stopped.\n> npm run build\n> Cannot find module lodash",
        "My script fails at this step\n>>> import yaml\nModuleNotFoundError: no module named yaml",
        "The installer writes:\n> FATAL: disk_quota exceeded\nCan you explain that?",
        "The checkout page shows this:\n" + f"> {BODY}\n" * 5 + "What now?",
        f"Escalated by the phone desk.\nOn Monday the customer wrote:\n{BODY}",
        f"Escalated by the phone desk.\nOn 2 March 2026 the customer wrote:\n> {BODY}",
        f"Escalated by the phone desk.\nThe tenant wrote:\n> {BODY}",
        f"You answered my last letter within an hour, and I was glad.\nThanks!\nSadly:\n{BODY}",
        "You answered my last letter within an hour, and I was glad.\nThanks!\nboiler leaks",
        "About the tenancy agreement\nIn article 5 the deposit is said to be refundable.",
        "The money never arrived.\nSent from my savings account on Monday",
    ],
)
def test_what_only_looks_like_history_or_a_signature_stays(text):
    assert own_words(text) == text


def test_a_postscript_outlives_the_signature():
    letter = f"Here is the meter reading.\n\nRegards,\nAnn Lee\n\nP.S. {BODY}"
    assert own_words(letter) == f"Here is the meter reading.\n\nP.S. {BODY}"


def test_a_link_takes_no_chinese_words_with_it():
    assert own_words("请看https://example.org/a我的订单还没有到") == "请看我的订单还没有到"


@pytest.mark.parametrize("tag", ["<style>", "<script>", "<title>", "<textarea>", "<!--", "<T>"])
def test_all_after_a_mention_of_a_tag_stays(tag):
    cleaned = own_words(f"<p>The <b>editor</b> drops my {tag} whenever I save a page.</p>")
    assert cleaned.startswith("The editor drops my")
    assert cleaned.endswith("whenever I save a page.")


def test_a_page_loses_its_tags_styles_scripts_and_comments():
    page = (
        "<!DOCTYPE html><html><head><meta charset=utf-8><style>p {color: red}</style></head><body>"
        "<!-- a > b --><h1 title='a > b'>Fish &amp; chips</h1><script>if (a<b) go()</script>"
        '<ul><li>one<li><a href="/x?a=1&b=2">two</a><img src=x.png></ul><o:p></o:p></body></html>'
    )
    assert without_markup(page) == "Fish & chips\none\ntwo"


PIECES = [
    *["<div>my card ", "<style>a ", "<!-- ", '<a b="', "<a b='c' ", "<b ", "[a](", "&a", "\n", " "],
    *["> a\n", ">", "a\n> b\n", "Thanks!\n", "From: a\n", "From: a@b\nTo: c\nSubject: d\n\n", "-"],
    *["On 2 May 2026, a wrote:\n", "--- Forwarded message ---\n", "_", "a", "a@", "a.", "1", "1 "],
    *[
        "1.",
        "://a:",
        "www.a/",
        "?a=",
        "token=",
        "eyJaaaaaaaa-",
        "sk-",
        "aB3/",
        "2026-",
        "我@",
        "%3F",
    ],
]


@pytest.mark.parametrize("piece", PIECES)
def test_sixteen_times_the_text_is_nowhere_near_256_times_the_work(piece):
    def seconds(length):
        text = "Hello\n" + piece * (length // len(piece))
        start = time.thread_time()
        own_words(text), without_markup(text + "</p>"), masked(text)
        return time.thread_time() - start

    seconds(100)  # imports
    assert seconds(160_000) < 80 * seconds(10_000) + 0.05


def test_tags_that_are_never_closed_cost_what_closed_ones_do():
    def seconds(piece):
        start = time.thread_time()
        assert own_words(piece * 40_000 + "</p>").count("my card") == 40_000
        return time.thread_time() - start

    assert seconds("<div>my card ") < 5 * seconds("<div>my card </div>")


def test_a_long_run_of_blanks_has_one_excerpt():
    assert len(excerpts(" \n" * 1000)) == 1


@given(st.lists(st.sampled_from([*PIECES, BODY, "\r\n"]), max_size=30).map("".join))
def test_no_text_is_cleaned_away(text):
    assert own_words(BODY + text).strip()


def keys_among(texts):
    return set(find_boilerplate(texts, "en").tolist())


REMARKS = [
    *["This is urgent.", "Ring me back.", "Very upset.", "Sort it out.", "Second letter."],
    *["The police know.", "Noticed on Friday.", "Who is responsible?", "Cannot sleep.", "Awful."],
]


@pytest.mark.parametrize("order", ["{0} {1}", "{1} {0}", "{1}\n{0}"])
@pytest.mark.parametrize(
    "sentence", ["A stranger opened a loan in my name.", "The lift in block C is stuck again."]
)
def test_a_sentence_that_is_all_its_texts_are_about_is_no_boilerplate(sentence, order):
    reports = [order.format(sentence, remark) for remark in REMARKS]
    assert key_of(sentence) not in keys_among(planted()[0] + reports)


@pytest.mark.parametrize("order", ["{0}\n{1}", "{1} {0}"])
@pytest.mark.parametrize(
    "footer", ["Zephyr Logistics is registered at Harbour Quay.", "I hope you are keeping well."]
)
def test_a_sentence_beside_texts_on_every_subject_is_boilerplate(footer, order):
    texts = planted(sentences=1)[0]
    texts[::3] = [order.format(footer, text) for text in texts[::3]]
    assert keys_among(texts) == {key_of(footer)}


def test_a_terminals_colour_codes_are_no_words():
    assert own_words("\x1b[1;31mlogin\x1b[0m failed") == "login failed"
