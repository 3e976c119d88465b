"""The `prunelab` command."""

import signal
import sys

from . import _native


def main() -> int:
    # Python's own handler would wait for the command to return.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    # As a module, it could be shadowed by a file in the current folder.
    restart = "import sys; sys.path.pop(0); from prunelab.__main__ import main; sys.exit(main())"
    return _native.main([sys.executable, "-c", restart], sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
