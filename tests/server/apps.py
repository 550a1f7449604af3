"""Chat apps as the endpoint meets them: the real `openai` client, with a history of its own."""

import itertools
from contextlib import contextmanager
from dataclasses import dataclass

import openai

from heartline import Companion
from tests.endpoint import MockEndpoint
from tests.fakes import FakeEmbeddings, fake_helper
from tests.server.running import running

EVER = ("2000-01-01", "2100-01-01")


def user(text):
    return {"role": "user", "content": text}


def assistant(text):
    return {"role": "assistant", "content": text}


def system(text):
    return {"role": "system", "content": text}


@dataclass
class Served:
    her: Companion
    model: MockEndpoint  # Its replies are "reply 1.", "reply 2." and so on.
    reflections: dict
    url: str
    client: openai.OpenAI

    def ask(self, *messages, **options):
        answer = self.client.chat.completions.create(model="xiaoman", messages=list(messages), **options)
        if options.get("stream"):
            return "".join(chunk.choices[0].delta.content or "" for chunk in answer if chunk.choices)
        return answer.choices[0].message.content

    def talk(self, history, *texts, **options):
        """The history after saying each text in turn."""
        for text in texts:
            history = [*history, user(text)]
            history.append(assistant(self.ask(*history, **options)))
        return history

    def said(self, role="user", **whose):
        """What the diary holds of one side, sorted."""
        return sorted(one.text for one in self.her.diary(*EVER, **whose) if one.role == role)

    @property
    def prompt(self):
        return self.model.chats[-1].prompt


@contextmanager
def serving(*, database_url=None, key="any", **options):
    numbers, reflections = itertools.count(1), {}
    with (
        MockEndpoint(reply=lambda request: f"reply {next(numbers)}.") as model,
        Companion(
            helper_model=fake_helper(reflections),
            embeddings=FakeEmbeddings(),
            database_url=database_url,
            **model.settings,
        ) as her,
        running(her, **options) as url,
        openai.OpenAI(base_url=f"{url}/v1", api_key=key, max_retries=0) as client,
    ):
        yield Served(her, model, reflections, url, client)
