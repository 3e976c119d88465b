#!/usr/bin/env python3
"""Times prunelab beside public optimal solvers, on the same deep cubes, on one thread.

Table loading is left out on both sides, and the lengths must agree. The peers need their tables,
kept beside their binaries, and huge pages. Exits with 1 if a target is missed.
"""

import re
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from measure import SCRAMBLES_HELP, Lab, parser, show, show_header, timed

# A peer takes scrambles, and gives its time for all and the length that it found for each.
Peer = Callable[[Path, list[str]], tuple[float, list[int]]]

TARGET = 1.5
MEMORY = "320M"
# By depth: how many cubes. Those in half turns are random positions, and the others scrambles.
SUITES = {"htm": {16: 25, 17: 5}, "qtm": {16: 200, 17: 100, 18: 30}}


def vcube(program: Path, scrambles: list[str]) -> tuple[float, list[int]]:
    done = timed(
        program, "--coord=108", "--workers=1", stdin="\n".join(scrambles) + "\n", cwd=program.parent
    )
    cpu = re.findall(r"([\d.]+) cpu,", done.stderr)[0]
    return float(cpu), [int(line.split()[2]) for line in done.stdout.splitlines()]


def nxopt(program: Path, scrambles: list[str]) -> tuple[float, list[int]]:
    """It reports only wall time, so its CPU time is that of a run less that of an empty one."""
    empty = timed(program, "-t", 1, "-", cwd=program.parent)
    done = timed(program, "-t", 1, "-", stdin="\n".join(scrambles) + "\n", cwd=program.parent)
    lengths = re.findall(r"Solved \d+ in (\d+)", done.stdout)
    return done.cpu - empty.cpu, [int(length) for length in lengths]


def nissy(program: Path, scrambles: list[str]) -> tuple[float, list[int]]:
    """It loads its table for each cube, so that of a one-move cube is taken off each time."""

    def solve(moves: str) -> tuple[float, int]:
        flags = ["-solver", "h48h3", "-n", 1, "-O", 0, "-M", 20, "-t", 1]
        done = timed(program, "solve_scramble", *flags, "-moves", moves, cwd=program.parent)
        return done.cpu, len(done.stdout.split())

    loading, results = min(solve("R")[0] for _ in range(3)), list(map(solve, scrambles))
    return sum(cpu - loading for cpu, _ in results), [length for _, length in results]


def scramble_of(solution: str) -> str:
    """The inverse, with each move as a face and its clockwise quarter turns."""
    turns = {"": "3", "'": "1", "2": "2"}
    return " ".join(move[0] + turns[move[1:]] for move in reversed(solution.split()))


def race(lab: Lab, peer: Peer, program: Path, metric: str, depth: int, folder: Path) -> bool:
    count = SUITES[metric][depth]
    if metric == "htm":
        dataset, scrambles = lab.random_cubes(folder, depth, count)
    else:
        dataset, rows = lab.generate(f"cube --depth {depth} --count {count} --memory {MEMORY}")
        scrambles = [scramble_of(row["solution"]) for row in rows]
    their_cpu, lengths = peer(program, scrambles)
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
    arguments.add_argument("--nissy", type=Path, help="nissy-core's shell, with its table h48h3")
    arguments.add_argument("--scrambles", type=Path, help=SCRAMBLES_HELP)
    options = arguments.parse_args()
    if not (options.vcube or options.nxopt or options.nissy):
        arguments.error("give at least one of --vcube, --nxopt and --nissy")
    if (options.vcube or options.nissy) and not options.scrambles:
        arguments.error("--vcube and --nissy need --scrambles")
    peers = [
        (vcube, options.vcube, "htm"),
        (nissy, options.nissy, "htm"),
        (nxopt, options.nxopt, "qtm"),
    ]
    show_header("Peer")
    with tempfile.TemporaryDirectory() as scratch:
        lab = Lab(options.prunelab, Path(scratch))
        met = [
            race(lab, peer, program.resolve(), metric, depth, options.scrambles)
            for peer, program, metric in peers
            for depth in SUITES[metric]
            if program and options.only in f"{metric} {depth}"
        ]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
