#!/usr/bin/env python3
"""Times `all` beside an earlier build of prunelab, on one thread and the same instances.

Times are those of the searches, without table loading. Exits with 1 if a target is missed.
"""

import sys
import tempfile
from pathlib import Path
from statistics import median

from measure import Lab, parser, show, show_header

ROUNDS = 3
NO_SLOWER = 1 / 1.05

# The arguments of `generate`, the memory, and the least speed-up.
WORK = [
    ("cube --depth 5 --count 20000", "64M", NO_SLOWER),
    ("cube --depth 9 --count 5000", "64M", NO_SLOWER),
    ("cube --depth 13 --count 1000", "64M", NO_SLOWER),
    ("cube --metric htm --depth 11 --count 1000", "64M", NO_SLOWER),
    ("cube --depth 16 --count 40", "64M", NO_SLOWER),
    ("cube --metric htm --depth 14 --count 40", "64M", NO_SLOWER),
    ("mayan --depth 5 --count 5000", "64M", NO_SLOWER),
    ("mayan --depth 7 --count 500", "64M", NO_SLOWER),
]


def main() -> int:
    arguments = parser(__doc__)
    arguments.add_argument("earlier", type=Path, help="the earlier build's binary")
    options = arguments.parse_args()
    show_header("Earlier")
    met = []
    with tempfile.TemporaryDirectory() as scratch:
        labs = [Lab(binary, Path(scratch)) for binary in [options.earlier, options.prunelab]]
        for request, memory, target in (work for work in WORK if options.only in work[0]):
            dataset, _ = labs[1].generate(f"{request} --memory {memory}")
            times: list[list[float]] = [[], []]
            # Rounds take turns, so that drift touches both sides.
            for _ in range(ROUNDS):
                for lab, own in zip(labs, times, strict=True):
                    _, rows = lab.run(dataset, "all", "--memory", memory, "--no-report")
                    own.append(sum(int(row["cpu_ns"]) for row in rows) / len(rows) / 1e9)
            met.append(show(f"`{request}`", median(times[0]), median(times[1]), target))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
