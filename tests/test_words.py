import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from heartline import words


def test_chinese_gives_words_and_their_characters():
    assert words.terms("我的小猫") == ["小猫", "小", "猫"]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Painting", "paints"),
        ("bought", "buys"),
        ("Ｓｗｉｔｃｈ", "switch"),
        ("Mel’s dog", "mel dog"),
        ("what is the cat", "cats"),
    ],
)
def test_spellings_that_mean_the_same_give_the_same_terms(one, other):
    assert words.terms(one) == words.terms(other) != []


def test_packed_terms_change_only_with_the_version():
    packed = words.pack("昨天给小猫买了Switch，I bought 2 painted bowls for Mel's children")
    assert (words.VERSION, zlib.crc32(packed)) == (1, 2594672100)


@given(st.text(st.characters() | st.sampled_from("'’我猫的a \ud800")))
def test_any_text_packs_into_four_bytes_a_term(text):
    assert len(words.pack(text)) == 4 * len(words.terms(text))
