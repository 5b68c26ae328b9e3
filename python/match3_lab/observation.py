"""What an agent sees of a game."""

import enum
import json
from typing import Any, TypeAlias

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from .level import Level

Observation: TypeAlias = dict[str, NDArray[Any]]


class Goal(enum.IntEnum):
    """The first number of a row of `goals`. The second is a colour, a part's first `Tile`, or 0."""

    NONE = 0
    POINTS = 1
    COLOUR = 2
    STRIPED = 3
    BOMB = 4
    COLOUR_BOMB = 5
    COLLECT_PART = 6
    CLEAR_PART = 7
    JELLY = 8


class Fixture(enum.IntEnum):
    """The place of each of a cell's numbers in `fixtures`. Each is 0 where there is none.

    A portal and a belt give the row and the column that they lead to, plus 1. A cannon gives the
    `Tile` that it drops plus 1, and the swaps until it can fire, up to 255.
    """

    ENTRANCE = 0
    EXIT = 1
    WALL_RIGHT = 2
    WALL_BELOW = 3
    PORTAL_ROW = 4
    PORTAL_COLUMN = 5
    BELT_ROW = 6
    BELT_COLUMN = 7
    CANNON = 8
    CANNON_WAIT = 9


def spaces_of(level: Level) -> tuple[spaces.Space[Any], spaces.Space[Any]]:
    """The observation space and the action space of one game."""
    bounds = json.loads(level._native.bounds())
    grid, needs = (bounds["rows"], bounds["columns"]), bounds["needs"]
    parts: dict[str, spaces.Space[Any]] = {
        "colours": spaces.Box(0, max(bounds["colours"], 1), grid, np.uint8),
        "tiles": spaces.Box(0, bounds["tiles"], grid, np.uint8),
        "jelly": spaces.Box(0, 2, grid, np.uint8),
        "needed": spaces.Box(0, np.maximum(needs or [0], 1), dtype=np.int64),
        "moves_left": spaces.Box(0, bounds["moves"], (1,), np.int64),
    }
    if bounds["contents"]:
        parts["contents"] = spaces.Box(0, bounds["contents"], grid, np.uint8)
    if bounds["has_fixtures"]:
        parts["fixtures"] = spaces.Box(0, 255, (*grid, len(Fixture)), np.uint8)
    if needs:
        parts["goals"] = spaces.Box(0, 255, (len(needs), 2), np.uint8)
    if bounds["gauges"]:
        parts["gauges"] = spaces.Box(-1, 2**32, (bounds["gauges"],), np.int64)
    return spaces.Dict(parts), spaces.Discrete(bounds["actions"])
