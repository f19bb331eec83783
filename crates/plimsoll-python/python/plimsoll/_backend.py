"""The two ways of asking for the backend: `use`, and JAX's list of platforms."""

from typing import Literal

from plimsoll import _native

NAME = "plimsoll"

# What the client will be made with. `use` fills it in.
_options: dict[str, str] = {}


def use(
    memory_limit: int | str | None = None,
    *,
    threads: int | None = None,
    subnormals: Literal["flush", "keep"] | None = None,
) -> None:
    """Makes plimsoll JAX's default backend. Call it before JAX's first computation.

    Args:
        memory_limit: the most that arrays, executables and their arena may hold together, in bytes
            or as text such as `"512MiB"`. The default is `PLIMSOLL_MEMORY_LIMIT`, or no limit.
        threads: how many work on one computation. The default is `PLIMSOLL_THREADS`, or one for
            each core.
        subnormals: whether they are flushed to zero, as XLA does, or kept. The default is
            `PLIMSOLL_SUBNORMALS`, or to flush.

    Raises:
        RuntimeError: if JAX has already started with another backend or other settings, or is a
            release that plimsoll does not work with.
        ValueError: if `memory_limit` is not a size.
    """
    import jax

    from plimsoll import _jax

    _jax.check_version()
    limit = None if memory_limit is None else _native.parse_size(str(memory_limit))
    given = {"memory_limit": limit, "threads": threads, "subnormals": subnormals}
    options = {name: str(value) for name, value in given.items() if value is not None}
    if _jax.has_started():
        if jax.devices()[0].device_kind == NAME and options.items() <= _options.items():
            return
        raise RuntimeError(
            "JAX has already started its backends: call plimsoll.use() before the first array is "
            "made or device is asked for"
        )
    _options.clear()
    _options.update(options)
    jax.config.update("jax_platforms", f"{NAME},cpu")
    initialize()
    # A wrong setting is reported now, and not by some later computation.
    jax.devices()


def initialize() -> None:
    """JAX calls this as it starts. It does nothing unless plimsoll is among JAX's platforms."""
    import jax

    platforms = (jax.config.values["jax_platforms"] or "").split(",")
    if NAME not in platforms:
        return
    from plimsoll import _jax

    # JAX puts the arguments of callbacks, and some constants, on the backend called `cpu`.
    if "cpu" not in platforms:
        jax.config.update("jax_platforms", ",".join([*platforms, "cpu"]))
    _jax.register(NAME, _options)
