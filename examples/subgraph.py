"""Her whole graph as one node of yours, on your checkpointer."""

from langchain_core.messages import AIMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph

from heartline import build_graph


def check_weather(state: MessagesState):
    return {"messages": [AIMessage("Weather service: rain until six.")]}


parent = StateGraph(MessagesState)
parent.add_node("weather", check_weather)
parent.add_node("wren", build_graph("wren").compile())
parent.add_edge(START, "weather")
parent.add_edge("weather", "wren")
graph = parent.compile(checkpointer=InMemorySaver())

for _, (chunk, about) in graph.stream(
    {"messages": "Should I take an umbrella?"},
    {"configurable": {"thread_id": "monday"}},
    context={"user": "ana"},
    stream_mode="messages",
    subgraphs=True,
):
    if about["langgraph_node"] == "generate_reply":
        print(chunk.text, end="", flush=True)
print()
