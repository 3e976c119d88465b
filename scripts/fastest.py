#!/usr/bin/env python3
"""Measures `run --plan fastest` beside a removal plan, and `bench` with an empty table cache.

Prints two Markdown tables. Exits with 1 if the plan takes over ten times the CPU time of a removal
plan, or if `bench` takes over 60 s or 512 MiB. The limits of `bench` are for two cores.
"""

import os
import sys
import tempfile
from pathlib import Path

from measure import Lab, duration, parser, read_rows, timed, wall_and_memory

DATASETS = [
    "tiles15 --random --count 100",
    "tiles8 --depth 24 --count 200",
    "cube --depth 14 --count 100",
    "cube --metric htm --depth 8 --count 1000",
    "mayan --depth 6 --count 200",
]
MOST_REMOVAL_PLANS = 10
BENCH_SECONDS = 60
BENCH_MIB = 512


def plan_is_cheap(lab: Lab, request: str) -> bool:
    dataset, _ = lab.generate(request)
    folder = Path(tempfile.mkdtemp(dir=lab.scratch))
    # This builds the tables, so that neither plan is charged for them.
    timed(lab.binary, "run", dataset, "-o", folder / "all", "--rules", "all")
    removal, fastest = (
        timed(lab.binary, "run", dataset, "-o", folder / plan, "--plan", plan).cpu
        for plan in ("removal", "fastest")
    )
    best = read_rows(next(folder.glob("fastest/tables/*-fastest.csv")))[0]
    gain, low, high = (float(best[column]) for column in ("gain", "low", "high"))
    is_met = fastest <= MOST_REMOVAL_PLANS * removal
    print(
        f"| `{request}` | `{best['config']}` | {gain:.2f}× ({low:.2f}–{high:.2f}) "
        f"| {duration(fastest)} | {fastest / removal:.2f}×{'' if is_met else ' MISSED'} |",
        flush=True,
    )
    return is_met


def bench_is_quick(lab: Lab) -> bool:
    os.environ["PRUNELAB_CACHE"] = str(lab.scratch / "cache")
    seconds, mib = wall_and_memory(lab.binary, "bench", "-o", lab.scratch / "bench", "--threads", 2)
    is_met = seconds <= BENCH_SECONDS and mib <= BENCH_MIB
    print("\n| Work | Wall time | Peak memory |\n|---|--:|--:|")
    print(f"| `bench` | {duration(seconds)} | {mib:.0f} MiB{'' if is_met else ' MISSED'} |")
    return is_met


def main() -> int:
    options = parser(__doc__).parse_args()
    print("| Dataset | First row | Gain over `all` | CPU time | Over a removal plan |")
    print("|---|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        lab = Lab(options.prunelab, Path(scratch))
        met = [plan_is_cheap(lab, request) for request in DATASETS if options.only in request]
        if options.only in "bench":
            met.append(bench_is_quick(lab))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
