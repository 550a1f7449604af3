"""LangSmith reads its variables once, so each case is a process."""

import pytest

from tests.endpoint import Fault
from tests.platform.collector import Collector

STEPS = {"open_turn", "extract_time", "embed_message", "analyze_sentiment", "fuse", "generate_reply"}
TWO_TURNS = """
from heartline import Companion, build_graph
from langchain_core.tracers.langchain import wait_for_all_tracers
with Companion() as her:
    her.chat("我的猫叫团子", thread="t1")
    print(her.chat("团子是谁", thread="t1").turn_id)
    her.flush()
build_graph().compile(name="hosted").invoke({"messages": "团子呢"}, {"configurable": {"thread_id": "t2"}})
wait_for_all_tracers()
"""
UNTRACED_TURN_THEN_FLUSH = """
from heartline import Companion
from langchain_core.tracers.langchain import wait_for_all_tracers
from langsmith import tracing_context
with Companion() as her:
    her.flush()
    with tracing_context(enabled=False):
        her.chat("这句不要记录")
    her.flush()
    assert her.backlog().waiting == 0
wait_for_all_tracers()
"""


@pytest.fixture
def collector():
    with Collector() as mock:
        yield mock


def about(run):
    return run["extra"]["metadata"]


def test_a_turn_is_one_trace_and_its_reflection_names_it_after_a_restart(python, collector, endpoint):
    endpoint.faults["json"] = Fault(400)
    turn_id = python("-c", TWO_TURNS, LANGSMITH_TRACING="true", **collector.environment).strip()

    roots = [run for run in collector.runs if not run.get("parent_run_id")]
    (turn,) = [run for run in roots if run["name"] == "heartline" and about(run)["turn_id"] == turn_id]
    inside = [run for run in collector.runs if run["trace_id"] == turn["id"]]
    assert {run["name"] for run in inside} >= STEPS
    assert (about(turn)["character"], about(turn)["thread"]) == ("xiaoman", "t1") and about(turn)["thread_id"]
    found = {run["name"]: run["outputs"]["documents"] for run in inside if run["run_type"] == "retriever"}
    assert found.keys() == {"retrieve_time", "retrieve_bm25", "retrieve_vector", "fuse"}
    assert "我的猫叫团子" in str(found["retrieve_bm25"]) and "我的猫叫团子" in str(found["fuse"])
    (call,) = [run for run in inside if run["run_type"] == "llm"]
    assert about(call)["usage_metadata"]["total_tokens"] > 0

    (hosted,) = [run for run in roots if run["name"] == "hosted"]
    assert (about(hosted)["character"], about(hosted)["thread_id"]) == ("xiaoman", "t2")

    del endpoint.faults["json"]
    with Collector() as later:
        python("-c", UNTRACED_TURN_THEN_FLUSH, LANGSMITH_TRACING="true", **later.environment)
    links = {about(run)["turn_id"]: about(run)["turn_trace_id"] for run in later.runs}
    assert links[turn_id] == turn["id"] and len(links) == 3
    assert "这句不要记录" in endpoint.json_calls[-1].prompt
    assert "这句不要记录" not in str(later.runs)


def test_nothing_is_sent_unless_tracing_is_switched_on(python, collector, endpoint):
    python("-c", TWO_TURNS, **collector.environment)
    assert len(endpoint.chats) == 3
    assert collector.requests == []


def test_the_evaluation_example(python, collector):
    assert "R@10 1.00" in python("examples/evaluate_recall.py", **collector.environment)
    assert [(one["key"], one["score"]) for one in collector.feedback] == [("recall_at_10", 1)] * 3
