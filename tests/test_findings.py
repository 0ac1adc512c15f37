"""One file of feedback: the page, the tables, the workbook and the terminal agree with pandas."""

import io
import re
from contextlib import redirect_stdout
from datetime import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

import covey
from covey.cli.main import main
from tests.support import planted

ARABIC = "الطلب لم يصل (12)"
OPTIONS = ["--text", "text", "--by", "region", "--by", "stars", "--score", "stars"]


def feedback():
    """Repeats and long texts over six months. Banking is new in June, in the north, rated low."""
    random = np.random.default_rng(0)
    texts = planted(each=70)[0]
    texts += [texts[0] + " needle"] * 36 + [f"{texts[75]} " * 12 + "needle"]
    texts += [f"=1+1 {texts[1]} jo@example.org", f"{ARABIC} {texts[2]}"]
    new, count = planted(["banking"], 40)[0], len(texts)
    days = np.r_[random.integers(0, 172, count), random.integers(151, 172, 40)]
    table = pd.DataFrame(
        {
            "id": [f"{n:04}" for n in range(count + 40)],
            "text": texts + new,
            "day": (pd.Timestamp("2026-01-01") + pd.to_timedelta(days, "D")).strftime("%d/%m/%Y"),
            "region": [*random.choice(["north", "south", "east"], count), *["north"] * 40],
            "stars": np.r_[
                random.choice([2, 3, 4, 5], count, p=[0.1, 0.2, 0.4, 0.3]), [1, 1, 1, 2] * 10
            ],
        }
    )
    return table.sample(frac=1, random_state=0, ignore_index=True)


def run(*arguments):
    with redirect_stdout(io.StringIO()) as printed:
        assert main(list(map(str, arguments))) == 0
    return printed.getvalue()


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("findings")
    feedback().to_csv(source := folder / "feedback.csv", index=False)
    options = "--method", "avg-sbert", "--k", 4, "--format", "xlsx", "--out", folder / "out"
    (folder / "printed").write_text(run("cluster", source, *OPTIONS, *options))
    return folder / "out"


@pytest.fixture(scope="module")
def rows(out):
    table = pd.read_csv(out / "assignments.csv", dtype={"id": str})
    return table.assign(month=pd.to_datetime(table["day"], dayfirst=True).dt.strftime("%Y-%m"))


@pytest.fixture(scope="module")
def banking(rows):
    return rows[rows["text"].str.contains("mortgage")].iloc[0]


@pytest.fixture
def opened(page, out):
    page.goto((out / "report.html").as_uri())
    return page


def shows(page, count):
    expect(page.locator("#found b")).to_have_text(re.compile(f"^{count} texts?$"))


def test_the_new_subject_is_in_the_table_on_the_page_and_in_the_terminal(
    opened, out, rows, banking
):
    share = (rows[rows["month"] == "2026-06"]["cluster"] == banking["cluster"]).mean()
    trend = [banking["cluster"], banking["cluster_name"], "new", "2026-06", 0, round(share, 4)]
    assert pd.read_csv(out / "trends.csv").to_numpy().tolist() == [trend]
    sentence = (
        f"“{banking['cluster_name']}” is new since June 2026, with {share:.0%} of the texts. "
        "Nearly all of the rise comes from region “north”."
    )
    expect(opened.locator("#summary")).to_contain_text(sentence)
    assert sentence in (out.parent / "printed").read_text()
    expect(opened.locator("#time")).to_contain_text("The last month is not over")


def test_scores_equal_those_of_pandas(opened, out, rows, banking):
    for cluster in pd.read_csv(out / "clusters.csv").itertuples():
        is_own = rows["cluster"] == cluster.cluster
        impact = rows["stars"][~is_own].mean() - rows["stars"].mean()
        expected = rows["stars"][is_own].mean(), impact
        assert (cluster.score_mean, cluster.score_impact) == pytest.approx(expected, abs=1e-3)
    expect(opened.locator("#score tbody tr").first).to_contain_text(
        f"{banking['cluster_name']}401.25 ±"
    )


