#!/usr/bin/env python3
"""Measures the 15-puzzle: the general search beside a program written for it, and the tables.

Tables are built in an empty cache. Exits with 1 if a target is missed.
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
ROUNDS = 3


def show(name: str, value: float, most: float, unit: str) -> bool:
    def text(number: float) -> str:
        if unit == "s":
            return duration(number)
        return (f"{number:,.0f}" if number >= 100 else f"{number:.3g}") + unit

    print(f"| {name} | {text(value)} | {text(most)}{' MISSED' * (value > most)} |", flush=True)
    return value <= most


def manhattan(lab: Lab, baseline: Path) -> list[bool]:
    dataset = ROOT / "tests/cases/tiles.csv"
    rows = read_rows(dataset)
    ratios, costs = [], []
    # Rounds take turns, so that drift touches both sides.
    for _ in range(ROUNDS):
        theirs = timed(baseline, stdin="".join(row["state"] + "\n" for row in rows))
        ours, results = lab.run(dataset, "undo+parity+manhattan")
        counts = [result["nodes"] for result in results]
        if not counts == [row["nodes"] for row in rows] == theirs.stdout.split()[1::2]:
            raise SystemExit("the node counts differ from Korf's")
        ratios.append(ours.cpu / theirs.cpu)
        costs.append(ours.cpu / sum(map(int, counts)))
    name = f"`undo+parity+manhattan` ({1e9 * median(costs):.1f} ns a node) over `tiles_manhattan`"
    return [show(name, median(ratios), 1.25, "×")]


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
    # The largest child so far, which is this build.
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    dataset, _ = lab.generate("tiles15 --random --count 1000 --memory 640M")
    _, rows = lab.run(dataset, "all", "--memory", "640M")
    nodes, nanoseconds = (mean(int(row[name]) for row in rows) for name in ["nodes", "cpu_ns"])
    return [
        show("`640M`: building the tables", build.wall, 600, "s"),
        show("`640M`: the build's memory", peak, 4096, " MiB"),
        show("`640M`: mean nodes of 1,000 random boards", nodes, 36_710, ""),
        show("`640M`: their mean time", nanoseconds / 1e9, 0.005, "s"),
    ]


def main() -> int:
    arguments = parser(__doc__)
    arguments.add_argument("baseline", type=Path, help="the program tiles_manhattan")
    options = arguments.parse_args()
    print("| Work | Measured | At most |\n|---|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["PRUNELAB_CACHE"] = f"{scratch}/tables"
        lab = Lab(options.prunelab, Path(scratch))
        parts: dict[str, Callable[[], list[bool]]] = {
            "manhattan": lambda: manhattan(lab, options.baseline),
            "default": lambda: default_memory(lab),
            "640M": lambda: large_memory(lab),
        }
        met = [all(part()) for name, part in parts.items() if options.only in name]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
