"""The report, in a real browser with no network."""

import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect

from covey import TextClusterer
from covey.cli.main import main
from covey.text.masking import masked
from tests.support import hashing_encoder, planted, write_rows

MARKUP = "</script><img src=x onerror=alert(1)><!--"
PRIVATE = ["jo.o'neil+x@example.org", "+44 20 7946 0958", "(555) 010-0199", "4111 1111 1111 1111"]
ENCODED = ["jo%40example.org", "jo&#64;example.org", "4111&nbsp;1111&nbsp;1111", "090ー1234ー5678"]
TEXTS, LABELS = planted()


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    rows = [
        (
            f"{text} {PRIVATE[n % 4]} {MARKUP * (n == 0)}",
            f"2026-03-{n % 28 + 1:02}",
            MARKUP[: 9 + n % 2],
            label + MARKUP,
        )
        for n, (text, label) in enumerate(zip(TEXTS, LABELS, strict=True))
    ]
    header = [f"text {MARKUP}", "day", f"team {MARKUP}", "label"]
    source = write_rows(
        folder / "<img src=x onerror=alert(1)>.csv", [header, *rows, ["", "", "", ""]]
    )
    options = ["--text", header[0], "--by", header[2], "--label", "label", "--method", "tfidf"]
    assert main(["cluster", str(source), *options, "--k", "3", "--out", str(folder)]) == 0
    return folder / "report.html"


def test_users_text_is_shown_as_text(page, report):
    page.goto(report.as_uri())
    expect(page.locator("h1")).to_have_text("<img src=x onerror=alert(1)>.csv")
    expect(page.locator("#breakdown h3")).to_have_text(f"By team {MARKUP}")
    expect(page.locator("#labels thead")).to_contain_text(f"space{MARKUP}")
    expect(page.locator("#about")).to_contain_text("no text: 1.")
    page.fill("#search", "ONERROR")
    expect(page.locator("#texts td.text")).to_contain_text(MARKUP)
    expect(page.locator("#texts thead")).to_contain_text(f"team {MARKUP}")
    assert page.locator("img").count() == 0


def test_a_reader_searches_and_opens_a_subject_by_keyboard(page, report):
    page.goto(report.as_uri())
    page.focus("#search")
    page.keyboard.type("rocket")
    expect(page.locator("#found")).to_have_text(f"{sum('rocket' in t for t in TEXTS)} texts.")
    page.go_back()
    page.focus("#dots")
    before = page.locator("#dots").screenshot()
    page.keyboard.press("+")
    assert page.locator("#dots").screenshot() != before
    page.focus("nav a >> nth=-1")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#reading-title")).to_be_focused()
    for part in ("30 texts", "Keywords", "Texts that fit least", "Nearest subjects"):
        expect(page.locator("#reading")).to_contain_text(part)


def test_hovering_shows_a_text_and_the_charts_add_up(page, report):
    page.goto(report.as_uri())
    page.wait_for_selector("#time [data-drawn]")
    x, y = page.evaluate("map.onScreen(map.x[0], map.y[0])")
    page.locator("#dots").hover(position={"x": x, "y": y})
    expect(page.locator("#tip")).to_contain_text("today")
    bars = page.locator("#time .values li").all_text_contents()
    assert (len(bars), sum(int(bar.split(": ")[1]) for bar in bars)) == (28, 90)
    assert page.locator("#labels tbody td").all_text_contents() == [
        "30",
        "",
        "",
        "",
        "30",
        "",
        "",
        "",
        "30",
    ]


def test_it_fits_a_phone(page, report):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(report.as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_addresses_and_numbers_are_in_neither_the_page_nor_the_names(report):
    keywords = "".join(
        row.split('"')[1] for row in report.with_name("clusters.csv").open() if '"' in row
    )
    page = report.read_text().partition('<script id="charts"')[0]  # the rest is packed libraries
    for part in ("neil", "example.org", "7946 0958", "010-0199", "1111 1111"):
        assert part not in page + keywords
    assert "[e-mail]" in report.read_text()


@given(st.text(st.sampled_from("ab ,\n"), max_size=5), st.sampled_from(PRIVATE + ENCODED))
def test_masking_hides_the_whole_value(before, value):
    assert masked(f"{before} {value}, b") in (f"{before} [e-mail], b", f"{before} [number], b")


@pytest.mark.parametrize(
    "text", ["on 2026-03-14 09:30", "14.03.2026", "1999-2004", "12500.00", "v1.2.3"]
)
def test_masking_leaves_dates_and_amounts(text):
    assert masked(text) == text


def test_an_update_shows_what_changed_and_a_large_corpus_a_stated_sample(
    page, tmp_path, monkeypatch
):
    monkeypatch.setattr("covey.report.backdrop.MAP_TEXTS", 50)
    new = planted(["banking"])[0]
    model = TextClusterer(encoder=hashing_encoder).fit(TEXTS).partial_fit(new)
    model.report(TEXTS + new).save(tmp_path / "report.html")
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator("#map-hint")).to_contain_text("sample of 50 of the 120")
    page.click("#changes a")
    expect(page.locator("#subject")).to_contain_text("Subject 3")


def test_a_notebook_shows_a_summary_and_each_view_alone(page):
    model = TextClusterer(encoder=hashing_encoder).fit(TEXTS).rename(0, MARKUP)
    views = model.plot_map(TEXTS), model.plot_timeline(TEXTS, ["2026-01-01"] * 90)
    page.set_content(
        model._repr_mimebundle_()["text/html"] + "".join(v._repr_html_() for v in views)
    )
    expect(page.locator("table")).to_contain_text(MARKUP)
    for frame, title in zip(page.frames[1:], ("Map", "What is new or growing?"), strict=True):
        expect(frame.locator("h2:visible")).to_have_text([title])
    frame.wait_for_selector("[data-drawn]")
    frame.click(".values summary")
    frame.click(".values a")
    expect(frame.locator("#texts td.text")).to_have_count(25)


def test_central_examples_are_distinct_members(sample, messages):
    texts = messages + [f"{messages[0]} {mark}" for mark in "!?."]
    model = TextClusterer().fit(texts)
    for cluster in model.report(texts, mask=False).content["clusters"]:
        shown = [text for text in cluster["central"] if not text.endswith("…")]
        assert set(model.predict(shown)) == {cluster["id"]}
        assert sum(text.startswith(messages[0]) for text in shown) <= 1


def test_twenty_thousand_long_texts_weigh_under_six_megabytes(page, tmp_path):
    texts = [f"{n} <b>“{TEXTS[n % 90]}”</b> " * 4 for n in range(20_000)]
    TextClusterer("tfidf", 3).fit(TEXTS).report(texts).save(Path(tmp_path, "report.html"))
    assert Path(tmp_path, "report.html").stat().st_size < 6 * 10**6
    page.goto(Path(tmp_path, "report.html").as_uri() + "#q=rocket")
    expect(page.locator("#found")).to_contain_text(re.compile(r"sample of [\d,]+ of the 20,000"))
    expect(page.locator("#totals")).to_contain_text("20,000 texts")
