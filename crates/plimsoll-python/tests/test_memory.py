"""The ledger and the limit, as Python sees them."""

import gc
from collections.abc import Callable

import jax
import jax.numpy as jnp
import numpy as np
from jax.extend.mlir import ir


def in_use() -> int:
    gc.collect()
    return int(jax.devices()[0].memory_stats()["bytes_in_use"])


def test_an_array_is_counted_until_python_drops_it() -> None:
    before = in_use()
    x = jax.device_put(np.ones(1 << 20, np.float32))
    assert 0 < in_use() - before - x.nbytes < 1024
    del x
    assert in_use() == before


def test_memory_analysis_is_what_a_run_takes_and_all_of_it_comes_back() -> None:
    jax.clear_caches()
    before = in_use()
    x = jax.device_put(np.ones((512, 512), np.float32))
    compiled = jax.jit(lambda x: (x @ x) @ (x.T @ x)).lower(x).compile()
    y, stated = compiled(x), compiled.memory_analysis()
    assert stated is not None and stated.temp_size_in_bytes >= 2 * x.nbytes
    assert stated.argument_size_in_bytes == stated.output_size_in_bytes == x.nbytes
    assert 0 <= in_use() - before - stated.peak_memory_in_bytes < 4096
    del compiled, x, y
    jax.clear_caches()
    assert in_use() == before


def test_executables_share_one_arena() -> None:
    x = jnp.ones((512, 512))
    before = in_use()
    functions = [jax.jit(lambda x, n=n: ((x @ x) @ x)[n].sum()) for n in range(10)]
    for function in functions:
        function(x)
    assert in_use() - before < 4 * x.nbytes


def test_old_programs_give_up_their_mlir_contexts_and_keep_their_text() -> None:
    def contexts() -> int:
        return sum(isinstance(it, ir.Context) for it in gc.get_objects())

    function, before = jax.jit(jnp.cumsum), contexts()
    first = function.lower(np.ones(1))
    text, _ = first.as_text(debug_info=True), first.compile()
    for size in range(2, 60):
        function(np.ones(size))
    gc.collect()
    assert 0 < contexts() <= before + 16
    assert first.as_text(debug_info=True) == text
    assert first.compile({"xla_cpu_enable_fast_math": False})(np.ones(1)) == 1


def test_a_refusal_is_an_exception_and_the_process_goes_on(python: Callable[..., str]) -> None:
    script = """
        import jax, jax.numpy as jnp, numpy as np
        kept = jnp.arange(1000)
        too_large = [
            lambda: jnp.ones(1 << 24),
            lambda: jax.device_put(np.ones(1 << 24, np.float32)),
            lambda: jax.jit(lambda x: jnp.sort(jnp.outer(x, x[::-1] % 7).repeat(16))[77])(kept),
        ]
        for attempt in too_large:
            try:
                attempt()
            except jax.errors.JaxRuntimeError as error:
                print(str(error).split(":")[0], "16777216" in str(error), kept.sum())
        print(jax.devices()[0].memory_stats()["peak_bytes_in_use"] <= 16 << 20)
    """
    output = python(script, JAX_PLATFORMS="plimsoll", PLIMSOLL_MEMORY_LIMIT="16MiB")
    assert output.splitlines() == ["RESOURCE_EXHAUSTED True 499500"] * 3 + ["True"]


def test_a_program_is_fitted_to_the_room_that_arrays_leave(python: Callable[..., str]) -> None:
    script = """
        import jax, jax.numpy as jnp, numpy as np

        def loss(w, x):
            for _ in range(24):
                x = jnp.tanh(x @ w)
            return x.mean()

        w, x = np.eye(128, dtype=np.float32), np.ones((2048, 128), np.float32)
        compiled = jax.jit(jax.grad(loss)).lower(w, x).compile()
        first, roomy = np.array(compiled(w, x)), compiled.memory_analysis().temp_size_in_bytes
        ballast = jnp.zeros((64 << 20) - roomy * 3 // 4, jnp.int8)
        np.testing.assert_allclose(compiled(w, x), first, rtol=1e-4)
        print(compiled.memory_analysis().temp_size_in_bytes < roomy * 3 // 4)
    """
    assert python(script, JAX_PLATFORMS="plimsoll", PLIMSOLL_MEMORY_LIMIT="64MiB") == "True"
