#!/usr/bin/env python3
"""Times prunelab beside twsearch on puzzles from files, with one thread and 256 MiB each.

Both solve the same scrambles, first from nothing and then with their tables filled. For the second,
twsearch is told to fill its table as deep as it can, which takes it many minutes. Exits with 1 if a
target is missed.
"""

import os
import random
import re
import shutil
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

from measure import (
    Figure,
    Lab,
    parser,
    read_rows,
    show_speedup,
    show_speedup_header,
    timed,
    wall_and_memory,
)

MIB = 256
SCRAMBLES = 10
# twsearch fills its table while it solves this many scrambles, which are not timed.
WARM_UP = 2
# Takes the largest tables that fit, as twsearch is told to.
FULL_TABLES = "all@searches=1000000000"
TARGET_MEAN = 3.0
SHIPPED = Path(__file__).parent.parent / "src/puzzles/permutation/definition/shipped"


@dataclass(frozen=True)
class Case:
    """Scrambles of one of twsearch's samples, or of a shipped definition."""

    name: str
    moves: int
    suffixes: tuple[str, ...] = ("", "'")


# The target for the mean is set on these.
CASES = [
    Case("symm/3x3x3", 14, ("", "2", "'")),
    Case("symm/megaminx", 9, ("", "2", "2'", "'")),
    Case("main/lo44", 20, ("", "2", "'")),
    Case("topspin17", 201, ("",)),
]
# Other shapes: no symmetry, pieces that are alike, few moves, many stickers.
OTHER_CASES = [
    Case("pancake20", 13, ("",)),
    Case("main/4x4x4", 9),
    Case("main/FTO", 13),
    Case("main/engelscubed", 18),
    Case("main/gigaminx", 7),
    Case("main/maltese", 11),
]


@dataclass(frozen=True)
class Comparison:
    """Seconds for each solve: twsearch's, then prunelab's."""

    filled: tuple[float, float]
    with_full_tables: float
    from_nothing: tuple[float, float]
    run_from_nothing: float
    peak_mib: float


def scrambles_of(case: Case, definition: Path) -> list[str]:
    """Random powers of moves, with no move twice in a row. Rotations are left out."""
    names = re.findall(r"^Move (\S+)", definition.read_text(), re.MULTILINE)
    names = [name for name in names if not name.endswith("v")]
    draw = random.Random(case.name)
    scrambles = []
    for _ in range(SCRAMBLES):
        bases: list[str] = []
        while len(bases) < case.moves:
            bases.append(draw.choice([name for name in names if [name] != bases[-1:]]))
        scrambles.append(" ".join(base + draw.choice(case.suffixes) for base in bases))
    return scrambles


def solves_of(output: str) -> list[tuple[int, float]]:
    """The length and the seconds of each of twsearch's solves."""
    found = re.findall(r"^Found 1 solution max depth (\d+) .* in (\S+) rate", output, re.MULTILINE)
    return [(int(length), float(seconds)) for length, seconds in found]


def compare(lab: Lab, twsearch: Path, tables: Path, case: Case, definition: Path) -> Comparison:
    scrambles = "\n".join(scrambles_of(case, definition)) + "\n"
    theirs = [twsearch, "-M", MIB, "-t", 1, "-s"]
    their_cold = timed(*theirs, "--nowrite", definition, stdin=scrambles).cpu
    keep = ["--cachedir", tables, "--writeprunetables", "always", "--fillpref", 1e9]
    warm_up = "".join(scrambles.splitlines(keepends=True)[:WARM_UP])
    filled = timed(*theirs, *keep, definition, stdin=warm_up + scrambles).stdout
    timed_part = filled.split("Solving", WARM_UP + 1)[-1]
    if "Filling" in timed_part:
        raise SystemExit(f"{case.name}: twsearch was still filling its table")
    their_solves = solves_of(timed_part)

    listed, dataset = lab.scratch / "scrambles.txt", lab.scratch / "scrambles.csv"
    listed.write_text(scrambles)
    memory = ["--memory", f"{MIB}M"]
    cache = Path(os.environ["PRUNELAB_CACHE"])
    shutil.rmtree(cache, ignore_errors=True)
    label = ["label", listed, "--puzzle", definition, "-o", dataset, "--force", "--threads", 1]
    our_cold = timed(lab.binary, *label, *memory).cpu
    shutil.rmtree(cache, ignore_errors=True)
    folder = Path(tempfile.mkdtemp(dir=lab.scratch)) / "run"
    flags = [
        "--rules",
        "all",
        "--threads",
        1,
        "--repeats",
        1,
        "--node-limit",
        "none",
        "--no-report",
    ]
    run_cold, mib = wall_and_memory(lab.binary, "run", dataset, "-o", folder, *flags, *memory)
    results = read_rows(folder / "results.csv")
    _, full = lab.run(dataset, FULL_TABLES, *memory, "--no-report")

    # With rotations in the file, twsearch may return more moves than are needed.
    for (length, _), result in zip(their_solves, results, strict=True):
        ours = int(result["length"])
        if ours > length or (ours < length and "symm" not in case.name):
            raise SystemExit(f"{case.name}: {ours} moves, but twsearch found {length}")
    their_filled = sum(seconds for _, seconds in their_solves)
    our_filled = sum(int(result["wall_ns"]) for result in results) / 1e9
    return Comparison(
        (their_filled / SCRAMBLES, our_filled / SCRAMBLES),
        sum(int(result["wall_ns"]) for result in full) / 1e9 / SCRAMBLES,
        (their_cold / SCRAMBLES, our_cold / SCRAMBLES),
        run_cold / SCRAMBLES,
        mib,
    )


