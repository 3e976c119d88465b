"""The `prunelab` command."""

import sys

from . import _native
from ._lab import ctrl_c_ends_process
from ._restart import RESTART


def main() -> int:
    with ctrl_c_ends_process():
        return _native.main(RESTART, sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
