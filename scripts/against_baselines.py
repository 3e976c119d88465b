#!/usr/bin/env python3
"""Times prunelab beside the three baseline programs, on the same instances.

Both sides are charged the CPU time of their whole process, and their answers must agree.
Exits with 1 if a target is missed.
"""

import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from measure import Lab, Row, parser, show, show_header, timed

# Times are medians of this many rounds. The slow classic programs run only once.
ROUNDS = 3

# A baseline takes instances, and gives its CPU time and its answers in prunelab's notation.
Baseline = Callable[[Path, list[Row]], tuple[float, list[str]]]


def cube_classic(program: Path, rows: list[Row]) -> tuple[float, list[str]]:
    def net(state: str) -> str:
        face = {name: state[9 * i : 9 * i + 9] for i, name in enumerate("URFDLB")}
        band = "".join(face[name][3 * y : 3 * y + 3] for y in range(3) for name in "LFRB")
        return face["U"] + band + face["D"]

    done = timed(program, stdin="\n".join([str(len(rows)), *(net(r["state"]) for r in rows)]))
    numbers = map(int, done.stdout.split())

    def move() -> str:
        return "LFRBUD"[next(numbers)] + ("" if next(numbers) == 1 else "'")

    return done.cpu, [" ".join(move() for _ in range(next(numbers))) for _ in rows]


def mayan_classic(program: Path, rows: list[Row]) -> tuple[float, list[str]]:
    cpu, answers = 0.0, []
    for row in rows:
        columns = [[ord(c) - ord("a") + 1 for c in text] + [0] for text in row["state"].split("/")]
        lines = [row["limit"], *(" ".join(map(str, column)) for column in columns)]
        done = timed(program, stdin="\n".join(lines))
        moves = [line.split() for line in done.stdout.splitlines()]
        answers.append(" ".join(x + y + ("R" if g == "1" else "L") for x, y, g in moves))
        cpu += done.cpu
    return cpu, answers


def mayan_spread(program: Path, rows: list[Row]) -> tuple[float, list[str]]:
    done = timed(program, stdin="".join(f"{row['limit']} {row['state']}\n" for row in rows))
    return done.cpu, [line.split(";")[0].strip("-") for line in done.stdout.splitlines()]


@dataclass(frozen=True)
class Race:
    name: str
    baseline: Baseline
    request: str
    rules: str
    target: float | None
    # A slow baseline gets only this many of the instances.
    sample: int | None = None


def boards(depth: int, blocks: int, colors: int, count: int, more: str = "") -> str:
    return f"mayan --depth {depth} --blocks {blocks} --colors {colors} --count {count} {more}"


RACES = [
    Race("Cubes, 5 quarter turns", cube_classic, "cube --depth 5 --count 100", "none", 30),
    Race("20,000 such cubes", cube_classic, "cube --depth 5 --count 20000", "all", 3000, 60),
    Race("Boards, 5 moves", mayan_classic, boards(5, 24, 6, 40), "classic", 3),
    Race("Boards, 5 moves", mayan_classic, boards(5, 24, 6, 40), "all", 200),
    Race("5 moves, 24 blocks, 6 colors", mayan_spread, boards(5, 24, 6, 5000), "all", 3),
    Race("The same, limit 7", mayan_spread, boards(5, 24, 6, 2500, "--slack 2"), "all", 3),
    Race("7 moves, 27 blocks, 7 colors", mayan_spread, boards(7, 27, 7, 250), "all", 3),
    Race("9 moves, 30 blocks, 8 colors", mayan_spread, boards(9, 30, 8, 20), "all", 3),
    Race("Tall: 5 moves, 30 blocks, 3 colors", mayan_spread, boards(5, 30, 3, 400), "all", None),
    Race("Tall: 6 moves, 30 blocks, 4 colors", mayan_spread, boards(6, 30, 4, 100), "all", None),
    Race(
        "Unsolvable in 7, 27 blocks, 7 colors",
        mayan_spread,
        boards(7, 27, 7, 100, "--unsolvable"),
        "all",
        None,
    ),
]


def race(lab: Lab, baselines: Path, entry: Race) -> bool:
    dataset, rows = lab.generate(entry.request)
    program = entry.baseline.__name__
    their_times, our_times = [], []
    # Rounds take turns, so that drift touches both sides. The first fills the table cache.
    for round_number in range(ROUNDS):
        if round_number == 0 or entry.baseline is mayan_spread:
            their_cpu, answers = entry.baseline(baselines / program, rows[: entry.sample])
            their_times.append(their_cpu / len(answers))
        ours, results = lab.run(dataset, entry.rules)
        our_times.append(ours.cpu / len(rows))
    if answers != [result["solution"] for result in results[: entry.sample]]:
        raise SystemExit(f"{entry.name}: the answers differ from those of {program}")
    name = f"{entry.name}: `{entry.rules}` against `{program}`"
    return show(name, median(their_times), median(our_times), entry.target)


def main() -> int:
    arguments = parser(__doc__)
    arguments.add_argument(
        "baselines", type=Path, help="a folder with cube_classic, mayan_classic and mayan_spread"
    )
    options = arguments.parse_args()
    chosen = [e for e in RACES if options.only in f"{e.name} {e.baseline.__name__}"]
    show_header("Baseline")
    with tempfile.TemporaryDirectory() as scratch:
        lab = Lab(options.prunelab, Path(scratch))
        met = [race(lab, options.baselines, entry) for entry in chosen]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
