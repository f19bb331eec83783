"""Programs that call back into Python."""

import gc
import weakref

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from jax.experimental import checkify, io_callback


def test_prints_keep_their_order(capsys: pytest.CaptureFixture[str]) -> None:
    def step(total: jax.Array, x: jax.Array) -> tuple[jax.Array, None]:
        jax.debug.print("{} + {}", total, x, ordered=True)
        return total + x, None

    for _ in range(2):
        total, _ = jax.jit(lambda xs: jax.lax.scan(step, 0, xs))(jnp.arange(1, 4))
    jax.effects_barrier()
    assert total == 6 and capsys.readouterr().out == "0 + 1\n1 + 2\n3 + 3\n" * 2


def test_each_program_calls_its_own_functions_on_either_backend() -> None:
    def scaled(factor: int) -> jax.stages.Wrapped:
        return jax.jit(lambda x: jax.pure_callback(lambda y: factor * np.asarray(y).T, x, x) + 1)

    functions, x = [scaled(2), scaled(3)], np.arange(4, dtype=jnp.bfloat16).reshape(2, 2)
    for device in [*jax.devices(), *jax.devices("cpu")] * 2:
        results = [function(jax.device_put(x, device)).tolist() for function in functions]
        assert results == [[[1, 5], [3, 7]], [[1, 7], [4, 10]]]


def test_an_ordered_callback_returns_values_beside_a_donation() -> None:
    seen = []

    def note(x: jax.Array) -> np.int32:
        seen.append(x)
        return np.int32(len(seen))

    add = jax.jit(lambda x: x + io_callback(note, x[0], x, ordered=True), donate_argnums=0)
    assert add(add(jnp.zeros(2, jnp.int32))).tolist() == [3, 3]
    assert [x.tolist() for x in seen] == [[0, 0], [1, 1]]


def test_a_callback_can_call_the_program_that_called_it() -> None:
    def again(n: jax.Array) -> jax.Array:
        return compiled(jax.device_put(n, jax.devices("plimsoll")[0]))

    def factorial(n: jax.Array) -> jax.Array:
        return jax.lax.cond(n > 1, lambda: n * jax.pure_callback(again, n, n - 1), lambda: n)

    compiled: jax.stages.Compiled = jax.jit(factorial).lower(np.int32(0)).compile()
    assert compiled(np.int32(5)) == 120


def test_an_exception_in_a_callback_ends_only_that_run() -> None:
    root = jax.jit(lambda x: jax.pure_callback(lambda x: np.float32(1 / float(x)), x, x))
    with pytest.raises(
        jax.errors.JaxRuntimeError, match="(?s)test_callbacks.py.*ZeroDivisionError"
    ):
        root(jnp.float32(0))
    assert root(jnp.float32(4)) == 0.25


def test_a_callback_is_freed_with_its_program() -> None:
    class Listener:
        def __call__(self, _: jax.Array) -> None: ...

    listener = Listener()
    alive = weakref.ref(listener)
    jax.jit(lambda x, listener=listener: jax.debug.callback(listener, x))(1)
    del listener
    jax.clear_caches()
    gc.collect()
    assert alive() is None


def test_checkify_reports_a_failed_check() -> None:
    checked = jax.jit(checkify.checkify(lambda x, i: x[i], errors=checkify.index_checks))
    assert checked(jnp.arange(3), 1)[0].get() is None
    with pytest.raises(checkify.JaxRuntimeError, match="index 5 is out of bounds"):
        checked(jnp.arange(3), 5)[0].throw()
