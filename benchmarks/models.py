"""What the model layer costs: `python -m benchmarks.models [--local-chat]`."""

import argparse
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from langchain_core.messages import AIMessage, HumanMessage

from heartline.models.chat import ChatModels
from heartline.models.embedder import open_embedder
from heartline.settings import load_settings
from tests.endpoint import MockEndpoint

MESSAGE = "今天下班以后去河边走了走，风很大，回家煮了一碗面。"


def seconds(job):
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def median_ms(job, times=50):
    return f"{statistics.median(seconds(job) for _ in range(times)) * 1000:.1f} ms"


def embedder():
    open_embedder(load_settings()).load()
    model = open_embedder(load_settings())
    print(f"embedder, loaded from the cache: {seconds(model.load):.2f} s")
    print("one message:", median_ms(lambda: model.embed([MESSAGE])))
    bulk = [f"{MESSAGE}{n}" for n in range(1000)]
    print(f"bulk: {len(bulk) / seconds(lambda: model.embed(bulk)):.0f} messages a second")
    with ThreadPoolExecutor() as pool:
        pool.submit(model.embed, bulk)
        print("one message during a bulk job:", median_ms(lambda: model.embed([MESSAGE])))


def chat_overhead():
    history = [HumanMessage(MESSAGE), AIMessage(MESSAGE)] * 20
    with MockEndpoint() as endpoint, closing(ChatModels(load_settings(**endpoint.settings))) as models:
        waits = []
        for _ in range(100):
            start = time.perf_counter()
            models.reply(history)
            waits.append(endpoint.chats[-1].at - start)
    print(f"from reply() to the request's arrival, 40 messages: {statistics.median(waits) * 1000:.1f} ms")


def local_chat():
    with closing(ChatModels(load_settings())) as models:
        print(f"local chat model, loaded: {seconds(models.load):.1f} s")
        story = [HumanMessage("Tell me a story.")]
        taken = seconds(lambda: models.reply(story, max_tokens=100, ignore_eos=True))
        print(f"{models.describe()['model']}: {100 / taken:.0f} tokens a second")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--local-chat", action="store_true", help="also download and time the chat model")
    arguments = parser.parse_args()
    embedder()
    chat_overhead()
    if arguments.local_chat:
        local_chat()
