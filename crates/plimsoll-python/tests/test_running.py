"""Arrays, runs, errors, threads and interrupts."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import jax
import jax.numpy as jnp
import numpy as np
import pytest

TYPES = (
    "bool int2 int4 int8 int16 int32 int64 uint2 uint4 uint8 uint16 uint32 uint64 float4_e2m1fn "
    "float8_e3m4 float8_e4m3 float8_e4m3fn float8_e4m3fnuz float8_e4m3b11fnuz float8_e5m2 "
    "float8_e5m2fnuz bfloat16 float16 float32 float64 complex64 complex128"
)


@pytest.mark.parametrize("name", TYPES.split())
def test_every_element_type_comes_and_goes(name: str) -> None:
    low = 0 if name.startswith("u") else -1
    given = np.array([[low, 0, 1], [1, 1, low]]).astype(jnp.dtype(name))[::-1].T
    with jax.enable_x64(True):
        same, wide = jax.jit(lambda x: (x.T, x.astype(jnp.complex128)))(given)
    assert same.dtype == given.dtype and same.device.device_kind == "plimsoll"
    np.testing.assert_array_equal(np.asarray(same).astype(complex), given.T.astype(complex))
    np.testing.assert_array_equal(wide, given.astype(complex))


def test_x64_keeps_its_precision() -> None:
    with jax.enable_x64(True):
        assert (jnp.float64(1) + 2.0**-50).item() == 1 + 2.0**-50
        assert (jnp.int64(1) << 62).item() == 1 << 62


def test_a_window_takes_no_notice_of_padding() -> None:
    pool = jax.jit(lambda x: jax.lax.reduce_window(x, 1.0, jax.lax.add, (2,), (1,), [(2, 1)]))
    assert pool(jnp.array([10.0, 20.0, 30.0])).tolist() == [1, 11, 31, 51, 31]


def test_collectives_run_on_the_one_device() -> None:
    def alone(x: jax.Array) -> list[jax.Array]:
        same = [jax.lax.pmean(x, "i"), jax.lax.pmax(x, "i"), jax.lax.all_gather(x, "i")[0]]
        same += [jax.lax.psum_scatter(x, "i", tiled=True), jax.lax.ppermute(x, "i", [(0, 0)])]
        return [*same, jax.lax.ppermute(x, "i", [])]

    results = jax.pmap(alone, axis_name="i")(jnp.array([[3.0, 5.0]]))
    assert [result.tolist() for result in results] == [[[3, 5]]] * 5 + [[[0, 0]]]


def test_numpy_views_an_array_and_outlives_it() -> None:
    x = jnp.arange(100_000.0)
    view = np.asarray(x)
    assert view.ctypes.data == x.unsafe_buffer_pointer()
    jax.jit(jnp.negative, donate_argnums=0)(x).block_until_ready()
    x.delete()
    np.testing.assert_array_equal(view, np.arange(100_000.0))


def test_donation_updates_in_place() -> None:
    cache = jnp.zeros((1000, 100))
    address = cache.unsafe_buffer_pointer()
    updated = jax.jit(lambda cache, i: cache.at[i].set(1), donate_argnums=0)(cache, 7)
    assert cache.is_deleted() and updated.unsafe_buffer_pointer() == address
    assert updated.sum() == updated[7].sum() == 100


def test_arrays_move_between_the_backends() -> None:
    there = jax.device_put(jnp.arange(3) * 2, jax.devices("cpu")[0]) + 1
    back = jax.device_put(there, jax.devices()[0]) * 3
    assert (there.device.device_kind, back.device.device_kind) == ("cpu", "plimsoll")
    assert back.tolist() == [3, 9, 15]


def test_what_is_unsupported_is_an_exception_that_names_it() -> None:
    call = jax.ffi.ffi_call("my_kernel", jax.ShapeDtypeStruct((), jnp.float32))
    with pytest.raises(jax.errors.JaxRuntimeError, match="UNIMPLEMENTED: plimsoll: .*my_kernel"):
        call(1.0)


def test_threads_run_one_function_at_once() -> None:
    step = jax.jit(lambda x, w: (x @ w) @ w + 1, donate_argnums=0)
    identity = jnp.eye(64)

    def count(start: int) -> float:
        x = jnp.full((64, 64), start, jnp.float32)
        for _ in range(200):
            x = step(x, identity)
        return float(x.mean())

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(count, range(8))) == [200.0 + start for start in range(8)]


# A timer's thread sends the signal, so these also show that a run lets other threads go on.
INTERRUPTED = """
    import os, signal, threading, jax
    # A process that is started in the background begins with SIGINT ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    spin = jax.jit(lambda n: jax.lax.while_loop(lambda i: i != n, lambda i: (i + 1) % 1000, 0))
    spin(5)

    def interrupt_soon():
        threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
"""


def test_ctrl_c_stops_an_endless_run(python: Callable[..., str]) -> None:
    script = """
    chatty = jax.jit(lambda: jax.lax.while_loop(lambda i: i == 0, lambda i: jax.debug.callback(int) or i, 0))
    chatty.lower().compile()
    for endless in [lambda: spin(-1), lambda: spin(-1), chatty]:
        try:
            interrupt_soon()
            endless()
        except KeyboardInterrupt:
            print(spin(7))
        # As a notebook does before each cell.
        signal.signal(signal.SIGINT, signal.default_int_handler)
    """
    assert python(INTERRUPTED + script, JAX_PLATFORMS="plimsoll").split() == ["7"] * 3


def test_a_handler_of_ones_own_leaves_the_run_whole(python: Callable[..., str]) -> None:
    script = """
    caught = []
    signal.signal(signal.SIGINT, lambda *_: caught.append(True))
    is_waiting = lambda _: jax.experimental.io_callback(lambda: not caught, jax.numpy.array(True))
    interrupt_soon()
    print(jax.lax.while_loop(is_waiting, lambda _: 1, 1) + 1)
    """
    assert python(INTERRUPTED + script, JAX_PLATFORMS="plimsoll") == "2"
