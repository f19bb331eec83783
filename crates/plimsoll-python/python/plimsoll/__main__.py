"""The `plimsoll` command."""

import signal
import sys

from plimsoll import _native


def main() -> int:
    """Runs the command as its own binary would, and returns its exit status."""
    # Python would only note a Ctrl-C, and act on it when the command had ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.run_command(["plimsoll", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
