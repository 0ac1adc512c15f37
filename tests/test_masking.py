"""Masking hides the secret and nothing else. Every key here is made up."""

import json
import random
import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from covey import TextClusterer
from covey.cli.main import main
from covey.text.masking import masked
from tests.support import hashing_encoder, planted, write_rows

BASE62 = string.ascii_letters + string.digits


def noise(length, alphabet=BASE62, seed=0):
    return "".join(random.Random(seed).choices(alphabet, k=length))


@pytest.mark.parametrize(
    "key",
    [
        *(prefix + "FAKEabcdefgh" for prefix in ("sk_live_", "sk-proj-", "ghp_", "hf_", "glpat-")),
        "xoxb-" + "1234567890-1234567890-" + noise(24),
        "AKIA" + "MADEUPMADEUPMADE",
        "AIza" + noise(35),
        f"SG.{noise(22)}.{noise(43)}",
        f"eyJ{noise(17)}.eyJ{noise(30)}.{noise(20)}-_{noise(21)}",
        f"{noise(13)}/{noise(7, seed=1)}+{noise(18, seed=2)}==",
        f"unknown_{noise(32)}",
        noise(32, "0123456789abcdef"),
        "123e4567-e89b-42d3-a456-426614174000",
        "-----BEGIN " + f"PRIVATE KEY-----\n{noise(64)}\nab==\n-----END PRIVATE KEY-----",
    ],
)
def test_a_key_is_hidden_whole(key):
    assert masked(f"Since Monday {key} fails.") == "Since Monday [secret] fails."
    assert masked(f"我的密钥{key}不能用") == "我的密钥[secret]不能用"


@pytest.mark.parametrize(
    "alphabet", [BASE62, BASE62 + "-_", BASE62 + "+/", "0123456789abcdef", BASE62[26:]]
)
def test_random_keys_of_no_known_vendor_are_hidden(alphabet):
    keys = [noise(40, alphabet, seed) for seed in range(300)]
    assert sum(masked(key) == "[secret]" for key in keys) >= 294


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        ("Open https://example.org/reset?lang=en&token={}&page=2 now", "opensesame"),
        ("Open https://example.org/cb#access_token={}.", "opensesame"),
        ("Open example.org/join?pwd={} now", "opensesame"),
        ("Open https://example.org/a?t={}", "MADEupXYz"),
        ("Open https://example.org/reset-password/{}/confirm", "k3j4h5g6"),
        ("Open https://example.org/a?next=%2Freset%3Ftoken%3D{}", "opensesame"),
        ("链接https://example.org/a?token={}打不开", "opensesame"),
        ("Use postgres://{}@db.example.org/shop", "ann:p@ss!word"),
        ("Use redis://{}@localhost:6379", ":opensesame"),
        ("My password is {}, and it fails", "hunter2"),
        ("User: ann\nPassword: {}\nIt fails", "swordfish"),
        ("curl -u ann:{} example.org", "swordfish"),
        ("Passwort: {}", "Sommer2026!"),
        ("DB_PASSWORD={} is set", "swordfish"),
        ('{{"api_key": "{}", "page": 2}}', "swordfish"),
        ("Authorization: Bearer {}", "abc123def"),
        ("My PIN is {} and it fails", "4821"),
        ("Mot de passe\u202f: {}", "espadon"),
        ("My\u00a0password\u00a0is\u00a0{}\u00a0and it fails", "hunter2"),
        ("My\u00a0PIN\u00a0is\u00a0{}", "4821"),
        ("Authorization:\u00a0Bearer\u00a0{}", "abc123def"),
    ],
)
def test_a_secret_in_a_link_or_after_its_name_is_hidden(text, secret):
    assert masked(text.format(secret)) == text.format("[secret]")


def test_a_terminals_colours_shield_no_key_and_join_no_word():
    line = "\x1b[1;31mlogin\x1b[0m failed for \x1b[32msk_live_FAKEabcdefgh\x1b[m\x1b[K"
    assert masked(line) == "login failed for [secret]"


