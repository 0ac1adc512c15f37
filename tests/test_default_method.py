"""What the default method copes with, on the real encoder unless a case needs none."""

import gzip
import json
import logging
import random

import numpy as np
import pytest
from sklearn.metrics import f1_score

import covey
from covey import CoveyError, TextClusterer
from covey.metrics.agreement import label_scores
from covey.model.config import Config
from covey.text.cleaning import own_words
from covey.text.excerpts import excerpts
from tests.support import SUBJECTS, RecordingEncoder, hashing_encoder, planted

SUBJECTS_OF_SAMPLE = ("password_reset", "app_crash", "cancel_membership", "damaged_item")


@pytest.fixture(scope="module")
def tickets(sample):
    by_label = [[r for r in sample if r["label"] == label][:30] for label in SUBJECTS_OF_SAMPLE]
    rows = [row for own in by_label for row in own]
    return [row["message"] for row in rows], [row["label"] for row in rows]


def accuracy(labels, clusters):
    return label_scores(labels, clusters)["acc"]


def blobs(sizes, spread, seed=0):
    generator = np.random.default_rng(seed)
    labels = np.repeat(np.arange(len(sizes)), sizes)
    vectors = generator.normal(size=(len(sizes), 32))[labels]
    vectors += generator.normal(0, spread, vectors.shape)
    return [str(number) for number in range(len(labels))], vectors, labels.astype(str)


def test_tight_uneven_subjects_are_found_with_and_without_k():
    texts, vectors, labels = blobs([900, 400, 150, 60, 30, 20, 20, 20], 0.6)
    assert accuracy(labels, TextClusterer(n_clusters=8).fit_predict(texts, vectors=vectors)) > 0.99
    chosen = TextClusterer().fit(texts, vectors=vectors)
    assert chosen.n_clusters_ == 8 == chosen.k_scores_.set_index("k")["score"].idxmax()


def test_overlapping_subjects_are_parted_as_well_as_by_k_means():
    generator, labels = np.random.default_rng(0), np.repeat([*"abcdefghijkl"], 100)
    topics = dict(zip("abcdefghijkl", generator.dirichlet(np.full(200, 0.2), 12), strict=True))
    words = np.array([f"{a}{b}x" for a in "bcdfghjklmnpqrstvwxz" for b in "bcdfghjklm"])
    texts = [
        " ".join(generator.choice(words, 7, p=0.9 * topics[label] + 0.1 / 200)) for label in labels
    ]
    own, plain = (
        accuracy(labels, TextClusterer(method, 12, encoder=hashing_encoder).fit_predict(texts))
        for method in ("diffusion", "avg-sbert")
    )
    assert own > plain - 0.01
    assert 0.3 < plain < 0.9


def test_a_recut_encodes_nothing(messages):
    encoder = RecordingEncoder()
    model = TextClusterer(n_clusters=40, encoder=encoder).fit(messages)
    finer = model.recut(messages, 60)
    assert (finer.n_clusters_, model.n_clusters_) == (60, 40)
    assert len(encoder.texts) == len(set(encoder.texts))
    assert finer.predict(["a text never seen"])[0] >= 0


@pytest.mark.parametrize("stops", [True, False], ids=["sentences", "run-on"])
def test_documents_that_share_a_long_preamble_cluster_by_what_follows(tickets, stops):
    words = random.Random(0).choices(" ".join(SUBJECTS.values()).split(), k=300)
    preamble = " ".join(word + "." * (stops and n % 12 == 11) for n, word in enumerate(words))
    texts, labels = tickets
    model = TextClusterer(n_clusters=4).fit([f"{preamble} {text}" for text in texts])
    assert accuracy(labels, model.labels_) > 0.85
    assert not set(words) & set(" ".join(model.clusters_["name"]).replace(",", "").split())
    assert model.predict([f"{preamble} I forgot my password"])[0] == np.median(model.labels_[:30])


