"""A scriptable chat model and embedder, and a Companion built on them."""

import json
import threading
import zlib

import numpy as np
from langchain_core.embeddings import Embeddings
from langchain_core.language_models import BaseChatModel
from langchain_core.language_models.chat_models import generate_from_stream
from langchain_core.messages import AIMessageChunk
from langchain_core.outputs import ChatGenerationChunk
from pydantic import Field

from heartline import Companion, words


class FakeChat(BaseChatModel):
    """Answers with the next of `script`, then with `answer(messages)`. An exception is raised."""

    script: list = Field(default_factory=list)
    answer: object = lambda messages: "嗯，知道了。"
    prompts: list = Field(default_factory=list)

    @property
    def _llm_type(self):
        return "fake"

    @property
    def prompt(self):
        """The last prompt, as one text."""
        return "\n".join(message.text for message in self.prompts[-1])

    @property
    def note(self):
        """The last message of the last prompt: her note, then the user's words."""
        return str(self.prompts[-1][-1].text)

    def _stream(self, messages, stop=None, run_manager=None, **options):
        self.prompts.append(messages)
        answer = self.script.pop(0) if self.script else self.answer(messages)
        if isinstance(answer, BaseException):
            raise answer
        text = answer if isinstance(answer, str) else json.dumps(answer, ensure_ascii=False)
        size = 4 if isinstance(answer, str) else len(text)
        for start in range(0, len(text), size):
            yield ChatGenerationChunk(message=AIMessageChunk(text[start : start + size]))

    def _generate(self, messages, stop=None, run_manager=None, **options):
        return generate_from_stream(self._stream(messages))


def reflected_message(prompt):
    """The user's message in the text of a reflection prompt."""
    line = next(line for line in prompt.split("\n") if line.startswith("The user's message: "))
    return json.loads(line.removeprefix("The user's message: "))


def number_of(text, prompt):
    """The number under which a reflection prompt shows a known fact or plan, or None."""
    lines = (line.partition('. "') for line in prompt.split("\n"))
    return next((int(number) for number, _, rest in lines if number.isdigit() and text in rest), None)


def fake_helper(answers):
    """`answers` maps a user's message to its reflection: a dict, an error, or a function of the prompt."""

    def answer(messages):
        prompt = "\n".join(message.text for message in messages)
        found = answers.get(reflected_message(prompt), {})
        return found(prompt) if callable(found) else found

    return FakeChat(answer=answer)


def states(text, quote, replacing=None):
    """A reflection that finds one fact, and closes the known one that holds the words `replacing`."""

    def reflection(prompt):
        old = [number_of(replacing, prompt)] if replacing else []
        return {"facts": [{"text": text, "quote": quote, "replaces": old}]}

    return reflection


class FakeEmbeddings(Embeddings):
    """A hashed bag of words. Set `down` to make it fail, and clear `awake` to make it hang."""

    def __init__(self, width=256, model="bag"):
        self.width, self.model = width, model
        self.down = False
        self.awake = threading.Event()
        self.awake.set()
        self.texts = []

    def embed_documents(self, texts):
        self.awake.wait()
        if self.down:
            raise ConnectionError("the embedder is down")
        self.texts += texts
        vectors = np.zeros((len(texts), self.width))
        for vector, text in zip(vectors, texts, strict=True):
            for term in words.terms(text) or [text]:
                code = zlib.crc32(f"{self.model}{term}".encode())
                vector[code % self.width] += 1 if code & 1 << 20 else -1
        return vectors.tolist()

    def embed_query(self, text):
        return self.embed_documents([text])[0]


def fake_companion(*character, reflections=None, **options):
    """Its fakes are at `.model`, `.helper` and `.embeddings`; `.reflections` is the helper's script."""
    reflections = {} if reflections is None else reflections
    options = {
        "model": FakeChat(),
        "helper_model": fake_helper(reflections),
        "embeddings": FakeEmbeddings(),
    } | options
    her = Companion(*character, **options)
    her.model, her.helper, her.embeddings = options["model"], options["helper_model"], options["embeddings"]
    her.reflections = reflections
    return her
