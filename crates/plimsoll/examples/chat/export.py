"""Export a Llama-style model, such as SmolLM2, from Hugging Face's files, for the `chat` example.

    python export.py FOLDER [--int8]

The program's arguments have the names of the keys of `model.safetensors`, so plimsoll reads that
file as it is. With `--int8`, the matrices are also quantised, into a file of their own.
"""

import argparse
import json
from functools import partial
from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp
from jax import Array, lax
from safetensors.flax import load_file, save_file

Tree = dict[str, Any]


def quantise(params: Tree) -> Tree:
    """Each matrix as 8-bit integers, with a scale for each row."""
    quantised = dict(params)
    for key, weight in params.items():
        if weight.ndim == 2:
            weight = weight.astype(jnp.float32)
            scale = jnp.abs(weight).max(axis=1).clip(min=1e-30) / 127
            quantised[key] = jnp.round(weight / scale[:, None]).astype(jnp.int8)
            quantised[key.removesuffix("weight") + "scale"] = scale
    return quantised


def empty_state(config: Tree, context: Any) -> Tree:
    """The shapes of a conversation's state: keys and values, and how many tokens they are for."""
    head = config["hidden_size"] // config["num_attention_heads"]
    past = jax.ShapeDtypeStruct((config["num_key_value_heads"], context, head), jnp.float32)
    cache = [{"keys": past, "values": past} for _ in range(config["num_hidden_layers"])]
    return {"cache": cache, "position": jax.ShapeDtypeStruct((), jnp.int32)}


def step(config: Tree, params: Tree, state: Tree, tokens: Array, count: Array) -> Tree:
    """Read the first `count` of `tokens`, and give the logits of the token that follows them.

    The rest are padding. What they leave in the cache is hidden, until later tokens overwrite it.
    """
    groups, context, head = state["cache"][0]["keys"].shape
    length, start = tokens.shape[0], state["position"]
    positions = start + jnp.arange(length)
    is_visible = jnp.arange(context) <= positions[:, None]
    angles = positions[:, None] * config["rope_theta"] ** (-jnp.arange(0, head, 2) / head)

    def dense(name: str, x: Array) -> Array:
        # plimsoll widens each weight as it multiplies by it, so it stays narrow in memory.
        return x @ params[f"{name}.weight"].astype(jnp.float32).T * params.get(f"{name}.scale", 1)

    def norm(name: str, x: Array) -> Array:
        size = lax.rsqrt((x * x).mean(-1, keepdims=True) + config["rms_norm_eps"])
        return x * size * params[f"{name}.weight"].astype(jnp.float32)

    def heads(x: Array) -> Array:
        return x.reshape(length, -1, head).swapaxes(0, 1)

    def rotate(x: Array) -> Array:
        (a, b), cos, sin = jnp.split(x, 2, -1), jnp.cos(angles), jnp.sin(angles)
        return jnp.concatenate([a * cos - b * sin, b * cos + a * sin], -1)

    embedding = "model.embed_tokens"
    x = params[f"{embedding}.weight"][tokens].astype(jnp.float32)
    if f"{embedding}.scale" in params:
        x *= params[f"{embedding}.scale"][tokens, None]
    cache = []
    for index, past in enumerate(state["cache"]):
        layer = f"model.layers.{index}"
        y = norm(f"{layer}.input_layernorm", x)
        query, key, value = (heads(dense(f"{layer}.self_attn.{n}_proj", y)) for n in "qkv")
        keys = lax.dynamic_update_slice_in_dim(past["keys"], rotate(key), start, 1)
        values = lax.dynamic_update_slice_in_dim(past["values"], value, start, 1)
        cache.append({"keys": keys, "values": values})
        # Each head of keys and values serves a group of the query's heads.
        query = rotate(query).reshape(groups, -1, length, head) / head**0.5
        scores = jnp.where(is_visible, jnp.einsum("ghqd,gkd->ghqk", query, keys), -jnp.inf)
        mixed = jnp.einsum("ghqk,gkd->qghd", jax.nn.softmax(scores), values)
        x += dense(f"{layer}.self_attn.o_proj", mixed.reshape(length, -1))
        y = norm(f"{layer}.post_attention_layernorm", x)
        y = jax.nn.silu(dense(f"{layer}.mlp.gate_proj", y)) * dense(f"{layer}.mlp.up_proj", y)
        x += dense(f"{layer}.mlp.down_proj", y)
    last = norm("model.norm", x[count - 1])
    logits = dense(embedding if config["tie_word_embeddings"] else "lm_head", last)
    return {"logits": logits, "state": {"cache": cache, "position": start + count}}


def export(folder: Path, int8: bool) -> None:
    config = json.loads((folder / "config.json").read_text())
    extras = [key for key in ["rope_scaling", "attention_bias", "mlp_bias"] if config.get(key)]
    if config["model_type"] != "llama" or extras:
        raise SystemExit(f"this is not a plain Llama: {config['model_type']} with {extras}")
    params, name = load_file(folder / "model.safetensors"), "int8" if int8 else "model"
    if int8:
        params = quantise(params)
        save_file(params, folder / "int8.safetensors")
    # One program serves any number of tokens at a time, and any length of conversation.
    length, context = jax.export.symbolic_shape(
        "length, context", constraints=["context >= length"]
    )
    tokens, count = (jax.ShapeDtypeStruct(shape, jnp.int32) for shape in [(length,), ()])
    function = jax.export.export(jax.jit(partial(step, config), keep_unused=True))
    exported = function(params, empty_state(config, context), tokens, count)
    (folder / f"{name}.exported").write_bytes(exported.serialize())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--int8", action="store_true")
    export(**vars(parser.parse_args()))