def test_the_end_of_a_long_document_counts_at_a_bounded_cost(tickets, messages):
    texts, labels = tickets
    generator, filler = random.Random(0), " ".join(SUBJECTS.values()).split()
    long = [
        " ".join(
            generator.choices(filler, k=300) + generator.sample(texts[n // 30 * 30 :][:30], 12)
        )
        for n in range(0, 120, 3)
    ]
    assert accuracy(labels[::3], TextClusterer(n_clusters=4).fit_predict(long)) > 0.9
    book = " ".join(messages) * 20 + " The end."
    assert sum(map(len, excerpts(book))) < 1000
    assert excerpts(book)[-1].endswith("The end.")


def test_signatures_disclaimers_replies_and_markup_drive_neither_clusters_nor_names(tickets):
    texts, labels = tickets
    tails = [
        "\nZephyr Logistics, Harbour Quay\nThis is confidential. Tell us if it is not for you.",
        "\n\nKind regards,\nMarmalade Orchard accounts team",
        "\n\nOn Monday, the helpdesk wrote:\n> Our telescope and rocket club meets at dusk.",
    ]
    dressed = [text + tails[n % 3] for n, text in enumerate(texts)]
    dressed[::4] = [f'<div style="font: serif"><p>{t}</p></div>' for t in texts[::4]]
    model = TextClusterer(n_clusters=4).fit(dressed)
    assert accuracy(labels, model.labels_) > 0.9
    keywords = " ".join(model.clusters_["keywords"]).lower()
    assert not [
        w for w in ("zephyr", "confidential", "marmalade", "rocket", "serif") if w in keywords
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Hello\nThanks!\nThe lamp that you sent me last week is broken.",
        "Hello support team,\nThanks!\nMy card was stolen.\nPlease block it.",
        "Booking problem with flight\nFrom: London\nDate: 3 May\nI was charged twice",
        "Hi there team\n--\nMy card was stolen.",
        "Why does <div> not wrap when a < b && c > d?",
        "> only a quote\n> and nothing else",
        "See https://example.com",
    ],
)
def test_cleaning_keeps_what_a_text_says_for_itself(text):
    assert own_words(text) == text


def test_a_repeated_sentence_that_is_the_subject_stays():
    texts, labels = planted()
    marked = [
        f"{t} It burnt." if label == "cooking" else t
        for t, label in zip(texts, labels, strict=True)
    ]
    model = TextClusterer(encoder=hashing_encoder).fit(marked)
    assert model.model_.method.cleaned(marked) == marked


@pytest.mark.parametrize("copy", ["The goal was late again", "Goal {} was late again"])
def test_a_thousand_copies_are_one_subject_and_do_not_distort_the_rest(copy):
    texts = planted()[0]
    once = TextClusterer(encoder=hashing_encoder).fit([*texts, copy.format(0)])
    copies = [copy.format(number) for number in range(1000)]
    many = TextClusterer(encoder=hashing_encoder).fit(texts + copies)
    assert len(set(many.labels_[90:])) == 1
    assert many.labels_[90] not in many.labels_[:90]
    assert accuracy(once.labels_[:90].astype(str), many.labels_[:90]) == 1
    assert many.clusters_["size"].sum() == 1090
    assert many.assign(planted(seed=1)[0])["novel"].mean() < 0.2


@pytest.mark.parametrize("size", [1, 2, 3, 5, 10, 30, 200])
def test_a_few_texts_get_a_sensible_answer(messages, size):
    model = TextClusterer().fit(messages[:size])
    assert 1 <= model.n_clusters_ <= max(1, min(size // 2, 25))
    assert np.isfinite(model.confidence_).all()
    assert len(model.report(messages[:size]).content["texts"]["text"]) == size


#: Model-written: four messages on each of two subjects, and a word that each name should hold.
LANGUAGES = {
    "de": (
        "Mein Paket ist noch nicht angekommen|Wo bleibt das Paket, das ich bestellt habe?|"
        "Das Paket wurde zu spät geliefert|Die Lieferung der Pakete dauert zu lange|"
        "Ich habe mein Passwort vergessen|Das Passwort lässt sich nicht ändern|"
        "Wie kann ich das Passwort zurücksetzen?|Die Anmeldung mit dem Passwort schlägt fehl",
        ["Paket", "Passwort"],
    ),
    "fr": (
        "L'écran de mon téléphone est cassé|L'écran reste noir après la mise à jour|"
        "Mon écran a des rayures depuis hier|Il faut remplacer l'écran de la tablette|"
        "Je n'ai pas reçu ma facture|La facture de mars est fausse|"
        "Pouvez-vous renvoyer la facture ?|Le montant de ma facture est trop élevé",
        ["écran", "facture"],
    ),
    "ja": (
        "荷物がまだ届きません|荷物の配達が遅れています|注文した荷物はどこにありますか|荷物が違う住所に届きました|"
        "パスワードを忘れました|パスワードを変更できません|パスワードの再設定をお願いします|パスワードが正しくないと表示されます",
        ["荷物", "パスワード"],
    ),
}


@pytest.mark.parametrize("language", LANGUAGES)
def test_another_language_gets_its_encoder_and_real_words(language, tmp_path, caplog):
    texts, words = LANGUAGES[language]
    with caplog.at_level(logging.INFO, "covey"):
        TextClusterer(n_clusters=2).fit(texts.split("|")).save(tmp_path)
    assert f"Language: {language}. Encoder: sentence-transformers/paraphrase-multi" in caplog.text
    model = covey.load(tmp_path)
    assert model.language_ == language
    assert accuracy([*"aaaabbbb"], model.labels_) == 1
    for word, name in zip(words, model.assign(texts.split("|")[::4])["cluster_name"], strict=True):
        assert word in name


def test_chinese_headlines(shared):
    with gzip.open(shared / "headlines_zh.jsonl.gz") as file:
        rows = random.Random(0).sample([json.loads(line) for line in file], 800)
    model = TextClusterer(n_clusters=10).fit([row["text"] for row in rows])
    assert model.language_ == "zh"
    assert accuracy([row["label"] for row in rows], model.labels_) > 0.45
    assert model.clusters_["name"].str.len().between(2, 24).all()


def test_the_language_and_the_effort_can_be_chosen():
    texts = LANGUAGES["de"][0].split("|")
    assert (
        "das"
        in TextClusterer("tfidf", language="EN-gb").fit(texts).model_.method.preprocessing[1].words_
    )
    assert "das" not in TextClusterer("tfidf").fit(texts).model_.method.preprocessing[1].words_
    high = Config(method="avg-sbert", effort="high").new_method()
    assert high.encoding.encoder.endswith("all-mpnet-base-v2")
    for settings in ({"language": "klingonese"}, {"effort": "high", "encoder": "mine"}):
        with pytest.raises(CoveyError, match=r"Unknown language|name no encoder"):
            TextClusterer(**settings).fit(texts)


@pytest.mark.parametrize("k", [None, 12])
def test_examples_and_descriptions_steer_while_other_clusters_are_found(sample, messages, k):
    labels = np.array([row["label"] for row in sample])
    examples = np.full(len(labels), None)
    for label in ("damaged_item", "assembly_help"):
        examples[np.flatnonzero(labels == label)[:5]] = label
    model = TextClusterer(n_clusters=k)
    model.fit(messages, examples=examples, descriptions={"Invoices": "please send me an invoice"})
    names = model.assign(messages)["cluster_name"].to_numpy()
    assert (names[examples != None] == examples[examples != None]).all()  # noqa: E711
    for label, name in (
        ("damaged_item",) * 2,
        ("assembly_help",) * 2,
        ("invoice_request", "Invoices"),
    ):
        assert f1_score(labels == label, names == name) > 0.55
    assert model.n_clusters_ == k or (k is None and model.n_clusters_ >= 8)
    assert "password" in " ".join(names)


def test_a_guided_cluster_takes_only_its_own_subject(sample, messages):
    labels = np.array([row["label"] for row in sample])
    model = TextClusterer().fit(messages, descriptions={"Refunds": "I want my money back"})
    taken = labels[model.assign(messages)["cluster_name"] == "Refunds"]
    assert (taken == "refund_status").mean() > 0.6
    with pytest.raises(CoveyError, match="No text is like 'quantum chromodynamics'"):
        TextClusterer().fit(messages, descriptions={"Physics": "quantum chromodynamics"})


@pytest.mark.parametrize(
    ("settings", "examples", "message"),
    [
        ({"n_clusters": 1}, ["a", "b", None], "names 2 clusters"),
        ({}, [None] * 3, "nothing to steer by"),
        ({"n_clusters": 3}, ["a", "a", "b"], "too few texts"),
        ({}, ["a"], "each of 3 texts"),
        ({"method": "tfidf"}, ["a", None, None], "Only diffusion"),
    ],
)
def test_guidance_that_cannot_be_followed_is_refused(settings, examples, message):
    with pytest.raises(CoveyError, match=message):
        TextClusterer(**settings).fit(["one", "two", "three"], examples=examples)
