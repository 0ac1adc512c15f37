"""Language codes as people write them, unknown scripts, and labels that fit no text."""

import pytest

from covey import CoveyError, TextClusterer
from covey.cli.main import main
from covey.text.language import checked_language
from covey.text.words import tokenise
from tests.support import hashing_encoder, planted, read_rows, write_rows


@pytest.mark.parametrize(
    ("written", "code"),
    [
        *[("nb", "no"), ("nb_NO", "no"), ("nob", "no"), ("nno", "nn"), ("deu+ENG", "de+en")],
        *[("ger", "de"), ("zh-Hant", "zh"), ("cmn", "zh"), ("fil", "tl"), ("iw", "he")],
    ],
)
def test_a_language_is_known_by_any_of_its_codes(written, code):
    assert checked_language(written) == code


@pytest.mark.parametrize("written", ["zzz", "xx", "german", "", "de+"])
def test_what_is_no_code_is_refused(written):
    with pytest.raises(CoveyError, match="Unknown language"):
        checked_language(written)


def test_nynorsk_has_stop_words():
    assert tokenise(["Eg har ikkje pakken"], False, "nn") == [["pakken"]]


def test_a_script_of_no_known_language_is_clustered():
    tifinagh = {ord("a") + place: 0x2D30 + place for place in range(26)}
    texts = [text.lower().translate(tifinagh) for text in planted()[0]]
    model = TextClusterer(n_clusters=3, encoder=hashing_encoder).fit(texts)
    assert model.language_ == "und"
    assert model.clusters_["size"].tolist() == [30, 30, 30]


def test_labels_only_on_rows_without_text_cost_the_scores_alone(tmp_path, capsys):
    rows = [("text", "label"), *((text, "") for text in planted()[0]), ("", "cooking")]
    file = write_rows(tmp_path / "in.csv", rows)
    options = ["--method", "tfidf", "--label", "label", "--out", str(tmp_path / "out")]
    assert main(["cluster", str(file), *options]) == 0
    assert len(read_rows(tmp_path / "out" / "assignments.csv")) == 91
    assert "No row has both a text and a label" in capsys.readouterr().err
