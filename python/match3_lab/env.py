"""The Gymnasium environment of one game."""

import functools
from collections.abc import Sequence
from typing import Any, TypeAlias

import gymnasium
import numpy as np
from numpy.typing import NDArray

from . import _checks, _native
from .game import Game
from .level import Level, pad_levels
from .observation import Observation, spaces_of

Levels: TypeAlias = Level | _checks.FilePath | Sequence[Level | _checks.FilePath] | None

_ENDLESS: dict[str, object] = {"refill": "uniform", "swaps": 30}

# Each environment's rules, where it is given no level.
_DEFAULTS: dict[str, dict[str, object]] = {
    "swap": _ENDLESS,
    "collapse": {},
    "hex": _ENDLESS,
    "shift": _ENDLESS,
    "slide": _ENDLESS,
    "drag": {"refill": "uniform", "swaps": 5},
    "bubble": {"swaps": 100},
}


def register_environments() -> None:
    for game in _DEFAULTS:
        gymnasium.register(
            f"Match3Lab/{game.title()}-v0",
            entry_point="match3_lab:Match3Env",
            vector_entry_point="match3_lab:Match3VectorEnv",
            kwargs={"game": game},
        )


def _levels_of(level: Levels, options: dict[str, Any]) -> tuple[Level, ...]:
    """The levels that an environment's arguments describe."""
    if isinstance(level, list | tuple):
        return tuple(pad_levels([_level_of(each, **options) for each in level]))
    return (_level_of(level, **options),)


def _level_of(level: object, /, game: object = None, **options: Any) -> Level:
    game = None if game is None else _checks.instance("game", game, str).lower()
    if level is None:
        defaults = _DEFAULTS.get(game or "swap", {}).copy()
        if options.get("weights") is not None or options.get("streams") is not None:
            defaults.pop("refill", None)
        return Level(game=game, **defaults | options)
    if not isinstance(level, Level):
        level = Level.read(_checks.path("a level that is no Level", level), **options)
    elif options:
        if level._padding is not None:
            raise ValueError("keywords would undo a level's padding: give them before pad_levels")
        level = level.replace(**options)
    if game not in (None, level.game):
        raise ValueError(f"the level is for {level.game}, but the environment for {game}")
    return level


def refuse_options(options: dict[str, Any], *known: str) -> None:
    if unknown := [key for key in options if key not in known]:
        raise ValueError(f"reset() takes the options {', '.join(known)}, not {unknown[0]!r}")


def chosen_level(value: object, levels: Sequence[Level]) -> int | None:
    return None if value is None else _checks.whole("level", value, most=len(levels) - 1)


def fresh_seed(generator: np.random.Generator) -> int:
    return int(generator.integers(2**63))


