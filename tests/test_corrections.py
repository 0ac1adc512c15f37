"""Splitting, moving, setting aside, reviewing and undoing, and what outlives updates and refits."""

import copy
import tempfile
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import covey
from covey import CoveyError, TextClusterer
from covey.tracking.privacy import masked_model
from tests.support import SUBJECTS, hashing_encoder, planted

TEXTS, LABELS = planted(SUBJECTS, each=50)
LABEL_OF = dict(zip(TEXTS, LABELS, strict=True))


def about(subject, count=50, seed=0):
    if seed:
        return planted([subject], count, seed)[0]
    return [text for text in TEXTS if LABEL_OF[text] == subject][:count]


def fit(k, texts=TEXTS, parameters=None, **options):
    model = TextClusterer(n_clusters=k, encoder=hashing_encoder, method_params=parameters)
    return model.fit(texts, **options)


def only(clusters):
    (cluster,) = set(clusters.tolist())
    return cluster


def names(model):
    return model.model_.names


@pytest.fixture(scope="module")
def coarse():
    return fit(3)


@pytest.fixture
def model(coarse):
    return copy.copy(coarse)


def mixed(model):
    """Return the cluster that holds two subjects, and those."""
    cluster = int(np.bincount(model.labels_).argmax())
    return cluster, *sorted(set(np.array(LABELS)[model.labels_ == cluster]))


@pytest.mark.parametrize("method", ["diffusion", "tfidf", "idrl"])
def test_a_split_parts_two_subjects_now_and_later_and_moves_nothing_else(method):
    encoder = hashing_encoder if method == "diffusion" else None
    model = TextClusterer(method, 4, encoder=encoder).fit(TEXTS).merge([0, 1])
    cluster, *subjects = mixed(model)
    before = model.labels_
    model.split(cluster, TEXTS)
    assert (model.labels_ == before)[before != cluster].all()
    for subject in subjects:
        assert only(model.predict(about(subject))) == only(model.predict(about(subject, 20, 5)))
    assert {only(model.predict(about(subject))) for subject in subjects} == {cluster, 4}


def test_a_split_of_a_sampled_fit_reaches_the_texts_outside_the_sample():
    model = fit(3, parameters={"sample": 100})
    cluster, *subjects = mixed(model)
    before = model.labels_
    model.split(cluster, TEXTS, into=2)
    assert {only(model.predict(about(s) + about(s, 20, 5))) for s in subjects} == {cluster, 3}
    assert (model.undo().labels_ == before).all()


def test_a_few_texts_found_a_subject_and_the_similar_ones_follow(model):
    cluster, subject, other = mixed(model)
    model.move(about(subject, 4), "Mine")
    followers = (model.labels_ == 3).sum() - 4
    assert followers >= 40
    assert only(model.predict(about(subject, 20, 5))) == 3
    assert only(model.predict(about(other) + about(other, 20, 5))) == cluster
    assert model.edits_ == [
        f"Moved 4 texts to the new subject “Mine”. {followers} similar texts followed."
    ]


def test_a_later_rewording_of_one_moved_text_follows_it(model):
    text, cluster = TEXTS[0], (model.labels_[0] + 1) % 3
    assert list(model.move([text], cluster).predict([f"{text} Please."])) == [cluster]


def test_an_example_that_no_file_has_brought_counts_as_no_row(model):
    model.move(["zebra xylophone"], "Odd")
    assert list(model.clusters_["size"]) == [100, 50, 50, 0]
    assert model.partial_fit(["zebra xylophone"] * 2).clusters_["size"][3] == 2


def test_a_subject_that_is_set_aside_keeps_its_rows_and_hides_no_novel_text(model):
    before = model.labels_
    for cluster in range(3):
        model.set_aside(cluster)
    assert (model.labels_ == before).all()
    assert set(model.clusters_["theme"]) == {""}
    assert model.assign(["zebra xylophone quartz"])["novel"].all()
    assert list(model.set_aside(1, False).clusters_["aside"]) == [True, False, True]


