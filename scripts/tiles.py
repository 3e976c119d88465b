#!/usr/bin/env python3
"""Measures prunelab on the 15-puzzle.

It compares the general search with two programs written for this puzzle alone. It also times
building the tables in an empty cache, and solving with them. Exits with 1 if a target is missed.
"""

import os
import resource
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import mean, median

from measure import Lab, duration, parser, read_rows, timed

ROOT = Path(__file__).parent.parent
ROUNDS = 5


def show(name: str, value: float, at_most: float, unit: str) -> bool:
    """Prints a value and its target as a Markdown row. Returns whether the target is met."""

    def text(number: float) -> str:
        if unit == "s":
            return duration(number)
        return (f"{number:,.0f}" if number >= 100 else f"{number:.3g}") + unit

    missed = " MISSED" if value > at_most else ""
    print(f"| {name} | {text(value)} | {text(at_most)}{missed} |", flush=True)
    return value <= at_most


def manhattan(lab: Lab, baseline: Path) -> list[bool]:
    dataset = ROOT / "tests/cases/tiles.csv"
    rows = read_rows(dataset)
    ratios = []
    seconds_per_node = []
    # The two programs alternate, so that a change in the machine's speed affects both.
    for _ in range(ROUNDS):
        theirs = timed(baseline, stdin="".join(row["state"] + "\n" for row in rows))
        ours, results = lab.run(dataset, "undo+parity+manhattan")
        counts = [result["nodes"] for result in results]
        korf_counts = [row["nodes"] for row in rows]
        baseline_counts = theirs.stdout.split()[1::2]
        if counts != korf_counts or baseline_counts != korf_counts:
            raise SystemExit("the node counts differ from Korf's")
        ratios.append(ours.cpu / theirs.cpu)
        seconds_per_node.append(ours.cpu / sum(map(int, counts)))
    nanoseconds = 1e9 * median(seconds_per_node)
    name = f"`undo+parity+manhattan` ({nanoseconds:.1f} ns a node) over `tiles_manhattan`"
    return [show(name, median(ratios), 1.25, "×")]


def patterns(lab: Lab, baseline: Path) -> list[bool]:
    dataset, rows = lab.generate("tiles15 --random --count 200 --seed 9")
    ratios = []
    for _ in range(ROUNDS):
        theirs = timed(baseline, stdin="".join(row["state"] + "\n" for row in rows))
        _, results = lab.run(dataset, "all", "--no-report")
        if theirs.stdout.split()[::2] != [result["length"] for result in results]:
            raise SystemExit("the lengths differ")
        # The baseline prints its seconds of search, which leave out building its tables.
        ratios.append(sum(int(result["cpu_ns"]) for result in results) / 1e9 / float(theirs.stderr))
    name = f"`all` on 200 random boards over `tiles_patterns` ({1 / median(ratios):.2f}× as fast)"
    return [show(name, median(ratios), 1 / 2.5, "×")]


def default_memory(lab: Lab) -> list[bool]:
    build = timed(lab.binary, "tables", "build", "tiles15")
    flags = ["-o", str(lab.scratch / "korf"), "--rules", "all", "--repeats", "1", "--threads", "2"]
    run = timed(lab.binary, "run", ROOT / "datasets/korf-100-tiles.csv", *flags)
    return [
        show("Default memory: building the tables", build.wall, 20, "s"),
        show("Default memory: Korf's hundred, on two threads", run.wall, 10, "s"),
    ]


def large_memory(lab: Lab) -> list[bool]:
    build = timed(lab.binary, "tables", "build", "tiles15", "--memory", "640M")
    # This is the peak over all child processes so far, of which this build is the largest.
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    dataset, _ = lab.generate("tiles15 --random --count 1000 --memory 640M")
    _, rows = lab.run(dataset, "all", "--memory", "640M")
    nodes = mean(int(row["nodes"]) for row in rows)
    nanoseconds = mean(int(row["cpu_ns"]) for row in rows)
    return [
        show("`640M`: building the tables", build.wall, 600, "s"),
        show("`640M`: the build's memory", peak, 4096, " MiB"),
        show("`640M`: mean nodes of 1,000 random boards", nodes, 36_710, ""),
        show("`640M`: their mean time", nanoseconds / 1e9, 0.005, "s"),
    ]


def main() -> int:
    arguments = parser(__doc__)
    arguments.add_argument("manhattan", type=Path, help="the program tiles_manhattan")
    arguments.add_argument("patterns", type=Path, help="the program tiles_patterns")
    options = arguments.parse_args()
    print("| Work | Measured | At most |\n|---|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["PRUNELAB_CACHE"] = f"{scratch}/tables"
        lab = Lab(options.prunelab, Path(scratch))
        parts: dict[str, Callable[[], list[bool]]] = {
            "manhattan": lambda: manhattan(lab, options.manhattan),
            "default": lambda: default_memory(lab),
            "patterns": lambda: patterns(lab, options.patterns),
            "640M": lambda: large_memory(lab),
        }
        met = [all(part()) for name, part in parts.items() if options.only in name]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
