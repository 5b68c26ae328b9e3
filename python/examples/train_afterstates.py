"""Learns the values of afterstates with NumPy alone, and plays by them on games it has not seen.

python python/examples/train_afterstates.py [MOVES [GAMES]]

This is TD(0) with an n-tuple network, as in the players of 2048.
"""

import itertools
import statistics
import sys
import time

import numpy as np
from numpy.typing import NDArray

import match3_lab
from match3_lab import Game, Level, Observation

MOVES = int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000
GAMES = int(sys.argv[2]) if len(sys.argv) > 2 else 1000
LEVEL = Level(refill="uniform", swaps=30)
AT_ONCE, DISCOUNT, TRAINING_SEED, TEST_SEED = 64, 0.8, 0, 1

# Multiplying a board by this reads each of its windows of six cells as a number in base 7.
CELLS = np.arange(64).reshape(8, 8)
SIDES = (2, 3), (3, 2), (6, 1)
WINDOWS = np.concatenate(
    [np.lib.stride_tricks.sliding_window_view(CELLS, sides).reshape(-1, 6) for sides in SIDES]
)
READER = np.zeros((64, len(WINDOWS)), np.float32)
READER[WINDOWS, np.arange(len(WINDOWS))[:, None]] = 7 ** np.arange(6)

# A colour's own number means nothing. Only which cells are alike, or not yet seen, counts.
FILLINGS = np.array(list(itertools.product(range(7), repeat=6)))[:, ::-1]
FIRST_ALIKE = (FILLINGS[:, :, None] == FILLINGS[:, None, :]).argmax(axis=2)
CLASSES = np.unique(np.where(FILLINGS, FIRST_ALIKE, 6) @ 7 ** np.arange(6), return_inverse=True)[1]
OFFSETS = np.arange(len(WINDOWS)) * (CLASSES.max() + 1)
weights = np.zeros(len(WINDOWS) * (CLASSES.max() + 1))


def features(colours: NDArray[np.uint8]) -> NDArray[np.intp]:
    """For each board, the weights that its value adds up."""
    return np.asarray(CLASSES[(colours.reshape(-1, 64) @ READER).astype(np.intp)] + OFFSETS)


def learned(afterstates: Observation) -> NDArray[np.float64]:
    return np.asarray(weights[features(afterstates["colours"])].sum(axis=1))


def train() -> None:
    # Games with no limit on moves give values that hold whatever moves are left.
    endless = LEVEL.replace(swaps=None)
    dealt = (Game(endless, TRAINING_SEED, number) for number in itertools.count())
    fresh = (game for game in dealt if game.ending is None)
    games = [next(fresh) for _ in range(AT_ONCE)]
    last = np.zeros((AT_ONCE, len(WINDOWS)), np.intp)
    refill_gains, goes_on = np.zeros(AT_ONCE), np.zeros(AT_ONCE, np.bool_)
    for progress in np.linspace(0, 1, MOVES // AT_ONCE):
        options = [game.afterstates() for game in games]
        seen = features(np.concatenate([each.observations["colours"] for each in options]))
        rewards = np.concatenate([each.rewards for each in options])
        actions = np.concatenate([each.actions for each in options])
        worth = rewards + weights[seen].sum(axis=1)
        ends = [0, *itertools.accumulate(len(each.actions) for each in options)]
        best = [start + worth[start:end].argmax() for start, end in itertools.pairwise(ends)]

        errors = (refill_gains + DISCOUNT * worth[best] - weights[last].sum(axis=1)) * goes_on
        np.add.at(weights, last, errors[:, None] * (0.1 - 0.097 * progress) / len(WINDOWS))

        last = seen[best]
        for number, (game, choice) in enumerate(zip(games, best, strict=True)):
            effect = game.act(actions[choice])
            refill_gains[number] = (effect.score if effect else 0) - rewards[choice]
            goes_on[number] = game.ending is None
            if not goes_on[number]:
                games[number] = next(fresh)


train()
print(f"{MOVES} moves in {time.process_time():.0f} s of CPU")
for player, evaluation in [
    ("greedy", None),
    ("beam:depth=1", learned),
    ("beam", learned),
    ("expert:nodes=500", learned),
]:
    outcomes = match3_lab.play(LEVEL, player, games=GAMES, seed=TEST_SEED, evaluation=evaluation)
    scores = [outcome.score for outcome in outcomes]
    margin = 1.96 * statistics.stdev(scores) / GAMES**0.5
    print(f"{outcomes[0].player}: {statistics.fmean(scores):.1f} ± {margin:.1f} chains")
