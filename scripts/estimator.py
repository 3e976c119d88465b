#!/usr/bin/env python3
"""Holds `run --estimate` against search, on trees that search can still count.

With a limit below its depth an instance has no solution, so search counts its whole tree.
Exits with 1 if a target is missed.
"""

import csv
import shutil
import sys
import tempfile
from pathlib import Path

from measure import Lab, duration, parser, read_rows, timed

SEARCH = "--repeats 1 --node-limit 300000000 --no-report"
CORE = "undo+commute+repeat"

# The arguments of `generate`, the moves to take off the depth, and the sets.
WORK = [
    ("cube --depth 8 --count 20", 1, ["none", "misplaced", "undo+perimeter"]),
    ("cube --depth 12 --count 20", 2, [f"misplaced+{CORE}", "corners", "edges+parity"]),
    ("cube --depth 14 --count 20", 2, ["coset", "inverse+undo", "three_axes+corners"]),
    ("cube --depth 19 --count 20", 2, ["all", "all-inverse", f"coset+edges+parity+{CORE}"]),
    ("cube --metric htm --depth 11 --count 20", 1, ["idle_axis+inverse", "coset+undo+commute"]),
    ("mayan --depth 5 --count 20", 1, ["none", "color_count+last_move", "independent"]),
    ("mayan --depth 8 --count 20", 2, ["spread", "traffic", "all-transposition"]),
    ("tiles15 --depth 48 --count 20", 2, ["classic", "undo+linear_conflict", "undo+patterns"]),
]


def main() -> int:
    options = parser(__doc__).parse_args()
    print("| Instances | Set | Largest tree | Within 10% | Covered |\n|---|---|--:|--:|--:|")
    near: list[bool] = []
    covered: list[bool] = []
    with tempfile.TemporaryDirectory() as scratch:
        lab = Lab(options.prunelab, Path(scratch))
        dataset, folder = lab.scratch / "limited.csv", lab.scratch / "estimated"
        for request, fewer, sets in (work for work in WORK if options.only in work[0]):
            _, rows = lab.generate(request + " --unproven" * request.startswith("cube"))
            with dataset.open("w", newline="") as file:
                writer = csv.writer(file)
                writer.writerow(["id", "puzzle", "metric", "state", "limit"])
                for row in rows:
                    cells = [row[name] for name in ["id", "puzzle", "metric", "state"]]
                    writer.writerow([*cells, int(row["depth"]) - fewer])
            for name in sets:
                shutil.rmtree(folder, ignore_errors=True)
                timed(lab.binary, "run", dataset, "-o", folder, "--estimate", "--rules", name)
                estimates = read_rows(folder / "estimates.csv")
                shutil.rmtree(folder)
                timed(lab.binary, "run", dataset, "-o", folder, "--rules", name, *SEARCH.split())
                searched = read_rows(folder / "results.csv")
                pairs = [
                    (int(real["nodes"]), [float(row[key]) for key in ["nodes", "low", "high"]])
                    for real, row in zip(searched, estimates, strict=True)
                    if real["outcome"] == "no-solution"
                ]
                near += [abs(nodes - real) <= 0.1 * real for real, (nodes, _, _) in pairs]
                covered += [low <= real <= high for real, (_, low, high) in pairs]
                shares = " | ".join(
                    f"{sum(own[-len(pairs) :])} of {len(pairs)}" for own in [near, covered]
                )
                largest = max(real for real, _ in pairs)
                print(f"| `{request}` | `{name}` | {largest:,} | {shares} |", flush=True)
        deep, _ = lab.generate("cube --depth 18 --count 1")
        flags = ["-o", str(lab.scratch / "none"), "--estimate", "--rules", "none"]
        seconds = timed(lab.binary, "run", deep, *flags).wall
    within, inside = sum(near) / len(near), sum(covered) / len(covered)
    print(f"\nWithin 10%: {within:.1%} (target: 90%). Covered: {inside:.1%} (claimed: 95%).")
    print(f"`none` on a cube of depth 18: {duration(seconds)} (target: 1 s).")
    return 0 if within >= 0.9 and inside >= 0.93 and seconds < 1 else 1


if __name__ == "__main__":
    sys.exit(main())
