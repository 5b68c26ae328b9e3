"""One game in progress, and searches from its position."""

import enum
import json
import os
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from datetime import timedelta
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _checks, _native
from .evaluation import Evaluation, value_function
from .level import Level
from .observation import Observation
from .picture import Picture

Cell: TypeAlias = tuple[int, int]
"""A row, counted from the top, and a column."""

Move: TypeAlias = tuple[Cell, ...]
"""One pair for a tap, a shot or a shift, two for a swap or a slide, and a drag's whole path."""


class Tile(enum.IntEnum):
    """What a cell holds apart from its colour. A name ends with any layers."""

    PLAIN = 0
    STRIPED_ROW = 1
    STRIPED_COLUMN = 2
    STRIPED_RISING = 3
    STRIPED_FALLING = 4
    BOMB = 5
    COLOUR_BOMB = 6
    INGREDIENT = 7
    LOCKED = 8
    CHOCOLATE = 9
    HOLE = 10
    BLOCKER_1 = 11
    BLOCKER_2 = 12
    BLOCKER_3 = 13
    BLOCKER_4 = 14
    BLOCKER_5 = 15
    SWIRL = 16
    WAFFLE_1 = 17
    WAFFLE_2 = 18
    WAFFLE_3 = 19
    WAFFLE_4 = 20
    WAFFLE_5 = 21
    MARMALADE = 22
    TIME_BOMB = 23
    FOUNTAIN = 24


class Effect(NamedTuple):
    """What a move did. `progress` is towards the goals; `rescued` means by the watchdog."""

    score: int
    chains: int
    candies: int
    rounds: int
    progress: int
    rescued: bool


class Afterstates(NamedTuple):
    """What the legal moves lead to if nothing refills, in the order of `Game.legal_moves`.

    Each array has a row for each move. An empty cell stands for a candy that is not yet seen. In
    drag, a move's action is the one that picks its candy up.
    """

    actions: NDArray[np.int64]
    rewards: NDArray[np.float64]
    terminated: NDArray[np.bool_]
    observations: Observation


@dataclass(frozen=True)
class Answer:
    """What a search found, in the fields of `match3 search --json`.

    `optimal` and `reached=False` are proved. `stop` names a limit that ended the search early. In
    a game of chance, `moves` is the next move alone and `score` the mean of `playouts` playouts.
    `settings` are the keywords that repeat a result found under a budget. `values` has the best
    score found after each legal move, or None where a limit stopped that search.
    """

    moves: tuple[Move, ...]
    score: float | None
    objective: str
    optimal: bool
    max_swaps: int | None
    target: int | None
    reached: bool | None
    fewest_swaps: int | None
    optimal_lines: int | None
    nodes: int
    playouts: int | None
    stop: str | None
    upper_bound: int | None = None
    settings: dict[str, Any] | None = field(default=None, hash=False)
    values: dict[Move, float | None] | None = field(default=None, hash=False)


