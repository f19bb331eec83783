#!/usr/bin/env python3
"""Time calls from Python on plimsoll's backend and on XLA's: the first call of each workload, less
JAX's tracing, and a later call of a tiny function. It needs the wheel."""

import argparse
import statistics
import time
import timeit
from typing import Any

import jax
import numpy as np
import plimsoll
from make import WORKLOADS
from workload import Workload

SIDES = ["plimsoll", "cpu"]


def first_call(workload: Workload, device: Any) -> tuple[float, list[jax.Array]]:
    """The seconds from the lowered program to its results, and those results."""
    args = jax.block_until_ready(jax.device_put(workload.args, device))
    jax.clear_caches()
    lowered = jax.jit(workload.function).lower(*args)
    start = time.perf_counter()
    results = jax.block_until_ready(lowered.compile()(*args))
    return time.perf_counter() - start, jax.tree.leaves(results)


def tiny_calls() -> list[float]:
    """The seconds that `x + 1` takes on each side: the best of many rounds, taken in turns."""
    function, best = jax.jit(lambda x: x + 1), [np.inf for _ in SIDES]
    xs = [jax.device_put(np.ones(4, np.float32), jax.devices(side)[0]) for side in SIDES]
    for _ in range(300):
        for index, x in enumerate(xs):
            seconds = timeit.timeit(
                "f(x).block_until_ready()", number=200, globals={"f": function, "x": x}
            )
            best[index] = min(best[index], seconds / 200)
    return best


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", metavar="NAME", nargs="*", help="by default, the ten")
    parser.add_argument("--rounds", type=int, default=3, help="take the best of so many")
    args = parser.parse_args()
    plimsoll.use()

    # This also has each backend's one-time costs paid before anything else is timed.
    ours, theirs = tiny_calls()
    print(f"A tiny call takes {1e6 * ours:.2f} µs, and {1e6 * theirs:.2f} µs on XLA.\n")
    print("| Workload | plimsoll, ms | XLA, ms | Times faster |\n|---|---:|---:|---:|")
    ratios = []
    for name in args.names or WORKLOADS:
        workload, best, results = WORKLOADS[name](), [], []
        for side in SIDES:
            rounds = [first_call(workload, jax.devices(side)[0]) for _ in range(args.rounds)]
            best.append(min(seconds for seconds, _ in rounds))
            results.append(rounds[0][1])
        for actual, expected in zip(*results, strict=True):
            np.testing.assert_allclose(actual, expected, workload.rtol, workload.atol)
        ratios.append(best[1] / best[0])
        print(
            f"| {name} | {1e3 * best[0]:.1f} | {1e3 * best[1]:.0f} | {ratios[-1]:.1f} |", flush=True
        )
    print(f"| geometric mean | | | {statistics.geometric_mean(ratios):.1f} |")


if __name__ == "__main__":
    main()
