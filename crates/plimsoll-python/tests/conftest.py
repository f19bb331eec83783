"""Every test runs with plimsoll as the default backend, and XLA beside it."""

import os
import subprocess
import sys
import textwrap
from collections.abc import Callable

import plimsoll
import pytest

plimsoll.use()


@pytest.fixture
def python() -> Callable[..., str]:
    """Runs a script in a new process, with these environment variables, and returns its output."""

    def run(script: str, **variables: str) -> str:
        own = ("JAX_", "PLIMSOLL_")
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(own)}
        command = [sys.executable, "-c", textwrap.dedent(script)]
        done = subprocess.run(
            command,
            env=inherited | variables,
            capture_output=True,
            text=True,
            timeout=300,
            check=False,
        )
        assert done.returncode == 0, done.stderr
        return (done.stdout + done.stderr).strip()

    return run
