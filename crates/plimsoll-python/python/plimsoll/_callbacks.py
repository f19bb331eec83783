"""The Python functions that running programs call: prints, `pure_callback` and `io_callback`.

JAX numbers each program's callbacks from zero, and hands the functions only to XLA's own clients.
So each is entered here under a number that no other has, and the program is compiled with that.
"""

import functools
import itertools
import weakref
from collections.abc import Callable, Sequence
from typing import Any

import jax.numpy as jnp
import numpy as np

Callback = Callable[..., Sequence[Any]]

# JAX's own numbers are small, so a program that kept them fails, and calls no other's function.
_numbers = itertools.count(1 << 30)
# An executable keeps its functions alive, and this must not.
_entered: dict[int, tuple[weakref.ref[Callback], bool]] = {}


def enter(function: Callback, *, takes_token: bool) -> int:
    """Returns a number under which programs can call `function`, for as long as it lives."""
    number = next(_numbers)
    # The number is given to `pop` as its key, and the dead reference as its default.
    _entered[number] = weakref.ref(function, functools.partial(_entered.pop, number)), takes_token
    return number


def call(number: int, arguments: list[tuple[str, list[int], bytearray]]) -> list[bytes]:
    """Calls a function on arrays, each an element type, a shape and bytes. The run calls this."""
    function, takes_token = _entered.get(number, (lambda: None, False))
    if (callback := function()) is None:
        raise LookupError("its function is gone, or the program was not compiled through JAX")
    arrays = [
        np.frombuffer(data, jnp.dtype(name)).reshape(shape) for name, shape, data in arguments
    ]
    # A run keeps effects in order by itself, and has no value for a token.
    results = callback(None, *arrays)[1:] if takes_token else callback(*arrays)
    return [np.asarray(result).tobytes() for result in results]
