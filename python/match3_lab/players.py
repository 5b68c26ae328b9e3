"""Whole games and single moves, of the built-in players and of policies in Python."""

import csv
import itertools
import json
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from . import _checks, _native
from .evaluation import Evaluation, value_function
from .game import Game, Move
from .level import Level

Policy: TypeAlias = Callable[[Game], Any]

_MOST_GAMES = 2**22


class Outcome(NamedTuple):
    """How a game went, in the columns of `match3 play`."""

    game: int
    seed: int
    player: str
    ending: str
    won: bool
    swaps: int
    score: int
    chains: int
    candies: int
    rounds: int
    deepest: int
    progress: int
    rescues: int
    nodes: int


class CurvePoint(NamedTuple):
    """How the games went that ended in one stretch of training. They have no lookahead."""

    moves: int
    games: int
    mean_score: float | None
    win_rate: float | None


def play(
    level: Level,
    player: str | Policy = "random",
    *,
    games: int = 100,
    seed: int | str = 0,
    depth: int | None = None,
    width: int | None = None,
    iterations: int | None = None,
    values: _checks.FilePath | None = None,
    evaluation: Evaluation | None = None,
    reward: str | None = None,
    clairvoyant: bool = False,
    threads: int | None = None,
) -> list[Outcome]:
    """Plays the games of `match3 play --seed SEED --games GAMES`, so players' rows pair up.

    `player` is named as after `--player`, such as "greedy", "beam:width=20,depth=6" or
    "expert:nodes=500,skill=0.8". `depth`, `width`, `iterations` and the expert's file of `values`
    may be keywords instead. "beam", "tree" and "expert" take an `evaluation`: a function from a
    batch of afterstates' observations to the `reward` that is still to come from each.

    Or it is a policy: a function from a `Game` to a move or a numbered action. That game is a
    determinization, unless `clairvoyant` lets the policy see the real candies to come. A policy's
    rows have its `__name__`, and 0 `nodes`. Rows record `clairvoyant` and an `evaluation`.
    """
    native = _checks.instance("level", level, Level)._native
    games, seed = _checks.whole("games", games, 1, _MOST_GAMES), _checks.seed(seed)
    settings = _settings(values, depth=depth, width=width, iterations=iterations)
    function = value_function(evaluation, level, reward)
    clairvoyant = _checks.switch("clairvoyant", clairvoyant)
    allowance = _checks.allowance(threads, None, None)
    native.require_room()
    if isinstance(player, str):
        if clairvoyant:
            raise ValueError('clairvoyant is for a policy: the built-in player is "clairvoyant"')
        name, rows = _native.play(native, (player, settings, function), seed, games, allowance)
        if function is not None:
            name += f"{',' if ':' in name else ':'}evaluation={_name_of(evaluation)}"
            name += "" if function[1] == level._reward(None) else f",reward={function[1]}"
    elif callable(player):
        if settings or function:
            given = settings[0][0] if settings else "evaluation"
            raise ValueError(f"{given} is for built-in players, not a policy")
        name = _name_of(player) + (":clairvoyant=true" if clairvoyant else "")
        played = (_follow(player, Game(level, seed, n), n, clairvoyant) for n in range(games))
        rows = [game._native.row() for game in played]
    else:
        raise TypeError(f"player must be a name or a function, not {type(player).__name__}")
    return [
        Outcome(number, own_seed, name, ending, ending == "won", swaps, score, *counts)
        for number, (own_seed, ending, score, swaps, counts) in enumerate(rows)
    ]


def choose(
    game: Game,
    player: str = "expert",
    *,
    seed: int | str | None = None,
    values: _checks.FilePath | None = None,
    evaluation: Evaluation | None = None,
    reward: str | None = None,
    threads: int = 1,
) -> Move:
    """The move that a built-in player would make. The game does not change.

    The arguments are as in `play`. `seed` is for the player's own random numbers, which otherwise
    follow from the game's seed and the number of moves played.
    """
    native = _checks.instance("game", game, Game)._native
    function = value_function(evaluation, game.level, reward)
    named = _checks.instance("player", player, str), _settings(values), function
    seed = None if seed is None else _checks.seed(seed)
    cells = _native.choose(native, named, seed, _checks.allowance(threads, None, None))
    if cells is None:
        raise ValueError(f"the game is over: {game.ending}")
    return tuple(cells)


def train(
    level: Level,
    path: _checks.FilePath,
    *,
    moves: int = 1_000_000,
    seed: int | str = 0,
    threads: int | None = None,
    time_limit: float | None = None,
    memory_limit: int | None = None,
) -> list[CurvePoint]:
    """Writes the expert's `values` to `path` as `match3 train` does, and gives the learning curve.

    After `time_limit` seconds it raises LimitError, and after Ctrl-C KeyboardInterrupt. Either way
    the values so far are saved.
    """
    native = _checks.instance("level", level, Level)._native
    path, moves = _checks.path("path", path), _checks.whole("moves", moves, 1)
    allowance = _checks.allowance(threads, time_limit, memory_limit)
    native.require_room()
    curve = _native.train(native, path, moves, _checks.seed(seed), allowance)
    return [CurvePoint(**point) for point in json.loads(curve)]


def write_csv(outcomes: Iterable[Outcome], path: _checks.FilePath) -> None:
    """Writes outcomes as `match3 play` does."""
    rows = [_spelled(_checks.instance("each outcome", outcome, Outcome)) for outcome in outcomes]
    with open(_checks.path("path", path), "w", newline="", encoding="utf-8") as file:
        csv.writer(file, lineterminator="\n").writerows([Outcome._fields, *rows])


def _spelled(outcome: Outcome) -> Iterable[object]:
    # A spreadsheet would run a name such as "=x".
    guard = "'" if outcome.player.startswith(tuple("=+-@\t\r")) else ""
    spelled = {
        "seed": f"{_native.SEED_MARK}{outcome.seed}",
        "player": guard + outcome.player,
        "won": str(outcome.won).upper(),
    }
    return (outcome._asdict() | spelled).values()


def _settings(values: object, **numbers: object) -> list[tuple[str, str]]:
    """Those that are given, as after their flags."""
    given = {key: value for key, value in numbers.items() if value is not None}
    settings = [(key, str(_checks.whole(key, value, 1))) for key, value in given.items()]
    return settings if values is None else [*settings, ("values", _checks.path("values", values))]


def _name_of(function: object) -> str:
    return getattr(function, "__name__", type(function).__name__)


def _follow(policy: Policy, game: Game, number: int, clairvoyant: bool) -> Game:
    seeds = itertools.count(game._native.row()[0])
    while game.ending is None and game._native.observed_moves_left() > 0:
        choice = policy(game.copy() if clairvoyant else game.determinize(next(seeds) % 2**64))
        try:
            is_action = not isinstance(choice, tuple | list) and np.ndim(choice) == 0
            (game.act if is_action else game.play)(choice)
        except (TypeError, ValueError) as error:
            place = f"the policy's choice after {game._native.played()} moves of game {number}"
            raise type(error)(f"{place}: {error}") from None
    return game
