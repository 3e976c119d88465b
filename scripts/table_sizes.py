#!/usr/bin/env python3
"""Measures what each memory budget is worth: building its tables, and solving deep cubes.

Prints a Markdown table. Exits with 1 if a build misses its target.
"""

import os
import resource
import statistics
import sys
import tempfile
from pathlib import Path

from measure import Lab, duration, parser, timed

SUITES = {"htm": 14, "qtm": 16}
CUBES = 20
# Seconds on two cores.
BUILD_TARGETS = {"320M": 60.0}


def measure(lab: Lab, metric: str, budget: str) -> bool:
    build = timed(lab.binary, "tables", "build", "--metric", metric, "--memory", budget)
    # The largest child so far, which is this build as long as budgets rise.
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    request = f"cube --metric {metric} --depth {SUITES[metric]} --count {CUBES} --unproven"
    _, rows = lab.run(lab.generate(request)[0], "all", "--memory", budget, "--no-report")
    nodes = statistics.mean(int(row["nodes"]) for row in rows)
    cpu = statistics.mean(int(row["cpu_ns"]) for row in rows) / 1e9
    met = build.wall <= BUILD_TARGETS.get(budget, build.wall)
    built = f"{build.wall:.1f} s" + ("" if met else " MISSED")
    cubes = f"`{metric}` {SUITES[metric]}"
    print(f"| {budget} | {cubes} | {built} | {peak:,.0f} MiB | {nodes:,.0f} | {duration(cpu)} |")
    return met


def main() -> int:
    arguments = parser(__doc__)
    usual = ["5M", "10M", "24M", "64M", "320M"]
    arguments.add_argument("budgets", nargs="*", default=usual, help="in rising order")
    options = arguments.parse_args()
    print("| Budget | Scrambles | Build | Peak memory | Nodes, each | CPU time, each |")
    print("|--:|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["PRUNELAB_CACHE"] = scratch
        lab = Lab(options.prunelab, Path(scratch))
        metrics = [metric for metric in SUITES if options.only in metric]
        met = [measure(lab, metric, budget) for budget in options.budgets for metric in metrics]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
