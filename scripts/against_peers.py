#!/usr/bin/env python3
"""Times prunelab beside two public optimal solvers, on the same deep cubes, on one thread.

Table loading is left out on both sides, and the lengths must agree. The peers need their 310 MiB
tables, kept beside their binaries, and huge pages. Exits with 1 if a target is missed.
"""

import re
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from measure import Lab, parser, show, show_header, timed

# A peer takes scrambles, and gives its time for all and the length that it found for each.
Peer = Callable[[Path, list[str]], tuple[float, list[int]]]

TARGET = 1.5
MEMORY = "320M"
SUITES = {"htm": {14: 200, 15: 100, 16: 30}, "qtm": {16: 200, 17: 100, 18: 30}}


def vcube(program: Path, scrambles: list[str]) -> tuple[float, list[int]]:
    done = timed(program, "--coord=108", "--workers=1", stdin="\n".join(scrambles) + "\n")
    cpu = re.findall(r"([\d.]+) cpu,", done.stderr)[0]
    return float(cpu), [int(line.split()[2]) for line in done.stdout.splitlines()]


def nxopt(program: Path, scrambles: list[str]) -> tuple[float, list[int]]:
    """It reports only wall time, so its CPU time is that of a run less that of an empty one."""
    empty = timed(program, "-t", 1, "-", cwd=program.parent)
    done = timed(program, "-t", 1, "-", stdin="\n".join(scrambles) + "\n", cwd=program.parent)
    lengths = re.findall(r"Solved \d+ in (\d+)", done.stdout)
    return done.cpu - empty.cpu, [int(length) for length in lengths]


def scramble_of(solution: str) -> str:
    """The inverse, with each move as a face and its clockwise quarter turns."""
    turns = {"": "3", "'": "1", "2": "2"}
    return " ".join(move[0] + turns[move[1:]] for move in reversed(solution.split()))


def race(lab: Lab, peer: Peer, program: Path, metric: str, depth: int, count: int) -> bool:
    request = f"cube --metric {metric} --depth {depth} --count {count} --memory {MEMORY}"
    dataset, rows = lab.generate(request)
    their_cpu, lengths = peer(program, [scramble_of(row["solution"]) for row in rows])
    _, results = lab.run(dataset, "all", "--memory", MEMORY)
    if lengths != [int(result["length"]) for result in results]:
        raise SystemExit(f"{metric} depth {depth}: the lengths differ from {peer.__name__}'s")
    our_cpu = sum(int(result["cpu_ns"]) for result in results) / 1e9
    name = f"{count} cubes of `{metric}` depth {depth}, against {peer.__name__}"
    return show(name, their_cpu / count, our_cpu / count, TARGET)


def main() -> int:
    arguments = parser(__doc__)
    arguments.add_argument("--vcube", type=Path, help="vc-optimal, with table 108 switched on")
    arguments.add_argument("--nxopt", type=Path, help="nxopt's table 21, built for quarter turns")
    options = arguments.parse_args()
    if not (options.vcube or options.nxopt):
        arguments.error("give --vcube, --nxopt or both")
    peers = [(vcube, options.vcube, "htm"), (nxopt, options.nxopt, "qtm")]
    show_header("Peer")
    with tempfile.TemporaryDirectory() as scratch:
        lab = Lab(options.prunelab, Path(scratch))
        met = [
            race(lab, peer, program.resolve(), metric, depth, count)
            for peer, program, metric in peers
            for depth, count in SUITES[metric].items()
            if program and options.only in f"{metric} {depth}"
        ]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
