#!/usr/bin/env python3
"""Runs the primitive harnesses that come with JAX on plimsoll and on XLA, and compares the results.

It fails if any that XLA runs gives other results on plimsoll, or is refused.
"""

import argparse
import collections
import sys
import warnings
from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import plimsoll
from record import STARTED, Record, is_sampled

AGREED = "agreed"
NOT_ON_XLA = "XLA fails"
FAILURES = ("differed", "refused", STARTED)


def tolerance(dtype: np.dtype) -> float:
    """The relative and absolute error that is allowed. Integers and booleans have none."""
    if not jnp.issubdtype(dtype, jnp.inexact):
        return 0
    return {64: 1e-10, 32: 1e-4}.get(jnp.finfo(dtype).bits, 3e-2)


def invariants(harness: Any, results: list[np.ndarray]) -> list[np.ndarray]:
    """Replaces what JAX leaves open, such as the signs of eigenvectors, by what it fixes."""

    def adjoint(matrix: np.ndarray) -> np.ndarray:
        return matrix.conj().swapaxes(-1, -2)

    match harness.group_name, results:
        case "cholesky", [factor]:
            # The primitive leaves the other triangle undefined, and `jnp.linalg` masks it.
            return [np.tril(factor)]
        case "eigh", [vectors, values]:
            product = (vectors * values[..., None, :]) @ adjoint(vectors)
            return [values, product, adjoint(vectors) @ vectors]
        case "svd", [values, left, right]:
            rank = values.shape[-1]
            product = (left[..., :rank] * values[..., None, :]) @ right[..., :rank, :]
            return [values, product, adjoint(left) @ left, right @ adjoint(right)]
        case "eig", [values, *sets]:
            # Eigenvalues come in no fixed order, and each vector has a phase of its own.
            order = np.lexsort((values.imag.round(3), values.real.round(3)))
            sets = [np.take_along_axis(vectors, order[..., None, :], -1) for vectors in sets]
            projections = [v[..., :, None, :] * v.conj()[..., None, :, :] for v in sets]
            return [np.take_along_axis(values, order, -1), *projections]
        case "sort", _ if not harness.params["is_stable"]:
            # The keys must be the same. Rows with equal keys may come in any order.
            wide = [x.astype(np.result_type(x.dtype, np.float32)) for x in results]
            order = np.lexsort(wide[::-1], harness.params["dimension"])
            rows = [np.take_along_axis(x, order, harness.params["dimension"]) for x in results]
            return [*results[: harness.params["num_keys"]], *rows]
    return results


def run_on(device: Any, harness: Any, arguments: Any) -> list[np.ndarray]:
    with jax.default_device(device):
        leaves = jax.tree.leaves(jax.jit(harness.dyn_fun)(*jax.device_put(arguments, device)))
    # A result that is on the other backend would be compared with itself.
    assert all(leaf.devices() == {device} for leaf in leaves)
    is_key = [jax.dtypes.issubdtype(leaf.dtype, jax.dtypes.prng_key) for leaf in leaves]
    return [np.asarray(jax.random.key_data(x) if key else x) for x, key in zip(leaves, is_key)]


def judge(harness: Any) -> tuple[str, str]:
    """An outcome, and what went wrong."""
    try:
        arguments = harness.dyn_args_maker(np.random.RandomState(0))
        expected = run_on(jax.devices("cpu")[0], harness, arguments)
    except Exception as error:  # noqa: BLE001 - JAX refuses in many ways
        return NOT_ON_XLA, str(error)[:200]
    try:
        actual = run_on(jax.devices("plimsoll")[0], harness, arguments)
    except Exception as error:  # noqa: BLE001
        return "refused", str(error)[:600]
    try:
        assert [(x.dtype, x.shape) for x in actual] == [(x.dtype, x.shape) for x in expected]
        for ours, theirs in zip(invariants(harness, actual), invariants(harness, expected)):
            if allowed := tolerance(theirs.dtype):
                wide = np.complex128 if jnp.iscomplexobj(theirs) else np.float64
                np.testing.assert_allclose(ours.astype(wide), theirs.astype(wide), allowed, allowed)
            else:
                np.testing.assert_array_equal(ours, theirs)
    except AssertionError as error:
        return "differed", str(error)[:600]
    return AGREED, ""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--share", type=float, default=1, help="run this share, drawn at random")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--matching", default="", help="run only those whose names have this")
    parser.add_argument("--record", type=Path, help="keep outcomes here, and resume from them")
    parser.add_argument("--retry", action="store_true", help="run the recorded failures again")
    options = parser.parse_args()

    plimsoll.use()
    warnings.simplefilter("ignore")
    np.random.seed(0)  # Some harnesses draw their arguments as they are imported.
    from jax._src.internal_test_util.test_harnesses import all_harnesses

    record = Record(options.record)
    again = set(record.named(*FAILURES)) if options.retry else set()
    for index, harness in enumerate(all_harnesses):
        name = f"{index} {harness.fullname}"
        is_wanted = options.matching in name and is_sampled(name, options.share, options.seed)
        if is_wanted and (name not in record.entries or name in again):
            record.add(name, STARTED)
            record.add(name, *judge(harness))
            if len(record.entries) % 200 == 0:
                jax.clear_caches()  # XLA's executables would otherwise use up the process's mappings

    for name in record.named(*FAILURES):
        print(name, *record.entries[name], sep="\n", end="\n\n")
    counts = collections.Counter(entry.outcome for entry in record.entries.values())
    print(
        f"JAX {jax.__version__}: {len(record.entries)} of {len(all_harnesses)} harnesses were run:"
    )
    print(", ".join(f"{outcome}: {count}" for outcome, count in counts.most_common()))
    return int(bool(record.named(*FAILURES)) or not counts[AGREED])


if __name__ == "__main__":
    sys.exit(main())
