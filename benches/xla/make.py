#!/usr/bin/env python3
"""Write the benchmark workloads as case folders for race.py, unless they are already there."""

import argparse
import json
import timeit
from pathlib import Path

import jax
import numpy as np
from classifiers import cnn_train, mlp_train
from gpt2 import gpt2_decode
from libraries import LIBRARIES
from lstm import lstm_scan
from minilm import minilm
from others import OTHERS
from policy import policy_step
from resnet import resnet18
from safetensors.numpy import save_file
from simulations import nbody_step, scalar_loop
from transformer import transformer_train
from workload import Workload

WORKLOADS = {
    "mlp-train": mlp_train,
    "cnn-train": cnn_train,
    "transformer-train": transformer_train,
    "lstm-scan": lstm_scan,
    "policy-step": policy_step,
    "nbody-step": nbody_step,
    "scalar-loop": scalar_loop,
    "gpt2-decode": gpt2_decode,
    "minilm": minilm,
    "resnet18": resnet18,
}


def save(path: Path, prefix: str, arrays: list[jax.Array], first: int = 0) -> None:
    save_file({f"{prefix}{i}": np.asarray(x, order="C") for i, x in enumerate(arrays, first)}, path)


def write(folder: Path, workload: Workload) -> None:
    function, args = jax.jit(workload.function, keep_unused=True), jax.device_put(workload.args)
    folder.mkdir(parents=True, exist_ok=True)
    program = jax.export.export(function, platforms=["cpu"])(*args).mlir_module()
    (folder / "program.mlir").write_text(program)

    leaves = jax.tree.leaves(args)
    frozen = len(jax.tree.leaves(args[0])) if workload.frozen else 0
    if frozen:
        save(folder / "weights.safetensors", "arg", leaves[:frozen])
    save(folder / "inputs.safetensors", "arg", leaves[frozen:], first=frozen)
    save(folder / "expected.safetensors", "result", jax.tree.leaves(function(*args)))

    step_s = min(timeit.repeat(lambda: jax.block_until_ready(function(*args)), number=1, repeat=20))
    repeat = max(5, round(0.5 / step_s))
    case = {"about": workload.about, "rtol": workload.rtol, "atol": workload.atol, "repeat": repeat}
    (folder / "case.json").write_text(json.dumps(case, indent=2) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", metavar="OUT_DIR", type=Path)
    parser.add_argument("names", metavar="NAME", nargs="*", help="by default, the ten")
    args = parser.parse_args()
    known = WORKLOADS | OTHERS | LIBRARIES
    if args.names == ["libraries"]:
        args.names = list(LIBRARIES)
    if unknown := [name for name in args.names if name not in known]:
        parser.error(f"no such workload: {', '.join(unknown)}; there are {', '.join(known)}")
    for name in args.names or WORKLOADS:
        if not (args.out / name / "case.json").exists():
            write(args.out / name, known[name]())
            print(args.out / name, flush=True)


if __name__ == "__main__":
    main()
