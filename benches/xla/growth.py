#!/usr/bin/env python3
"""Measure how resident memory grows in two loops that make JAX compile without end, on plimsoll's
backend and on XLA's. It needs Linux, the wheel, optax and matplotlib."""

import argparse
import gc
import json
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
import optax

MIB = 1 << 20
WARM_UP = 5
SAMPLES = 20
SIDES = {"XLA": "cpu", "plimsoll": "plimsoll,cpu"}


def new_shapes() -> Iterator[None]:
    """A small network is called on a batch of a new size each time."""
    predict = jax.jit(lambda w, x: jax.nn.softmax(jnp.tanh(x @ w) @ w.T).mean(0))
    w = jnp.ones((16, 32))
    for rows in range(1, sys.maxsize):
        predict(w, np.ones((rows, 16), np.float32)).block_until_ready()
        yield


def eager_radam() -> Iterator[None]:
    """RAdam has a `lax.cond`, which outside `jit` is compiled anew on every step."""
    params, optimizer = {"w": jnp.ones((32, 32)), "b": jnp.ones(32)}, optax.radam(1e-3)
    state = optimizer.init(params)
    while True:
        updates, state = optimizer.update(params, state)
        params = jax.block_until_ready(optax.apply_updates(params, updates))
        yield


LOOPS = {"new shapes": (new_shapes, 2000), "eager RAdam": (eager_radam, 500)}


def held() -> np.ndarray:
    """The resident bytes, and those that the backend says it holds."""
    gc.collect()
    pages = int(Path("/proc/self/statm").read_text().split()[1])
    stats = jax.devices()[0].memory_stats() or {}
    return np.array([pages * os.sysconf("SC_PAGE_SIZE"), stats.get("bytes_in_use", 0)])


def measure(name: str) -> None:
    """Prints a line of the growth so far for each sample."""
    loop, count = LOOPS[name]
    steps = loop()
    for _ in range(WARM_UP):
        next(steps)
    start = held()
    for step in range(count + 1):
        if step % (count // SAMPLES) == 0:
            print(json.dumps([step, *((held() - start) / MIB)]), flush=True)
        next(steps)


def plot(curves: dict[str, dict[str, np.ndarray]], path: Path) -> None:
    import matplotlib.pyplot as plt

    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": ""})
    figure, panels = plt.subplots(1, len(curves), figsize=(8, 3), layout="constrained")
    for panel, (name, sides) in zip(panels, curves.items(), strict=True):
        for side, (steps, resident, _) in sides.items():
            panel.plot(steps, resident, label=side)
        panel.plot(*sides["plimsoll"][::2], "C1--", label="of which plimsoll holds")
        panel.set(title=name, xlabel="calls", ylabel="growth of resident memory, MiB")
    panels[0].legend()
    figure.savefig(path, metadata={"Date": None, "Creator": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plot", type=Path, metavar="FILE.svg")
    parser.add_argument(
        "--measure", choices=LOOPS, help="run one loop here, on the default backend"
    )
    args = parser.parse_args()
    if args.measure:
        return measure(args.measure)

    print("| Loop | XLA, MiB | plimsoll, MiB | Ratio | Held by plimsoll | Held by JAX |")
    print("|---|---:|---:|---:|---:|---:|")
    curves: dict[str, dict[str, np.ndarray]] = {name: {} for name in LOOPS}
    for name, sides in curves.items():
        for side, platforms in SIDES.items():
            command = [sys.executable, __file__, "--measure", name]
            lines = subprocess.check_output(command, env=os.environ | {"JAX_PLATFORMS": platforms})
            sides[side] = np.array([json.loads(line) for line in lines.splitlines()]).T
        (_, theirs, _), (_, ours, ledger) = (sides[side][:, -1] for side in SIDES)
        figures = (
            f"{theirs:.0f} | {ours:.0f} | {ours / theirs:.2f} | {ledger:.0f} | {ours - ledger:.0f}"
        )
        print(f"| {name} | {figures} |", flush=True)
    if args.plot:
        plot(curves, args.plot)


if __name__ == "__main__":
    main()
