"""All that plimsoll uses of JAX's private names, and the releases in which they are known to hold."""

import contextlib
import functools
import re
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import jax

from plimsoll import _callbacks, _native

# The first and the last minor release that work. `pyproject.toml` states them too.
OLDEST = (0, 8)
NEWEST = (0, 12)

_CALLBACK_TARGET = re.compile(r"xla_ffi(_partitioned)?_python_cpu_callback")
# A lowered module is shared, so one thread at a time may have it renumbered.
_renumbering = threading.RLock()


def check_version() -> None:
    """Refuses a release of JAX whose private names may differ."""
    if not OLDEST <= tuple(jax.__version_info__[:2]) <= NEWEST:
        oldest, newest = (".".join(map(str, release)) for release in (OLDEST, NEWEST))
        raise RuntimeError(
            f"plimsoll {_native.VERSION} works with JAX {oldest} to {newest}, "
            f"and this is JAX {jax.__version__}"
        )


def has_started() -> bool:
    """Whether JAX has made its backends, after which no other can be added."""
    from jax._src import xla_bridge

    return bool(xla_bridge.backends_are_initialized())


def register(name: str, options: Mapping[str, str]) -> None:
    """Offers JAX the backend. `options` are read when JAX makes it."""
    from jax.extend.backend import register_backend_factory

    # JAX only logs what goes wrong while it looks for plug-ins, but raises what a factory does.
    # So all the work, and the check of the version, waits for the factory.
    factory = functools.partial(_make_client, name, options)
    register_backend_factory(name, factory, priority=-1, fail_quietly=False)


def _make_client(name: str, options: Mapping[str, str]) -> Any:
    check_version()
    from jax._src.lib import xla_client

    if not xla_client.pjrt_plugin_loaded(name):
        xla_client.load_pjrt_plugin_with_c_api(name, _native.api())
        xla_client.initialize_pjrt_plugin(name)
        _intercept_compilation()
    return xla_client.make_c_api_client(name, dict(options), None)


def _intercept_compilation() -> None:
    """Has JAX compile a program for plimsoll with its callbacks renumbered: see `_callbacks`."""
    from jax._src import compiler

    original: Callable[..., Any] = compiler.backend_compile_and_load

    @functools.wraps(original)
    def compile_and_load(
        backend: Any,
        module: Any,
        executable_devices: Any,
        options: Any,
        host_callbacks: Sequence[Any],
    ) -> Any:
        if not host_callbacks or "plimsoll" not in backend.platform_version:
            return original(backend, module, executable_devices, options, host_callbacks)
        with _renumbering, _renumbered(module, host_callbacks):
            return original(backend, module, executable_devices, options, host_callbacks)

    compiler.backend_compile_and_load = compile_and_load


@contextlib.contextmanager
def _renumbered(module: Any, functions: Sequence[Any]) -> Iterator[None]:
    """Gives each callback in `module` its number in this process, and then puts JAX's back."""
    from jax._src.lib.mlir import ir

    ops = []

    def collect(op: Any) -> Any:
        is_call = op.name == "stablehlo.custom_call"
        if is_call and _CALLBACK_TARGET.fullmatch(op.attributes["call_target_name"].value):
            ops.append(op)
        return ir.WalkResult.ADVANCE

    module.operation.walk(collect)
    with contextlib.ExitStack() as restore, module.context:
        for op in ops:
            key = (
                "mhlo.backend_config"
                if "mhlo.backend_config" in op.attributes
                else "backend_config"
            )
            config = op.attributes[key]
            takes_token = len(op.operands) > 0 and str(op.operands[0].type) == "!stablehlo.token"
            number = _callbacks.enter(functions[config["index"].value], takes_token=takes_token)
            restore.callback(op.attributes.__setitem__, key, config)
            index = ir.IntegerAttr.get(config["index"].type, number)
            op.attributes[key] = ir.DictAttr.get({"index": index})
        yield
