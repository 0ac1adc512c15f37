"""A model that goes on: assigning, updating, editing and refitting."""

import copy

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import covey
from covey import CoveyError, TextClusterer
from tests.support import hashing_encoder, planted

TEXTS, LABELS = planted(each=60)
BANKING = planted(["banking"], each=30, seed=7)[0]


@pytest.fixture(scope="module")
def fitted():
    return TextClusterer(n_clusters=3, encoder=hashing_encoder).fit(TEXTS)


@pytest.fixture
def model(fitted):
    return copy.copy(fitted)


def names(model):
    return dict(zip(model.clusters_["cluster"], model.clusters_["name"], strict=True))


def cluster_of(model, subject):
    return int(model.predict(planted([subject], each=1, seed=99)[0])[0])


def test_an_unknown_subject_is_novel_and_still_gets_its_nearest_cluster(model):
    known, unknown = model.assign(planted(seed=1)[0]), model.assign(BANKING)
    assert known["novel"].mean() < 0.15
    assert unknown["novel"].all()
    assert set(unknown["cluster"]) <= {0, 1, 2}
    assert unknown["confidence"].mean() < known["confidence"].mean()


def test_surer_texts_are_right_more_often(sample, messages):
    labels = np.array([row["label"] for row in sample])
    model = TextClusterer(n_clusters=12).fit(messages[::2])
    usual = [
        max(set(own := list(labels[::2][model.labels_ == n])), key=own.count) for n in range(12)
    ]
    answers = model.assign(messages[1::2])
    right = np.array(usual)[answers["cluster"]] == labels[1::2]
    sure = answers["confidence"] > answers["confidence"].median()
    assert right[sure].mean() > right[~sure].mean() + 0.15


@pytest.mark.parametrize("method", ["diffusion", "avg-sbert", "idrl"])
def test_an_update_keeps_ids_and_names_and_finds_the_new_subject(method, tmp_path):
    encoder = None if method == "idrl" else hashing_encoder
    model = TextClusterer(method, 3, encoder=encoder).fit(TEXTS)
    before, labels = names(model), model.labels_
    model.partial_fit(BANKING + planted(each=5, seed=2)[0]).save(tmp_path)
    for after in (model, covey.load(tmp_path, encoder=encoder)):
        assert names(after).items() > before.items()
        assert list(after.labels_[:30]) == [3] * 30
        assert (after.predict(TEXTS) == labels).all()
        assert list(after.clusters_["size"]) == [65, 65, 65, 30]
        assert after.changes_[["cluster", "change"]].to_numpy().tolist() == [[3, "new"]]
        assert cluster_of(after, "banking") == 3
    if method == "idrl":
        assert {"loan", "oven"} < set(model.model_.method.representation[0].words_)


def test_novel_texts_wait_through_a_save_until_they_hang_together(model, tmp_path):
    model.partial_fit(BANKING[:3]).save(tmp_path)
    assert model.n_clusters_ == 3
    assert model.assign(BANKING[:3])["novel"].all()
    later = covey.load(tmp_path, encoder=hashing_encoder).partial_fit(BANKING[3:15])
    answers = later.assign(BANKING[:3])
    assert (list(answers["cluster"]), answers["novel"].any()) == ([3, 3, 3], False)


def test_a_batch_counts_once_but_a_repeated_text_counts_again(model):
    batch = planted(each=4, seed=3)[0]
    once = model.partial_fit(batch).clusters_
    assert model.partial_fit(batch[::-1]).clusters_.equals(once)
    assert model.partial_fit(batch[:1]).clusters_["size"].sum() == once["size"].sum() + 1


def test_a_refit_that_holds_a_batch_does_not_count_it_again(model):
    refit = TextClusterer(encoder=hashing_encoder).fit(
        TEXTS + BANKING, inherit=model.partial_fit(BANKING)
    )
    assert refit.partial_fit(BANKING).clusters_["size"].sum() == 210


def test_an_update_reports_growing_and_fading_clusters(model):
    batch = planted(["space"], 60, seed=4)[0] + planted(["cooking"], 25, seed=4)[0]
    changes = model.partial_fit(batch).changes_
    assert dict(zip(changes["change"], changes["cluster"], strict=True)) == {
        "growing": cluster_of(model, "space"),
        "fading": cluster_of(model, "football"),
    }


def test_a_method_that_cannot_update_says_so():
    with pytest.raises(CoveyError, match="tfidf cannot update"):
        TextClusterer("tfidf", 3).fit(TEXTS).partial_fit(BANKING)


def test_edits_survive_updates_and_refits_and_an_id_is_never_reused(model):
    cooking, football, space = (cluster_of(model, name) for name in dict.fromkeys(LABELS))
    model.rename(cooking, "Kitchen").merge([football, space], "Out of doors")
    model.partial_fit(BANKING)
    refit = TextClusterer(n_clusters=4, encoder=hashing_encoder)
    refit.fit(planted(seed=5)[0] + BANKING, inherit=model)
    for edited in (model, refit):
        assert names(edited) == {cooking: "Kitchen", football: "Out of doors", 3: names(model)[3]}
        assert cluster_of(edited, "space") == football


def test_a_refit_reports_splits_and_merges(model):
    coarse = TextClusterer(n_clusters=2, encoder=hashing_encoder).fit(TEXTS, inherit=model)
    assert list(coarse.changes_["change"]) == ["merged"]
    assert names(coarse).items() < names(model).items()
    fine = TextClusterer(n_clusters=3, encoder=hashing_encoder).fit(TEXTS, inherit=coarse)
    assert list(fine.changes_["change"]) == ["split"]
    assert set(names(fine)) == {*names(coarse), 3}


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda model: model.rename(7, "x"), "no cluster 7"),
        (lambda model: model.rename(0, " "), "empty"),
        (lambda model: model.rename(0, names(model)[1].upper()), "already called"),
        (lambda model: model.merge([1, 1]), "two different"),
    ],
)
def test_a_wrong_edit_is_refused(model, edit, message):
    with pytest.raises(CoveyError, match=message):
        edit(model)


POOL = [*TEXTS[:5], *BANKING, *planted(each=3, seed=6)[0], "?!", None]


@given(st.lists(st.lists(st.sampled_from(POOL), min_size=1, max_size=25), max_size=4))
def test_every_row_of_any_updates_is_accounted_for(fitted, batches):
    model, rows = copy.copy(fitted), len(TEXTS)
    for number, batch in enumerate(batches):
        before = names(model)
        model.partial_fit([*batch, TEXTS[0]], source=str(number))
        rows += 1 + sum(map(bool, batch))
        assert names(model).items() >= before.items()
        assert (model.predict(batch) == model.labels_[:-1]).all()
    assert model.clusters_["size"].sum() == rows
