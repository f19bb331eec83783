"""All that plimsoll uses of JAX's private names, and the releases in which they are known to hold."""

import collections
import contextlib
import functools
import re
import threading
import weakref
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import jax

from plimsoll import _callbacks, _native

# The first and the last minor release that work. `pyproject.toml` states them too.
OLDEST = (0, 8)
NEWEST = (0, 12)

_CALLBACK_TARGET = re.compile(r"xla_ffi(_partitioned)?_python_cpu_callback")
# How many of the latest programs JAX keeps as MLIR modules: see `_pack_old_modules`.
_OPEN_MODULES = 8
# A lowered module is shared, so one thread at a time may renumber or pack it.
_modules_lock = threading.RLock()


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
        _bypass_persistent_cache()
        _pack_old_modules()
    return xla_client.make_c_api_client(name, dict(options), None)


def _is_ours(backend: Any) -> bool:
    # Its `platform` is `cpu`, as XLA's is.
    return "plimsoll" in backend.platform_version


def _bypass_persistent_cache() -> None:
    """An executable cannot be serialized, and JAX would warn of each one that it could not store."""
    from jax._src import compilation_cache

    original = compilation_cache.is_cache_used
    compilation_cache.is_cache_used = lambda backend: not _is_ours(backend) and original(backend)


def _pack_old_modules() -> None:
    """Has JAX keep all but its latest compiled programs as bytecode.

    Two of JAX's caches keep the MLIR module of each of 2,048 programs, in case its text is asked
    for. A module has a context of its own, which takes over a megabyte however small the program.
    So the first cache is made small, and an entry of the second trades its module for a few
    kilobytes of bytecode, which is parsed again on demand. Its executable stays as it is.
    """
    from jax._src import util
    from jax._src.interpreters import mlir, pxla
    from jax._src.lib.mlir import ir

    large_cache = pxla._cached_lowering_to_hlo

    def lower(*arguments: Any, **options: Any) -> Any:
        # The function inside a cache cannot be reached but through it.
        try:
            return large_cache(*arguments, **options)
        finally:
            large_cache.cache_clear()

    pxla._cached_lowering_to_hlo = util.weakref_lru_cache(lower, maxsize=_OPEN_MODULES)
    latest: collections.deque[weakref.ref[Any]] = collections.deque()

    def get_module(lowering: Any) -> Any:
        module = vars(lowering)["_hlo"]
        if isinstance(module, bytes):
            set_module(lowering, module := ir.Module.parse(module, mlir.make_ir_context()))
        return module

    def set_module(lowering: Any, module: Any) -> None:
        with _modules_lock:
            vars(lowering)["_hlo"] = module
            latest.append(weakref.ref(lowering))
            oldest = latest.popleft()() if len(latest) > _OPEN_MODULES else None
            # One that has not been compiled yet may still be edited by its user.
            if getattr(oldest, "_executable", None) and _is_ours(
                vars(oldest)["compile_args"]["backend"]
            ):
                vars(oldest)["_hlo"] = mlir.module_to_bytecode(get_module(oldest))

    pxla.MeshComputation._hlo = property(get_module, set_module)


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
        if not host_callbacks or not _is_ours(backend):
            return original(backend, module, executable_devices, options, host_callbacks)
        with _modules_lock, _renumbered(module, host_callbacks):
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
