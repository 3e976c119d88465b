"""A reward function for reinforcement learning on the rows of `prunelab export`."""

import math
import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from . import _native

Completion = str | Sequence[Mapping[str, Any]]


def text_of(completion: Completion) -> str:
    """The text itself, or of a conversation the last message of the model."""
    if isinstance(completion, str):
        return completion
    replies = [message for message in completion if message.get("role", "assistant") == "assistant"]
    content = replies[-1].get("content") or "" if replies else ""
    if isinstance(content, str):
        return content
    return "".join(part.get("text") or "" for part in content)


def is_missing(cell: object) -> bool:
    return cell is None or cell == "" or (isinstance(cell, float) and math.isnan(cell))


def reward(
    prompts: object = None,
    completions: Sequence[Completion] | None = None,
    *,
    extract: str = "auto",
    folder: str | os.PathLike[str] = ".",
    **columns: Any,
) -> list[float]:
    """Scores each completion as `judge --answers` does, with the signature that TRL's trainers call.

    A shortest solution earns 1, a longer one less than a half, and anything else 0. `columns` are
    those of the export, of which `puzzle` and `state` are needed. An `exact` depth is trusted.
    `folder` is the export's, where the file of a puzzle's definition lies.
    """
    if completions is None:
        raise TypeError("reward needs `completions`")
    for name in ["puzzle", "state"]:
        if name not in columns:
            raise ValueError(f"the column `{name}` is missing; keep the columns of the export")

    def column(name: str) -> list[Any]:
        cells = [*columns[name]] if name in columns else [None] * len(completions)
        if len(cells) != len(completions):
            raise ValueError(
                f"there are {len(completions)} completions, but `{name}` has {len(cells)}"
            )
        return [None if is_missing(cell) else cell for cell in cells]

    def numbers(name: str) -> list[float | None]:
        return [None if cell is None else float(cell) for cell in column(name)]

    states = column("state")
    limits = numbers("limit")
    depths = [
        {"exact": depth, "unsolvable": -1}.get(label)
        for label, depth in zip(column("label"), numbers("depth"), strict=True)
    ]
    rows_by_puzzle = defaultdict(list)
    names = zip(column("puzzle"), column("metric"), column("puzzle_variant"), strict=True)
    for row, (name, metric, variant) in enumerate(names):
        rows_by_puzzle[name or "", metric or "", variant or ""].append(row)

    rewards = [0.0] * len(completions)
    for (name, metric, variant), rows in rows_by_puzzle.items():
        scores = _native.puzzle_of_row(name, metric, variant, folder).score(
            [states[row] for row in rows],
            [text_of(completions[row]) for row in rows],
            [limits[row] for row in rows],
            [depths[row] for row in rows],
            extract,
        )
        for row, score in zip(rows, scores, strict=True):
            rewards[row] = score["reward"]
    return rewards
