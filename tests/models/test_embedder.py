import json
import math
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from langchain_core.embeddings import DeterministicFakeEmbedding
from safetensors.numpy import load_file, save_file

from heartline.errors import ModelError
from heartline.models.cache import make_once
from heartline.models.embedder import open_embedder
from heartline.settings import load_settings
from tests.endpoint import Fault, embedding_limit, hashed_vector
from tests.models.hub import mock_hub

WORDS = ["[UNK]", "[CLS]", "[SEP]", *"abcdefgh"]
WIDTH, HEADS, WINDOW = 32, 2, 10
LAYER = "encoder.layer.0"


def unit(vector):
    return np.asarray(vector) / np.linalg.norm(vector)


def write_model(folder, family="bert", pooling="mean_tokens"):
    """A one-layer sentence model with random weights, laid out as a publisher would."""
    random = np.random.default_rng(0)
    rows = {"word": len(WORDS), "position": 16, "token_type": 2}
    weights = {f"embeddings.{k}_embeddings.weight": random.normal(size=(n, WIDTH)) for k, n in rows.items()}
    attention = [f"attention.{name}" for name in ("self.query", "self.key", "self.value", "output.dense")]
    for name in [*attention, "intermediate.dense", "output.dense"]:
        weights[f"{LAYER}.{name}.weight"] = random.normal(0, 0.2, (WIDTH, WIDTH))
        weights[f"{LAYER}.{name}.bias"] = random.normal(0, 0.2, WIDTH)
    for name in ("embeddings", f"{LAYER}.attention.output", f"{LAYER}.output"):
        weights[f"{name}.LayerNorm.weight"] = random.normal(1, 0.2, WIDTH)
        weights[f"{name}.LayerNorm.bias"] = random.normal(0, 0.2, WIDTH)
    vocabulary = {word: n for n, word in enumerate(WORDS)}
    pieces = {"unk_token": "[UNK]", "continuing_subword_prefix": "##", "max_input_chars_per_word": 100}
    files = {
        "config.json": {
            "model_type": family,
            "num_hidden_layers": 1,
            "num_attention_heads": HEADS,
            "hidden_act": "gelu",
        },
        "1_Pooling/config.json": {f"pooling_mode_{pooling}": True},
        "sentence_bert_config.json": {"max_seq_length": WINDOW},
        "tokenizer.json": {
            "version": "1.0",
            "added_tokens": [],
            "model": {"type": "WordPiece", "vocab": vocabulary, **pieces},
            "pre_tokenizer": {"type": "BertPreTokenizer"},
            "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 1], "sep": ["[SEP]", 2]},
        },
    }
    (folder / "1_Pooling").mkdir(parents=True)
    for name, content in files.items():
        (folder / name).write_text(json.dumps(content))
    save_file(
        {name: value.astype(np.float32) for name, value in weights.items()}, folder / "model.safetensors"
    )
    return folder


def reference_states(folder, text, first_position):
    """BERT's forward pass, in plain NumPy."""
    w = load_file(folder / "model.safetensors")

    def norm(x, name):
        x = (x - x.mean(1, keepdims=True)) / x.std(1, keepdims=True)
        return x * w[f"{name}.LayerNorm.weight"] + w[f"{name}.LayerNorm.bias"]

    def linear(x, name):
        return x @ w[f"{LAYER}.{name}.weight"].T + w[f"{LAYER}.{name}.bias"]

    ids = [1, *map(WORDS.index, text.split()), 2]
    x = w["embeddings.word_embeddings.weight"][ids] + w["embeddings.token_type_embeddings.weight"][0]
    x = norm(x + w["embeddings.position_embeddings.weight"][first_position:][: len(ids)], "embeddings")
    q, k, v = (np.split(linear(x, f"attention.self.{p}"), HEADS, 1) for p in ("query", "key", "value"))
    scores = [np.exp(q[h] @ k[h].T / math.sqrt(WIDTH / HEADS)) for h in range(HEADS)]
    mixed = np.hstack([s / s.sum(1, keepdims=True) @ v[h] for h, s in enumerate(scores)])
    x = norm(x + linear(mixed, "attention.output.dense"), f"{LAYER}.attention.output")
    inner = linear(x, "intermediate.dense")
    inner = inner * (1 + np.vectorize(math.erf)(inner / math.sqrt(2))) / 2
    return norm(x + linear(inner, "output.dense"), f"{LAYER}.output")


@pytest.fixture
def local(tmp_path):
    return lambda model: open_embedder(load_settings(embedding_model=str(model), cache=tmp_path / "cache"))


@pytest.mark.parametrize(("family", "first_position"), [("bert", 0), ("xlm-roberta", 2)])
@pytest.mark.parametrize(
    ("pooling", "pool"),
    [("mean_tokens", lambda x: x.mean(0)), ("cls_token", lambda x: x[0]), ("max_tokens", lambda x: x.max(0))],
)
def test_a_converted_model_agrees_with_the_original(tmp_path, local, family, first_position, pooling, pool):
    folder = write_model(tmp_path / "model", family, pooling)
    texts = ["a b c d e f g", "h", "", "c a b"] * 60
    for text, vector in zip(texts[-8:], local(folder).embed(texts)[-8:], strict=True):
        assert vector @ unit(pool(reference_states(folder, text, first_position))) > 0.998


def test_the_end_of_a_long_text_counts(tmp_path, local):
    start, end = "a b c d a b c d", "e f g h e f g h"
    first, second, whole = local(write_model(tmp_path / "model")).embed([start, end, f"{start} {end}"])
    assert whole @ unit(first + second) > 0.995 > whole @ first


