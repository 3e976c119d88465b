"""The command with which `judge` starts this program again."""

import sys

# `python -c` puts the current folder on `sys.path` as an empty entry, which is removed so that no
# file there can shadow this package.
_CODE = """
import sys
sys.path[:] = [entry for entry in sys.path if entry]
from prunelab.__main__ import main
sys.exit(main())
"""

RESTART = [sys.executable, "-c", _CODE]