@pytest.mark.parametrize(
    "text",
    [
        "请发邮件到{}告诉我订单在哪里",
        "メールは{}までお願いします",
        "메일은{}으로 보내주세요",
        "ส่งอีเมลถึง{}ด้วย",
        "Write to '{}'...",
        "Well...{}.Then nothing came",
    ],
)
def test_an_address_takes_no_words_with_it(text):
    assert masked(text.format("li.wei@example.com")) == text.format("[e-mail]")


@pytest.mark.parametrize(
    "text",
    [
        *[
            "2026-03-01 - 2026-03-15",
            "01.03.2026-15.03.2026",
            "3/1/26 - 3/15/26",
            "03/2025-04/2026",
        ],
        *["01.03.-15.03.2026", "2026/03/01～2026/03/15", "March 10-15 2026", "2023 2024 2025"],
        *[
            "2026-03-14 09:30:15.123456",
            "10.00-12.30",
            "20260301-20260315",
            "1. 3. 2026 - 5. 3. 2026",
        ],
        *["1.234.567,89 €", "1 250 000 kr", "$12500000", "CHF 1'234'567.50", "₹12,34,567"],
        *["1500000円", "R$ 2.345.678", "12,500.00 - 13,000.00", "1500-2500 EUR", "12 500 000"],
        *["2500000", "12345678 dollars", "1 234 567,89", "Windows 10.0.19045.3693", "react@18.2.0"],
        *["My password is wrong", "Password: forgotten", "The token expired", "password 2FA reset"],
        *[
            "NullPointerException in getElementsByTagNameNS",
            "hf_hub_download and sk-learn-pipeline",
        ],
        *[
            "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
            "/usr/lib/x86_64-linux-gnu",
        ],
        *[
            "https://example.org/help/how-to-reset-a-password?lang=en&page=2",
            "ERR_CERT_DATE_INVALID",
        ],
        *["X509CertificateChainValidator", "Donaudampfschifffahrtsgesellschaft", "请联系@客服"],
        "Mot de passe\u00a0:\u00a0impossible\u00a0de\u00a0le\u00a0changer",
        *["Forgot password: cannot log in", "token=None", 'the key "name" is missing'],
    ],
)
def test_dates_amounts_and_names_of_things_stay(text):
    assert masked(f"See {text}, then") == f"See {text}, then"


@pytest.mark.parametrize(
    "number",
    [
        *["01.23.45.67.89", "612 345 678", "+34 900 100 000", "2019 4111 1111 2020", "13812345678"],
        *[
            "555-0199",
            "123-45-6789",
            "(020) 7946 0958",
            "1-800-555-0199",
            "12345678",
            "128.183.104.16",
        ],
    ],
)
def test_a_number_is_hidden_but_not_the_date_or_the_price_beside_it(number):
    for text in ("Ring {}.", "On 2026-03-01 {} rang", "Ring {} 2026-03-01", "(ring {} 20 €)"):
        assert masked(text.format(number)) == text.format("[number]")


@given(st.lists(st.sampled_from(["a@b.org", "token=", "x1", " ", "5550199", "://", "?", "."])))
def test_masking_twice_changes_nothing_more(pieces):
    once = masked(" ".join(pieces))
    assert masked(once) == once


def test_no_key_reaches_the_report_a_name_or_a_keyword():
    texts = planted()[0]
    texts[:30] = [f"Key sk_live_FAKEabcdefgh {text}" for text in texts[:30]]
    texts[30:60] = [f"{text} https://example.org/r?token=FAKEtoken" for text in texts[30:60]]
    model = TextClusterer(encoder=hashing_encoder).fit(texts)
    described = model.clusters_[["name", "keywords"]].to_csv().lower()
    assert "fake" not in json.dumps(model.report(texts).content).lower() + described
    assert "secret" not in described


def test_categories_that_mask_alike_keep_headings_of_their_own(tmp_path):
    rows = [(text, f"agent{row // 30}@example.org") for row, text in enumerate(planted()[0])]
    file = write_rows(tmp_path / "in.csv", [("text", "agent"), *rows])
    options = ["--method", "tfidf", "--by", "agent", "--out", str(tmp_path / "out")]
    assert main(["cluster", str(file), *options]) == 0
    page = (tmp_path / "out" / "report.html").read_text()
    assert '["[e-mail]","[e-mail] 2","[e-mail] 3"]' in page
    assert "example.org" not in page
