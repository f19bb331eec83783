#!/usr/bin/env python3
"""XLA's side of the survey, in one process: write the cases that are missing, or time them all."""

import argparse
import json
import statistics
import time
from pathlib import Path
from typing import Any

import jax
import numpy as np
import survey_grid as grid
from jax.extend import backend
from safetensors.numpy import load_file, save_file
from survey import SECONDS_PER_TIMING, chosen

Executable = Any  # jaxlib's LoadedExecutable


def options(setting: str = "default") -> Any:
    """XLA gets the best of the three settings that it has in race.py."""
    made = backend.get_compile_options(num_replicas=1, num_partitions=1)
    overrides: list[tuple[str, int | str]] = []
    if setting != "default":
        overrides.append(("xla_cpu_prefer_vector_width", 512))
    if setting == "no-ynn":
        overrides.append(("xla_cpu_experimental_ynn_fusion_type", ""))
    made.env_option_overrides = overrides
    return made


def compiled(text: str, setting: str = "default") -> Executable:
    client = backend.get_backend()
    return client.compile_and_load(text, client.devices()[:1], options(setting))


def step(executable: Executable, inputs: list[jax.Array]) -> list[jax.Array]:
    results = executable.execute_sharded(inputs).disassemble_into_single_device_arrays()
    return [shards[0].block_until_ready() for shards in results]


def exported(function: Any, *args: Any) -> str:
    jitted = jax.jit(function, keep_unused=True)
    return str(jax.export.export(jitted, platforms=["cpu"])(*args).mlir_module())


def write(case: Path, row: grid.Row) -> None:
    """Keeps XLA's executables too, since compiling takes far longer than timing."""
    args = grid.arguments(row)
    # Only these rows get 64-bit indices and sums, as only their users do.
    with jax.enable_x64(row.dtype in ("f64", "i64")):
        text = exported(grid.function(row), *args)
    executables = {"default": compiled(text)}
    if "avx512f" in Path("/proc/cpuinfo").read_text():
        executables["wide"] = compiled(text, "wide")
    if "ynn" in executables["default"].hlo_modules()[0].to_string():
        executables["no-ynn"] = compiled(text, "no-ynn")
    results = step(executables["default"], jax.device_put(args))

    case.mkdir(parents=True, exist_ok=True)
    (case / "program.mlir").write_text(text)
    for setting, executable in executables.items():
        try:
            stored = executable.serialize()
        except jax.errors.JaxRuntimeError:  # XLA cannot store a sort's comparator
            stored = b""
        (case / f"{setting}.xla").write_bytes(stored)
    save_file({f"arg{i}": x for i, x in enumerate(args)}, case / "inputs.safetensors")
    expected = {f"result{i}": np.asarray(x, order="C") for i, x in enumerate(results)}
    save_file(expected, case / "expected.safetensors")
    (case / "case.json").write_text(json.dumps({"dtype": row.dtype, "repeat": 50}) + "\n")


def loaded(path: Path) -> Executable:
    client, stored = backend.get_backend(), path.read_bytes()
    if not stored:
        return compiled(path.with_name("program.mlir").read_text(), path.stem)
    return client.deserialize_executable(stored, client.devices()[:1], options())


def step_ms(executable: Executable, inputs: list[jax.Array]) -> float:
    start = time.perf_counter()
    step(executable, inputs)
    return 1e3 * (time.perf_counter() - start)


def time_cases(cases: list[Path], rounds: int) -> None:
    """Writes each case's time, less what a call from Python costs: that is not XLA's work."""
    scalars = jax.device_put([np.float32(1), np.float32(2)])
    empty = compiled(exported(lambda x, y: x + y, *scalars))

    def work_ms(executable: Executable, inputs: list[jax.Array]) -> float:
        """The two alternate, since the cost of a call drifts by more than a small case takes."""
        step(executable, inputs)
        differences: list[float] = []
        end = time.perf_counter() + SECONDS_PER_TIMING
        while len(differences) < 3 or time.perf_counter() < end:
            differences.append(step_ms(executable, inputs) - step_ms(empty, scalars))
        return statistics.median(differences)

    for case in cases:
        named = load_file(case / "inputs.safetensors")
        inputs = jax.device_put([named["arg0"], named["arg1"]])
        executables = [loaded(path) for path in case.glob("*.xla")]
        best = min(work_ms(each, inputs) for each in executables for _ in range(rounds))
        (case / "xla.json").write_text(json.dumps({"step_ms": best}) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["write", "time"])
    parser.add_argument("cases", metavar="CASES_DIR", type=Path)
    parser.add_argument("words", metavar="WORD", nargs="*")
    parser.add_argument("--rounds", type=int, default=1)
    args = parser.parse_intermixed_args()

    jax.config.update("jax_cpu_enable_async_dispatch", False)
    jax.config.update("jax_platforms", "cpu")
    jax.config.update("jax_enable_x64", True)
    # XLA finds LAPACK only once JAX has lowered an op that calls it.
    exported(jax.numpy.linalg.cholesky, np.eye(2))
    rows = {args.cases / row.name: row for row in grid.rows() if chosen(row.name, args.words)}
    for case, row in rows.items():
        if not (case / "case.json").exists():
            write(case, row)
    if args.action == "time":
        time_cases(list(rows), args.rounds)


if __name__ == "__main__":
    main()
