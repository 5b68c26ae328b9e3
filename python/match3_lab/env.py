"""The Gymnasium environment of one game."""

from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from . import _checks, _native
from .game import Game
from .level import Level
from .observation import Observation, observe, spaces_of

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


def level_of(level: Level | _checks.FilePath | None, options: dict[str, Any]) -> Level:
    """The level that an environment's arguments describe."""
    game = options.pop("game", None)
    game = None if game is None else _checks.instance("game", game, str).lower()
    if level is None:
        defaults = _DEFAULTS.get(game or "swap", {}).copy()
        if options.get("weights") is not None or options.get("streams") is not None:
            defaults.pop("refill", None)
        return Level(game=game, **defaults | options)
    if not isinstance(level, Level):
        level = Level.read(_checks.path("a level that is no Level", level), **options)
    elif options:
        level = level.replace(**options)
    if game not in (None, level.game):
        raise ValueError(f"the level is for {level.game}, but the environment for {game}")
    return level


def refuse_options(options: dict[str, Any] | None) -> None:
    if options:
        raise ValueError(f"reset() takes no options, but was given {list(options)}")


def fresh_seed(generator: np.random.Generator) -> int:
    return int(generator.integers(2**63))


class Match3Env(gymnasium.Env[Observation, np.int64 | int]):
    """Any of the seven games, with a fixed `Discrete` action space. The reward is the score.

    It takes a `Level` or a level file, the keywords of a `Level`, or both. `reset(seed=S)` begins
    game 0 of `match3 play --seed S`, and each `reset()` the next game of that run.

    An illegal action leaves the board as it is, scores 0, sets `info["illegal"]` and uses up a
    move. An episode is truncated when the moves run out, and terminated by any other ending.
    """

    metadata = {"render_modes": ["ansi", "rgb_array"], "render_fps": 2}  # noqa: RUF012

    def __init__(
        self,
        level: Level | _checks.FilePath | None = None,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        if render_mode not in (None, "ansi", "rgb_array"):
            raise ValueError(f"render_mode must be 'ansi' or 'rgb_array', not {render_mode!r}")
        self.level = level_of(level, options)
        self.render_mode = render_mode
        self.observation_space, self.action_space = spaces_of(self.level)
        self._game: Game | None = None
        self._run: int | None = None
        self._begun = self._moves_left = 0
        self._ending: str | None = None

    @property
    def game(self) -> Game:
        """The game in progress, to look at, copy or search."""
        if self._game is None:
            raise gymnasium.error.ResetNeeded("call reset() first")
        return self._game

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Begins a game."""
        refuse_options(options)
        seed = None if seed is None else _checks.seed(seed)
        super().reset(seed=seed)
        if seed is not None or self._run is None:
            self._run, self._begun = fresh_seed(self.np_random) if seed is None else seed, 0
        self._begun += 1
        self._game = Game(self.level, self._run, self._begun - 1)
        self._moves_left, self._ending = self.level.swaps or _native.DEFAULT_SWAPS, None
        return self._show(is_illegal=False)

    def step(self, action: np.int64 | int) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Takes an action. Once the episode is over, none changes anything."""
        is_legal, effect = False, None
        if self._ending is None:
            is_legal, effect = self.game._attempt(action)
            self._moves_left -= effect is not None or not is_legal
            self._ending = self.game.ending
            if self._moves_left == 0 and self._ending in (None, "no-legal-swap"):
                self._ending = "out-of-swaps"
        observation, info = self._show(not is_legal)
        truncated = self._ending == "out-of-swaps"
        terminated = self._ending is not None and not truncated
        return observation, float(effect.score if effect else 0), terminated, truncated, info

    def action_masks(self) -> NDArray[np.bool_]:
        """For every action, whether it is legal. This is the method that MaskablePPO calls."""
        return self.game.action_mask() & (self._ending is None)

    def render(self) -> Any:
        """The board as text or as pixels, as `render_mode` says."""
        if self.render_mode == "rgb_array":
            return self.game.picture().pixels()
        return str(self.game) if self.render_mode == "ansi" else None

    def _show(self, is_illegal: bool) -> tuple[Observation, dict[str, Any]]:
        observation, mask = observe(self.game._native, self.level, self._moves_left)
        info: dict[str, Any] = {"action_mask": mask.view(np.int8), "illegal": is_illegal}
        if self._ending is not None:
            info["ending"], mask[:] = self._ending, False
        return observation, info
