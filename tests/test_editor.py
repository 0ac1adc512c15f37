"""`covey open`, as a real server and in a real browser."""

import shutil
import subprocess
import sys
from contextlib import contextmanager
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

import covey
from covey.cli.main import main
from tests.support import SUBJECTS, planted, read_rows, write_rows

TEXTS = planted(SUBJECTS, each=40)[0]
MARKUP = '<img src=x onerror="alert(1)">'


@pytest.fixture(scope="module")
def results(tmp_path_factory, word_vectors):
    folder = tmp_path_factory.mktemp("results")
    source = write_rows(folder / "in.csv", [["text"], *zip(TEXTS)])
    options = ["--k", "3", "--method", "avg-glove", "--out", str(folder / "out")]
    assert main(["cluster", str(source), *options]) == 0
    return folder / "out"


@pytest.fixture
def out(results, tmp_path):
    return shutil.copytree(results, tmp_path / "out")


@contextmanager
def served(folder):
    command = [sys.executable, "-m", "covey", "open", folder, "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().split()[-1], server
        finally:
            server.terminate()


@pytest.fixture
def tab(browser):
    context, faults = browser.new_context(), []
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("dialog", lambda dialog: faults.append(dialog))
    yield context.new_page
    context.close()
    assert faults == []


def press(page, label, notice):
    page.get_by_role("button", name=label, exact=True).click()
    expect(page.locator("#notice")).to_contain_text(notice, timeout=30_000)


def rename(page, name):
    page.get_by_label("Name", exact=True).fill(name)
    press(page, "Rename", name)


def test_a_person_splits_moves_renames_answers_undoes_and_restarts(out, tab):
    page = tab()
    with served(out) as (address, server):
        page.goto(f"{address}#subject=0")
        press(page, "Split", "Split cluster 0")
        expect(page.locator("#found")).to_contain_text("40 texts")
        rename(page, MARKUP)
        expect(page.locator("#reading-title")).to_have_text(MARKUP)
        page.locator("#texts .tick").first.check()
        page.get_by_label("Subject, new or not").fill("Odd one")
        press(page, "Move ticked texts", "Moved 1 text to the new subject “Odd one”")
        press(page, "Undo", "Undone: Moved 1 text")
        page.get_by_role("link", name="Answer questions").click()
        expect(page.locator(".sides li")).to_have_count(10)
        page.keyboard.press("n")
        expect(page.locator("#review .hint")).to_contain_text("Question 2.")
        page.locator("#review").get_by_role("link", name="Overview").click()
        expect(page.locator("#clusters")).to_contain_text(MARKUP)
        server.kill()
    edits = covey.load(out / "model").edits_
    assert [len(edits), (out / "OUT-OF-DATE.txt").exists()] == [3, True]
    with served(out) as (address, _):
        page.goto(address)
        press(page, "Undo", f"Undone: {edits[-1]}")
        expect(page.locator("#clusters .subject")).to_have_count(4)
    assert read_rows(out / "clusters.csv")[0]["name"] == MARKUP
    assert not (out / "OUT-OF-DATE.txt").exists()


def test_two_tabs_and_a_command_keep_each_others_edits(out, tab):
    with served(out) as (address, _):
        first, second = tab(), tab()
        first.goto(f"{address}#subject=0")
        second.goto(f"{address}#subject=1")
        rename(first, "First")
        assert main(["rename", str(out / "model"), "2", "Third"]) == 0
        rename(second, "Second")
        press(first, "Undo", "edited elsewhere")
        first.locator("#search").fill("mortgage")
        first.get_by_role("button", name="Search by meaning").click()
        expect(first.locator("#found")).to_contain_text("40 texts")  # only some have the word
    assert list(covey.load(out / "model").clusters_["name"]) == ["First", "Second", "Third"]


def test_only_the_page_with_the_token_gets_in(out):
    with served(out) as (address, _):
        url = urlsplit(address)

        def status(method, path, **headers):
            connection = HTTPConnection(url.netloc)
            body = '{"kind": "rename", "cluster": 0, "name": "Mine"}' if method == "POST" else None
            connection.request(method, path, body, {"Content-Type": "application/json"} | headers)
            with connection.getresponse() as response:
                return response.status

        assert url.hostname == "127.0.0.1"
        assert status("GET", url.path) == 200
        assert status("GET", "/") == status("GET", "/wrong/") == 403
        assert status("GET", url.path, Host=f"example.org:{url.port}") == 403
        assert status("POST", f"{url.path}edit") == 403
        assert status("POST", f"{url.path}edit", Origin="http://127.0.0.1:1") == 403
        assert covey.load(out / "model").edits_ == []
        assert status("POST", f"{url.path}edit", Origin=f"http://{url.netloc}") == 200
