"""What an agent sees of a game."""

from typing import Any, TypeAlias

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from . import _native
from .level import Level

Observation: TypeAlias = dict[str, NDArray[Any]]

_GRIDS = ("colours", "tiles", "jelly", "contents")


def spaces_of(level: Level) -> tuple[spaces.Space[Any], spaces.Space[Any]]:
    """The observation space and the action space of one game."""
    actions, (colours, tiles, contents), moves, gauges, needs = level._native.bounds()
    parts: dict[str, spaces.Space[Any]] = {
        key: spaces.Box(0, most, level.shape, np.uint8)
        for key, most in zip(_GRIDS, (max(colours, 1), tiles, 2, contents), strict=True)
        if most
    }
    parts["needed"] = spaces.Box(0, np.maximum(needs, 1), dtype=np.int64)
    parts["moves_left"] = spaces.Box(0, moves, (1,), np.int64)
    if gauges:
        parts["gauges"] = spaces.Box(-1, 2**32, (gauges,), np.int64)
    return spaces.Dict(parts), spaces.Discrete(actions)


def shaped(arrays: Observation, level: Level, games: tuple[int, ...]) -> Observation:
    """The observation in the engine's flat arrays. `games` is its leading dimension, if any."""
    grid = (*games, *level.shape)
    observation = {key: arrays[key].reshape(grid) for key in _GRIDS if arrays[key].size}
    for key in "needed", "moves_left", "gauges":
        if arrays[key].size:
            observation[key] = arrays[key].reshape(*games, -1)
    return observation


def observe(
    game: _native.Game, level: Level, moves_left: int
) -> tuple[Observation, NDArray[np.bool_]]:
    """One game's observation, and the mask of what the board allows."""
    arrays = game.observe()
    arrays["moves_left"] = np.array([moves_left], np.int64)
    return shaped(arrays, level, ()), arrays["mask"]