class Match3Env(gymnasium.Env[Observation, np.int64 | int]):
    """Any of the seven games, with a fixed `Discrete` action space.

    It takes a `Level` or a level file, or a list of them, and the keywords of a `Level`. `reward`
    is "score", "progress" or "win": by default progress under a goal, and otherwise the score.
    `reset(seed=S)` begins game 0 of `match3 play --seed S`, and each `reset()` the next game of
    that run.

    An illegal action leaves the board as it is, earns 0, sets `info["illegal"]` and uses up a move.
    Every ending terminates an episode. Only in a level with no limit is one truncated, after 10,000
    moves.
    """

    metadata = {"render_modes": ["ansi", "rgb_array"], "render_fps": 2}  # noqa: RUF012

    def __init__(
        self,
        level: Levels = None,
        render_mode: str | None = None,
        reward: str | None = None,
        **options: Any,
    ) -> None:
        if render_mode not in (None, "ansi", "rgb_array"):
            raise ValueError(f"render_mode must be 'ansi' or 'rgb_array', not {render_mode!r}")
        self.render_mode = render_mode
        self._levels = _levels_of(level, options)
        self._rewards = [each._reward(reward) for each in self._levels]
        self.observation_space, self.action_space = spaces_of(self._levels[0])
        self._game: Game | None = None
        # As in the vector environment, which trades these with single ones.
        self._record: dict[str, Any] = {"run": None, "chosen": None, "level": 0}

    @property
    def levels(self) -> tuple[Level, ...]:
        """The levels, padded to one shape."""
        return self._levels

    @property
    def level(self) -> Level:
        """The level that is being played."""
        return self._levels[int(self._record["level"])]

    @property
    def game(self) -> Game:
        """The real game in progress. To look ahead fairly, use its `determinize`."""
        if self._game is None:
            raise gymnasium.error.ResetNeeded("call reset() first")
        return self._game

    @property
    def np_random(self) -> np.random.Generator:
        """Setting it draws from it the seed of a new run, which the next `reset()` begins."""
        return super().np_random

    @np_random.setter
    def np_random(self, generator: np.random.Generator) -> None:
        self._record |= {"run": fresh_seed(generator), "begun": 0}
        self._np_random, self._np_random_seed = generator, -1

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Begins a game, on a level that its seed draws.

        `options={"level": i}` chooses the level instead, until another option or seed is given.
        """
        options, record = options or {}, self._record
        refuse_options(options, "level")
        chosen = chosen_level(options.get("level"), self._levels)
        seed = None if seed is None else _checks.seed(seed)
        super().reset(seed=seed)
        if seed is not None or record["run"] is None:
            record |= {"run": fresh_seed(self.np_random) if seed is None else seed, "begun": 0}
        if seed is not None or options:
            record["chosen"] = chosen
        own_seed, drawn = _native.episode(record["run"], record["begun"], len(self._levels))
        record["begun"] += 1
        level = drawn if record["chosen"] is None else record["chosen"]
        self._restore(record | {"seed": own_seed, "level": level, "actions": []})
        return self._show(is_illegal=False)

    def step(self, action: np.int64 | int) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Takes an action. Once the episode is over, none changes anything."""
        is_legal, reward = (False, 0.0) if self._ending() else self._take(action)
        observation, info = self._show(not is_legal)
        truncated = "ending" in info and self.game.ending is None
        return observation, reward, "ending" in info and not truncated, truncated, info

    def action_masks(self) -> NDArray[np.bool_]:
        """For every action, whether it is legal. This is the method that MaskablePPO calls."""
        return self.game.action_mask()

    def render(self) -> Any:
        """The board as text or as pixels, as `render_mode` says."""
        if self.render_mode == "rgb_array":
            pixels = self.game.picture().pixels()
            # The edge is the picture's margin.
            room = [(0, most - own) for most, own in zip(self._frame, pixels.shape, strict=True)]
            return np.pad(pixels, room, mode="edge")
        return str(self.game) if self.render_mode == "ansi" else None

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__ |= state if "_record" in state else _from_format_1(state)

    @functools.cached_property
    def _frame(self) -> tuple[int, ...]:
        """The shape that holds a picture of any of the levels, since a video has only one."""
        shapes = [Game(level).picture().pixels().shape for level in self._levels]
        return tuple(np.max(shapes, axis=0))

    def _restore(self, record: dict[str, Any]) -> None:
        self._game = Game(self._levels[record["level"]], record["seed"])
        self._record = record | {"actions": []}
        for action in record["actions"]:
            self._take(action)

    def _take(self, action: np.int64 | int) -> tuple[bool, float]:
        """Whether an action was legal, and its reward."""
        game, reward = self.game, self._rewards[self._record["level"]]
        needed = game._native.needed()
        is_legal, effect = game._attempt(action)
        self._record["actions"].append(int(action))
        if effect is None:
            game._native.waste(int(not is_legal))
            return is_legal, 0.0
        if reward == "progress":
            return True, float(needed - game._native.needed())
        return True, float(effect.score if reward == "score" else game.ending == "won")

    def _ending(self) -> str | None:
        native = self.game._native
        # A game that is dealt with no legal move ends in the step after, as no reset can end one.
        if native.played() + native.wasted == 0:
            return None
        return native.ending() or ("out-of-swaps" if native.observed_moves_left() == 0 else None)

    def _show(self, is_illegal: bool) -> tuple[Observation, dict[str, Any]]:
        info = {"action_mask": self.action_masks().view(np.int8), "illegal": is_illegal}
        if len(self._levels) > 1:
            info["level"] = self._record["level"]
        if ending := self._ending():
            info["ending"] = ending
        return self.game.observation(), info


def _from_format_1(state: dict[str, Any]) -> dict[str, Any]:
    """Such an environment paid the score, and counted its own moves."""
    del state["_ending"]
    level, game, moves_left = state.pop("level"), state["_game"], state.pop("_moves_left")
    if game is not None:
        game._native.waste(game._native.observed_moves_left() - moves_left)
    record = {"run": state.pop("_run"), "begun": state.pop("_begun")}
    return state | {
        "observation_space": spaces_of(level)[0],
        "_levels": (level,),
        "_rewards": ["score"],
        "_record": record | {"chosen": None, "level": 0, "actions": []},
    }
