"""Varies a level's goal until `greedy` wins as often as is wanted, and saves the level.

python python/examples/tune_level.py [WIN_RATE [GAMES [LEVEL.toml]]]
"""

import bisect
import sys

import match3_lab
from match3_lab import Level

WANTED = float(sys.argv[1]) if len(sys.argv) > 1 else 0.6
GAMES = int(sys.argv[2]) if len(sys.argv) > 2 else 10_000
SIZES = range(1, 200)
DRAFT = Level(name="Orchard", refill="uniform", specials=True, watchdog="shuffle", swaps=20)


def with_goal(size: int) -> Level:
    return DRAFT.replace(goal=[f"{size} of colour 1", f"{size} of colour 2"])


def win_rate(level: Level, seed: int = 0) -> float:
    return sum(row.won for row in match3_lab.play(level, "greedy", games=GAMES, seed=seed)) / GAMES


harder = bisect.bisect(SIZES, False, key=lambda size: win_rate(with_goal(size)) < WANTED)
nearest = map(with_goal, SIZES[max(harder - 1, 0) : harder + 1])
level = min(nearest, key=lambda level: abs(win_rate(level) - WANTED))

# The games that chose the level would flatter it, so others measure it.
rate = win_rate(level, seed=1)
margin = 1.96 * (rate * (1 - rate) / GAMES) ** 0.5
print(f"{' and '.join(level.goals)}: greedy wins {rate:.1%} ± {margin:.1%}")
if len(sys.argv) > 3:
    level.write(sys.argv[3])
