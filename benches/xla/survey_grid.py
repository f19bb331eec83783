"""The survey's grid: each op by element type, size, layout and context, as a JAX program."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations, product
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax
from survey_ops import OPS

DTYPES = {
    "f32": jnp.float32,
    "f64": jnp.float64,
    "bf16": jnp.bfloat16,
    "f16": jnp.float16,
    "c64": jnp.complex64,
    "i8": jnp.int8,
    "u8": jnp.uint8,
    "i16": jnp.int16,
    "i32": jnp.int32,
    "u32": jnp.uint32,
    "i64": jnp.int64,
}
LAYOUTS = ("dense", "transposed", "sliced", "strided", "reversed", "broadcast")
# For each context and size: the steps of the scan or the batch of the vmap, then rows and columns.
SHAPES: dict[str, dict[str, tuple[int, ...]]] = {
    "alone": {"small": (24, 42), "large": (320, 480)},
    "scan": {"small": (512, 8, 12), "large": (8, 120, 168)},
    "vmap": {"small": (1024, 4, 6), "large": (8, 120, 168)},
    "grad": {"small": (24, 42), "large": (320, 480)},
}


@dataclass(frozen=True)
class Row:
    op: str
    dtype: str
    size: str
    layout: str
    context: str

    @property
    def name(self) -> str:
        return f"{self.op}-{self.dtype}-{self.size}-{self.layout}-{self.context}"

    def pairs(self) -> Iterator[tuple[str, str]]:
        return combinations((self.op, self.dtype, self.size, self.layout, self.context), 2)


def rows() -> Iterator[Row]:
    """The whole grid has over 10,000 rows, so this covers it pairwise: for each op and type, it takes
    the size, layout and context whose pairs have been met least. No time has a say in that."""
    met: Counter[tuple[str, str]] = Counter()

    def staleness(row: Row) -> tuple[int, int]:
        own = sum(met[pair] for pair in row.pairs() if row.op in pair)
        return own, sum(met[pair] for pair in row.pairs())

    for name, op in OPS.items():
        for dtype in op.dtypes:
            has_gradient = op.has_gradient and jnp.issubdtype(DTYPES[dtype], jnp.inexact)
            contexts = [context for context in SHAPES if context != "grad" or has_gradient]
            choices = product(("small", "large"), LAYOUTS, contexts)
            row = min((Row(name, dtype, *choice) for choice in choices), key=staleness)
            met.update(row.pairs())
            yield row


def stored_shapes(layout: str, height: int, width: int) -> list[tuple[int, int]]:
    """The shapes of the two arguments from which `viewed` makes matrices of this height and width."""
    shapes = {
        "transposed": [(width, height), (height, width)],
        "sliced": [(height + 2, width + 5)] * 2,
        "strided": [(height, 2 * width), (height, width)],
        "broadcast": [(height, 1), (1, width)],
    }
    return shapes.get(layout, [(height, width)] * 2)


def viewed(layout: str, x: Array, y: Array) -> tuple[Array, Array]:
    match layout:
        case "transposed":
            return x.T, y
        case "sliced":
            return x[1:-1, 3:-2], y[2:, :-5]
        case "strided":
            return x[:, ::2], y
        case "reversed":
            return x[:, ::-1], y[::-1]
        case "broadcast":
            # An op on a bare broadcast would cost only one row, so the first operand is a sum.
            return x + y, jnp.broadcast_to(y, (len(x), y.shape[1]))
    return x, y


def function(row: Row) -> Callable[[Array, Array], Any]:
    def alone(x: Array, y: Array) -> Any:
        return OPS[row.op].function(*viewed(row.layout, x, y))

    def scan(x: Array, y: Array) -> Any:
        return lax.scan(lambda _, pair: (None, alone(*pair)), None, (x, y))[1]

    def grad(x: Array, y: Array) -> Any:
        result, pull_back = jax.vjp(alone, x, y)
        return pull_back(result)

    contexts: dict[str, Callable[[Array, Array], Any]]
    contexts = {"alone": alone, "scan": scan, "vmap": jax.vmap(alone), "grad": grad}
    return contexts[row.context]


def arguments(row: Row) -> list[np.ndarray]:
    dtype, random = np.dtype(DTYPES[row.dtype]), np.random.default_rng(0)

    def draw(shape: tuple[int, ...]) -> np.ndarray:
        if jnp.issubdtype(dtype, jnp.integer):
            limits = np.iinfo(dtype)
            return random.integers(max(limits.min, -9999), min(limits.max, 9999), shape)
        real, imaginary = random.uniform(-2, 2, (2, *shape))
        if row.dtype == "c64":
            return real + 1j * imaginary
        # XLA skips the rounding between two ops on halves. Sums of these values need none.
        return np.round(real * 32) / 32 if dtype.itemsize == 2 else real

    *leading, height, width = SHAPES[row.context][row.size]
    shapes = stored_shapes(row.layout, height, width)
    return [draw((*leading, *shape)).astype(dtype) for shape in shapes]
