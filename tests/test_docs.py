"""The docs' examples run, their links lead somewhere, and their lists are whole."""

import re
import shutil

import pytest

from covey.cli.arguments import build_parser
from covey.methods.registry import METHODS, defaults_of
from tests.support import ROOT

PAGES = {path.name: path for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}


@pytest.mark.parametrize(
    "name", [n for n, page in PAGES.items() if "```python" in page.read_text()]
)
def test_the_python_examples_run(name, tmp_path, monkeypatch):
    (tmp_path / "data").mkdir()
    shutil.copy(ROOT / "data/sample.csv", tmp_path / "data")
    monkeypatch.chdir(tmp_path)
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", PAGES[name].read_text(), re.DOTALL)), names)
    assert names["model"].clusters_["size"].sum() == 500


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_to_files_and_no_table_is_empty(name):
    text = PAGES[name].read_text()
    for target in re.findall(r"\]\(([\w./-]+)[#)]", text):
        assert (PAGES[name].parent / target).exists()
    assert "-->\n<!-- end" not in text


def test_every_option_and_parameter_is_listed():
    commands = build_parser()._subparsers._group_actions[0].choices.values()
    options = {option for own in commands for option in re.findall(r"--[\w-]+", own.format_usage())}
    assert not [option for option in options if option not in PAGES["cli.md"].read_text()]
    for method in METHODS:
        row = re.search(rf"^\| `{method}` .*", PAGES["methods.md"].read_text(), re.MULTILINE)[0]
        assert re.findall(r"`(\w+)`", row.rsplit("|", 2)[1]) == list(defaults_of(method))
