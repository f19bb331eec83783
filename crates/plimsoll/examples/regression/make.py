"""Write a linear regression on three features, as JAX exports and prints it."""

from pathlib import Path

import jax
import jax.numpy as jnp

HERE = Path(__file__).parent
Params = dict[str, jax.Array]


def predict(params: Params, x: jax.Array) -> jax.Array:
    return x @ params["w"] + params["b"]


def loss(params: Params, x: jax.Array, y: jax.Array) -> jax.Array:
    return jnp.mean((predict(params, x) - y) ** 2)


def loss_and_metrics(params: Params, x: jax.Array, y: jax.Array) -> tuple[jax.Array, Params]:
    errors = predict(params, x) - y
    return loss(params, x, y), {"bias": errors.mean(), "errors": errors, "low": (errors < 0).sum()}


def main() -> None:
    # Locations name only the innermost line, and no folder of the machine that made them.
    jax.config.update("jax_hlo_source_file_canonicalization_regex", ".*/")
    jax.config.update("jax_traceback_in_locations_limit", 1)

    params = {"w": jnp.zeros(3), "b": jnp.zeros(())}
    (batch,) = jax.export.symbolic_shape("batch")
    x, y = (jax.ShapeDtypeStruct(shape, jnp.float32) for shape in [(batch, 3), (batch,)])
    step = jax.value_and_grad(loss)
    (HERE / "loss.mlir").write_text(jax.export.export(jax.jit(step))(params, x, y).mlir_module())
    exported = jax.export.export(jax.jit(predict))(params, x)
    (HERE / "predict.mlir").write_text(exported.mlir_module())

    with_metrics = jax.jit(jax.value_and_grad(loss_and_metrics, has_aux=True))
    (HERE / "metrics.mlir").write_text(jax.export.export(with_metrics)(params, x, y).mlir_module())
    narrow = {"w": jnp.zeros(3, jnp.bfloat16), "b": jnp.zeros((), jnp.float16)}
    (HERE / "narrow.mlir").write_text(jax.export.export(jax.jit(step))(narrow, x, y).mlir_module())

    # A printed jaxpr has no names. This export drops `a`, which is never read, but not its gradient.
    four = jnp.zeros((4, 3)), jnp.zeros(4)
    (HERE / "loss.jaxpr").write_text(f"{jax.make_jaxpr(step)(params, *four)}\n")
    exported = jax.export.export(jax.jit(step))({"a": jnp.zeros(()), **params}, *four)
    (HERE / "unused.mlir").write_text(exported.mlir_module())


if __name__ == "__main__":
    main()
