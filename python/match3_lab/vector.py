"""The Gymnasium environment of many games, which one call steps."""

import copy
from collections.abc import Callable, Sequence
from typing import Any, Self

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from . import _checks, _native
from .env import Levels, Match3Env, chosen_level, fresh_seed, refuse_options
from .level import Level
from .observation import Observation

_ENDINGS = np.array([None, *_native.ENDINGS], object)


class Match3VectorEnv(VectorEnv[Observation, Any, NDArray[Any]]):
    """`num_envs` copies of `Match3Env`, stepped on `threads` threads with the GIL released.

    It gives what Gymnasium's `SyncVectorEnv` would, on any number of threads, in each
    `autoreset_mode`. `max_episode_steps` truncates as `TimeLimit` does. The other arguments are
    those of `Match3Env`. It can be copied and pickled.
    """

    def __init__(
        self,
        num_envs: int = 1,
        threads: int = 1,
        level: Levels = None,
        render_mode: str | None = None,
        *,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
        **options: Any,
    ) -> None:
        self.num_envs = _checks.whole("num_envs", num_envs, 1)
        self._threads = _checks.whole("threads", threads, 1, _checks.MOST_THREADS)
        self._max_steps = _checks.optional_whole("max_episode_steps", max_episode_steps, 1)
        self._model = Match3Env(level, render_mode, **options)
        self._arena = self._new_arena()
        self._all = np.ones(self.num_envs, np.bool_)
        self._singles: list[Match3Env] = []
        self._seeds: dict[int, int] = {}  # Those that the single environments have yet to be given.
        self.metadata = Match3Env.metadata | {"autoreset_mode": AutoresetMode(autoreset_mode)}
        self.render_mode = render_mode
        self.single_observation_space = self._model.observation_space
        self.single_action_space = self._model.action_space
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    @property
    def levels(self) -> tuple[Level, ...]:
        """The levels, padded to one shape."""
        return self._model.levels

    @property
    def level(self) -> Level:
        """The first level."""
        return self.levels[0]

    @property
    def autoreset_mode(self) -> AutoresetMode:
        """When a game that has ended gives way to the next."""
        return AutoresetMode(self.metadata["autoreset_mode"])

    @property
    def np_random(self) -> np.random.Generator:
        """Setting it draws from it a new run for each environment, which its next reset begins."""
        return super().np_random

    @np_random.setter
    def np_random(self, generator: np.random.Generator) -> None:
        self.set_attr("np_random", generator)
        self._np_random, self._np_random_seed = generator, -1

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Observation, dict[str, Any]]:
        """Begins a game in every environment, or in those of `options["reset_mask"]`.

        Environment i gets the seed `seed + i`. `options["level"]` is as in `Match3Env`. Either may
        also list one for each environment.
        """
        options = options or {}
        refuse_options(options, "level", "reset_mask")
        mask, runs = self._reset_mask(options.get("reset_mask")), self._runs(seed)
        given = self._for_each("level", options["level"]) if "level" in options else []
        chosen = [chosen_level(level, self.levels) for level in given]
        if not mask.all():
            self._require_reset()
        super().reset(seed=runs[0])
        self._seeds |= {i: run for i in mask.nonzero()[0].tolist() if (run := runs[i]) is not None}
        if not self._arena.is_ready:
            runs = [self._first_run(i) if run is None else run for i, run in enumerate(runs)]
        observation, self._told = self._arena.reset(mask, runs, chosen)
        return observation, self._info(self._told, None if mask is self._all else mask)

    def step(
        self, actions: ArrayLike
    ) -> tuple[Observation, NDArray[Any], NDArray[Any], NDArray[Any], dict[str, Any]]:
        """Takes an action in every environment. If one is out of range, none is taken."""
        self._require_reset()
        numbers = _checks.integers("actions", actions)
        if numbers.shape != (self.num_envs,):
            raise ValueError(f"actions must have the shape ({self.num_envs},), not {numbers.shape}")
        mode = self.metadata["autoreset_mode"]
        if mode is AutoresetMode.DISABLED and (is_over := self._is_over()).any():
            raise gymnasium.error.ResetNeeded(f"environment {is_over.argmax()} is over: reset it")
        observation, told = self._arena.step(numbers.astype(np.int64))
        self._told, final = told, {}
        if mode is AutoresetMode.SAME_STEP and (is_over := self._is_over()).any():
            final = self._final(observation, is_over)
            observation, self._told = self._arena.reset(is_over, [], [])
            self._told["illegal"] = told["illegal"] & ~is_over
        info = self._info(self._told) | final
        return observation, told["rewards"], told["terminated"], told["truncated"], info

    def action_masks(self) -> NDArray[np.bool_]:
        """For every environment and action, whether it is legal."""
        self._require_reset()
        return self._told["mask"].astype(np.bool_)

    def call(self, name: str, /, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        """Calls a method of each environment, or gets an attribute. It is as slow as single ones."""

        def result(_: int, env: Match3Env) -> Any:
            found = getattr(env, name)
            return found(*args, **kwargs) if callable(found) else found

        return self._with_singles(result)

    def get_attr(self, name: str) -> tuple[Any, ...]:
        """An attribute of each environment. A `game` is a copy."""
        return self.call(name)

    def set_attr(self, name: str, values: object) -> None:
        """Sets an attribute of each environment, to one value or to a list of one for each."""
        each = self._for_each("values", values)
        self._with_singles(lambda number, env: setattr(env, name, each[number]))

    def render(self) -> tuple[Any, ...]:
        """Each board as text or as pixels, as `render_mode` says."""
        return self.call("render")

    # A seed's game is the same in every release, so its actions are all that a pickle needs.
    def __getstate__(self) -> dict[str, Any]:
        records = self._arena.records() if self._arena.is_ready else None
        return self.__dict__ | {"_arena": records, "_told": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__ |= state
        self._arena = self._new_arena()
        if state["_arena"] is not None:
            self._told = self._arena.restore(state["_arena"])[1]

    def __copy__(self) -> Self:
        return copy.deepcopy(self)

    def _new_arena(self) -> _native.Arena:
        natives = [level._native for level in self.levels]
        tasks = list(zip(natives, self._model._rewards, strict=True))
        return _native.Arena(tasks, self.num_envs, self._threads, self._max_steps)

    def _with_singles(self, use: Callable[[int, Match3Env], Any]) -> tuple[Any, ...]:
        """Hands each game to a single environment, and takes back any change."""
        if not self._singles:
            self._singles = [copy.copy(self._model) for _ in range(self.num_envs)]
            for env in self._singles:
                env._record = env._record.copy()
        while self._seeds:
            number, seed = self._seeds.popitem()
            gymnasium.Env.reset(self._singles[number], seed=seed)
        before = self._arena.records() if self._arena.is_ready else []
        for env, record in zip(self._singles, before, strict=False):
            env._restore(record)
        results = tuple(use(number, env) for number, env in enumerate(self._singles))
        after = [env._record for env in self._singles]
        if after != before and all("seed" in record for record in after):
            self._told = self._arena.restore(after)[1]
        return results

    def _first_run(self, number: int) -> int:
        """A run that `np_random` has set already stands."""
        run: int | None = self._singles[number]._record["run"] if self._singles else None
        return fresh_seed(self.np_random) if run is None else run

    def _require_reset(self) -> None:
        if not self._arena.is_ready:
            raise gymnasium.error.ResetNeeded("call reset() first")

    def _is_over(self) -> NDArray[Any]:
        return np.logical_or(self._told["terminated"], self._told["truncated"])

    def _for_each(self, name: str, value: object) -> list[Any]:
        if not isinstance(value, list | tuple | np.ndarray):
            return [value] * self.num_envs
        if len(value) != self.num_envs:
            raise ValueError(f"{name} must list one for each of {self.num_envs}, not {len(value)}")
        return list(value)

    def _runs(self, seed: object) -> list[int | None]:
        if seed is None or isinstance(seed, list | tuple | np.ndarray):
            return [
                None if run is None else _checks.seed(run) for run in self._for_each("seed", seed)
            ]
        first = _checks.whole("seed", seed, most=_checks.MOST_SEED - self.num_envs + 1)
        return list(range(first, first + self.num_envs))

    def _reset_mask(self, given: object) -> NDArray[np.bool_]:
        mask = self._all if given is None else np.array(given)
        if mask.dtype != np.bool_:
            raise TypeError(f"reset_mask must hold bools, not {mask.dtype}")
        if mask.shape != (self.num_envs,):
            raise ValueError(f"reset_mask must have the shape ({self.num_envs},), not {mask.shape}")
        return mask

    def _info(self, told: Observation, only: NDArray[np.bool_] | None = None) -> dict[str, Any]:
        """What all environments have to tell, or `only` some, as Gymnasium gathers it."""
        info = {"action_mask": told["mask"].view(np.int8), "illegal": told["illegal"]}
        if len(self._model._levels) > 1:
            info["level"] = told["levels"]
        endings = told["endings"]
        if only is None:
            only = self._all
        else:
            info, endings = {key: (array.T * only).T for key, array in info.items()}, endings * only
        for key in list(info):
            info["_" + key] = only.copy()
        has_ended = endings.astype(np.bool_)
        if (ended := has_ended.nonzero()[0]).size:
            info["ending"], info["_ending"] = np.empty(self.num_envs, object), has_ended
            info["ending"][ended] = _ENDINGS.take(endings[ended])
        return info

    def _final(self, observation: Observation, is_over: NDArray[np.bool_]) -> dict[str, Any]:
        last = np.full(self.num_envs, None, object)
        for number in is_over.nonzero()[0].tolist():
            last[number] = {key: array[number].copy() for key, array in observation.items()}
        final = {"final_obs": last, "final_info": self._info(self._told, is_over)}
        return final | {f"_{key}": is_over.copy() for key in final}
