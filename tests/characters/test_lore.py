from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from heartline.characters import CharacterFiles, build_character, select_lore
from heartline.errors import InputError
from heartline.language import estimate_tokens
from heartline.prompts.persona import persona


def with_lore(*entries, settings=None, **book):
    info = {"name": "Ada", "user": "Sam", "settings": settings}
    return build_character(CharacterFiles(info, {"world": {"entries": list(entries), **book}}), Path("ada"))


def lore(her, *recent, similarities=None, seed="s"):
    return select_lore(her, recent, similarities, seed)


@pytest.mark.parametrize(
    ("key", "message", "fires"),
    [
        ("青岚宗", "我想去青岚宗看看", True),
        ("elf", "那个elf呢", True),
        ("elf", "myself", False),
        ("elf", "myself, an ELF!", True),
        ("elf", "那个ＥＬＦ呢", True),
        ("C++", "I like c++.", True),
        ("caf", "café", False),
        ("エルフ", "あのエルフは", True),
        ("/drag(on|oon)s?/i", "DRAGONS", True),
        ("/dragon/", "DRAGON", False),
        (r"/\belf\b/", "那个elf呢", True),
        (r"/\x01{{user}}:[^\x01]*?hello/", "well hello", True),
        (r"/\x01{{char}}:[^\x01]*?hello/", "well hello", False),
        ("/(/", "(", False),
        ("/((a{999}){999}){999}/", "a", False),
        (" ", "a b", False),
    ],
)
def test_keys(key, message, fires):
    assert lore(with_lore({"keys": [key], "content": "x"}), message) == ["x"] * fires


def test_case_and_part_words_on_request():
    her = with_lore({"keys": "Elf", "content": "x", "case_sensitive": True, "whole_words": False})
    assert (lore(her, "Elfin"), lore(her, "elf")) == (["x"], [])


def test_a_runaway_pattern_is_skipped(caplog):
    her = with_lore({"keys": ["/(a|aa)+$/"], "content": "slow"}, {"keys": ["tea"], "content": "tea"})
    assert lore(her, "a" * 200 + "! tea") == ["tea"]
    assert "too long" in caplog.text


@pytest.mark.parametrize(
    ("logic", "expected"),
    [("and_any", [0, 1, 1]), ("and_all", [0, 0, 1]), ("not_any", [1, 0, 0]), ("not_all", [1, 1, 0])],
)
def test_secondary_keys(logic, expected):
    her = with_lore({"keys": ["k"], "secondary_keys": ["a", "b"], "logic": logic, "content": "x"})
    assert [len(lore(her, text)) for text in ("k", "k a", "k a b")] == expected
    assert lore(her, "a b") == []


def test_constant_entries_are_in_the_persona_once():
    her = with_lore(
        {"constant": True, "keys": ["k"], "content": "Two moons."},
        {"enabled": False, "constant": True, "content": "No sun."},
    )
    assert "Two moons." in persona(her) and "No sun." not in persona(her)
    assert lore(her, "k") == []


def test_scan_depth():
    her = with_lore({"keys": ["k"], "content": "near"}, {"keys": ["k"], "content": "far", "scan_depth": 3})
    assert lore(her, "k", "b") == ["near", "far"]
    assert lore(her, "k", "b", "c") == ["far"]


def test_order_places_and_priority_survives_the_budget():
    entries = [
        {"keys": ["k"], "content": text * 30, "order": order}
        for text, order in zip("cab", (3, 1, 2), strict=True)
    ]
    assert [text[0] for text in lore(with_lore(*entries), "k")] == ["a", "b", "c"]
    assert [text[0] for text in lore(with_lore(*entries, token_budget=25), "k")] == ["b", "c"]
    entries[1]["priority"] = 9
    assert [text[0] for text in lore(with_lore(*entries, token_budget=25), "k")] == ["a", "c"]


def test_recursion():
    a, b = {"keys": ["a"], "content": "see b"}, {"keys": ["b"], "content": "see a"}
    assert lore(with_lore(a, b), "a") == ["see b"]
    assert lore(with_lore(a, b, recursive=True), "a") == ["see b", "see a"]
    assert lore(with_lore(a | {"prevent_recursion": True}, b, recursive=True), "a") == ["see b"]
    assert lore(with_lore(a, b | {"exclude_recursion": True}, recursive=True), "a") == ["see b"]
    late = with_lore(a, b | {"only_by_recursion": True}, recursive=True)
    assert (lore(late, "b"), lore(late, "a")) == ([], ["see b", "see a"])
    assert lore(with_lore(a | {"constant": True}, b, recursive=True), "hi") == ["see a"]
    assert lore(with_lore(a | {"content": "x{{hidden_key:b}}"}, b, recursive=True), "a") == ["x", "see a"]


def test_probability_follows_the_seed():
    her = with_lore({"constant": True, "content": "storm", "probability": 25})
    draws = [lore(her, "hi", seed=str(n)) for n in range(400)]
    assert 70 < draws.count(["storm"]) < 130
    assert draws == [lore(her, "hi", seed=str(n)) for n in range(400)]
    assert "storm" not in persona(her)


def test_a_group_has_one_winner():
    a, b = ({"keys": ["k"], "content": text, "group": "g"} for text in "ab")
    draws = [lore(with_lore(a | {"group_weight": 300}, b), "k", seed=str(n)) for n in range(200)]
    assert draws.count(["a"]) + draws.count(["b"]) == 200 and 130 < draws.count(["a"]) < 170
    assert lore(with_lore(a | {"group_weight": 9999}, b | {"group_override": True}), "k") == ["b"]


def test_by_meaning_takes_the_nearest_above_the_floor():
    entries = [{"content": "a"}, {"content": "b"}, {"content": "c", "meaning": False}]
    her = with_lore(*entries, settings={"loreBooksDepth": 1, "loreBooksThreshold": 0.5})
    assert lore(her, "hi", similarities=[0.6, 0.7, 0.9]) == ["b"]
    assert lore(her, "hi", similarities=[0.4, 0.4, 0.9]) == []


def test_the_switch_turns_all_lore_off():
    her = with_lore(
        {"keys": "k", "content": "x"},
        {"constant": True, "content": "moons"},
        settings={"enableLoreBooks": False},
    )
    assert lore(her, "k") == [] and "moons" not in persona(her)


def test_a_misspelt_key_is_named():
    with pytest.raises(InputError, match=r"world\.yaml: entries\.1\.kyes"):
        with_lore({"kyes": ["k"], "content": "x"})


words = st.text("abc ", min_size=1, max_size=12)


@given(
    st.lists(st.fixed_dictionaries({"keys": words, "content": words}), max_size=8), words, st.integers(1, 12)
)
def test_lore_fits_its_budget_and_never_repeats(entries, message, budget):
    chosen = lore(with_lore(*entries, recursive=True, token_budget=budget), message)
    assert sum(map(estimate_tokens, chosen)) <= budget
    assert len(set(chosen)) == len(chosen)
