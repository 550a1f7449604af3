"""Turns a BERT-family sentence model, as its publisher ships it, into an int8 CTranslate2 model."""

import json
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401  (teaches NumPy bfloat16)
import numpy as np
from ctranslate2 import specs
from ctranslate2.specs import common_spec
from safetensors import safe_open

from heartline.errors import ModelError
from heartline.models.tokenizer import GENERAL, SENTENCEPIECE, copy_tokenizer

FILES = ("config.json", GENERAL, "model.safetensors")
OPTIONAL_FILES = ("modules.json", "sentence_bert_config.json", "1_Pooling/config.json", SENTENCEPIECE)

_ACTIVATIONS = {"gelu": "GELU", "gelu_new": "GELUTanh", "gelu_pytorch_tanh": "GELUTanh", "relu": "RELU"}
_POOLINGS = {"cls": "cls_token", "mean": "mean_tokens", "max": "max_tokens"}
_BLOCK_ROWS = 4096
_FAMILIES = ("bert", "roberta", "xlm-roberta", "camembert")


def convert_encoder(source: Path, target: Path, label: str) -> None:
    """Write the model, its tokenizer and `sentence.json` (pooling and window) into `target`."""
    if missing := [name for name in FILES if not (source / name).is_file()]:
        raise ModelError(f"Cannot use {label} as an embedder: it has no {missing[0]}.")
    try:
        _convert(source, target)
    except OSError:
        raise
    except Exception as error:
        raise ModelError(f"Cannot use {label} as an embedder: {error}.") from error


def _convert(source: Path, target: Path) -> None:
    config = _json(source / "config.json")
    if config.get("model_type") not in _FAMILIES or config.get("position_embedding_type") not in (
        None,
        "absolute",
    ):
        raise ValueError(f"its architecture, {config.get('model_type')}, is not BERT or RoBERTa")
    if any(module["type"].endswith("Dense") for module in _json(source / "modules.json")):
        raise ValueError("it projects its vectors through a Dense module")
    pooling = _pooling(_json(source / "1_Pooling/config.json"))

    with safe_open(source / "model.safetensors", "numpy") as tensors:
        spec = _spec(config, tensors)
    positions = len(spec.encoder.position_encodings.encodings)
    spec.register_vocabulary([""] * spec.get_vocabulary_size())
    spec.validate()
    # The encoder is given ids, so it need not read a vocabulary at each start.
    spec.register_vocabulary(["<unk>"])
    spec.save(str(target))

    copy_tokenizer(source, target)
    window = _json(source / "sentence_bert_config.json").get("max_seq_length") or positions
    (target / "sentence.json").write_text(
        json.dumps({"pooling": pooling, "window": min(window, positions, 512)})
    )


def _json(path: Path) -> Any:
    return json.loads(path.read_bytes()) if path.exists() else {}


def _pooling(config: dict[str, Any]) -> str:
    if not config:
        return "mean"
    for name, flag in _POOLINGS.items():
        if config.get(f"pooling_mode_{flag}") or config.get("pooling_mode") == name:
            return name
    raise ValueError("its pooling is not CLS, mean or max")


def _spec(config: dict[str, Any], tensors: Any) -> Any:
    # A checkpoint saved with a task head has the encoder under a prefix.
    names = {name.removeprefix("bert.").removeprefix("roberta."): name for name in tensors.keys()}  # noqa: SIM118

    def stored(name: str) -> Any:
        if name not in names:
            raise ValueError(f"its weights lack {name}")
        return tensors.get_slice(names[name])

    def weight(name: str) -> np.ndarray:
        return np.asarray(stored(name)[:], np.float32)

    def linear(target: Any, *names: str) -> None:
        matrix = np.concatenate([weight(f"{name}.weight") for name in names])
        target.weight, target.weight_scale = _quantised(matrix, *matrix.shape)
        target.bias = np.concatenate([weight(f"{name}.bias") for name in names])

    def norm(target: Any, name: str) -> None:
        target.gamma, target.beta = weight(f"{name}.LayerNorm.weight"), weight(f"{name}.LayerNorm.bias")

    encoder = specs.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=common_spec.Activation[_ACTIVATIONS[config["hidden_act"]]],
        layernorm_embedding=True,
    )
    encoder.scale_embeddings = False
    words, table = encoder.embeddings[0], stored("embeddings.word_embeddings.weight")
    words.weight, words.weight_scale = _quantised(table, *table.get_shape())
    # RoBERTa counts positions from after its padding id. Every token is of type 0, which folds in here.
    first = 0 if config["model_type"] == "bert" else config.get("pad_token_id", 1) + 1
    positions = weight("embeddings.position_embeddings.weight")[first:]
    encoder.position_encodings.encodings = positions + weight("embeddings.token_type_embeddings.weight")[0]
    norm(encoder.layernorm_embedding, "embeddings")
    for number, layer in enumerate(encoder.layer):
        at = f"encoder.layer.{number}"
        linear(
            layer.self_attention.linear[0], *(f"{at}.attention.self.{p}" for p in ("query", "key", "value"))
        )
        linear(layer.self_attention.linear[1], f"{at}.attention.output.dense")
        norm(layer.self_attention.layer_norm, f"{at}.attention.output")
        linear(layer.ffn.linear_0, f"{at}.intermediate.dense")
        linear(layer.ffn.linear_1, f"{at}.output.dense")
        norm(layer.ffn.layer_norm, f"{at}.output")

    spec = specs.TransformerEncoderModelSpec(encoder)
    spec.config.layer_norm_epsilon = config.get("layer_norm_eps", 1e-12)
    return spec


def _quantised(table: Any, rows: int, width: int) -> tuple[np.ndarray, np.ndarray]:
    """Int8 rows and their scales, a block at a time: a multilingual table's copies would take 1 GB."""
    values, scales = np.empty((rows, width), np.int8), np.empty(rows, np.float32)
    for start in range(0, rows, _BLOCK_ROWS):
        part = slice(start, min(start + _BLOCK_ROWS, rows))
        block = np.asarray(table[part], np.float32)
        scales[part] = 127 / np.abs(block).max(axis=1).clip(1e-12)
        values[part] = np.rint(block * scales[part, None])
    return values, scales
