"""A CPU backend for JAX, whose memory is known in advance and stays flat.

Installing it changes nothing. Set `JAX_PLATFORMS=plimsoll,cpu`, or call `use` before JAX's first
computation. `export` and `inspect` are for taking a function on to Rust or the command line.
"""

# Nothing here imports JAX until it is called, so that the command starts at once.
from plimsoll import _native
from plimsoll._backend import use
from plimsoll._files import Files, Report, export, inspect

__all__ = ["Files", "Report", "export", "inspect", "use"]
__version__: str = _native.VERSION
