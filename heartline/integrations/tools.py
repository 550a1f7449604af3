"""Memory as tools. The run says whose memory it is, so no argument lets a model choose."""

from collections.abc import Iterator
from contextlib import contextmanager

from langchain_core.tools import BaseTool, ToolException, tool

from heartline.companion import Companion
from heartline.errors import InputError
from heartline.integrations.retriever import recalled, run_of
from heartline.prompts.turn import quoted

RECALLED = 8
FACTS = 100


def memory_tools(her: Companion) -> list[BaseTool]:
    @tool
    def recall_memories(query: str) -> str:
        """Search past conversations with the user. The query may name a time, such as "last Friday"."""
        run_of(her).now()  # A wrong context is the developer's to mend, and not the model's.
        with _told_to_the_model():
            found = recalled(her, query, RECALLED)
        lines = (f"{one.said_at:%Y-%m-%d %H:%M} {one.role}: {quoted(one.text)}" for one in found)
        return "\n".join(lines) or "Nothing comes to mind."

    @tool
    def list_facts() -> str:
        """List what is known to be true of the user now."""
        character, user = run_of(her).pair
        facts = her.as_character(character).facts(user=user)[-FACTS:]
        return (
            "\n".join(f"{quoted(one.text)} (since {one.since:%Y-%m-%d})" for one in facts) or "Nothing yet."
        )

    @tool
    def save_fact(fact: str) -> str:
        """Keep one whole sentence about the user, which the user has said is true."""
        run = run_of(her)
        editor, now = run.mind.relationship(*run.pair).fact_editor, run.now()
        with _told_to_the_model():
            return f"Saved: {quoted(editor.state(fact, now, source='message').text)}"

    tools = [recall_memories, list_facts, save_fact]
    for one in tools:
        one.handle_tool_error = True
    return tools


@contextmanager
def _told_to_the_model() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise ToolException(str(error)) from error
