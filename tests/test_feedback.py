"""What real feedback brings: two levels, non-answers, repeats, several subjects, who and where."""

import pandas as pd
import pytest

import covey
from covey import CoveyError, TextClusterer
from covey.cli.main import main
from covey.metrics.agreement import label_scores
from covey.text.bylines import without_copyright
from tests.support import read_rows, write_rows

SUBJECTS = ("password_reset", "app_crash", "cancel_membership", "double_charge")
NON_ANSWERS = ["Nothing", "N/A", "n.a.", "-", "xxx", "Nichts", "I really don't know.", "Hello!"]
TWO = "The app crashes whenever I open it. Also, I forgot my password and need a reset link."


@pytest.fixture(scope="module")
def tickets(sample):
    table = pd.DataFrame(sample)
    rows = table[table["label"].isin(SUBJECTS)].groupby("label").head(30)
    return list(rows["message"]), list(rows["label"])


@pytest.fixture(scope="module")
def model(messages):
    return TextClusterer().fit(messages)


def ami(labels, clusters):
    return label_scores(labels, clusters)["ami"]


def test_subjects_are_gathered_into_a_few_named_themes(model, messages, sample):
    clusters = model.clusters_
    assert 3 <= clusters["theme"].nunique() <= len(clusters) / 2
    assert set(clusters["theme"]) == set(model.hierarchy_["name"])
    assert list(model.assign(messages)["theme"]) == list(clusters["theme"][model.labels_])
    usual = (
        pd.Series(model.labels_)
        .groupby([row["label"] for row in sample])
        .agg(lambda ids: ids.mode()[0])
    )
    assert usual[["damaged_item", "assembly_help", "late_delivery"]].nunique() == 3


def test_a_small_file_has_one_level_unless_themes_are_asked_for(tickets):
    texts, _ = tickets
    clusters = TextClusterer().fit(texts).rename(0, "Mine").clusters_
    assert list(clusters["theme"]) == list(clusters["name"])
    assert TextClusterer(n_clusters=4, n_themes=2).fit(texts).clusters_["theme"].nunique() == 2
    with pytest.raises(CoveyError, match="too few clusters for 5 themes"):
        TextClusterer(n_clusters=4, n_themes=5).fit(texts)


def test_a_few_texts_on_one_subject_are_one_cluster():
    faults = ["is slow", "drops out", "is down again", "wants a password", "is weak upstairs"]
    texts = [f"{place} wifi {fault}" for place in ("The", "Our office") for fault in faults]
    assert TextClusterer().fit(texts).n_clusters_ == 1


@pytest.mark.parametrize("k", [None, 4])
def test_non_answers_are_set_aside_and_real_complaints_are_not(tickets, k, tmp_path):
    texts = [*NON_ANSWERS, "Nothing works", "Good", "I can't get in", *tickets[0]]
    TextClusterer(n_clusters=k).fit(texts).save(tmp_path)
    model = covey.load(tmp_path)
    aside = model.clusters_.query("aside")
    assert aside[["name", "size", "theme"]].to_numpy().tolist() == [["No subject", 8, ""]]
    assert set(model.labels_[:8]) == set(aside["cluster"])
    assert model.n_clusters_ == 5 or k is None
    new = model.assign(["no comment", "Nothing to add, really"])
    assert new[["cluster_name", "novel"]].to_numpy().tolist() == [["No subject", False]] * 2
    assert model.partial_fit(["none"] * 200).changes_.empty


def test_a_much_repeated_text_is_its_own_subject_and_moves_no_other(tickets):
    texts, _ = tickets
    flooded = TextClusterer().fit([*texts, *["The warehouse roof is leaking"] * 3000])
    assert flooded.clusters_["size"][0] == 3000
    assert "roof" in flooded.clusters_["name"][0]
    assert ami(list(map(str, TextClusterer().fit_predict(texts))), flooded.labels_[:120]) > 0.99
    assert flooded.predict(["the warehouse roof leaks!"])[0] == 0


