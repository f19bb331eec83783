"""Write a Flax convnet with batch norm and dropout, and where 50 steps in JAX take it and the demo.

Needs jax, flax, optax and safetensors. The models run in f32, and the optimizer in x64.
With a file's path as its argument, it loads that output of `plimsoll train` back into the convnet.
"""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import flax.linen as nn
import jax
import jax.numpy as jnp
import numpy as np
import optax
from flax.traverse_util import flatten_dict, unflatten_dict
from safetensors.numpy import load_file, save_file

HERE = Path(__file__).parent
DEMO = HERE.parent.parent / "assets"
STEPS, BATCH, EXAMPLES, SEED, LEARNING_RATE = 50, 8, 44, 3, 0.01

Tree = dict[str, Any]


class Convnet(nn.Module):
    @nn.compact
    def __call__(self, x: jax.Array, train: bool) -> jax.Array:
        for features in (4, 6):
            # Batch norm cancels a bias, whose gradient would be rounding error alone.
            x = nn.Conv(features, (3, 3), use_bias=False)(x)
            x = nn.relu(nn.BatchNorm(use_running_average=not train, momentum=0.9)(x))
            x = nn.max_pool(x, (2, 2), (2, 2))
        x = nn.Dropout(0.2, deterministic=not train)(x.reshape(len(x), -1))
        return nn.Dense(10)(x)


def loss(
    params: Tree, batch_stats: Tree, key: jax.Array, images: jax.Array, labels: jax.Array
) -> tuple[jax.Array, Tree]:
    variables = {"params": params, "batch_stats": batch_stats}
    logits, updates = Convnet().apply(
        variables, images, True, rngs={"dropout": key}, mutable=["batch_stats"]
    )
    return optax.softmax_cross_entropy_with_integer_labels(logits, labels).mean(), dict(updates)


def evaluate(params: Tree, batch_stats: Tree, images: jax.Array, labels: jax.Array) -> Tree:
    logits = Convnet().apply({"params": params, "batch_stats": batch_stats}, images, False)
    losses = optax.softmax_cross_entropy_with_integer_labels(logits, labels)
    return {
        "loss": losses.mean(),
        "accuracy": (jnp.argmax(jnp.asarray(logits), 1) == labels).mean(),
    }


def train(params: Tree, gradients_at: Callable[[Tree, int], Tree]) -> Tree:
    def widen(tree: Tree) -> Tree:
        return jax.tree.map(lambda x: np.asarray(x, np.float64), tree)

    optimizer = optax.radam(LEARNING_RATE)
    with jax.enable_x64():
        state = optimizer.init(widen(params))
    for step in range(STEPS):
        gradients = gradients_at(params, step)
        with jax.enable_x64():
            updates, state = jax.jit(optimizer.update)(widen(gradients), state)
        params = jax.tree.map(lambda p, u: np.float32(p + u), widen(params), widen(updates))
    return params


def batch_at(data: Tree, size: int, step: int) -> list[np.ndarray]:
    first = step % (len(data["labels"]) // size) * size
    return [data[name][first : first + size] for name in ("images", "labels")]


def save(name: str, tree: Tree) -> None:
    flat = {key: np.asarray(array) for key, array in flatten_dict(tree, sep=".").items()}
    save_file(flat, HERE / f"{name}.safetensors")


def make_convnet(digits: Tree) -> None:
    images = digits["images"][:EXAMPLES].reshape(-1, 8, 8, 1).astype(np.float32) / 16
    data = {"images": images, "labels": digits["labels"][:EXAMPLES]}
    variables = Convnet().init(jax.random.key(0), images, False)
    params, stats = variables["params"], variables["batch_stats"]
    step_of = jax.jit(jax.value_and_grad(loss, has_aux=True))
    key = jax.random.PRNGKey(SEED)
    exported = jax.export.export(step_of)(params, stats, key, *batch_at(data, BATCH, 0))
    (HERE / "convnet.mlir").write_text(exported.mlir_module())
    save("convnet-params", {"params": params})
    save("convnet-state", {"batch_stats": stats})
    save("convnet-data", data)

    def gradients_at(params: Tree, step: int) -> Tree:
        nonlocal stats
        batch = batch_at(data, BATCH, step)
        (_, updates), gradients = step_of(params, stats, jax.random.fold_in(key, step), *batch)
        stats = updates["batch_stats"]
        return gradients

    params = train(params, gradients_at)
    save("convnet-expected", {"params": params, "batch_stats": stats})

    # Its batches are of another size than those of training, and leave four examples over.
    batches = [batch_at(data, 10, step) for step in range(EXAMPLES // 10)]
    exported = jax.export.export(jax.jit(evaluate))(params, stats, *batches[0])
    (HERE / "convnet-eval.mlir").write_text(exported.mlir_module())
    results = [evaluate(params, stats, *map(jnp.asarray, batch)) for batch in batches]
    save("convnet-evaluated", jax.tree.map(lambda *each: np.mean(each), *results))


def make_demo(digits: Tree) -> None:
    def demo_loss(params: Tree, images: jax.Array, labels: jax.Array) -> jax.Array:
        hidden = jax.nn.relu(images / 16 @ params["hidden"]["w"] + params["hidden"]["b"])
        logits = hidden @ params["head"]["w"] + params["head"]["b"]
        targets = optax.smooth_labels(jax.nn.one_hot(labels, 10), 0.1)
        return optax.softmax_cross_entropy(logits, targets).mean()

    gradient = jax.jit(jax.grad(demo_loss))
    params = unflatten_dict(load_file(DEMO / "params.safetensors"), sep=".")
    save("demo-expected", train(params, lambda p, step: gradient(p, *batch_at(digits, 32, step))))


def load_back(path: str) -> None:
    variables = unflatten_dict(load_file(path), sep=".")
    data = load_file(HERE / "convnet-data.safetensors")
    digits = jnp.argmax(jnp.asarray(Convnet().apply(variables, data["images"], False)), axis=1)
    print(f"accuracy on its own data: {(digits == data['labels']).mean():.3f}")


def main() -> None:
    if len(sys.argv) > 1:
        load_back(sys.argv[1])
        return
    # Locations name only the innermost line, and no folder of the machine that made them.
    jax.config.update("jax_hlo_source_file_canonicalization_regex", ".*/")
    jax.config.update("jax_traceback_in_locations_limit", 1)
    digits = load_file(DEMO / "train.safetensors")
    make_convnet(digits)
    make_demo(digits)


if __name__ == "__main__":
    main()
