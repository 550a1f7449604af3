import itertools
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from heartline.models.thinking import ThinkingFilter, json_answer


def shown(chunks):
    thinking = ThinkingFilter()
    return "".join(map(thinking.feed, chunks)) + thinking.feed("", last=True), thinking.answer


@given(st.text("ab 好<>/\n"), st.text("xy<>/"), st.text("ab 好<>/\n"), st.sets(st.integers(0, 60)))
def test_thinking_is_removed_however_the_stream_is_cut(before, thought, after, cuts):
    text = f"{before}<think>{thought}</think>{after}"
    edges = [0, *sorted(cuts), None]
    expected = (before + after).strip()
    assert shown(text[a:b] for a, b in itertools.pairwise(edges)) == (expected, expected)


def test_text_that_only_looks_like_a_tag_is_kept():
    assert shown(["I <3 you <", "thin"])[0] == "I <3 you <thin"


def test_thinking_that_the_template_opened_is_not_kept():
    assert shown(["hmm", "</think>\n\nHello"])[1] == "Hello"


@pytest.mark.parametrize(
    "text",
    [
        '<think>Maybe {"a": 0}</think>\n```json\n{"a": 1}\n```\nOr {"a": 2}!',
        'Maybe ```json\n{"a": 0}```</think>{"a": 1}',
        'The shape is {"a": 0}, so:\n```json\n{"a": 1}\n```',
        'Here {it} is: {"a": 1}',
    ],
)
def test_the_answer_is_found_past_decoys(text):
    assert json_answer(text) == {"a": 1}


@pytest.mark.parametrize("text", ["", "no", '<think>{"a": 0}', '{"a": {"b": 1}, "c', '{"a":' * 5000])
def test_no_object_is_made_of_a_broken_answer(text):
    assert json_answer(text) is None


@given(st.dictionaries(st.text(), st.text() | st.sampled_from(["<think>", "</think>", "```json {}"])))
def test_any_object_survives(answer):
    text = json.dumps(answer)
    assert json_answer(text) == json_answer(f"<think>{{}}</think>{text}") == answer
    assert json_answer(f"Here it is: {text}") == json_answer(f"<think></think>So: {text}") == answer
