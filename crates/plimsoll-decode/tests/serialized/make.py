#!/usr/bin/env python3
"""Write the serialized programs that the tests read, and their texts. Needs jax."""

from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import export
from jax.sharding import AxisType, NamedSharding, PartitionSpec

HERE = Path(__file__).parent
MESH = jax.make_mesh((1,), ("rows",), axis_types=(AxisType.Auto,))
SQUARE = jax.ShapeDtypeStruct((2, 2), np.float32)


def model(params: Any, unused: Any, x: Any) -> Any:
    """It has names, an argument that is dropped, and a constant of each kind."""
    long, short = np.arange(100, dtype=np.float32), np.array([1, 2, 3], np.float32)
    y = jnp.tanh(x @ params["w"])
    return {"y": jnp.where(np.array([True, False, True]), y, short), "table": y[:1, :1] + long}


def sharded(x: Any) -> Any:
    """It has ops of Shardy, and a custom call with a configuration."""
    x = jax.lax.with_sharding_constraint(x, NamedSharding(MESH, PartitionSpec("rows")))
    return jax.ffi.ffi_call("scale", SQUARE)(
        x,
        by=np.float32(-1.5),
        inner={"on": True, "count": np.uint8(200), "shift": np.int32(-3)},
        note='say "é"',
        rows=np.array([1, 2], np.int64),
    )


def refused(x: Any) -> Any:
    """It is exported for a GPU."""
    return jnp.linalg.cholesky(x), jax.ffi.ffi_call("cusolver_getrf_ffi", SQUARE)(x)


def write(name: str, exported: export.Exported, vjp_order: int = 0) -> None:
    (HERE / f"{name}.exported").write_bytes(exported.serialize(vjp_order))
    (HERE / f"{name}.mlir").write_text(exported.mlir_module())


def main() -> None:
    jax.config.update("jax_hlo_source_file_canonicalization_regex", ".*/")
    jax.config.update("jax_traceback_in_locations_limit", 2)
    weights = {"w": jax.ShapeDtypeStruct((2, 3), np.float32)}
    rows = jax.ShapeDtypeStruct(export.symbolic_shape("b, 2"), np.float32)
    write("model", export.export(jax.jit(model))(weights, SQUARE, SQUARE), vjp_order=2)
    write("symbolic", export.export(jax.jit(model))(weights, SQUARE, rows))
    unchecked = [export.DisabledSafetyCheck.custom_call("scale")]
    write("sharded", export.export(jax.jit(sharded), disabled_checks=unchecked)(SQUARE))
    for_a_gpu = export.export(jax.jit(refused), platforms=["cuda"])(SQUARE)
    (HERE / "refused.exported").write_bytes(for_a_gpu.serialize())


if __name__ == "__main__":
    main()
