"""The `scanmate` command, also as `python -m scanmate`."""

import signal
import sys

from . import _native

# Runs the command in a second process. Unlike -m, it imports nothing from the working directory.
START_AGAIN = """import sys
sys.path[:] = filter(None, sys.path)
from scanmate.__main__ import main
sys.exit(main())"""


def main() -> int:
    # Python would hold Ctrl-C back until the command has returned.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    again = [sys.executable, "-c", START_AGAIN]
    return _native.command(again, ["scanmate", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
