"""Her graph on fake models, by itself or inside a parent."""

from langchain_core.messages import HumanMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph

from heartline import build_graph
from tests.fakes import FakeChat, FakeEmbeddings, fake_companion, fake_helper

NOW = "2027-03-01T20:00"


def said(text, id=None):
    return {"messages": [HumanMessage(text, id=id)]}


class Host:
    """`nesting` is "root", "node" (a subgraph) or "call" (invoked by a node of the parent)."""

    def __init__(self, nesting="root", reflections=None, **settings):
        self.model = FakeChat(answer=lambda messages: f"第{len(self.model.prompts)}句回答")
        models = {"helper_model": fake_helper(reflections or {}), "embeddings": FakeEmbeddings()}
        builder = build_graph(model=self.model, **models, **settings)
        if nesting != "root":
            inner, builder = builder.compile(), StateGraph(MessagesState)
            builder.add_node("her", inner if nesting == "node" else lambda state: inner.invoke(state))
            builder.add_edge(START, "her")
        self.graph = builder.compile(InMemorySaver())
        self.config = {"configurable": {"thread_id": "t"}}
        self.her = fake_companion(**settings)

    def run(self, given, config=None, **options):
        given = said(given) if isinstance(given, str) else given
        return self.graph.invoke(given, config or self.config, **{"context": {"now": NOW}} | options)

    @property
    def latest(self):
        """The config that names the thread's latest checkpoint."""
        return self.graph.get_state(self.config).config

    def before(self, node, turn=-1):
        """The config of the checkpoint before a node, in one of the turns."""
        history = reversed(list(self.graph.get_state_history(self.config)))
        return [state.config for state in history if node in state.next][turn]

    @property
    def diary(self):
        return [(turn.message, turn.reply) for turn in self.her.history(thread="t")]
