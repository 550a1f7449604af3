"""What Studio does, in code: watch each step, fork a turn, and set her mood."""

from langgraph.checkpoint.memory import InMemorySaver

from heartline import build_graph

graph = build_graph("wren").compile(checkpointer=InMemorySaver())
config = {"configurable": {"thread_id": "demo"}}

graph.invoke({"messages": "My cat Biscuit broke a vase."}, config)
for update in graph.stream({"messages": "What did Biscuit do today?"}, config, stream_mode="updates"):
    print(update)

# Running on from an earlier checkpoint regenerates that turn.
start = next(state for state in graph.get_state_history(config) if state.next == ("open_turn",))
state = graph.invoke(None, start.config)

graph.update_state(config, {"emotion_state": state["emotion_state"] | {"valence": -0.9}})
state = graph.invoke({"messages": "Shall we go for a walk?"}, config)
print(state["messages"][-1].text, f"\nvalence {state['emotion_state']['valence']:+.2f}")