def test_a_text_can_raise_a_second_subject_which_follows_edits_and_counts_once(tickets, tmp_path):
    texts = [TWO, TWO, *tickets[0]]
    TextClusterer(n_clusters=4).fit(texts).save(tmp_path)
    model = covey.load(tmp_path)
    subjects = model.predict(["The app keeps crashing", "I need to reset my password"])
    for text in (TWO, f"{TWO} Thanks."):  # one that was fitted, and a new one
        row = model.assign([text]).iloc[0]
        assert {row["cluster"], int(row["other_clusters"])} == set(subjects)
    other = int(model.assign([TWO])["other_clusters"][0])
    table = model.rename(other, "Second").clusters_
    assert model.assign([TWO])["other_cluster_names"][0] == "Second"
    assert 2 <= table["mentions"][other] - table["size"][other] <= table["mentions"].sum() - 122 < 9
    assert model.merge(list(subjects)).assign([TWO])["other_clusters"][0] == ""


def test_an_ignored_column_does_not_shape_the_clusters(tickets, tmp_path):
    texts, labels = tickets
    brands = ["Tropical Parrot Airways cabin crew", "Granite Mountain Bank mortgage desk"] * 60
    signed = [f"{brand} {text[:60]} {brand}" for brand, text in zip(brands, texts, strict=True)]
    file = write_rows(tmp_path / "a.csv", [["text", "brand"], *zip(signed, brands, strict=True)])
    scores = []
    for options in ([], ["--ignore", "brand"]):
        out = ["--out", str(tmp_path / "out"), "--k", "4"]
        assert main(["cluster", str(file), "--text", "text", *out, *options]) == 0
        clusters = pd.Series([r["cluster"] for r in read_rows(tmp_path / "out/assignments.csv")])
        scores += [ami(known, clusters.astype(int).to_numpy()) for known in (brands, labels)]
    assert scores[0] > 0.5 > 0.05 > scores[2]
    assert scores[3] > scores[1] + 0.2
    described = pd.read_csv(tmp_path / "out/clusters.csv")
    assert not (described["name"] + described["keywords"]).str.contains("Granite|Parrot").any()
    for says_nothing in (["same"] * 120, range(120)):
        model = TextClusterer(n_clusters=4).fit(texts, ignore=says_nothing)
        assert ami(labels, model.labels_) > 0.8
    with pytest.raises(CoveyError, match="a value for each of 120"):
        TextClusterer().fit(texts, ignore=brands[:5])
    with pytest.raises(CoveyError, match="Only diffusion can ignore"):
        TextClusterer("tfidf").fit(texts, ignore={"brand": brands})


def test_handles_and_copyright_lines_change_no_cluster(tickets):
    texts, _ = tickets
    dressed = [
        f"@Brand{n % 3}Help {text.rstrip('.')}. © 20{n % 9}0 Press {n}"
        for n, text in enumerate(texts)
    ]
    model, plain = TextClusterer(n_clusters=4).fit(dressed), TextClusterer(n_clusters=4).fit(texts)
    assert ami(list(map(str, plain.labels_)), model.labels_) > 0.9
    assert not model.clusters_["keywords"].str.contains("Brand|Press").any()
    assert without_copyright(question := "May I print © 2020 on my own photos?") == question


def test_a_small_minority_language_is_grouped_by_subject(tickets):
    german = [
        "Ich habe mein Passwort vergessen und kann es nicht zurücksetzen",
        "Die App stürzt jedes Mal ab, wenn ich sie auf dem Handy öffne",
        "Ich möchte meine Mitgliedschaft zum Ende des Monats kündigen",
        "Meine Karte wurde für dieselbe Bestellung zweimal belastet",
    ]
    texts, labels = tickets
    model = TextClusterer(n_clusters=4).fit([*texts, *german])
    usual = pd.Series(model.labels_[:120]).groupby(labels).agg(lambda ids: ids.mode()[0])
    assert model.language_ == "en+de"
    assert list(model.labels_[120:]) == list(usual[list(SUBJECTS)])


def test_texts_of_emoji_alone_are_grouped_by_what_they_show():
    kinds = ["😀😃😄😁", "🍕🍔🍟🌭", "🚗🚕🚌🚓"]
    texts = [a + b for kind in kinds for a in kind for b in kind]
    labels = [kind for kind in kinds for _ in range(16)]
    assert ami(labels, TextClusterer(n_clusters=3).fit_predict(texts)) > 0.9