def count_is_quick(lab: Lab, twsearch: Path, definition: Path) -> bool:
    theirs = timed(twsearch, "-M", MIB, "-t", 1, "-g", definition)
    command = [lab.binary, "count", definition, "--threads", 1, "--memory", f"{MIB}M"]
    ours = timed(*command)
    counts = [line.split(",")[1] for line in ours.stdout.split()[1:]]
    if counts != re.findall(r"^Dist \d+ cnt ([1-9]\d*)", theirs.stdout, re.MULTILINE):
        raise SystemExit("the counts differ from twsearch's")
    is_met = show_speedup("`count` on `main/2x2x2`", theirs.cpu, ours.cpu, 1.0)
    peak = Figure("Peak memory of `count`", wall_and_memory(*command)[1], "MiB", at_most=MIB)
    print(f"\n{peak}")
    return is_met and peak.is_met()


def main() -> int:
    arguments = parser(__doc__)
    arguments.add_argument("twsearch", type=Path, help="the twsearch program")
    arguments.add_argument("samples", type=Path, help="the folder `samples` of its source")
    arguments.add_argument("--tables", type=Path, help="a folder that keeps twsearch's tables")
    options = arguments.parse_args()
    met = []
    figures = []
    ratios = []
    show_speedup_header("twsearch")
    with tempfile.TemporaryDirectory() as scratch:
        lab = Lab(options.prunelab, Path(scratch))
        os.environ["PRUNELAB_CACHE"] = str(lab.scratch / "cache")
        tables = options.tables or lab.scratch
        for case in CASES + OTHER_CASES:
            if not re.search(options.only, case.name):
                continue
            definition = (options.samples if "/" in case.name else SHIPPED) / f"{case.name}.tws"
            found = compare(lab, options.twsearch, tables, case, definition)
            title = f"`{case.name}` at {case.moves} moves"
            met.append(show_speedup(f"{title}, default tables", *found.filled, 1.0))
            full = found.with_full_tables
            met.append(show_speedup(f"{title}, full tables", found.filled[0], full, 1.0))
            met.append(show_speedup(f"{title}, `label` from nothing", *found.from_nothing, 1.0))
            theirs = found.from_nothing[0]
            show_speedup(f"{title}, `run` from nothing", theirs, found.run_from_nothing, None)
            figures.append(
                Figure(f"Peak memory, {title}", found.peak_mib, "MiB", at_most=1.5 * MIB)
            )
            ratios += [found.filled[0] / found.filled[1]] if case in CASES else []
        if re.search(options.only, "count"):
            met.append(count_is_quick(lab, options.twsearch, options.samples / "main/2x2x2.tws"))
    if len(ratios) == len(CASES):
        mean = geometric_mean(ratios)
        figures.append(Figure("Geometric mean, default tables", mean, "×", at_least=TARGET_MEAN))
    print("", *figures, sep="\n")
    return 0 if all(met) and all(figure.is_met() for figure in figures) else 1


if __name__ == "__main__":
    sys.exit(main())
