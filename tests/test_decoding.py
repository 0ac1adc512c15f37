"""Text comes back as it was typed in any encoding, or the file is refused."""

import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

import covey
from covey import CoveyError
from covey.cli.main import main

ENGLISH = [f"The lift on floor {floor} is out of order again" for floor in range(40)]
GERMAN = [f"Die Tür in Gebäude {number} schließt nicht" for number in range(40)]


def saved(folder, texts, encoding="utf-8", tail=b""):
    path = folder / "a.csv"
    lines = ["id;text", *(f"{number};{text}" for number, text in enumerate(texts))]
    path.write_bytes("\r\n".join(lines).encode(encoding) + tail)
    return path


@pytest.mark.parametrize("beside", [[], ENGLISH], ids=["alone", "among English"])
@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("mac_roman", "The café isn’t open, and the “snacks” are stale"),
        ("mac_roman", "Le colis n’est jamais arrivé à la maison, très décevant"),
        ("cp1257", "Siunta neatvyko, aš labai nusivylęs, grąžinkite pinigus už prekę"),
        ("cp1257", "Sūtījums nav pienācis, lūdzu atmaksājiet naudu"),
        ("cp874", "สินค้ามาถึงช้ามากและกล่องเสียหาย"),
        ("cp1258", "Tôi không nhâ\u0323n đươ\u0323c đơn hàng cu\u0309a mi\u0300nh"),
        ("cp1250", "Przesyłka nie dotarła, proszę o zwrot pieniędzy"),
        ("cp1251", "Посылка не пришла, верните деньги"),
        ("cp1254", "Kargo gelmedi, çok üzgünüm, paramı iade edin lütfen şimdi"),
        ("cp932", "荷物が届きません。返金してください"),
        ("gbk", "包裹没有送到，请退款"),
        ("cp1252", "My café order hasn’t come"),
        ("cp1252", "It’s fine"),
        ("cp1252", "I see an extra £1 charge on my statement"),
        ("cp1252", "The fee of £5 or €6 is too high"),
        ("utf-16-le", "Grüße aus Köln"),
        ("utf-32", "Grüße aus Köln"),
    ],
)
def test_a_code_page_is_detected(tmp_path, encoding, text, beside):
    assert covey.read(saved(tmp_path, [*beside, text], encoding)).texts == [*beside, text]


@pytest.mark.parametrize("encoding", ["cp850", "cp437", "iso8859_15", "mac_roman"])
def test_an_older_code_page_is_detected_in_a_file_with_many_accents(tmp_path, encoding):
    assert covey.read(saved(tmp_path, GERMAN, encoding)).texts == GERMAN


@pytest.mark.parametrize("texts", [GERMAN, ["包裹没有送到 呢"] * 40, [*ENGLISH[1:], "It’s off"]])
def test_a_broken_byte_is_refused_by_its_line_and_costs_one_cell_on_request(tmp_path, texts):
    path = saved(tmp_path, texts, tail=b"\r\n40;cut \xc3 short")
    with pytest.raises(CoveyError, match=r"line 42 .*--encoding utf-8"):
        covey.read(path)
    assert covey.read(path, encoding="utf-8").texts == [*texts, "cut \ufffd short"]


def test_a_code_page_may_hold_a_cell_that_was_garbled_long_ago(tmp_path):
    texts = ["I couldnâ€™t park", *(f"Room {number} isn’t warm" for number in range(5))]
    assert covey.read(saved(tmp_path, texts, "cp1252")).texts == texts


def test_a_stated_encoding_is_used_in_a_folder_and_by_the_command(tmp_path):
    texts = ["Hús á Íslandi", "Það er þröngt", "Góðan daginn öll"]
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.txt.gz").write_bytes(gzip.compress(texts[1].encode("cp861")))
    assert covey.read(tmp_path / "in", encoding="cp861").texts == texts[1:2]
    options = ["--encoding", "cp861", "--method", "tfidf", "--k", "2", "--out", str(tmp_path / "o")]
    assert main(["cluster", str(saved(tmp_path, texts, "cp861")), *options]) == 0
    assert covey.read(tmp_path / "o/assignments.csv", "text").texts == texts


@pytest.mark.parametrize(("name", "message"), [("utf-8", "line 2 is not"), ("west", "no encoding")])
def test_a_wrong_encoding_is_refused(tmp_path, name, message):
    with pytest.raises(CoveyError, match=message):
        covey.read(saved(tmp_path, GERMAN, "cp1252"), encoding=name)


@given(st.text(st.characters(codec="utf-8", categories=["L", "S", "M"]), min_size=1))
def test_valid_utf8_is_never_refused_or_altered(tmp_path_factory, text):
    texts = [text, "Ã©tÃ© donâ€™t", '<meta charset="koi8-r">', "+AGE- ~{<:Ky~}"]
    path = tmp_path_factory.mktemp("utf8") / "a.log"
    path.write_bytes("\n".join(texts).encode())
    assert covey.read(path).texts == texts
