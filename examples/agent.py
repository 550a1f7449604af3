"""An agent of your own with her memory and mood. It uses the endpoint in the HEARTLINE_* variables."""

import os

from langchain.agents import create_agent
from langchain_openai import ChatOpenAI

from heartline import Companion
from heartline.integrations import MemoryRetriever, memory_tools
from heartline.integrations.middleware import CompanionMiddleware

model = ChatOpenAI(
    model=os.environ["HEARTLINE_MODEL"],
    base_url=os.environ["HEARTLINE_BASE_URL"],
    api_key=os.environ.get("HEARTLINE_API_KEY", "none"),
)

with Companion("wren") as her:
    agent = create_agent(model, tools=memory_tools(her), middleware=[CompanionMiddleware(her)])

    for text in ("My cat is called Biscuit.", "What is my cat called?"):
        state = agent.invoke({"messages": text}, context={"user": "ana"})
        print(state["messages"][-1].text)

    for document in MemoryRetriever(companion=her, user="ana").invoke("Biscuit"):
        print(document.metadata["said_at"], document.page_content)
