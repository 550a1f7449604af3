"""The judged benchmarks, against mocks whose true scores are known."""

import json
from collections import Counter

import pytest

from benchmarks.judged.__main__ import main
from benchmarks.judged.personality import STRATEGIES, TRAITS
from heartline import Companion
from tests.endpoint import Fault, MockEndpoint

ADVICE = "Sit with them quietly"
STIRRED = {"reading": {"arousal": 0.9}, "deep": {"strategy": ADVICE}}


@pytest.fixture
def endpoint(monkeypatch):
    with MockEndpoint(json_answer=STIRRED, key="her-key") as mock:
        for name, value in mock.environment.items():
            monkeypatch.setenv(name, value)
        monkeypatch.setenv("HEARTLINE_EMBEDDING_API_KEY", "her-key")
        yield mock


@pytest.fixture
def judge(monkeypatch):
    monkeypatch.setenv("JUDGE_API_KEY", "judges-key")
    with MockEndpoint(key="judges-key") as mock:
        yield mock


@pytest.fixture
def run(endpoint, judge, tmp_path):
    def run_one(benchmark, *more):
        out = tmp_path / "result.json"
        main([benchmark, "--judge-url", judge.url, "--judge-model", "judge", "--out", str(out), *more])
        return json.loads(out.read_text("utf-8"))

    return run_one


def material(request):
    return json.loads(request.last.rpartition("\n")[2])


def scoring(score):
    """A judge that gives each reply `score(letter, text)`."""

    def answer(request):
        if "description" in material(request):
            return dict.fromkeys(TRAITS, 4)
        return {letter: score(letter, text) for letter, text in material(request)["replies"].items()}

    return answer


def test_each_arm_gets_its_own_scores_from_a_judge_who_cannot_tell_them(run, endpoint, judge, home):
    endpoint.reply = lambda request: "tender" if ADVICE in request.prompt else "plain"
    judge.json_answer = scoring(
        lambda letter, text: {"empathy": 5 if text == "tender" else 2, "vividness": 4 if letter == "A" else 2}
    )
    result = run("deep-encoding", "--character", "wren")

    trials, (empathy, vividness) = result["trials"], result["scales"].values()
    encoded = sum(trial["encoded"] for trial in trials)
    assert encoded > len(trials) / 2
    assert (empathy["without"], empathy["difference"]) == (2, pytest.approx(3 * encoded / len(trials)))
    # A judge who favours the first place favours neither arm.
    assert (vividness["with"], vividness["without"]) == (3, 3)
    assert vividness["margin"] == pytest.approx(1.327, abs=0.001)
    for request in judge.requests:
        assert material(request).keys() == {"told", "later", "replies"}
        assert not any(word in request.prompt for word in (ADVICE, "deep", "encod", "without"))
    assert not home.exists()


def test_each_strategy_gets_its_own_consistency(run, endpoint, judge, monkeypatch, capsys):
    levels, chat = dict(zip(STRATEGIES, (4, 1, 2, 3, 5), strict=True)), Companion.chat

    def chat_at_a_level(her, text, **options):
        endpoint.reply = f"level {levels.get(options.get('strategy'), 0)}"
        return chat(her, text, **options)

    monkeypatch.setattr(Companion, "chat", chat_at_a_level)
    judge.json_answer = scoring(lambda letter, text: dict.fromkeys(TRAITS, int(text[-1])))
    result = run("personality")

    consistency = {strategy: found["consistency"] for strategy, found in result["strategies"].items()}
    assert consistency == dict(zip(STRATEGIES, (100, 25, 50, 75, 75), strict=True))
    assert "semantic: consistency 100.0" in capsys.readouterr().out
    places = Counter(pair for request in judge.requests[1:] for pair in material(request)["replies"].items())
    assert (len(places), set(places.values())) == (25, {3})
    assert not any(strategy in request.prompt for request in judge.requests for strategy in STRATEGIES)
    assert not any(f"level {n}" in request.prompt for request in endpoint.chats for n in levels.values())


def test_no_figure_is_given_when_reflection_fails(run, endpoint):
    endpoint.faults["json"] = Fault(400)
    with pytest.raises(SystemExit, match="Reflection did not run"):
        run("deep-encoding")


def test_no_figure_is_given_when_the_judge_leaves_the_scale(run, judge):
    judge.json_answer = dict.fromkeys(TRAITS, 9)
    with pytest.raises(SystemExit, match="no whole set of scores"):
        run("personality")


def test_the_judge_is_not_sent_the_helpers_key(run, endpoint, judge, monkeypatch):
    monkeypatch.delenv("JUDGE_API_KEY")
    monkeypatch.delenv("HEARTLINE_API_KEY")
    monkeypatch.setenv("HEARTLINE_HELPER_API_KEY", "helpers-key")
    with pytest.raises(SystemExit, match="needs an API key"):
        run("personality")
    assert judge.requests
    assert "helpers-key" not in str([request.headers for request in judge.requests])
