"""Asking for the backend, and the settings that a process starts with."""

import importlib.metadata
from collections.abc import Callable
from pathlib import Path

import jax
import plimsoll
import pytest
from plimsoll import _jax

Python = Callable[..., str]
KINDS = "import jax; print([d.device_kind for d in (jax.devices()[0], jax.devices('cpu')[0])])"


def test_installing_it_changes_nothing(python: Python) -> None:
    script = """
        import sys, jax, jax.extend
        print(list(jax.extend.backend.backends()), "plimsoll._jax" in sys.modules)
    """
    assert python(script) == "['cpu'] False"


@pytest.mark.parametrize("platforms", ["plimsoll,cpu", "plimsoll"])
def test_the_list_of_platforms_asks_for_it(python: Python, platforms: str) -> None:
    assert python(KINDS, JAX_PLATFORMS=platforms) == "['plimsoll', 'cpu']"


def test_use_overrides_the_environment(python: Python) -> None:
    script = """
        import jax, plimsoll
        plimsoll.use(memory_limit="2MiB", threads=1, subnormals="keep")
        print(jax.devices()[0].memory_stats()["bytes_limit"], jax.numpy.float32(1e-38) / 4 > 0)
    """
    assert python(script, JAX_PLATFORMS="cpu", PLIMSOLL_MEMORY_LIMIT="1G") == "2097152 True"


def test_use_refuses_what_it_can_no_longer_do() -> None:
    plimsoll.use()
    with pytest.raises(RuntimeError, match="already started"):
        plimsoll.use(memory_limit=1 << 30)
    with pytest.raises(ValueError, match="expected a size"):
        plimsoll.use(memory_limit="lots")


@pytest.mark.parametrize(
    ("prelude", "limit", "words"),
    [
        ("", "lots", "PLIMSOLL_MEMORY_LIMIT: expected a size"),
        ("jax.__version_info__ = (0, 7, 2)", "", "works with JAX 0.8 to"),
        ("jax.__version_info__ = (1, 0, 0)", "", "works with JAX 0.8 to"),
    ],
)
def test_a_failure_to_start_names_its_cause(
    python: Python, prelude: str, limit: str, words: str
) -> None:
    script = f"""
        import jax
        {prelude}
        try:
            jax.devices()
        except RuntimeError as error:
            print(error)
    """
    assert words in python(script, JAX_PLATFORMS="plimsoll,cpu", PLIMSOLL_MEMORY_LIMIT=limit)


def test_the_wheel_requires_the_releases_that_it_accepts() -> None:
    [requirement] = importlib.metadata.requires("plimsoll") or []
    bounds = set(requirement.removeprefix("jax").replace(" ", "").split(","))
    assert bounds == {f">=0.{_jax.OLDEST[1]}", f"<0.{_jax.NEWEST[1] + 1}"}
    assert jax.devices()[0].client.platform_version.count(plimsoll.__version__)


def test_the_cache_of_compiled_programs_is_left_alone(python: Python, tmp_path: Path) -> None:
    settings = {
        "JAX_COMPILATION_CACHE_DIR": str(tmp_path),
        "JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS": "0",
    }
    assert (
        python("import jax; print(jax.numpy.ones(2).sum())", JAX_PLATFORMS="plimsoll", **settings)
        == "2.0"
    )