def test_every_count_on_the_page_leads_to_as_many_texts_as_pandas_finds(opened, rows):
    months, regions = sorted(set(rows["month"])), list(rows["region"].value_counts().index)
    tests = {
        "subject": lambda value: rows["cluster"] == value,
        "period": lambda value: rows["month"] == months[value],
        "since": lambda value: rows["month"] >= months[value],
        "before": lambda value: rows["month"] < months[value],
        "by0": lambda value: rows["region"] == regions[value],
        "by1": lambda value: rows["stars"] == value + 1,
        **dict.fromkeys(["all", "rated", "counted"], lambda value: rows["cluster"] >= 0),
    }
    links = opened.eval_on_selector_all(
        "a:not([href*=section])", "all => all.map(a => [a.hash, a.textContent])"
    )
    links = [(address, label) for address, label in links if address]
    assert len(links) > 50
    for address, label in links:
        filters = (part.split("=") for part in address[1:].split("&"))
        count = np.all([tests[name](int(value)) for name, value in filters], axis=0).sum()
        if stated := re.fullmatch(r"(?:[\d.]+% )?(\d+)(?: texts)?", label):
            assert int(stated[1]) == count or address.count("by1") == 1 == address.count("subject")
        opened.evaluate("address => { location.hash = address }", address)
        shows(opened, count)


def test_search_reads_whole_texts_and_counts_repeats(opened, rows):
    opened.fill("#search", "NEEDLE")
    expect(opened.locator("#found")).to_have_text("37 texts in 2 subjects.")
    expect(opened.locator("#texts td.text").first).to_be_in_viewport()
    opened.click("#spread a >> nth=1")
    (long,) = rows[rows["text"].str.len() > 500].itertuples()
    cells = [
        str(long.Index + 2),
        datetime.strptime(long.day, "%d/%m/%Y").date().isoformat(),
        long.text,
    ]
    expect(opened.locator("#texts tbody td")).to_have_text(
        [*cells, long.cluster_name, long.region, str(long.stars)]
    )


def test_back_and_reloading_keep_the_view(opened, rows, banking):
    opened.locator("#score tbody a").first.scroll_into_view_if_needed()
    place = opened.evaluate("scrollY")
    opened.locator("#score tbody a").first.click()
    opened.select_option("#filter-by1", label="2")
    opened.reload()
    expect(opened.locator("#reading-title")).to_have_text(banking["cluster_name"])
    shows(opened, 10)
    opened.go_back()
    shows(opened, 40)
    opened.go_back()
    expect(opened.locator("#overview")).to_be_visible()
    opened.evaluate("place => scrollTo(0, place)", place)
    opened.locator("#score tbody a").first.click()
    shows(opened, 40)
    opened.go_back()
    expect(opened.locator("#score tbody a").first).to_be_in_viewport()


def test_a_bar_and_an_area_of_the_map_lead_to_their_texts(opened, rows, banking):
    chart = opened.locator("#time [data-drawn]")
    chart.click(position={"x": chart.bounding_box()["width"] * 0.9, "y": 170})
    shows(opened, (rows["month"] == "2026-06").sum())
    opened.goto(opened.url.split("#")[0] + f"#subject={banking['cluster']}")
    opened.click("text=Show on the map")
    expect(opened.locator("#dots")).to_be_in_viewport()
    lit = np.array(opened.evaluate("[...map.lit].map(p => map.onScreen(map.x[p], map.y[p]))"))
    assert len(lit) == 40
    opened.click("#select")
    box = opened.locator("#dots").bounding_box()
    opened.mouse.move(*(lit.min(axis=0) - 3 + [box["x"], box["y"]]))
    opened.mouse.down()
    opened.mouse.move(*(lit.max(axis=0) + 3 + [box["x"], box["y"]]), steps=3)
    opened.mouse.up()
    shows(opened, 40)


def test_a_download_is_masked_and_runs_no_formula(opened, rows):
    opened.click("nav >> text=All texts")
    shows(opened, len(rows))
    with opened.expect_download() as download:
        opened.click("#download")
    table = pd.read_csv(download.value.path())
    assert list(table) == ["Row", "Date", "Text", "Subject", "region", "stars"]
    assert list(table["Text"]) == list(rows["text"].str.replace("jo@example.org", "[e-mail]"))
    assert table["Text"].str.startswith("'=1+1").sum() == 1


def test_categories_keep_their_order_and_show_totals_and_real_differences(opened, rows):
    stars = opened.locator(".cross").nth(1)
    totals = rows["stars"].value_counts().sort_index()
    expect(stars.locator("thead th")).to_have_text([f"{n}{total}" for n, total in totals.items()])
    expect(stars.locator("td", has_text="▲")).to_have_text(["100%\u00a0▲"])