class Game:
    """A game in progress. It can be copied and pickled, and shows in a notebook.

    With `game_number`, it is that game of `match3 play --seed SEED`. Without, `seed` is the game's
    own: a number, or the text in that command's `seed` column.

    >>> game = Game(Level(refill="uniform", swaps=5), seed=1)
    >>> while game.ending is None:
    ...     effect = game.play(game.legal_moves()[0])
    >>> game.ending, len(game.history)
    ('out-of-swaps', 5)
    """

    def __init__(self, level: Level, seed: int | str = 0, game_number: int | None = None) -> None:
        self._level = _checks.instance("level", level, Level)
        number = _checks.optional_whole("game_number", game_number)
        self._native = _native.Game(level._native, _checks.seed(seed), number)
        self._unreleased: tuple[int, ...] = ()  # The actions of a drag in progress.
        self._determinized: dict[int, int] = {}  # The seed, by the moves played before.

    @property
    def level(self) -> Level:
        """The level that is being played."""
        return self._level

    @property
    def board(self) -> NDArray[np.uint16]:
        """A new array of each cell's colour, or 0 for none, with the top row first."""
        return self._native.colours()

    @property
    def tiles(self) -> NDArray[np.uint8]:
        """A new array of each cell's `Tile`."""
        return self._native.tiles()

    @property
    def jelly(self) -> NDArray[np.uint8]:
        """A new array of the layers of jelly under each cell."""
        rows = json.loads(self._native.state()).get("jelly")
        return np.array(rows, np.uint8) if rows else np.zeros(self.level.shape, np.uint8)

    @property
    def needed(self) -> tuple[int, ...]:
        """What each of the level's goals still needs."""
        return tuple(json.loads(self._native.state()).get("needed", ()))

    @property
    def score(self) -> int:
        """The points so far, less any penalty for how the game ended."""
        return self._native.row()[2]

    @property
    def moves_left(self) -> int | None:
        """The moves that the level's limit still allows, if it has one."""
        return self._native.moves_left()

    @property
    def ending(self) -> str | None:
        """Why the game is over, such as "won" or "out-of-swaps", or None while it goes on."""
        return self._native.ending()

    @property
    def history(self) -> tuple[Move, ...]:
        """The moves played."""
        return tuple(map(tuple, self._native.history()))

    @property
    def path(self) -> Move:
        """The cells of a drag that `act` has begun and not released."""
        return tuple(self._native.path())

    def legal_moves(self) -> list[Move]:
        """The legal moves in reading order. Raises ValueError past 2**19 paths of drag."""
        return list(map(tuple, self._native.moves()))

    def play(self, move: ArrayLike) -> Effect:
        """Plays a move and all that follows. An illegal one raises ValueError and changes nothing."""
        effect = Effect(*self._native.play(_cells(move)))
        self._unreleased = ()
        return effect

    def preview(self, move: ArrayLike) -> Effect:
        """What a move would do if nothing refilled. Unlike a copy, this cannot see the future."""
        return Effect(*self._native.preview(_cells(move)))

    def legal_actions(self) -> list[int]:
        """The legal actions, numbered as in the Gymnasium environments."""
        return self._native.legal_actions()

    def action_mask(self) -> NDArray[np.bool_]:
        """For every action, whether it is legal."""
        mask = np.zeros(self._native.actions(), np.bool_)
        mask[self.legal_actions()] = True
        return mask

    def act(self, action: int) -> Effect | None:
        """Takes a numbered action, and gives None if that only begins or continues a drag.

        An illegal one raises ValueError and changes nothing.
        """
        is_legal, effect = self._attempt(action)
        if not is_legal:
            raise ValueError(f"action {action} is not legal in this position")
        return effect

    def observation(self) -> Observation:
        """The position as the Gymnasium environments show it."""
        return self._native.observe()

    def afterstates(self, reward: str | None = None) -> Afterstates:
        """The afterstates of all legal moves, as arrays. They cannot show the future.

        `reward` is as in the environments: "score", "progress" or "win".
        """
        if self._unreleased:
            raise ValueError(
                "afterstates are of whole moves, but a candy is held: release it first"
            )
        return Afterstates(*self._native.afterstates(self.level._reward(reward)))

    def determinize(self, seed: int | str) -> Self:
        """A copy in which all that a player cannot see is drawn anew, from `seed` alone.

        Looking ahead on it is fair. Given `streams` have no odds to go by, so they run dry.
        """
        other = self.copy()
        other._determinize(_checks.seed(seed))
        return other

    def search(
        self,
        algorithm: str | None = None,
        *,
        swaps: int | None = None,
        target: int | None = None,
        maximise: bool = False,
        fewest: bool = False,
        count: bool = False,
        deepest: bool = False,
        width: int | None = None,
        iterations: int | None = None,
        nodes: int | None = None,
        values: str | os.PathLike[str] | None = None,
        evaluation: Evaluation | None = None,
        solver: str | None = None,
        all_moves: bool = False,
        budget: float | None = None,
        scratch: str | os.PathLike[str] | None = None,
        threads: int | None = None,
        time_limit: float | None = None,
        memory_limit: int | None = None,
    ) -> Answer:
        """Finds the best moves from here, as `match3 search` does. The game does not change.

        `algorithm` is "exact", "depth-first", "beam" (with `width`), "mcts" or "nrpa" (with
        `iterations`), "sat" (with `solver`) or "expert" (with a file of `values`). The default is
        "exact", or "expert" in a game of chance, or what suits a `budget` in seconds or of `nodes`.
        Exact search, and SameGame under a budget, may save their work in a `scratch` folder.

        It looks up to `swaps` moves ahead, and no further than the level allows. It stops at a
        line that reaches `target`, or else the level's goals unless told to `maximise`. `fewest`
        finds the shortest such line, `count` counts the optimal ones, and `deepest` scores a line
        by its longest cascade. `all_moves` values each legal move. `time_limit` is in seconds and
        `memory_limit` in bytes. A limit gives the best line so far, and Ctrl-C raises
        KeyboardInterrupt.

        An `evaluation` gives the score, or under a goal the progress, that is to come from each of
        a batch of observations. It guides "beam", which is then the default, and in a game of
        chance "expert" or "mcts". To it the game ends after `swaps`: for a longer one, use `choose`.
        A search knows the candies of `streams`, unless the game is a determinization.
        """
        keywords: dict[str, object] = {
            "swaps": _checks.optional_whole("swaps", swaps),
            "target": _checks.optional_whole("target", target),
            "width": _checks.optional_whole("width", width, 1),
            "iterations": _checks.optional_whole("iterations", iterations, 1),
            "nodes": _checks.optional_whole("nodes", nodes, 1),
            "values": None if values is None else _checks.path("values", values),
            "all_moves": _checks.switch("all_moves", all_moves),
            "budget": _duration(_checks.seconds("budget", budget)),
            "scratch": None if scratch is None else _checks.path("scratch", scratch),
        }
        for name, text in {"algorithm": algorithm, "solver": solver}.items():
            keywords[name] = None if text is None else _checks.instance(name, text, str)
        switches = {"maximise": maximise, "fewest": fewest, "count": count, "deepest": deepest}
        keywords |= {name: _checks.switch(name, value) for name, value in switches.items()}
        if algorithm is not None and algorithm.lower() not in _native.ALGORITHMS:
            names = ", ".join(_native.ALGORITHMS)
            raise ValueError(f"algorithm must be one of {names}, not {algorithm[:40]!r}")
        allowance = _checks.allowance(threads, time_limit, memory_limit)
        function = value_function(evaluation, self.level, None)
        report = json.loads(self._native.search(keywords, function, allowance))
        report["moves"] = moves_of(report["moves"])
        if valued := report.get("values"):
            firsts = moves_of([value["move"] for value in valued])
            report["values"] = dict(zip(firsts, (value["score"] for value in valued), strict=True))
        elif all_moves:
            report["values"] = {}
        return Answer(**{each.name: report.get(each.name) for each in fields(Answer)})

    def picture(self) -> Picture:
        """A drawing of the position."""
        return Picture(self._native.picture())

    def copy(self) -> Self:
        """The same game, with the same candies to come, to be played apart from this one."""
        other = type(self).__new__(type(self))
        other.__dict__ |= self.__dict__ | {"_native": self._native.copy()}
        return other

    __copy__ = copy

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self.copy()

    # A seed's game is the same in every release, so its moves are all that a pickle needs.
    def __getstate__(self) -> dict[str, Any]:
        return {
            "level": self.level,
            "seed": self._native.row()[0],
            "moves": self.history,
            "actions": self._unreleased,
            "determinized": self._determinized,
            "wasted": self._native.wasted,
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        Game.__init__(self, state["level"], state["seed"])
        for played, move in enumerate([*state["moves"], None]):
            if (seed := state.get("determinized", {}).get(played)) is not None:
                self._determinize(seed)
            if move is not None:
                self.play(move)
        for action in state["actions"]:
            self.act(action)
        self._native.waste(state.get("wasted", 0))

    def __str__(self) -> str:
        return self._native.text()

    def __repr__(self) -> str:
        state = f"{self._native.played()} moves played, score {self.score}, ending {self.ending}"
        return f"<Game of {self.level.game}: {state}>"

    def _repr_png_(self) -> bytes:
        return self.picture().png()

    def _determinize(self, seed: int) -> None:
        self._native.determinize(seed)
        self._determinized = self._determinized | {self._native.played(): seed}

    def _attempt(self, action: object) -> tuple[bool, Effect | None]:
        """Whether an action was legal, and what its move did."""
        number = _checks.whole("action", action, most=self._native.actions() - 1)
        is_legal, did = self._native.act(number)
        if is_legal:
            self._unreleased = () if did else (*self._unreleased, number)
        return is_legal, did and Effect(*did)


def moves_of(lists: Iterable[ArrayLike]) -> tuple[Move, ...]:
    return tuple(tuple(_cells(move)) for move in lists)


def _duration(seconds: float | None) -> timedelta | None:
    century = 100 * 365 * 86_400
    return None if seconds is None else timedelta(seconds=min(seconds, century))


def _cells(move: ArrayLike) -> list[Cell]:
    pairs = np.atleast_2d(_checks.integers("a move", move))
    if pairs.ndim != 2 or pairs.shape[1] != 2 or pairs.size == 0:
        raise ValueError(f"a move must be pairs of numbers, such as ((0, 1), (0, 2)), not {move!r}")
    cells = [(row, column) for row, column in pairs.tolist()]
    if min(map(min, cells)) < 0:
        raise ValueError(f"a move counts rows and columns from 0, unlike {move!r}")
    return cells