def test_a_model_is_downloaded_once_and_then_needs_no_network(tmp_path, local, monkeypatch):
    with mock_hub(monkeypatch, {"someone/model": write_model(tmp_path / "model")}) as hub:
        with ThreadPoolExecutor(4) as pool:
            vectors = list(pool.map(lambda _: local("someone/model").embed(["a \ud800"]), range(4)))
        assert sum(path.endswith("config.json") for path, _ in hub.requests) <= 7
        assert not any("agent/" in agent or "/api/" in path for path, agent in hub.requests)
        hub.requests.clear()
        assert np.allclose(local("someone/model").embed(["a \ud800"]), vectors)
        assert not hub.requests


def test_a_mirrors_bare_404_for_an_optional_file_does_no_harm(tmp_path, local, monkeypatch):
    with mock_hub(monkeypatch, {"someone/model": write_model(tmp_path / "model")}, mirror=True):
        assert local("someone/model").embed(["a"]).shape == (1, WIDTH)


def test_an_interrupted_conversion_leaves_nothing_that_looks_finished(tmp_path):
    def interrupted(draft, downloads):
        (draft / "half").touch()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        make_once(tmp_path / "model", interrupted)
    made = make_once(tmp_path / "model", lambda draft, downloads: (draft / "whole").touch())
    assert [file.name for file in made.iterdir()] == ["whole"]


def test_two_processes_convert_at_once_and_exit_in_mid_embedding(tmp_path):
    script = """if True:
        import contextlib, threading
        from heartline.errors import ModelError
        from heartline.models.embedder import open_embedder
        from heartline.settings import load_settings
        embedder = open_embedder(load_settings())
        def for_ever():
            with contextlib.suppress(ModelError):
                while True:
                    embedder.embed(["a b c d"] * 500)
        embedder.load()
        threading.Thread(target=for_ever, daemon=True).start()
        print(embedder.embed(["a"]).shape)
    """
    folders = {
        "HEARTLINE_EMBEDDING_MODEL": write_model(tmp_path / "model"),
        "HEARTLINE_CACHE": tmp_path / "c",
    }
    options = {
        "env": os.environ | folders,
        "stdout": subprocess.PIPE,
        "stderr": subprocess.STDOUT,
        "text": True,
    }
    for process in [subprocess.Popen([sys.executable, "-c", script], **options) for _ in range(2)]:
        assert (process.communicate(timeout=60)[0], process.returncode) == (f"(1, {WIDTH})\n", 0)


def test_what_stops_a_local_model_is_named(tmp_path, local, monkeypatch, dead_address):
    def fails(model, cause):
        with pytest.raises(ModelError, match=cause) as caught:
            local(model).load()
        assert str(caught.value).isprintable()

    with mock_hub(monkeypatch, {"someone/empty": tmp_path}):
        fails("someone/model", r"refused it \(HTTP 403\)")
        fails("someone/empty", "has no config.json")
        fails(tmp_path / "no" / "folder", "neither a path")
    monkeypatch.setenv("HF_ENDPOINT", dead_address)
    fails("someone/model", "cannot be reached")
    fails(write_model(tmp_path / "other", "mpnet"), "mpnet")
    broken = write_model(tmp_path / "broken")
    (broken / "model.safetensors").write_text("nonsense")
    fails(broken, "Cannot use")


def test_an_unwritable_cache_is_named(tmp_path, local):
    (tmp_path / "cache").touch()
    with pytest.raises(ModelError, match="HEARTLINE_CACHE"):
        local(write_model(tmp_path / "model")).load()


@pytest.mark.parametrize(("most", "calls"), [(10, 4), (3, 25)])
def test_35_entries_are_embedded_whole_and_in_order(endpoint, most, calls):
    endpoint.rules.append(embedding_limit(most))
    texts = [f"entry {n}" for n in range(100, 135)]
    vectors = open_embedder(load_settings(**endpoint.settings)).embed(texts)
    assert vectors.dtype == np.float32 and len(endpoint.embeddings) <= calls
    assert np.allclose(vectors, [unit(hashed_vector(text, endpoint.width)) for text in texts])


def test_a_text_too_long_for_the_server_is_split(endpoint):
    too_long = Fault(500, "input is too large to process")
    endpoint.rules.append(lambda request: too_long if max(map(len, request.body["input"])) > 300 else None)
    embedder = open_embedder(load_settings(**endpoint.settings))
    cat, dog, both = embedder.embed(["猫", "狗", "猫" * 500 + "狗" * 500])
    assert both @ unit(cat + dog) > 0.99


def test_an_embedder_that_hangs_times_out(endpoint):
    endpoint.delays["embedding"] = 60
    with pytest.raises(ModelError, match="in time"):
        open_embedder(load_settings(**endpoint.settings, timeout=0.2)).embed(["a"])


def test_a_langchain_embedder_gives_unit_rows_under_its_own_name():
    small, large = (open_embedder(load_settings(), DeterministicFakeEmbedding(size=n)) for n in (4, 8))
    assert small.name != large.name
    assert np.allclose(np.linalg.norm(small.embed(["a", "b"]), axis=1), [1, 1])


@pytest.mark.parametrize("answer", [[[1.0]], [[1.0], [1.0, 2.0]], [[1.0], [math.nan]], None])
def test_malformed_vectors_are_refused(answer):
    class Broken(DeterministicFakeEmbedding):
        def embed_documents(self, texts):
            return answer

    with pytest.raises(ModelError, match="one vector"):
        open_embedder(load_settings(), Broken(size=1)).embed(["a", "b"])


@pytest.mark.real_models
def test_the_default_model_matches_meaning_across_languages():
    cats, same, other = open_embedder(load_settings()).embed(["我喜欢猫", "I like cats", "今天股票跌了"])
    assert cats @ same > 0.9 and cats @ other < 0.3
