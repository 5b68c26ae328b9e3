"""The Gymnasium environment of many games, which one call steps."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from . import _checks, _native
from .env import fresh_seed, level_of, refuse_options
from .level import Level
from .observation import Observation, shaped, spaces_of

_ENDINGS = np.array([None, *_native.ENDINGS], object)
_OUT_OF_SWAPS = 1 + _native.ENDINGS.index("out-of-swaps")


class Match3VectorEnv(VectorEnv[Observation, Any, NDArray[Any]]):
    """`num_envs` copies of `Match3Env`, stepped on `threads` threads with the GIL released.

    It gives what Gymnasium's `SyncVectorEnv` would, on any number of threads. `reset(seed=S)` gives
    environment i the seed S + i. In the step after a game ends, its action is ignored and the next
    game begins.
    """

    metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP, "render_modes": []}  # noqa: RUF012

    def __init__(
        self,
        num_envs: int = 1,
        threads: int = 1,
        level: Level | _checks.FilePath | None = None,
        render_mode: None = None,
        **options: Any,
    ) -> None:
        if render_mode is not None:
            raise ValueError("render_mode needs a single environment, or vectorization_mode='sync'")
        self.num_envs = _checks.whole("num_envs", num_envs, 1)
        self.level = level_of(level, options)
        threads = _checks.whole("threads", threads, 1, _checks.MOST_THREADS)
        self._arena = _native.Arena(self.level._native, self.num_envs, threads)
        self.single_observation_space, self.single_action_space = spaces_of(self.level)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Observation, dict[str, Any]]:
        """Begins a game in every environment. `seed` may also list one for each."""
        refuse_options(options)
        runs = self._runs(seed)
        super().reset(seed=runs[0])
        if not self._arena.is_ready:
            runs = [fresh_seed(self.np_random) if run is None else run for run in runs]
        return self._show(self._arena.reset(runs))

    def step(
        self, actions: ArrayLike
    ) -> tuple[Observation, NDArray[Any], NDArray[Any], NDArray[Any], dict[str, Any]]:
        """Takes an action in every environment. If one is out of range, none is taken."""
        self._require_reset()
        numbers = _checks.integers("actions", actions)
        if numbers.shape != (self.num_envs,):
            raise ValueError(f"actions must have the shape ({self.num_envs},), not {numbers.shape}")
        arrays = self._arena.step(np.require(numbers, np.int64, ["C", "A"]))
        observation, info = self._show(arrays)
        is_over, truncated = arrays["endings"] != 0, arrays["endings"] == _OUT_OF_SWAPS
        if is_over.any():
            info["ending"], info["_ending"] = _ENDINGS[arrays["endings"]], is_over
        return observation, arrays["rewards"], is_over ^ truncated, truncated, info

    def action_masks(self) -> NDArray[np.bool_]:
        """For every environment and action, whether it is legal."""
        self._require_reset()
        return self._masks

    def _require_reset(self) -> None:
        if not self._arena.is_ready:
            raise gymnasium.error.ResetNeeded("call reset() first")

    def _runs(self, seed: object) -> list[int | None]:
        if seed is None:
            return [None] * self.num_envs
        if not isinstance(seed, list | tuple | np.ndarray):
            first = _checks.whole("seed", seed, most=_checks.MOST_SEED - self.num_envs + 1)
            return list(range(first, first + self.num_envs))
        if len(seed) != self.num_envs:
            raise ValueError(f"seed must list {self.num_envs} seeds, not {len(seed)}")
        return [None if run is None else _checks.seed(run) for run in seed]

    def _show(self, arrays: Observation) -> tuple[Observation, dict[str, Any]]:
        self._masks: NDArray[np.bool_] = arrays["mask"].reshape(self.num_envs, -1)
        info = {"action_mask": self._masks.view(np.int8), "illegal": arrays["illegal"]}
        info |= {f"_{key}": np.ones(self.num_envs, np.bool_) for key in info}
        return shaped(arrays, self.level, (self.num_envs,)), info
