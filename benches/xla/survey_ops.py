"""The ops that the survey races, by family, each with the element types that it is raced in."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import jax
import jax.numpy as jnp
from jax import Array, lax
from jax.scipy import linalg, special

# Each list has six types, one for each of an op's rows. The commonest come twice.
REAL = ("f32", "f32", "f64", "f64", "bf16", "f16")
INEXACT = ("f32", "f32", "f64", "bf16", "c64", "c64")
FULL_PRECISION = ("f32", "f32", "f32", "f64", "f64", "f64")
INTEGER = ("i32", "i32", "u32", "i64", "i16", "u8")
ORDERED = ("f32", "f64", "bf16", "i32", "i64", "i8")
ANY = ("f32", "f64", "f16", "i32", "u8", "c64")
COMPLEX = ("c64",) * 6


@dataclass(frozen=True)
class Op:
    dtypes: tuple[str, ...]
    function: Callable[[Array, Array], Any]  # of two matrices with one shape and type
    has_gradient: bool = True


def positive(x: Array) -> Array:
    return x if jnp.iscomplexobj(x) else jnp.abs(x) + 0.5


def scattered(count: int, limit: int) -> Array:
    """Indices below `limit`, out of order and with repeats."""
    return (jnp.arange(count) ** 2 // 3 + 7 * jnp.arange(count)) % limit


def indices(y: Array, limit: int) -> Array:
    """Indices below `limit` that are known only at run time."""
    return (jnp.abs(y) * 97).astype(jnp.int32) % limit


def triples(x: Array) -> Array:
    return x.reshape(-1, 3)


def image(x: Array) -> Array:
    return x.reshape(1, x.shape[0], -1, 2)


def definite(x: Array) -> Array:
    """A positive definite matrix of at most 96 rows."""
    rows = x[:96]
    return rows @ rows.conj().T / x.shape[1] + jnp.eye(len(rows), dtype=x.dtype)


def layer_norm(x: Array, y: Array) -> Array:
    return (x - x.mean(1, keepdims=True)) * lax.rsqrt(x.var(1, keepdims=True) + 0.1) * y


def convolve(x: Array, y: Array) -> Array:
    kernel = jnp.resize(y, (3, 3, 2, 8))
    layouts = ("NHWC", "HWIO", "NHWC")
    return lax.conv_general_dilated(image(x), kernel, (1, 1), "SAME", dimension_numbers=layouts)


def max_pool(x: Array, _: Array) -> Array:
    return lax.reduce_window(image(x), -jnp.inf, lax.max, (1, 2, 2, 1), (1, 2, 2, 1), "VALID")


def stencil(x: Array, y: Array) -> Array:
    return jnp.roll(x, 1, 0) + jnp.roll(x, -1, 0) + jnp.roll(x, 1, 1) + jnp.roll(x, -1, 1) - y


def noise(x: Array, y: Array) -> Array:
    key = jax.random.key(indices(y[0, 0], 1000))
    return x + jax.random.normal(key, x.shape, x.dtype)


OPS = {
    "arithmetic.polynomial": Op(ANY, lambda x, y: (x * y + x) * x - y),
    "arithmetic.divide": Op(INEXACT, lambda x, y: x / positive(y)),
    "arithmetic.clip": Op(ORDERED, lambda x, y: jnp.clip(x, -1, 1) + jnp.maximum(x, y)),
    "arithmetic.where": Op(ORDERED, lambda x, y: jnp.where((x > y) & (x != 0), x, -y)),
    "arithmetic.round": Op(REAL, lambda x, y: jnp.round(x) + jnp.ceil(y) * jnp.sign(x), False),
    "arithmetic.modulo": Op(REAL, lambda x, y: x % positive(y)),
    "arithmetic.convert": Op(ORDERED, lambda x, y: (x.astype("f4"), y.astype("i2")), False),
    "integer.divide": Op(INTEGER, lambda x, y: x // (y | 1)),
    "integer.constant-divisor": Op(INTEGER, lambda x, y: x // 7 + y % 10),
    "integer.bits": Op(INTEGER, lambda x, y: ((x << 3) ^ (y >> 2)) + lax.population_count(x & ~y)),
    "function.exp": Op(INEXACT, lambda x, _: jnp.exp(x)),
    "function.log": Op(INEXACT, lambda x, y: jnp.log(positive(x)) + jnp.log1p(positive(y))),
    "function.sqrt": Op(INEXACT, lambda x, y: jnp.sqrt(positive(x)) * lax.rsqrt(positive(y))),
    "function.power": Op(REAL, lambda x, y: positive(x) ** y),
    "function.sine": Op(INEXACT, lambda x, y: jnp.sin(x) * jnp.cos(y)),
    "function.angle": Op(REAL, lambda x, y: jnp.arctan2(x, positive(y)) + jnp.arccos(y / 8)),
    "function.activation": Op(REAL, lambda x, y: jnp.tanh(x) * jax.nn.sigmoid(y) + jax.nn.elu(x)),
    "function.erf": Op(REAL, lambda x, y: special.erf(x) + special.erfc(y)),
    "function.gamma": Op(FULL_PRECISION, lambda x, _: special.gammaln(positive(x))),
    "function.polar": Op(COMPLEX, lambda x, y: jnp.abs(x) * jnp.exp(1j * jnp.angle(y)) * x.conj()),
    "reduce.all": Op(ANY, lambda x, y: (x * y).sum()),
    "reduce.rows": Op(ORDERED, lambda x, y: x.sum(1) + y.max(1)),
    "reduce.columns": Op(ORDERED, lambda x, y: x.sum(0) + y.min(0)),
    "reduce.triples": Op(ANY, lambda x, y: triples(x * y).sum(1)),
    "reduce.any": Op(ORDERED, lambda x, y: (x > y).any(0).sum() + (x > y).all(1).sum(), False),
    "reduce.argmax": Op(ORDERED, lambda x, y: (x.argmax(1), triples(y).argmin(1)), False),
    "reduce.softmax": Op(REAL, lambda x, _: jax.nn.softmax(x)),
    "reduce.layer-norm": Op(REAL, layer_norm),
    "window.cumsum": Op(ANY, lambda x, y: x.cumsum(1) + y.cumsum(0)),
    "window.max-pool": Op(REAL, max_pool),
    "move.copy": Op(ANY, lambda x, y: (x.T, y[::-1])),
    "move.concatenate": Op(ANY, lambda x, y: jnp.concatenate([x, y], 1) * 2),
    "move.stack": Op(ANY, lambda x, y: jnp.stack([x + y, x - y, x * y], -1)),
    "move.pad": Op(ANY, lambda x, y: jnp.pad(x, 1)[2:, :-2] + y),
    "move.stencil": Op(ANY, stencil),
    "index.rows": Op(ANY, lambda x, y: x[indices(y[:, 0], len(x))]),
    "index.elements": Op(ANY, lambda x, y: jnp.take_along_axis(x, indices(y, x.shape[1]), 1)),
    "index.scatter-add": Op(ANY, lambda x, y: x.at[scattered(len(x), len(x))].add(y)),
    "index.histogram": Op(
        ORDERED, lambda x, _: jnp.bincount(indices(x, 64).ravel(), length=64), False
    ),
    "order.sort": Op(ORDERED, lambda x, _: jnp.sort(x, 1)),
    "order.top-k": Op(ORDERED, lambda x, _: lax.top_k(x, 3)[0]),
    "order.search": Op(ORDERED, lambda x, y: jnp.searchsorted(jnp.sort(y[0]), x), False),
    "product.matrices": Op(("f32", "f32", "f64", "bf16", "i32", "c64"), lambda x, y: x @ y.T),
    "product.vector": Op(INEXACT, lambda x, y: x @ y[0]),
    "product.convolution": Op(REAL, convolve),
    "linalg.cholesky": Op(FULL_PRECISION, lambda x, _: linalg.cholesky(definite(x))),
    "linalg.solve": Op(FULL_PRECISION, lambda x, y: jnp.linalg.solve(definite(x), y[:96])),
    "spectrum.fft": Op(
        ("f32", "f32", "f64", "c64", "c64", "c64"), lambda x, _: abs(jnp.fft.fft(x))
    ),
    "random.normal": Op(REAL, noise),
}
