"""A name is one phrase as people wrote it, which keeps its negation and its whole terms."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from covey import TextClusterer
from covey.description.names import unused_name
from covey.description.table import Describer
from covey.encoders.load import DEFAULT_ENCODER
from covey.representations.encode import Encode

FRAMES = ("{}", "Sadly {}.", "{}, again", "As I said: {}", "{}!")


def names_of(groups, language="en", encode=None):
    texts = [text for group in groups for text in group]
    labels = np.repeat(np.arange(len(groups)), list(map(len, groups)))
    vectors = encode(texts) if encode else np.eye(len(groups))[labels]
    describer = Describer(texts, texts, np.ones(len(texts)), vectors, language, encode, labels)
    return list(describer.clusters()["name"])


def framed(*phrases):
    return [[frame.format(phrase) for frame in FRAMES] for phrase in phrases]


@pytest.mark.parametrize("encoder", [None, DEFAULT_ENCODER])
@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("I would not recommend this shop", "would not recommend this shop"),
        ("my parcel was never delivered", "parcel was never delivered"),
        ("I can't log in", "can't log in"),
        ("the website is down", "website is down"),
        ("I have low vitamin D", "low vitamin D"),
        ("it is type 2 diabetes", "type 2 diabetes"),
        ("the COVID-19 booster", "COVID-19 booster"),
        ("@ShopHelp missing deliveries help@example.com", "missing deliveries"),
        ("[REDACTED] iPhone battery XXXX", "iPhone battery"),
    ],
)
def test_a_name_is_the_whole_phrase(written, name, encoder):
    encode = encoder and Encode(encoder).encode
    assert names_of(framed(written, "cold soup"), encode=encode) == [name, "cold soup"]


def test_a_cluster_of_two_unlike_halves_is_named_after_both():
    earthquakes, tennis, soup, cold_soup = framed("earthquake", "tennis", "soup", "cold soup")
    mixed, pure = names_of([earthquakes + tennis, soup + cold_soup], encode=Encode().encode)
    assert sorted(mixed.split(" and ")) == ["earthquake", "tennis"]
    assert pure in ("soup", "cold soup")


def test_a_long_compound_can_be_a_name():
    compound = "Kraftfahrzeughaftpflichtversicherung"
    groups = [[f"{start} {word}" for start in ("Die", "Und die")] for word in (compound, "Miete")]
    assert names_of(groups, "de") == [compound, "Miete"]


def test_words_that_all_clusters_share_start_no_name_in_a_language_with_no_stop_words():
    groups = [[f"இந்த {word}", f"{word} இந்த", word] for word in ("பேருந்து", "பள்ளி")]
    assert names_of(groups, "ta") == ["பேருந்து", "பள்ளி"]


def test_a_taken_name_gets_a_keyword_rather_than_a_number():
    assert unused_name("wifi", {"wifi"}, ["wifi", "router"]) == "wifi (router)"


@given(st.lists(st.lists(st.text(min_size=1), min_size=1, max_size=3), min_size=1, max_size=4))
def test_any_texts_get_different_names(groups):
    names = names_of(groups)
    assert all(names)
    assert len({name.casefold() for name in names}) == len(groups)


def test_the_samples_names_are_no_lists(messages):
    names = TextClusterer().fit(messages).clusters_["name"]
    assert not [name for name in names if re.search(r",| \d+$", name)]


def test_a_language_model_sees_the_neighbours_names_themes_and_cannot_make_a_name_worse(messages):
    model, prompts = TextClusterer().fit(messages), []
    before = model.clusters_

    def writer(prompt):
        prompts.append(prompt)
        if "form one theme" in prompt:
            return "Password problems" if "Password" in prompt else "Nope"
        return "Password reset" if "Keywords: password" in prompt else "Nope"

    after = model.name_with(writer, messages).clusters_
    assert list(after["name"][after["name"] != before["name"]]) == ["Password reset"]
    assert set(after["theme"]) - set(before["theme"]) == {"Password problems"}
    neighbours = re.match(r"Other subjects.*: (.*)\.", prompts[0])[1].split("; ")
    assert len(neighbours) == 3
    assert set(neighbours) < set(before["name"][1:])
