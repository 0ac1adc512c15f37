"""Models that a release has saved open in every later one. Never regenerate tests/saved."""

import pytest

import covey
from tests.support import ROOT, hashing_encoder, planted, read_rows

FOLDERS = sorted((ROOT / "tests/saved").glob("v*/*"))


@pytest.mark.parametrize(
    "folder", FOLDERS, ids=lambda folder: f"{folder.parent.name}-{folder.name}"
)
def test_a_saved_model_gives_the_answers_that_it_gave_then(folder):
    model, rows = covey.load(folder, encoder=hashing_encoder), read_rows(folder / "answers.csv")
    answers = model.assign([row["text"] for row in rows])
    for column in ("cluster", "cluster_name", "novel"):
        assert list(answers[column].astype(str)) == [row[column] for row in rows]
    assert list(answers["confidence"]) == pytest.approx(
        [float(r["confidence"]) for r in rows], abs=0.02
    )


@pytest.mark.parametrize("method", ["diffusion", "idrl"])
def test_a_saved_model_keeps_its_edits_and_waiting_texts_and_goes_on(method):
    model = covey.load(ROOT / "tests/saved/v1" / method, encoder=hashing_encoder)
    waiting = model.fitted_.waiting
    model.partial_fit(planted(["banking"], each=20)[0])
    assert model.clusters_["name"][0] == "Edited"
    assert list(model.predict(waiting)) == [3, 3]
