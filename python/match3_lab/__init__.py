"""Match-3 games on a fast engine: play, search, SAT reductions and Gymnasium environments.

>>> game = Game(Level(board=[[1, 2, 1, 1], [2, 1, 2, 2]]))
>>> game.play(game.search().moves[0]).chains
2

Importing the package registers `Match3Lab/Swap-v0` and its six relatives with Gymnasium.
"""

from ._native import VERSION, LimitError
from .env import Match3Env, register_environments
from .formula import Reduction, Verification, reduce, verify
from .game import Answer, Cell, Effect, Game, Move, Tile
from .level import Level
from .picture import Picture
from .players import Outcome, play, write_csv
from .vector import Match3VectorEnv

__version__ = VERSION
__all__ = [
    "Answer",
    "Cell",
    "Effect",
    "Game",
    "Level",
    "LimitError",
    "Match3Env",
    "Match3VectorEnv",
    "Move",
    "Outcome",
    "Picture",
    "Reduction",
    "Tile",
    "Verification",
    "play",
    "reduce",
    "verify",
    "write_csv",
]

register_environments()
