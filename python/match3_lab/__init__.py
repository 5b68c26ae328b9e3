"""Match-3 games on a fast engine: play, search, SAT reductions and Gymnasium environments.

>>> game = Game(Level(board=[[1, 2, 1, 1], [2, 1, 2, 2]]))
>>> game.play(game.search().moves[0]).chains
2

Importing the package registers `Match3Lab/Swap-v0` and its six relatives with Gymnasium.
"""

from ._native import VERSION, LimitError, instruction_set
from .env import Match3Env, register_environments
from .evaluation import Evaluation
from .formula import Reduction, Verification, reduce, verify
from .game import Afterstates, Answer, Cell, Effect, Game, Move, Tile
from .level import Level, pad_levels
from .observation import Fixture, Goal, Observation
from .picture import Picture
from .players import CurvePoint, Outcome, choose, play, train, write_csv
from .vector import Match3VectorEnv

__version__ = VERSION
__all__ = [
    "INSTRUCTION_SET",
    "Afterstates",
    "Answer",
    "Cell",
    "CurvePoint",
    "Effect",
    "Evaluation",
    "Fixture",
    "Game",
    "Goal",
    "Level",
    "LimitError",
    "Match3Env",
    "Match3VectorEnv",
    "Move",
    "Observation",
    "Outcome",
    "Picture",
    "Reduction",
    "Tile",
    "Verification",
    "choose",
    "pad_levels",
    "play",
    "reduce",
    "train",
    "verify",
    "write_csv",
]

INSTRUCTION_SET = instruction_set()
"""What the kernels run on: "avx512", "avx2" or "portable"."""

register_environments()
