"""A Gymnasium environment for the puzzles. Importing this module registers `prunelab/Puzzle-v0`.

It needs Gymnasium: `pip install './python[gym]'`.
"""

import re
import warnings
from collections.abc import Hashable, Iterable
from os import PathLike
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from . import puzzle as open_puzzle

State = NDArray[np.uint8]
Info = dict[str, Any]
Depth = int | str | range | None

# How many start positions to generate at once. The overhead of a call exceeds the cost of one.
STARTS = 64


def depths_of(depth: Depth) -> list[int | None]:
    """Expands `5`, `"3-7"` or `range(3, 8)` to a list of depths."""
    if depth is None:
        return [None]
    if isinstance(depth, range) and depth:
        return [*depth]
    bounds = re.fullmatch(r"\s*(\d{1,3})\s*(?:-\s*(\d{1,3})\s*)?", str(depth))
    depths = range(int(bounds[1]), int(bounds[2] or bounds[1]) + 1) if bounds else None
    if not depths:
        raise ValueError(f'expected a depth such as 5, or a range such as "3-7", not {depth!r}')
    return [*depths]


class PuzzleEnv(gymnasium.Env[State, int]):
    """Each episode starts at a position of proven depth. The solving move earns 1, others 0.

    An illegal move counts as a step, but leaves the position as it is. Each episode draws its depth
    uniformly from `depth`, which may be changed at any time. `options` go to `Puzzle.generate`.
    """

    metadata = {"render_modes": ["ansi"], "render_fps": 4}  # noqa: RUF012 (Gymnasium wants a dict)

    def __init__(
        self,
        puzzle: str | PathLike[str] = "cube",
        metric: str | None = None,
        depth: Depth = 5,
        max_steps: int = 50,
        render_mode: str | None = None,
        memory: str = "64M",
        moves: str | Iterable[str] | None = None,
        target: str | PathLike[str] | None = None,
        **options: int,
    ) -> None:
        self.puzzle = open_puzzle(puzzle, metric, memory, moves, target)
        self.depth = depth
        self.max_steps = max_steps
        self.options = options
        self.render_mode = render_mode
        shape = (self.puzzle.width,)
        self.observation_space = gymnasium.spaces.Box(0, self.puzzle.values - 1, shape, np.uint8)
        self.action_space = gymnasium.spaces.Discrete(len(self.puzzle.moves))  # type: ignore[assignment]
        # Start positions that are generated but not yet used, keyed by depth and options.
        self._starts: dict[Hashable, list[State]] = {}
        self._state = self.puzzle.solved
        self._steps = 0

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[State, Info]:
        """Starts an episode.

        `options` apply to this episode only. They hold either a `state` to start at, or a `depth`
        and options for `Puzzle.generate`.
        """
        super().reset(seed=seed)
        if seed is not None:
            self._starts.clear()
        options = dict(options or {})
        if "state" in options:
            self._state = self._given_start(options)
        else:
            depths = depths_of(options.pop("depth", self.depth))
            depth = depths[self.np_random.integers(len(depths)) if len(depths) > 1 else 0]
            self._state = self._next_start(depth, self.options | options)[None]
        self._steps = 0
        return self._state[0].copy(), self._info()

    def _given_start(self, options: Info) -> State:
        state = options.pop("state")
        if options:
            raise ValueError(f"`state` cannot be given with `{next(iter(options))}`")
        texts = [state] if isinstance(state, str) else self.puzzle.text(np.reshape(state, (1, -1)))
        return self.puzzle.parse(texts)

    def _next_start(self, depth: int | None, options: Info) -> State:
        starts = self._starts.setdefault((depth, frozenset(options.items())), [])
        if not starts:
            seed = int(self.np_random.integers(2**63))
            with warnings.catch_warnings():
                # A shallow depth may have fewer positions than were asked for, which is harmless.
                warnings.filterwarnings("ignore", ".* has only .*")
                starts.extend(self.puzzle.generate(depth, STARTS, seed, **options))
        return starts.pop()

    def step(self, action: int) -> tuple[State, float, bool, bool, Info]:
        if not self.action_space.contains(action):
            raise ValueError(f"the actions are 0 to {len(self.puzzle.moves) - 1}, not {action}")
        if self.action_masks()[action]:
            self._state = self.puzzle.step(self._state, action)
        self._steps += 1
        is_solved = bool(self.puzzle.is_solved(self._state)[0])
        is_truncated = self._steps >= self.max_steps and not is_solved
        return self._state[0].copy(), float(is_solved), is_solved, is_truncated, self._info()

    def action_masks(self) -> NDArray[np.bool_]:
        """Returns for each action whether it is legal in the current position."""
        return self.puzzle.legal(self._state).ravel()

    def render(self) -> Any:
        return self.puzzle.text(self._state)[0] if self.render_mode == "ansi" else None

    def _info(self) -> Info:
        # `Discrete.sample` takes a mask of this type only.
        return {"action_mask": self.action_masks().astype(np.int8)}


gymnasium.register("prunelab/Puzzle-v0", entry_point="prunelab.env:PuzzleEnv")
