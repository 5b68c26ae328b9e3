"""Whole games, of the built-in players and of policies in Python."""

import csv
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from . import _checks, _native
from .game import Game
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


def play(
    level: Level,
    player: str | Policy = "random",
    *,
    games: int = 100,
    seed: int | str = 0,
    depth: int | None = None,
    width: int | None = None,
    iterations: int | None = None,
    threads: int | None = None,
) -> list[Outcome]:
    """Plays the games of `match3 play --seed SEED --games GAMES`, so players' rows pair up.

    `player` is named as after `--player`, such as "greedy", "beam:width=20,depth=6" or
    "expert:values=level.json,skill=0.8". `depth`, `width` and `iterations` may be keywords instead.
    Or it is a policy: a function from a copy of the `Game` to a move or a numbered action. A
    policy's rows have its `__name__`, and 0 `nodes`.
    """
    native = _checks.instance("level", level, Level)._native
    games, seed = _checks.whole("games", games, 1, _MOST_GAMES), _checks.seed(seed)
    given = {"depth": depth, "width": width, "iterations": iterations}
    settings = [
        (key, str(_checks.whole(key, value, 1)))
        for key, value in given.items()
        if value is not None
    ]
    allowance = _checks.allowance(threads, None, None)
    native.require_room()
    if isinstance(player, str):
        name, rows = native.play(player, settings, seed, games, allowance)
    elif callable(player):
        if settings:
            raise ValueError("depth, width and iterations are for built-in players, not a policy")
        name = getattr(player, "__name__", type(player).__name__)
        rows = [_follow(player, Game(level, seed, n), n)._native.row() for n in range(games)]
    else:
        raise TypeError(f"player must be a name or a function, not {type(player).__name__}")
    return [
        Outcome(number, own_seed, name, ending, ending == "won", swaps, score, *counts)
        for number, (own_seed, ending, score, swaps, counts) in enumerate(rows)
    ]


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


def _follow(policy: Policy, game: Game, number: int) -> Game:
    limit = game.level.swaps or _native.DEFAULT_SWAPS
    while game.ending is None and game._played() < limit:
        choice = policy(game.copy())
        try:
            is_action = not isinstance(choice, tuple | list) and np.ndim(choice) == 0
            (game.act if is_action else game.play)(choice)
        except (TypeError, ValueError) as error:
            place = f"the policy's choice after {game._played()} moves of game {number}"
            raise type(error)(f"{place}: {error}") from None
    return game
