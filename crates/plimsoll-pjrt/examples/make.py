"""Writes `layer.exported`, the function that `run_export.c` runs."""

from pathlib import Path

import jax
import jax.numpy as jnp


def layer(w: jax.Array, x: jax.Array) -> jax.Array:
    return jax.nn.relu(w @ x)


# Otherwise the export records this script's path.
jax.config.update("jax_traceback_in_locations_limit", 0)
exported = jax.export.export(jax.jit(layer), platforms=["cpu"])(jnp.ones((2, 3)), jnp.ones(3))
Path(__file__).with_name("layer.exported").write_bytes(exported.serialize())