def test_edits_outlive_a_refit_on_other_texts(model):
    cluster, subject, _ = mixed(model)
    model.split(cluster, TEXTS).set_aside(1).set_theme([2, 3], "Ours")
    model.move(stray := about(subject, 1), 2)
    texts = planted(SUBJECTS, each=40, seed=8)[0]
    refit = fit(2, texts, inherit=model)
    assert names(refit) == names(model)
    assert (refit.labels_ == model.predict(texts)).mean() > 0.9
    assert list(refit.predict(stray)) == [2]
    assert list(refit.clusters_["aside"]) == [False, True, False, False]
    assert list(refit.clusters_["theme"][2:]) == ["Ours", "Ours"]


def test_a_guided_split_outlives_a_refit_without_the_guide(model):
    _, *subjects = mixed(model)
    guide = {text: subject for subject in subjects for text in about(subject, 5)}
    guided = fit(4, examples=list(map(guide.get, TEXTS)), inherit=model)
    refit = fit(3, inherit=guided)
    assert [names(refit)[only(refit.predict(about(s)))] for s in subjects] == subjects


def test_guiding_a_few_rows_to_an_existing_name_moves_only_those(model):
    model.rename(0, "Big").rename(1, "One").rename(2, "Two")
    rows = np.flatnonzero(model.labels_ == 2)[:8]
    refit = fit(3, examples=["one" if r in rows else None for r in range(200)], inherit=model)
    assert [name.casefold() for name in names(refit).values()] == ["big", "one", "two"]
    assert list(np.flatnonzero(refit.labels_ != model.labels_)) == list(rows)


def by_labels(left, right):
    assert 0 < len(left) <= 5 >= len(right) > 0
    first, second = (Counter(map(LABEL_OF.get, side)).most_common(1) for side in (left, right))
    return first[0][0] == second[0][0]


@pytest.mark.parametrize("k", [2, 12])
def test_a_review_finds_the_reviewers_subjects_and_asks_nothing_twice(k):
    asked = []
    model = fit(k).review(TEXTS, lambda *sides: asked.append(sides) or by_labels(*sides))
    assert len(set(zip(model.labels_, LABELS, strict=True))) == model.n_clusters_ == 4
    assert len({str(sides) for sides in asked}) == len(asked) < 50
    model.review(TEXTS, lambda *sides: pytest.fail("asked again"))


def test_a_review_shows_the_texts_as_they_were_given():
    texts, shown = [f" {text}\u2019\n" for text in TEXTS], []
    fit(6, texts).review(texts, lambda left, right: shown.extend(left + right), limit=1)
    assert shown
    assert set(shown) <= set(texts)


def test_a_review_keeps_to_its_limit_and_keeps_the_answers_before_an_error():
    model, answers = fit(12), iter([True, True])
    assert len(copy.copy(model).review(TEXTS, by_labels, limit=3).edits_) == 3
    with pytest.raises(CoveyError):
        model.review(TEXTS, lambda *_: next(answers, None) or model.rename(99, "x"))
    assert model.n_clusters_ < 12


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda model: model.split(9, TEXTS), "no cluster 9"),
        (lambda model: model.split(0, TEXTS, into=1), "two or more"),
        (lambda model: model.split(0, TEXTS, into=101), "too few"),
        (lambda model: model.move(TEXTS[:1], 9), "no cluster 9"),
        (lambda model: model.move([""], "x"), "no usable text"),
        (lambda model: model.move(TEXTS[0], "x"), "list of texts"),
        (lambda model: model.rename_theme("none", "x"), "no theme"),
        (lambda model: model.review(["unknown"], by_labels), "fitted or updated on"),
        (lambda model: model.undo(), "no edit to undo"),
    ],
)
def test_a_wrong_edit_is_refused(model, edit, message):
    with pytest.raises(CoveyError, match=message):
        edit(model)


def test_an_undo_after_an_update_puts_the_later_texts_where_they_would_be(model):
    later = planted(SUBJECTS, each=5, seed=3)[0]
    expected = model.predict(later)
    model.merge([1, 2]).split(0, TEXTS).partial_fit(later).undo().undo()
    assert (model.labels_ == expected).all()
    assert list(model.clusters_["size"]) == [110, 55, 55]


def test_what_goes_to_mlflow_is_masked_in_the_history_and_the_recent_texts_too(tmp_path):
    model = fit(None).partial_fit(secret := ["write to jo@example.org"])
    model.move(secret, "jo@example.org").rename(model.n_clusters_ - 1, "Mail")
    TextClusterer.around(masked_model(model.model_)).save(tmp_path)
    assert "jo@example" not in (tmp_path / "model.json").read_text()


