"""From a Python function to what the `plimsoll` command and the Rust library take."""

import dataclasses
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from plimsoll import _native

# The exception for each kind of error that the command reports. Any other is a `ValueError`.
_EXCEPTIONS = {"unsupported": NotImplementedError, "over_limit": MemoryError, "io": OSError}


@dataclasses.dataclass(frozen=True)
class Files:
    """What `export` wrote."""

    program: Path
    weights: Path


def export(
    folder: str | os.PathLike[str],
    function: Callable[..., Any],
    weights: Any,
    /,
    *inputs: Any,
    **named_inputs: Any,
) -> Files:
    """Writes `function(weights, *inputs)` as `program.mlir`, and `weights.safetensors` beside it.

    Each weight is stored under the name that the program has for it, so that this runs them:

        plimsoll run program.mlir --weights weights.safetensors --inputs x.npy

    Args:
        folder: where to write. It is made if need be, and files of those names are replaced.
        function: takes the weights first.
        weights: any tree of arrays.
        inputs: arrays, or `jax.ShapeDtypeStruct`s, whose shapes may be symbolic.

    Raises:
        NotImplementedError: if the program has an op that plimsoll lacks. Nothing is written.
    """
    import jax
    import numpy as np

    jitted = jax.jit(function, keep_unused=True)
    text = jax.export.export(jitted, platforms=["cpu"])(
        weights, *inputs, **named_inputs
    ).mlir_module()
    # With every argument kept, the weights' leaves are the program's first arguments, in order.
    tensors = []
    for name, leaf in zip(_native.argument_names(text), jax.tree.leaves(weights), strict=False):
        if jax.dtypes.issubdtype(jax.typeof(leaf).dtype, jax.dtypes.prng_key):
            leaf = jax.random.key_data(leaf)
        array = np.asarray(leaf, jax.typeof(leaf).dtype)
        tensors.append((name, array.dtype.name, array.shape, array.tobytes()))

    files = Files(Path(folder, "program.mlir"), Path(folder, "weights.safetensors"))
    Path(folder).mkdir(parents=True, exist_ok=True)
    # The program goes into place last, so a failure leaves no new program beside old weights.
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        draft = Path(scratch, files.program.name)
        draft.write_text(text, encoding="utf-8")
        _native.save_tensors(files.weights, tensors)
        draft.replace(files.program)
    return files


class Report(Mapping[str, Any]):
    """What `plimsoll inspect` says of a program. Print it, or index it by the fields of `--json`."""

    def __init__(self, text: str, fields: dict[str, Any]) -> None:
        self._text = text
        self._fields = fields

    def __getitem__(self, name: str) -> Any:
        return self._fields[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._fields)

    def __len__(self) -> int:
        return len(self._fields)

    def __repr__(self) -> str:
        return self._text


def inspect(
    function: Callable[..., Any],
    /,
    *arguments: Any,
    memory_limit: int | str | None = None,
    **named_arguments: Any,
) -> Report:
    """Says what memory `function(*arguments)` needs and where it goes, without running it.

    Args:
        function: a function that JAX can trace, or one that is jitted already.
        arguments: arrays, or `jax.ShapeDtypeStruct`s, which take no memory.
        memory_limit: a limit to fit the plan to. The report's `fits` says whether it does.

    Raises:
        NotImplementedError: if the program has an op that plimsoll lacks.
    """
    import jax

    jitted: Any = function if hasattr(function, "trace") else jax.jit(function, keep_unused=True)
    lowered = jitted.trace(*arguments, **named_arguments).lower(lowering_platforms=("cpu",))
    command = [sys.executable, "-P", "-m", "plimsoll", "inspect", "-"]
    if memory_limit is not None:
        command.append(f"--memory-limit={_native.parse_size(str(memory_limit))}")
    program = lowered.as_text(debug_info=True)

    def run(*flags: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [*command, *flags], input=program, capture_output=True, encoding="utf-8", check=False
        )

    answer = run("--json")
    if not answer.stdout:
        raise RuntimeError(
            f"`plimsoll inspect` ended with status {answer.returncode}: {answer.stderr}"
        )
    fields = json.loads(answer.stdout)
    if "bound_bytes" not in fields:
        raise _EXCEPTIONS.get(fields["error"]["kind"], ValueError)(fields["error"]["message"])
    return Report(run().stdout.rstrip(), fields)
