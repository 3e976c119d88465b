"""Gymnasium environments for the puzzles. Importing this module registers `prunelab/Puzzle-v0`.

It needs Gymnasium: `pip install './python[gym]'`.
"""

import re
import warnings
from collections.abc import Hashable, Iterable
from os import PathLike
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from . import Puzzle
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


def generate_up_to(
    puzzle: Puzzle, count: int, depth: int | None, options: Info, random: np.random.Generator
) -> State:
    """Returns `count` positions of proven depth, or all of them if the depth has fewer."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".* has only .*")
        return puzzle.generate(depth, count, int(random.integers(2**63)), **options)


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
            starts.extend(generate_up_to(self.puzzle, STARTS, depth, options, self.np_random))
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


class PuzzleVectorEnv(gymnasium.vector.VectorEnv[State, ArrayLike, NDArray[Any]]):
    """Many episodes of `PuzzleEnv` at once, which are all stepped in one native call.

    An episode that has ended is replaced in the next step, which ignores its action. `depth` may be
    changed at any time, and holds for the episodes that start after that.
    """

    def __init__(
        self,
        num_envs: int = 1,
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
        single = PuzzleEnv(puzzle, metric, depth, max_steps, render_mode, memory, moves, target)
        self.num_envs = num_envs
        self.puzzle = single.puzzle
        self.depth = depth
        self.max_steps = max_steps
        self.options = options
        self.render_mode = render_mode
        self.metadata = dict(single.metadata)
        # Gymnasium 1.0 has only this mode, and no name for it.
        if hasattr(gymnasium.vector, "AutoresetMode"):
            self.metadata["autoreset_mode"] = gymnasium.vector.AutoresetMode.NEXT_STEP
        self.single_observation_space = single.observation_space
        self.single_action_space = single.action_space
        self.observation_space = batch_space(single.observation_space, num_envs)
        self.action_space = batch_space(single.action_space, num_envs)
        # For each depth and options: the unused starts, and whether they are all that there are.
        self._starts: dict[Hashable, tuple[State, bool]] = {}
        self._states = self.puzzle.solved.repeat(num_envs, axis=0)
        self._legal = self.puzzle.legal(self._states)
        self._steps = np.zeros(num_envs, np.int64)
        self._has_ended = np.zeros(num_envs, np.bool_)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[State, Info]:
        """Starts all episodes. `options` are a `depth` and options for `generate`, for these only."""
        super().reset(seed=seed)
        if seed is not None:
            self._starts.clear()
        options = dict(options or {})
        self._restart(np.arange(self.num_envs), options.pop("depth", self.depth), options)
        self._has_ended[:] = False
        return self._observe()

    def _restart(self, episodes: NDArray[np.intp], depth: Depth, options: Info) -> None:
        depths = depths_of(depth)
        choices = self.np_random.integers(len(depths), size=len(episodes))
        for choice in np.unique(choices):
            chosen = episodes[choices == choice]
            self._states[chosen] = self._take(len(chosen), depths[choice], self.options | options)
        self._steps[episodes] = 0

    def _take(self, count: int, depth: int | None, options: Info) -> State:
        key = (depth, frozenset(options.items()))
        starts, is_whole = self._starts.get(key, (self._states[:0], False))
        if len(starts) < count and not is_whole:
            wanted = max(count, 4 * STARTS)
            starts = generate_up_to(self.puzzle, wanted, depth, options, self.np_random)
            is_whole = len(starts) < wanted
        self._starts[key] = (starts if is_whole else starts[count:], is_whole)
        return (
            starts[self.np_random.integers(len(starts), size=count)] if is_whole else starts[:count]
        )

    def step(
        self, actions: ArrayLike
    ) -> tuple[State, NDArray[Any], NDArray[Any], NDArray[Any], Info]:
        moves = np.asarray(actions)
        last = self._legal.shape[1] - 1
        is_valid = moves.shape == (self.num_envs,) and moves.dtype.kind in "iu"
        if not is_valid or moves.min() < 0 or moves.max() > last:
            raise ValueError(f"expected {self.num_envs} actions from 0 to {last}, not {moves}")
        is_running = ~self._has_ended
        is_moved = is_running & self._legal[np.arange(self.num_envs), moves]
        self._states[is_moved] = self.puzzle.step(self._states[is_moved], moves[is_moved])
        self._steps += 1
        is_solved = is_running & self.puzzle.is_solved(self._states)
        is_truncated = is_running & ~is_solved & (self._steps >= self.max_steps)
        if self._has_ended.any():
            self._restart(np.flatnonzero(self._has_ended), self.depth, {})
        self._has_ended = is_solved | is_truncated
        states, info = self._observe()
        return states, is_solved.astype(np.float64), is_solved, is_truncated, info

    def _observe(self) -> tuple[State, Info]:
        self._legal = self.puzzle.legal(self._states)
        # Gymnasium pairs each entry with a mask of the episodes that have it.
        info = {
            "action_mask": self._legal.astype(np.int8),
            "_action_mask": np.ones_like(self._has_ended),
        }
        return self._states.copy(), info

    def action_masks(self) -> NDArray[np.bool_]:
        """Returns for each episode and action whether the action is legal."""
        return self._legal.copy()

    def set_attr(self, name: str, value: object) -> None:
        """Sets an attribute such as `depth`, as Gymnasium's own vector environments do."""
        setattr(self, name, value)

    def render(self) -> Any:
        return tuple(self.puzzle.text(self._states)) if self.render_mode == "ansi" else None


gymnasium.register(
    "prunelab/Puzzle-v0",
    entry_point="prunelab.env:PuzzleEnv",
    vector_entry_point="prunelab.env:PuzzleVectorEnv",
)