POOL = [*TEXTS, *planted(SUBJECTS, each=10, seed=9)[0], *(f"zebra quartz {n}" for n in range(9))]
EDITS = ["rename", "merge", "split", "move", "found", "aside", "theme"]
STEPS = st.tuples(st.sampled_from([*EDITS, "update", "refit", "save", "undo"]), st.integers(0, 999))


def snapshot(model):
    return model.clusters_.to_dict("list"), model.assign(POOL).to_dict("list")


class Life:
    """Applies random steps to a model, and notes what they promise."""

    def __init__(self, model):
        self.model, self.rows = model, dict(enumerate(TEXTS))
        self.promised, self.earlier, self.retired = {"name": {}, "aside": {}, "text": {}}, [], set()

    def edit(self, kind, random, name):
        model, promised = self.model, self.promised
        first, second = (int(n) for n in random.choice(list(names(model)), 2))
        texts = list(random.choice(POOL, 3))
        if kind == "rename":
            model.rename(first, name)
            promised["name"][first] = name
        elif kind == "merge":
            model.merge([first, second])
            promised["text"] = {t: first if n == second else n for t, n in promised["text"].items()}
        elif kind == "split":
            model.split(first, list(self.rows.values()))
            promised["text"] = {t: int(model.predict([t])[0]) for t in promised["text"]}
        elif kind in ("move", "found"):
            model.move(texts, first if kind == "move" else name)
            target = first if kind == "move" else max(names(model))
            promised["text"] |= dict.fromkeys(texts, target)
        elif kind == "aside":
            model.set_aside(first)
            promised["aside"][first] = True
        else:
            model.set_theme([first, second], name)
        for column in ("name", "aside"):
            promised[column] = {n: v for n, v in promised[column].items() if n in names(model)}

    def step(self, kind, seed, name):
        random, before = np.random.default_rng(seed), set(names(self.model))
        if kind in EDITS:
            earlier = copy.deepcopy(self.promised), snapshot(self.model), len(self.rows)
            try:
                self.edit(kind, random, name)
                self.earlier.append(earlier)
            except CoveyError as error:
                if not any(cause in str(error) for cause in ("two different", "too few")):
                    raise
        elif kind == "undo" and self.earlier:
            self.promised, shot, rows = self.earlier.pop()
            self.model.undo()
            assert rows != len(self.rows) or snapshot(self.model) == shot
        elif kind == "update":
            batch = {n: self.rows[n] for n in random.choice(list(self.rows), 10).tolist()}
            batch |= enumerate(random.choice(POOL, 20).tolist(), len(self.rows))
            self.model.partial_fit(list(batch.values()), ids=[f"T{n}" for n in batch])
            self.rows |= batch
        elif kind == "refit":
            ids = [f"T{n}" for n in self.rows]
            self.model = fit(2 + seed % 4, self.rows.values(), ids=ids, inherit=self.model)
            self.earlier = []
        elif kind == "save":
            with tempfile.TemporaryDirectory() as folder:
                self.model.save(folder)
                self.model = covey.load(folder, encoder=hashing_encoder)
        after = set(names(self.model))
        assert kind == "undo" or not (after - before) & self.retired
        self.retired |= before - after

    def check(self):
        table, texts = self.model.clusters_.set_index("cluster"), self.promised["text"]
        for column in ("name", "aside"):
            assert {n: table[column][n] for n in self.promised[column]} == self.promised[column]
        assert list(self.model.predict(list(texts))) == list(texts.values())
        counts = pd.Series(self.model.predict(list(self.rows.values()))).value_counts()
        assert counts.to_dict() == table["size"][table["size"] > 0].to_dict()


@settings(max_examples=30)
@given(st.lists(STEPS, min_size=4, max_size=12))
def test_no_edit_is_lost_no_id_is_reused_and_every_row_counts_once(steps):
    life = Life(fit(3, ids=[f"T{n}" for n in range(len(TEXTS))]))
    for number, (kind, seed) in enumerate(steps):
        life.step(kind, seed, f"Name {number}")
        life.check()
