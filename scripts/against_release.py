#!/usr/bin/env python3
"""Times the rule set `all`, and the generators, in this build and in an earlier release.

Both work on one thread. The searches' times leave out table loading. The generators must write the
same bytes. Exits with 1 if a target is missed.
"""

import os
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from measure import SCRAMBLES_HELP, Lab, parser, show_speedup, show_speedup_header, timed

# A target speedup that allows this build to take 5% longer.
NO_SLOWER = 1 / 1.05


@dataclass(frozen=True)
class RandomCubes:
    """Cubes from the folder --scrambles, with their depth in half turns."""

    depth: int
    count: int


@dataclass(frozen=True)
class Work:
    # A string holds the arguments of `generate`.
    instances: str | RandomCubes
    target_speedup: float
    memory: str = "64M"
    rounds: int = 3
    is_portable: bool = False

    def __str__(self) -> str:
        if isinstance(self.instances, str):
            name = f"`{self.instances}`"
        else:
            name = f"{self.instances.count} random cubes of {self.instances.depth} half turns"
        return f"{name}, `{self.memory}`" + (", portable" if self.is_portable else "")


@dataclass(frozen=True)
class Generating:
    request: str
    target_speedup: float

    def __str__(self) -> str:
        return f"`generate {self.request}`"


SINCE_FIRST: list[Work | Generating] = [
    Work(RandomCubes(depth=16, count=25), 2, "320M", rounds=1),
    Work(RandomCubes(depth=17, count=25), 2, "320M", rounds=1),
    Work(RandomCubes(depth=18, count=12), 2, "2405M", rounds=1),
    Work("cube --depth 18 --count 50", 2, "320M", rounds=1),
    Work("mayan --depth 7 --count 500", 1.5),
    Work("mayan --depth 9 --count 40", 1.5),
    Work("mayan --depth 6 --blocks 30 --colors 4 --count 200", 2),
    Work("cube --metric htm --depth 15 --count 50", 2, "320M", rounds=1, is_portable=True),
    Work("mayan --depth 7 --count 500", 2, is_portable=True),
    Work("cube --depth 5 --count 20000", NO_SLOWER, rounds=7),
    Work("cube --depth 9 --count 5000", NO_SLOWER, rounds=7),
    Work("cube --depth 13 --count 1000", NO_SLOWER),
    Work("cube --metric htm --depth 11 --count 1000", NO_SLOWER),
    Work("mayan --depth 5 --count 5000", NO_SLOWER),
]
SINCE_SECOND: list[Work | Generating] = [
    Work(RandomCubes(depth=16, count=25), 1.4, "320M"),
    Work("mayan --depth 6 --blocks 30 --colors 4 --count 400", 1.5, rounds=7),
    # From 55 boards a second to 500.
    Generating("mayan --depth 3-7 --limit 7 --matched --count 100", 500 / 55),
    Generating("tiles15 --uniform --depth 55 --count 50", 3),
]
RELEASES = {"9ea5405": SINCE_FIRST, "1dd5966": SINCE_SECOND}


def compare_generators(earlier: Lab, current: Lab, work: Generating) -> bool:
    def generate(lab: Lab) -> tuple[float, bytes]:
        path = lab.scratch / "generated.csv"
        flags = ["-o", str(path), "--force", "--threads", "1"]
        return timed(lab.binary, "generate", *work.request.split(), *flags).cpu, path.read_bytes()

    # The first round may build tables, which the median then ignores.
    rounds = [(generate(earlier), generate(current)) for _ in range(3)]
    if any(before != after for (_, before), (_, after) in rounds):
        raise SystemExit(f"{work} writes other bytes")
    times = [median(both[side][0] for both in rounds) for side in (0, 1)]
    return show_speedup(str(work), times[0], times[1], work.target_speedup)


def compare_searches(earlier: Lab, current: Lab, work: Work, scrambles: Path | None) -> bool:
    os.environ.pop("PRUNELAB_PORTABLE", None)
    if isinstance(work.instances, str):
        dataset, _ = current.generate(f"{work.instances} --seed 9 --memory {work.memory}")
    elif scrambles:
        dataset, _ = current.random_cubes(scrambles, work.instances.depth, work.instances.count)
    else:
        print(f"| {work} | needs --scrambles | | | |")
        return True
    if work.is_portable:
        os.environ["PRUNELAB_PORTABLE"] = "1"
    earlier_times = []
    current_times = []
    # The two programs alternate, so that a change in the machine's speed affects both.
    for _ in range(work.rounds):
        earlier_times.append(earlier.search_seconds(dataset, work.memory))
        current_times.append(current.search_seconds(dataset, work.memory))
    return show_speedup(
        str(work), median(earlier_times), median(current_times), work.target_speedup
    )


def main() -> int:
    arguments = parser(__doc__)
    arguments.add_argument("earlier", type=Path, help="the earlier release's binary")
    arguments.add_argument("--release", choices=RELEASES, default="9ea5405", help="its commit")
    arguments.add_argument("--scrambles", type=Path, help=SCRAMBLES_HELP)
    options = arguments.parse_args()
    show_speedup_header("Earlier")
    with tempfile.TemporaryDirectory() as scratch:
        earlier = Lab(options.earlier, Path(scratch))
        current = Lab(options.prunelab, Path(scratch))
        met = [
            compare_searches(earlier, current, work, options.scrambles)
            if isinstance(work, Work)
            else compare_generators(earlier, current, work)
            for work in RELEASES[options.release]
            if options.only in str(work)
        ]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
