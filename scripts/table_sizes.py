#!/usr/bin/env python3
"""Solves cubes of known depth with each size of the large table, on one thread.

Each size meets the one below it on the same cubes. Exits with 1 if it is not the faster one.
The largest size needs 11 GiB of memory, and 7 GiB of the table cache for each metric.
"""

import sys
import tempfile
from functools import cache
from pathlib import Path

from measure import Lab, parser, show, show_header

TARGET = 1.1

# The budget below, the budget, and the depth of the cubes in half turns. Quarter turns take 2 more.
STEPS = [
    ("5M", "9M", 13),
    ("9M", "23M", 14),
    ("23M", "38M", 14),
    ("38M", "297M", 15),
    ("297M", "2341M", 16),
    ("2341M", "7014M", 16),
]


def main() -> int:
    options = parser(__doc__).parse_args()
    show_header("The size below")
    met = []
    with tempfile.TemporaryDirectory() as scratch:
        lab = Lab(options.prunelab, Path(scratch))
        seconds = cache(lab.search_seconds)
        for metric, more in [("htm", 0), ("qtm", 2)]:
            for below, budget, depth in STEPS:
                request = f"cube --metric {metric} --depth {depth + more} --count 40"
                name = f"`{budget}`: `{request}`"
                if options.only in name:
                    dataset, _ = lab.generate(f"{request} --memory 320M")
                    met.append(
                        show(name, seconds(dataset, below), seconds(dataset, budget), TARGET)
                    )
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
