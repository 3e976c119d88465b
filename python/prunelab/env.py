"""A Gymnasium environment, from `pip install './python[gym]'`. Importing this registers it."""

import warnings
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from . import puzzle as open_puzzle

State = NDArray[np.uint8]
Info = dict[str, Any]

# Starts are generated so many at a time, since a call costs more than a position does.
STARTS = 64


class PuzzleEnv(gymnasium.Env[State, int]):
    """Starts at a position of proven depth. Solving it earns 1, and all else 0.

    An illegal move changes nothing but the count of steps. `options` go to `generate`.
    """

    metadata = {"render_modes": ["ansi"], "render_fps": 4}  # noqa: RUF012 (Gymnasium's form)

    def __init__(
        self,
        puzzle: str = "cube",
        metric: str | None = None,
        depth: int = 5,
        max_steps: int = 50,
        render_mode: str | None = None,
        **options: int,
    ) -> None:
        self.puzzle = open_puzzle(puzzle, metric)
        self.depth, self.max_steps, self.options = depth, max_steps, options
        self.render_mode = render_mode
        shape = (self.puzzle.width,)
        self.observation_space = gymnasium.spaces.Box(0, self.puzzle.values - 1, shape, np.uint8)
        self.action_space = gymnasium.spaces.Discrete(len(self.puzzle.moves))  # type: ignore[assignment]
        self._starts: list[State] = []
        self._state, self._steps = self.puzzle.solved, 0

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[State, Info]:
        super().reset(seed=seed)
        if seed is not None or not self._starts:
            own_seed = int(self.np_random.integers(2**63))
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", ".* has only .*")
                self._starts = [*self.puzzle.generate(self.depth, STARTS, own_seed, **self.options)]
        self._state, self._steps = self._starts.pop()[None], 0
        return self._state[0].copy(), self._info()

    def step(self, action: int) -> tuple[State, float, bool, bool, Info]:
        if not self.action_space.contains(action):
            raise ValueError(f"the actions are 0 to {len(self.puzzle.moves) - 1}, not {action}")
        if self.action_masks()[action]:
            self._state = self.puzzle.step(self._state, action)
        self._steps += 1
        is_solved = bool(self.puzzle.is_solved(self._state)[0])
        is_late = self._steps >= self.max_steps and not is_solved
        return self._state[0].copy(), float(is_solved), is_solved, is_late, self._info()

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions are legal."""
        return self.puzzle.legal(self._state).ravel()

    def render(self) -> Any:
        return self.puzzle.text(self._state)[0] if self.render_mode == "ansi" else None

    def _info(self) -> Info:
        # `Discrete.sample` takes a mask of this type only.
        return {"action_mask": self.action_masks().astype(np.int8)}


gymnasium.register("prunelab/Puzzle-v0", entry_point="prunelab.env:PuzzleEnv")
