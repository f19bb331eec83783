"""`export`, `inspect` and the command."""

import json
import subprocess
import sysconfig
from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import plimsoll
import pytest

COMMAND = Path(sysconfig.get_path("scripts"), "plimsoll")


def model(params: dict[str, Any], x: jax.Array) -> dict[str, jax.Array]:
    noise = jax.random.uniform(params["key"])
    return {"y": x @ params["layers"][0]["w"].astype(x.dtype) * params["gain"] + noise}


def weights() -> dict[str, Any]:
    layer = {"w": jnp.arange(6, dtype=jnp.bfloat16).reshape(3, 2), "unused": np.zeros(2)}
    return {"layers": [layer], "gain": 2.0, "key": jax.random.key(1)}


@pytest.mark.parametrize("shape", ["4, 3", "batch, 3"])
def test_the_command_runs_what_export_writes(tmp_path: Path, shape: str) -> None:
    spec = jax.ShapeDtypeStruct(jax.export.symbolic_shape(shape), jnp.float32)
    files = plimsoll.export(tmp_path / "new", model, weights(), spec)
    x = np.arange(12, dtype=np.float32).reshape(4, 3)
    np.save(tmp_path / "x.npy", x)
    flags = ["--weights", str(files.weights), "--inputs", "x.npy", "--output", "y.npy"]
    flags += ["--json", "--repeat", "2"]
    done = subprocess.run(
        [COMMAND, "run", files.program, *flags], cwd=tmp_path, capture_output=True, check=True
    )
    assert b"warning" not in done.stderr
    figures = json.loads(done.stdout)
    assert 0 < figures["peak_heap_bytes"] <= figures["bound_bytes"]
    np.testing.assert_allclose(
        np.load(tmp_path / "y.npy"), model(weights(), jnp.array(x))["y"], 1e-6
    )
    assert sorted((tmp_path / "new").iterdir()) == [files.program, files.weights]


def test_inspect_gives_the_commands_report() -> None:
    x = jax.ShapeDtypeStruct((1 << 30, 3), jnp.float32)
    report = plimsoll.inspect(model, weights(), x)
    assert report["bound_bytes"] >= 5 * 4 << 30
    assert report["arguments"][-1]["name"] == "x" and "result['y']" in str(report)
    assert not plimsoll.inspect(jax.jit(model), weights(), x, memory_limit="1G")["fits"]


def test_inspect_refuses_by_name() -> None:
    call = jax.ffi.ffi_call("my_kernel", jax.ShapeDtypeStruct((), jnp.float32))
    with pytest.raises(NotImplementedError, match="my_kernel"):
        plimsoll.inspect(call, 1.0)


@pytest.mark.parametrize(("words", "status"), [("--version", 0), ("run missing", 1), ("fly", 2)])
def test_the_command_has_its_exit_statuses(words: str, status: int) -> None:
    assert (
        subprocess.run([COMMAND, *words.split()], capture_output=True, check=False).returncode
        == status
    )
