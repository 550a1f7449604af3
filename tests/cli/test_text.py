import string
import tomllib
import unicodedata
from importlib.resources import files

from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from heartline.cli.output import plain
from heartline.cli.wrap import wrapped


@given(st.text())
def test_no_control_character_reaches_the_terminal(text):
    assert {one for one in plain(text) if unicodedata.category(one) == "Cc"} <= {"\n", "\t"}


@given(st.lists(st.sampled_from(["word ", "a ", "你", "好。", "\n", "longer "])), st.integers(1, 9))
def test_wrapping_keeps_every_word_whole_however_it_arrives(pieces, size):
    text = "".join(pieces)
    shown = "".join(wrapped([text[n : n + size] for n in range(0, len(text), size)], 12))
    assert "".join(shown.split()) == "".join(text.split())
    assert shown.count("longer") == text.count("longer")
    assert all(cell_len(line) <= 12 and not line.startswith("。") for line in shown.split("\n"))


def test_every_label_takes_the_same_values_in_both_languages():
    for label, texts in tomllib.loads((files("heartline.cli") / "labels.toml").read_text("utf-8")).items():
        en, zh = (
            {part[1] for part in string.Formatter().parse(texts[one]) if part[1]} for one in ("en", "zh")
        )
        assert en == zh, label