def test_a_phone_in_the_dark_shows_shares_and_chart_values_and_keeps_arabic_in_order(page, out):
    page.set_viewport_size({"width": 390, "height": 800})
    page.emulate_media(color_scheme="dark")
    page.goto((out / "report.html").as_uri())
    page.wait_for_selector("#time [data-drawn]")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(17, 21, 28)"
    expect(page.locator(".amount b").first).to_be_visible()
    page.click("#time .values summary")
    expect(page.locator("#time .values a").first).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    page.fill("#search", ARABIC.split()[0])
    expect(page.locator("#texts td.text div")).to_have_css("direction", "rtl")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_a_pdf_holds_every_subject_with_its_quote(page, tmp_path, messages):
    report = covey.TextClusterer(n_clusters=40).fit(messages).report(messages)
    report.save(tmp_path / "report.html")
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator(".theme .subject").first).to_be_hidden()
    expect(page.locator("#about")).not_to_contain_text("Why this number")
    page.add_style_tag(content="#map { display: none }")

    def squeezed(text):
        return re.sub(r"\W|ff?[il]?|[\ufb00-\ufb04]", "", text)  # a PDF has ligatures

    printed = squeezed(
        "".join(sheet.extract_text() for sheet in PdfReader(io.BytesIO(page.pdf())).pages)
    )
    for cluster in report.content["clusters"]:
        assert squeezed(cluster["name"]) in printed
        assert squeezed(cluster["quote"])[:30] in printed


def test_the_workbook_has_charts_filters_and_typed_cells(out, rows):
    book = openpyxl.load_workbook(out / "results.xlsx")
    assert book.sheetnames == [
        "Summary",
        "Subjects",
        "Trends",
        "Over time",
        "1. By region",
        "2. By stars",
        "Rows",
    ]
    assert len(book["Summary"]._charts) == 2
    assert book["Summary"]["A4"].value in (out.parent / "printed").read_text()
    assert all(
        sheet.freeze_panes == "A2" and sheet.auto_filter.ref for sheet in book.worksheets[1:]
    )
    first, cells = rows.iloc[0], [cell.value for cell in book["Rows"][2][:5]]
    day = datetime.strptime(first["day"], "%d/%m/%Y")
    assert cells == [first["id"], first["text"], day, first["region"], first["stars"]]
    assert {cell.data_type for cell in book["Rows"]["B"]} == {"s"}
    assert book["Rows"].column_dimensions["B"].width > 50
    subjects = pd.read_excel(out / "results.xlsx", "Subjects", index_col="cluster")
    assert subjects["size"].to_dict() == rows["cluster"].value_counts().to_dict()
    assert subjects["share"].sum() == pytest.approx(1)


def test_a_notebook_gets_the_same_figures(out):
    batch = covey.read(out.parent / "feedback.csv", "text", score="stars")
    report = covey.load(out / "model").report(
        batch.texts, dates=batch.dates, score=batch.score.values
    )
    pd.testing.assert_frame_equal(report.trends, pd.read_csv(out / "trends.csv"))
    written = pd.read_csv(out / "clusters.csv")
    np.testing.assert_allclose(report.clusters["score_impact"], written["score_impact"], atol=1e-3)
    assert report.summary[0] in (out.parent / "printed").read_text()


def test_an_update_counts_its_own_rows_and_charts_the_earlier_files_once(page, out, rows, tmp_path):
    july = (
        planted(["football"], 60, seed=3)[0]
        + planted(["space"], 15, seed=4)[0]
        + ["zebra xylophone"] * 5
    )
    pd.DataFrame({"text": july, "day": "2026-07-20"}).to_csv(
        source := tmp_path / "july.csv", index=False
    )
    printed = run("update", out / "model", source, "--out", tmp_path / "once")
    run("update", tmp_path / "once/model", source, "--out", tmp_path / "twice")
    (count,) = pd.read_csv(tmp_path / "once/assignments.csv")["cluster"].value_counts().nlargest(1)
    assert f"{count / 80:.1%} of this batch ({count} of 80)" in printed
    months = [*rows["month"].value_counts().sort_index(), 80]
    for folder in ("once", "twice"):
        page.goto((tmp_path / folder / "report.html").as_uri())
        expect(page.locator("#time .values a")).to_have_text(list(map(str, months)))
    expect(page.locator("#clusters .hint")).to_contain_text("in this file. clusters.csv counts all")
