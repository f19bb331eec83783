"""Write the examples' small models, with random weights, and what JAX computes with them."""

from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
from safetensors.numpy import save_file

HERE = Path(__file__).parent
VOCABULARY, WIDTH, CONTEXT = 32, 16, 24

Arrays = dict[str, jax.Array]


def random_params(seed: int, **shapes: tuple[int, int]) -> Arrays:
    keys = jax.random.split(jax.random.key(seed), len(shapes))
    return {name: jax.random.normal(key, shapes[name]) / 2 for key, name in zip(keys, shapes)}


def encode(params: Arrays, tokens: jax.Array) -> Arrays:
    """One vector of length 1 for each row of tokens."""
    pooled = jnp.tanh(params["embed"][tokens] @ params["mix"]).mean(axis=1)
    return {"embedding": pooled / jnp.linalg.norm(pooled, axis=1, keepdims=True)}


def decode(params: Arrays, cache: Arrays, token: jax.Array, position: jax.Array) -> Arrays:
    """One step of a language model with one attention head."""
    x = params["embed"][token] + params["place"][position]
    query, key, value = jnp.split(x @ params["attend"], 3)
    keys = jax.lax.dynamic_update_index_in_dim(cache["keys"], key, position, 0)
    values = jax.lax.dynamic_update_index_in_dim(cache["values"], value, position, 0)
    scores = jnp.where(jnp.arange(CONTEXT) <= position, keys @ query / WIDTH**0.5, -jnp.inf)
    logits = (x + jax.nn.softmax(scores) @ values) @ params["head"]
    return {"keys": keys, "values": values, "token": logits.argmax(), "position": position + 1}


def swing(state: Arrays, dt: jax.Array) -> dict[str, Arrays | jax.Array]:
    """One step in time of any number of pendulums."""
    speed = state["speed"] - dt * jnp.sin(state["angle"])
    angle = state["angle"] + dt * speed
    return {"state": {"angle": angle, "speed": speed}, "energy": speed**2 / 2 - jnp.cos(angle)}


def save(name: str, arrays: Arrays) -> None:
    save_file({key: np.asarray(array) for key, array in arrays.items()}, HERE / name)


def main() -> None:
    # Locations name only the innermost line, and no folder of the machine that made them.
    jax.config.update("jax_hlo_source_file_canonicalization_regex", ".*/")
    jax.config.update("jax_traceback_in_locations_limit", 1)
    expected: Arrays = {}

    for seed, name in enumerate(["encoder", "encoder-retrained"]):
        params = random_params(seed, embed=(VOCABULARY, WIDTH), mix=(WIDTH, WIDTH))
        save(f"{name}.safetensors", params)
        expected[name] = encode(params, jnp.array([[3, 1, 4, 1]]))["embedding"]
    tokens = jax.ShapeDtypeStruct(jax.export.symbolic_shape("batch, length"), jnp.int32)
    exported = jax.export.export(jax.jit(encode, keep_unused=True))(params, tokens)
    (HERE / "encoder.mlir").write_text(exported.mlir_module())

    params = random_params(
        2,
        embed=(VOCABULARY, WIDTH),
        place=(CONTEXT, WIDTH),
        attend=(WIDTH, 3 * WIDTH),
        head=(WIDTH, VOCABULARY),
    )
    save("decoder.safetensors", params)
    cache = {name: jnp.zeros((CONTEXT, WIDTH)) for name in ["keys", "values"]}
    token, position = jnp.int32(7), jnp.int32(0)
    exported = jax.export.export(jax.jit(decode, keep_unused=True))(params, cache, token, position)
    (HERE / "decoder.mlir").write_text(exported.mlir_module())
    decoded = []
    for _ in range(CONTEXT):
        cache = decode(params, cache, token, position)
        token, position = cache["token"], cache["position"]
        decoded.append(token)
    expected["decoder"] = jnp.stack(decoded)

    state, dt = {"angle": jnp.array([0.1, 1.0, 3.0]), "speed": jnp.zeros(3)}, jnp.float32(0.01)
    save("pendulums.safetensors", state | {"dt": dt})
    each = jax.ShapeDtypeStruct(jax.export.symbolic_shape("count"), jnp.float32)
    exported = jax.export.export(jax.jit(swing, keep_unused=True))(dict.fromkeys(state, each), dt)
    (HERE / "pendulums.mlir").write_text(exported.mlir_module())
    last = jax.lax.fori_loop(0, 1000, lambda _, state: swing(state, dt)["state"], state)
    save("expected.safetensors", expected | {"pendulums": last["angle"]})


if __name__ == "__main__":
    main()
