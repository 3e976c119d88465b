#!/usr/bin/env python3
"""Times `all` beside a build of commit 9ea5405, on one thread and the same instances.

Times are those of the searches, without table loading. Exits with 1 if a target is missed.
"""

import os
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from measure import SCRAMBLES_HELP, Lab, parser, show, show_header

NO_SLOWER = 1 / 1.05


@dataclass(frozen=True)
class Work:
    # The arguments of `generate`, or the depth and the number of random cubes.
    instances: str | tuple[int, int]
    target: float
    memory: str = "64M"
    rounds: int = 3
    is_portable: bool = False

    def __str__(self) -> str:
        if isinstance(self.instances, str):
            name = f"`{self.instances}`"
        else:
            name = f"{self.instances[1]} random cubes of {self.instances[0]} half turns"
        return f"{name}, `{self.memory}`" + (", portable" if self.is_portable else "")


WORK = [
    Work((16, 25), 2, "320M", rounds=1),
    Work((17, 25), 2, "320M", rounds=1),
    Work((18, 12), 2, "2405M", rounds=1),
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


def race(labs: list[Lab], work: Work, scrambles: Path | None) -> bool:
    os.environ.pop("PRUNELAB_PORTABLE", None)
    if isinstance(work.instances, str):
        dataset, _ = labs[1].generate(f"{work.instances} --seed 9 --memory {work.memory}")
    elif scrambles:
        dataset, _ = labs[1].random_cubes(scrambles, *work.instances)
    else:
        print(f"| {work} | needs --scrambles | | | |")
        return True
    if work.is_portable:
        os.environ["PRUNELAB_PORTABLE"] = "1"
    # Rounds take turns, so that drift touches both sides.
    times = [[lab.search_seconds(dataset, work.memory) for lab in labs] for _ in range(work.rounds)]
    theirs, ours = map(median, zip(*times, strict=True))
    return show(str(work), theirs, ours, work.target)


def main() -> int:
    arguments = parser(__doc__)
    arguments.add_argument("earlier", type=Path, help="the earlier build's binary")
    arguments.add_argument("--scrambles", type=Path, help=SCRAMBLES_HELP)
    options = arguments.parse_args()
    show_header("Earlier")
    with tempfile.TemporaryDirectory() as scratch:
        labs = [Lab(binary, Path(scratch)) for binary in [options.earlier, options.prunelab]]
        met = [race(labs, work, options.scrambles) for work in WORK if options.only in str(work)]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
