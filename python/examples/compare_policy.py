"""Scores a policy written in Python against `greedy`, on the same games.

python python/examples/compare_policy.py [ROWS.csv]
"""

import statistics
import sys

import match3_lab
from match3_lab import Game, Level, Move

GAMES = 1000


def low_greedy(game: Game) -> Move:
    """Takes the most chains that it can see, and of those the lowest swap, which moves most."""
    return max(game.legal_moves(), key=lambda move: (game.preview(move).score, move[-1][0]))


def mean(values: list[int]) -> str:
    margin = 1.96 * statistics.stdev(values) / len(values) ** 0.5
    return f"{statistics.fmean(values):.1f} ± {margin:.1f}"


level = Level(refill="uniform", swaps=30)
mine = match3_lab.play(level, low_greedy, games=GAMES)
theirs = match3_lab.play(level, "greedy", games=GAMES)
for outcomes in mine, theirs:
    print(f"{outcomes[0].player}: {mean([outcome.score for outcome in outcomes])} chains")
print(f"paired difference: {mean([a.score - b.score for a, b in zip(mine, theirs, strict=True)])}")
if len(sys.argv) > 1:
    match3_lab.write_csv(mine + theirs, sys.argv[1])
