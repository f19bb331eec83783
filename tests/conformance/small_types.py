"""Cases for floats of 8 and 4 bits, and integers of 4 and 2. They are written for JAX 0.10.2.

Arguments and results have ordinary types, since NumPy's safetensors cannot save the others.
"""

import jax.numpy as jnp
import numpy as np
from case import Case, Draw, Tree
from jax import Array, lax

EIGHT_BIT = "e3m4 e4m3 e4m3fn e4m3fnuz e4m3b11fnuz e5m2 e5m2fnuz e8m0fnu"


def small_floats(draw: Draw) -> Case:
    """Every code of each type, rounding at ties and at the ends of its range, and arithmetic."""

    def run(codes: Array, x: Array, a: Array, b: Array) -> Tree:
        results = []
        for name in EIGHT_BIT.split():
            dtype = getattr(jnp, f"float8_{name}")
            results.append(lax.bitcast_convert_type(codes, dtype).astype("f4"))
            results.append(lax.bitcast_convert_type(x.astype(dtype), "u1"))
        four = jnp.float4_e2m1fn
        results.append(lax.bitcast_convert_type(codes[:16], four).astype("f4"))
        results.append(lax.bitcast_convert_type(x.astype(four).reshape(-1, 2), "u1"))
        for dtype in (jnp.float8_e4m3fn, jnp.float8_e5m2, four):
            p, q = a.astype(dtype), b.astype(dtype)
            ops = [p + q, p * q - p, -abs(p), jnp.maximum(p, q), jnp.where(p < q, p, q)]
            ops += [p.max(0), p.min(1), p[::-1, 1:3], lax.iota(dtype, 4)]
            # XLA has no product of 4-bit floats.
            ops += [] if dtype is four else [lax.dot(p, q.T, preferred_element_type="f4")]
            results.append(jnp.concatenate([op.astype("f4").ravel() for op in ops]))
        return results

    ties = np.ldexp(np.arange(16, 32, dtype="f4"), np.arange(-24, 13, 3)[:, None]).ravel()
    edges = [0, -0.0, 15.75, 248, 464, 465, 61440, 1e30, np.inf, -np.inf, np.nan, 1e-30]
    x = np.concatenate([ties, -ties[::4], edges, draw.normal(40, scale=4)], dtype="f4")
    return Case(
        run, np.arange(256, dtype="u1"), x, draw.normal(3, 4), draw.normal(3, 4), exact=True
    )


def small_integers(draw: Draw) -> Case:
    """Each op on every pair of numbers, conversions that wrap or saturate, and packing."""

    def run(a: Array, b: Array, x: Array) -> Tree:
        results = []
        for dtype in (jnp.int4, jnp.uint4, jnp.int2, jnp.uint2):
            p, q = a.astype(dtype), b.astype(dtype)
            binary = [lax.add, lax.sub, lax.mul, lax.div, lax.rem, lax.max, lax.bitwise_xor, lax.lt]
            binary += [lax.shift_left, lax.shift_right_arithmetic, lax.shift_right_logical]
            ops = [op(p, q) for op in binary] + [~p[0], lax.clz(p[0])]
            # XLA counts the ones of a negative `int4` in a whole byte, and finds 5 in -8.
            ops += [lax.population_count(p[0, :8] if dtype is jnp.int4 else p[0])]
            ops += [x.astype(dtype), lax.dot(p.astype("i1"), q.astype("i1"))]
            ops += [lax.bitcast_convert_type(b[:, 0] * 17 + 3, dtype), p[b[:4, 0] * 3]]
            results.append(jnp.concatenate([op.astype("i1").ravel() for op in ops]))
        return results, lax.bitcast_convert_type(a.astype(jnp.int4).reshape(-1, 8), "u4")

    a, b = np.meshgrid(*[np.arange(16, dtype="i1")] * 2)
    x = np.array([0, 1.9, -1.9, 7.5, 8, 100, -9, np.inf, np.nan], "f4")
    return Case(run, a, b, x, exact=True, is_eager=True)
