"""Talk to a running server: `langgraph dev`, then `python examples/server_client.py [URL]`."""

import sys

from langgraph_sdk import get_sync_client

client = get_sync_client(url=sys.argv[1] if len(sys.argv) > 1 else "http://127.0.0.1:2024", api_key=None)
thread = client.threads.create()["thread_id"]

for text in ("我养了一只猫，叫团子。", "你真没用"):
    for part in client.runs.stream(
        thread,
        "heartline",
        input={"messages": [{"role": "user", "content": text}]},
        context={"user": "ana"},
        stream_mode="messages-tuple",
    ):
        if part.event == "error":
            sys.exit(part.data["message"])
        if part.event == "messages":
            print(part.data[0]["content"], end="", flush=True)
    mood = client.threads.get_state(thread)["values"]["emotion_state"]
    print(f"\nvalence {mood['valence']:+.2f}")
