#!/usr/bin/env python3
"""Tries to tell a board's depth without solving it: boosted trees on heights and color counts.

It needs scikit-learn. Exits with 1 if a fair dataset lets the model stray from chance, or if a
plain one does not, since the check would then show nothing.
"""

import sys
import tempfile
from pathlib import Path

from measure import Lab, Row, parser, read_rows, timed
from sklearn.ensemble import HistGradientBoostingClassifier

DEPTHS, CHANCE, MOST_POINTS = "3-7", 0.2, 5


def features(row: Row) -> list[int]:
    """Also what a careless pipeline would pass on: the limit, and the id's first digits."""
    heights = [len(column) for column in row["state"].split("/")]
    counts = [row["state"].count(color) for color in "abcdefghij"]
    sizes = [sum(heights), sum(map(bool, counts)), max(heights), min(heights)]
    named = [ord(symbol) for symbol in row["id"][:9]]
    return [*heights, *counts, *sorted(counts), *sizes, int(row["limit"]), *named]


def accuracy(folder: Path, width: int | None) -> float:
    def table(part: str) -> tuple[list[list[int]], list[str]]:
        rows = read_rows(folder / f"{part}.csv")
        return [features(row)[:width] for row in rows], [row["depth"] for row in rows]

    model = HistGradientBoostingClassifier(random_state=1).fit(*table("train"))
    return float(model.score(*table("test")))


def main() -> int:
    arguments = parser(__doc__)
    arguments.add_argument("--count", type=int, default=2000, help="boards of each depth")
    options = arguments.parse_args()
    print("| Dataset | Boards/s | From heights and counts | With the limit and the id |")
    print("|---|--:|--:|--:|")
    all_met = True
    with tempfile.TemporaryDirectory() as scratch:
        for is_fair in [False, True]:
            lab = Lab(options.prunelab, Path(tempfile.mkdtemp(dir=scratch)))
            flags = ["--limit", "7", "--matched"] if is_fair else []
            hiding = ["--opaque-ids"] if is_fair else []
            dataset, folder = lab.scratch / "boards.csv", lab.scratch / "export"
            request = ["mayan", "--depth", DEPTHS, "--count", options.count, *flags]
            rate = 5 * options.count / timed(lab.binary, "generate", *request, "-o", dataset).wall
            timed(lab.binary, "export", dataset, "-o", folder, "--split", "70/30", *hiding)
            shares = [accuracy(folder, width) for width in [29, None]]
            met = all((100 * abs(share - CHANCE) <= MOST_POINTS) == is_fair for share in shares)
            name = f"`{' '.join(flags + hiding)}`" if is_fair else "Plain"
            missed = "" if met else " MISSED"
            print(f"| {name} | {rate:,.0f} | {shares[0]:.1%} | {shares[1]:.1%}{missed} |")
            all_met &= met
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
