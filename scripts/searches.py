#!/usr/bin/env python3
"""Measures A*, and heuristics that are written in Python, on one thread.

It needs the Python package, built from this source. Exits with 1 if a target is missed.
"""

import csv
import heapq
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np
from measure import Figure, Lab, Row, parser, read_rows, timed, wall_and_memory
from numpy.typing import NDArray

import prunelab

ROOT = Path(__file__).parent.parent
ROUNDS = 3
BATCH = 1000
ONE_THREAD = {"threads": 1, "repeats": 1, "node_limit": "none", "memory": "2G", "no_report": True}

PLACES = np.arange(16)
# The steps that each tile needs from each place, and the places next to each.
STEPS = abs(PLACES[:, None] // 4 - PLACES // 4) + abs(PLACES[:, None] % 4 - PLACES % 4)
NEIGHBORS = [np.flatnonzero(steps == 1).tolist() for steps in STEPS]
STEPS[0] = 0


def manhattan(states: NDArray[np.uint8]) -> NDArray[np.int64]:
    total: NDArray[np.int64] = STEPS[states, PLACES].sum(axis=1)
    return total


def plain_a_star(start: bytes) -> tuple[int, int]:
    """A* as one writes it with `heapq`, asking `manhattan` in batches. Returns length and nodes."""
    goal = bytes(range(16))
    depths = {start: 0}
    queue = [(0, 0, start, -1)]
    best = sys.maxsize
    nodes = 0
    while queue and queue[0][0] < best:
        fresh = []
        for _ in range(min(BATCH, len(queue))):
            _, negative_depth, board, previous = heapq.heappop(queue)
            depth = 1 - negative_depth
            if depths[board] != depth - 1:
                continue
            blank = board.index(0)
            for place in NEIGHBORS[blank]:
                if place == previous:
                    continue
                cells = bytearray(board)
                cells[blank], cells[place] = cells[place], 0
                child = bytes(cells)
                nodes += 1
                if child == goal:
                    best = min(best, depth)
                elif depth < depths.get(child, sys.maxsize):
                    depths[child] = depth
                    fresh.append((depth, child, blank))
        states = np.frombuffer(b"".join(child for _, child, _ in fresh), np.uint8).reshape(-1, 16)
        for bound, (depth, child, blank) in zip(manhattan(states).tolist(), fresh, strict=True):
            heapq.heappush(queue, (depth + bound, -depth, child, blank))
    return best, nodes


def total(rows: list[Row], column: str) -> int:
    return sum(int(row[column]) for row in rows)


def python_lab() -> prunelab.Lab:
    lab = prunelab.Lab()
    lab.heuristic("tiles15", name="numpy", admissible=True)(manhattan)
    return lab


def ida_star_in_python(lab: Lab) -> list[Figure]:
    dataset, _ = lab.generate("tiles15 --depth 40 --count 100")
    sets = ["undo+parity+numpy", "undo+parity+manhattan"]
    options = ONE_THREAD | {"repeats": ROUNDS}
    rows = python_lab().run(dataset, lab.scratch / "ida", sets, **options)
    ours, built_in = ([row for row in rows if row["config"] == name] for name in sets)
    if [row["nodes"] for row in ours] != [row["nodes"] for row in built_in]:
        raise SystemExit("the node counts differ from those of `manhattan`")
    nanoseconds = total(ours, "cpu_ns")
    ratio = nanoseconds / total(built_in, "cpu_ns")
    return [
        Figure("IDA* with NumPy, for each node", nanoseconds / total(ours, "nodes"), "ns"),
        Figure("  over the time of `manhattan`", ratio, "×", at_most=30),
    ]


def a_star_in_python(lab: Lab) -> list[Figure]:
    dataset, boards = lab.generate("tiles15 --depth 40 --count 30")
    name = f"undo+numpy@search=astar@batch={BATCH}"
    rows = python_lab().run(dataset, lab.scratch / "astar", name, **ONE_THREAD)
    started = time.thread_time()
    found = [plain_a_star(bytes(map(int, board["state"].split()))) for board in boards]
    seconds = time.thread_time() - started
    if [length for length, _ in found] != [int(row["length"]) for row in rows]:
        raise SystemExit("the lengths differ from those of the plain A*")
    theirs = sum(nodes for _, nodes in found) / seconds / 1e6
    ours = total(rows, "nodes") / total(rows, "cpu_ns") * 1e3
    return [
        Figure("A* in plain Python, nodes a second", theirs, "M"),
        Figure(f"A* with NumPy and batch={BATCH}, nodes a second", ours, "M"),
        Figure("  over plain Python", ours / theirs, "×", at_least=10),
    ]


def write_rows(path: Path, rows: list[Row]) -> Path:
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return path


def easiest_of_korf(lab: Lab) -> list[Row]:
    """The 25 boards on which Korf's search needs the fewest nodes."""
    korf = ROOT / "datasets/korf-100-tiles.csv"
    folder = lab.scratch / "korf"
    flags = ["--rules", "classic", "--node-limit", 20_000_000, "--repeats", 1, "--no-report"]
    timed(lab.binary, "run", korf, "-o", folder, *flags)
    nodes = {row["id"]: int(row["nodes"]) for row in read_rows(folder / "results.csv")}
    return sorted(read_rows(korf), key=lambda row: nodes[row["id"]])[:25]


def a_star(lab: Lab, baseline: Path) -> list[Figure]:
    name = "undo+manhattan@search=astar"
    boards = easiest_of_korf(lab)
    dataset = write_rows(lab.scratch / "easiest.csv", boards)
    ratios = []
    # The two programs alternate, so that a change in the machine's speed affects both.
    for _ in range(ROUNDS):
        theirs = timed(baseline, stdin="".join(row["state"] + "\n" for row in boards))
        ours, rows = lab.run(dataset, name, "--memory", "2G", "--no-report")
        lengths, nodes, _ = np.loadtxt(theirs.stdout.splitlines(), int).T
        # Ties are broken differently, which matters only among the nodes of the last cost.
        is_same_work = abs(total(rows, "nodes") / nodes.sum() - 1) < 0.02
        if [int(row["length"]) for row in rows] != lengths.tolist() or not is_same_work:
            raise SystemExit("the lengths or nodes differ from the baseline's")
        ratios.append(ours.cpu / theirs.cpu)

    def peak_bytes(state: str) -> float:
        solve = ["solve", "tiles15", "--state", state, "--target", "blank-first"]
        return wall_and_memory(lab.binary, *solve, "--rules", name, "--memory", "2G")[1] * 2**20

    idle = peak_bytes(" ".join(map(str, range(16))))
    sizes = [
        (peak_bytes(board["state"]) - idle) / int(row["stored"])
        for board, row in zip(boards, rows, strict=True)
        if int(row["stored"]) >= 1_000_000
    ]
    return [
        Figure("A* with `manhattan`, for each node", 1e9 * ours.cpu / total(rows, "nodes"), "ns"),
        Figure("  over the time of `tiles_a_star`", median(ratios), "×", at_most=1),
        Figure("  peak memory a position, where it stores a million", max(sizes), "B", at_most=32),
    ]


def main() -> int:
    arguments = parser(__doc__)
    arguments.add_argument("baseline", type=Path, help="the program tiles_a_star")
    options = arguments.parse_args()
    figures = []
    with tempfile.TemporaryDirectory() as scratch:
        lab = Lab(options.prunelab, Path(scratch))
        if options.only in "python":
            figures += ida_star_in_python(lab) + a_star_in_python(lab)
        if options.only in "built-in":
            figures += a_star(lab, options.baseline)
    print(*figures, sep="\n")
    return 0 if all(figure.is_met() for figure in figures) else 1


if __name__ == "__main__":
    sys.exit(main())
