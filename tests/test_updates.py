"""Updates that overlap, flood, bring many subjects, or go on for long."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_mutual_info_score

import covey
from covey import TextClusterer
from covey.model.ledger import Ledger
from tests.support import hashing_encoder, planted

TEXTS, LABELS = planted(each=60)


@pytest.fixture
def model():
    return TextClusterer(n_clusters=3, encoder=hashing_encoder).fit(TEXTS)


def ledger(texts, ids=None, days=None):
    digests, places = np.unique(np.array(list(map(ord, texts)), np.uint64), return_inverse=True)
    dates = days and pd.Series(pd.to_datetime(days, unit="D"))
    return Ledger.of(digests, places, ids, dates)


@pytest.mark.parametrize(
    ("earlier", "later", "known"),
    [
        (ledger("abc", [7, 8, 9]), ledger("cca", [9, 10, 11]), [1, 0, 0]),
        (ledger("abc", [7, 8, 9], [1, 1, 1]), ledger("c", [9], [5]), [1]),
        (ledger("abc", [1, 2, 3]), ledger("abcd", [1, 2, 3, 4]), [1, 1, 1, 0]),
        (ledger("abc", [1, 2, 3]), ledger("xby", [1, 2, 3]), [0, 0, 0]),
        (ledger("abb", None, [1, 2, 2]), ledger("bbba", None, [2, 2, 2, 3]), [1, 1, 0, 0]),
        (ledger("abc", [1, 2, 3], [1, 2, 2]), ledger("bcd", [1, 2, 3], [2, 2, 3]), [1, 1, 0]),
        (ledger("abc", None, [1, 1, 1]), ledger("axy", None, [1, 1, 1]), [0, 0, 0]),
        (Ledger(), ledger("a", [7], [1]), [0]),
    ],
    ids=[
        *("the same words in a new ticket", "a date that moved", "row numbers that go on"),
        *("row numbers that start again", "dates", "renumbered", "thanks twice in a day", "none"),
    ],
)
def test_a_row_is_known_by_its_text_with_its_id_or_date(earlier, later, known):
    assert later.is_in(earlier).tolist() == list(map(bool, known))


def test_the_same_texts_under_other_ids_count_again(model):
    for ids in (["a", "b"], ["b", "c"], ["d", "e"]):
        model.partial_fit([TEXTS[0]] * 2, ids=ids)
    assert model.clusters_["size"].sum() == 180 + 5


def test_a_flood_of_one_text_becomes_one_subject_once(model):
    flood = ["the website shows a blank page"] * 200
    assert model.partial_fit(flood).changes_.iloc[:, [0, 2]].to_numpy().tolist() == [[3, "new"]]
    model.partial_fit(flood + TEXTS[:5])
    assert list(model.clusters_["size"][3:]) == [400]


def test_random_batches_raise_no_alarm(model):
    pool, random = planted(each=400, seed=1)[0], np.random.default_rng(0)
    alarms = [len(model.partial_fit(random.choice(pool, 60)).changes_) > 0 for _ in range(20)]
    assert sum(alarms) <= 2


def test_a_large_batch_on_two_new_subjects_founds_both():
    model = TextClusterer(n_clusters=2, encoder=hashing_encoder).fit(TEXTS[:120])
    texts, labels = planted(["space", "banking"], each=110, seed=2)
    model.partial_fit(texts)
    assert len(set(zip(model.labels_, labels, strict=True))) == len(set(model.labels_)) == 2


def test_a_model_that_has_grown_regroups_but_keeps_ids_names_and_edited_subjects(messages):
    model = TextClusterer().fit(messages[:120]).rename(0, "Mine")
    first, mine = dict(model.model_.names), np.array(messages[:120])[model.labels_ == 0]
    changes = pd.concat(
        [model.partial_fit(batch).changes_ for batch in np.array_split(messages[120:], 12)]
    )
    assert "split" in set(changes["change"])
    assert model.model_.names.items() > first.items()
    assert set(model.predict(mine)) == {0}
    assert model.clusters_["size"].sum() == len(messages)


def test_a_batch_on_twenty_new_subjects_is_grouped_like_a_fit(shared, messages):
    batch = covey.read(shared.parent / "cases/many-new-subjects.csv.gz", label="label")
    model = TextClusterer().fit(messages).partial_fit(batch.texts)
    assert adjusted_mutual_info_score(batch.labels, model.labels_) > 0.7
