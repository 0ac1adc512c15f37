"""Models that a release has saved open in every later one. Never regenerate tests/saved."""

import shutil

import pytest

import covey
from covey.steps.state import State
from tests.support import ROOT, hashing_encoder, planted, read_rows

FOLDERS = sorted((ROOT / "tests/saved").glob("v*/*"))


@pytest.mark.parametrize(
    "folder", FOLDERS, ids=lambda folder: f"{folder.parent.name}-{folder.name}"
)
def test_a_saved_model_gives_the_answers_that_it_gave_then(folder):
    model, rows = covey.load(folder, encoder=hashing_encoder), read_rows(folder / "answers.csv")
    answers = model.assign([row["text"] for row in rows])
    for column in rows[0].keys() - {"text", "confidence"}:
        assert list(answers[column].astype(str)) == [row[column] for row in rows]
    assert list(answers["confidence"]) == pytest.approx(
        [float(r["confidence"]) for r in rows], abs=0.02
    )


@pytest.mark.parametrize(
    ("saved", "stem", "read"),
    [
        ("v1/diffusion", "univers", "=====>"),
        ("v2/diffusion-sampled", "univers", "=====>"),
        ("v3/diffusion", "universiti", " = "),
    ],
)
def test_a_saved_model_reads_texts_as_it_did_then(saved, stem, read, monkeypatch):
    model, seen = covey.load(ROOT / "tests/saved" / saved, encoder="any"), []
    monkeypatch.setattr(
        "covey.representations.encode.encode_pinned",
        lambda _, t, pin: seen.extend(t) or hashing_encoder(t),
    )
    method = model.model_.method
    state = method.place(method.preprocess(State(texts=["university =====> rocket " * 20])))
    assert state.tokens[0][0] == stem
    assert read in seen[0]


@pytest.mark.parametrize("method", ["diffusion", "idrl"])
def test_a_saved_model_keeps_its_edits_and_waiting_texts_and_goes_on(method):
    model = covey.load(ROOT / "tests/saved/v1" / method, encoder=hashing_encoder)
    waiting = model.model_.waiting_texts
    model.partial_fit(planted(["banking"], each=20)[0])
    assert model.clusters_["name"][0] == "Edited"
    assert list(model.predict(waiting)) == [3, 3]


@pytest.mark.parametrize("offset", [8, 10], ids=["flags", "compression"])
def test_damage_to_the_array_files_own_structure_is_named(tmp_path, offset):
    shutil.copytree(ROOT / "tests/saved/v3/diffusion", tmp_path, dirs_exist_ok=True)
    (arrays,) = tmp_path.glob("*.npz")
    content = bytearray(arrays.read_bytes())
    content[content.index(b"PK\x01\x02") + offset] ^= 1
    arrays.write_bytes(content)
    with pytest.raises(covey.CoveyError, match="damaged"):
        covey.load(tmp_path)
