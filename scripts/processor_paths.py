#!/usr/bin/env python3
"""Times the path that prunelab chooses for this processor beside the others that it can run.

Exits with 1 if the chosen path is the slower, or if the path without `pext` is slower than the
portable one.
"""

import os
import sys
import tempfile
from pathlib import Path
from statistics import median

from measure import Lab, duration, parser

REQUESTS = [
    "cube --depth 15 --count 200",
    "cube --metric htm --depth 14 --count 40",
    "mayan --depth 7 --count 500",
    "mayan --depth 6 --blocks 30 --colors 4 --count 300",
    "tiles15 --random --count 40",
]
ROUNDS = 7
# Two paths may run the same code, whose times then differ by noise.
NO_SLOWER = 0.95


def seconds_on(variable: str | None, lab: Lab, dataset: Path) -> float:
    """The time of a search with this environment variable set."""
    if variable:
        os.environ[variable] = "1"
    seconds = lab.search_seconds(dataset, "64M")
    if variable:
        del os.environ[variable]
    return seconds


def compare(lab: Lab, request: str) -> bool:
    dataset, _ = lab.generate(f"{request} --seed 9")
    variables = [None, "PRUNELAB_NO_PEXT", "PRUNELAB_PORTABLE"]
    # The paths alternate, so that a change in the machine's speed affects them all.
    rounds = [[seconds_on(variable, lab, dataset) for variable in variables] for _ in range(ROUNDS)]
    without_pext, portable = (median(times[path] / times[0] for times in rounds) for path in (1, 2))
    met = min(without_pext, portable / without_pext) >= NO_SLOWER
    chosen = duration(median(times[0] for times in rounds))
    missed = "" if met else " MISSED"
    print(f"| `{request}` | {chosen} | {without_pext:.2f}× | {portable:.2f}×{missed} |", flush=True)
    return met


def main() -> int:
    options = parser(__doc__).parse_args()
    print("| Work | Chosen path, each | Without `pext` | Portable |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        lab = Lab(options.prunelab, Path(scratch))
        met = [compare(lab, request) for request in REQUESTS if options.only in request]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
