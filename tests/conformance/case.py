"""What a recipe returns, and the inputs that it draws."""

import zlib
from collections.abc import Callable
from typing import Any

import jax
import numpy as np

Tree = Any

# Relative and absolute tolerance, by the narrowest float that a program computes in.
TOLERANCES = {16: (2e-2, 2e-2), 32: (1e-4, 1e-5), 64: (1e-10, 1e-11)}


class Case:
    """A function and its arguments. 64-bit types are enabled only for 64 `bits`.

    An `exact` case allows no error at all. A `jaxpr` is used instead of the function's own, for
    primitives that this release cannot print. An export for several `platforms` gets the CPU's
    index as its first argument, so the jaxpr, which has no such argument, is left out. One that
    `is_lowered` is one that JAX will not export, as when it calls Python. The results of one
    that `is_eager` are taken op by op, where XLA would leave out a rounding between two ops.
    """

    def __init__(
        self,
        function: Callable[..., Tree],
        *args: Tree,
        bits: int = 32,
        exact: bool = False,
        jaxpr: str | None = None,
        platforms: tuple[str, ...] = ("cpu",),
        is_lowered: bool = False,
        is_eager: bool = False,
    ):
        self.is_lowered, self.is_eager = is_lowered, is_eager
        self.function, self.args, self.bits = function, args, bits
        self.exact, self.jaxpr, self.platforms = exact, jaxpr, platforms


class Draw:
    """Random arrays that depend only on the name of their case."""

    def __init__(self, name: str):
        self.rng = np.random.default_rng(zlib.crc32(name.encode()))

    def normal(self, *shape: int, scale: float = 1.0, dtype: Any = "f4") -> np.ndarray:
        return np.asarray(scale * self.rng.standard_normal(shape), dtype)

    def uniform(self, low: float, high: float, *shape: int, dtype: Any = "f4") -> np.ndarray:
        return np.asarray(self.rng.uniform(low, high, shape), dtype)

    def integers(self, low: int, high: int, *shape: int, dtype: Any = "i4") -> np.ndarray:
        return np.asarray(self.rng.integers(low, high, shape, dtype))

    def complex(self, *shape: int) -> np.ndarray:
        return self.normal(*shape) + np.complex64(1j) * self.normal(*shape)

    def weight(self, *shape: int) -> np.ndarray:
        return self.normal(*shape, scale=float(np.prod(shape[:-1])) ** -0.5)

    def key(self) -> np.ndarray:
        return self.integers(0, 2**32, 2, dtype="u4")

    def variables(self, model: Any, *args: Tree) -> Tree:
        """A linen model's variables, with no zeros or ones to hide a dropped op."""

        def fill(path: Any, leaf: Any) -> np.ndarray:
            name = path[-1].key
            if "kernel" in name:
                return self.weight(*leaf.shape)
            centre = np.float32(name in ("scale", "var"))
            return self.normal(*leaf.shape, scale=0.2) + centre

        shapes = jax.eval_shape(model.init, jax.random.key(0), *args)
        return jax.tree_util.tree_map_with_path(fill, shapes)


Recipe = Callable[[Draw], Case]


def recipes(module: Any) -> dict[str, Recipe]:
    """A module's public functions, each under the name of its case."""
    return {
        name.replace("_", "-"): value
        for name, value in vars(module).items()
        if getattr(value, "__module__", None) == module.__name__ and name[0] != "_"
    }
