"""Trains MaskablePPO on `Swap-v0`, and scores it against `random` on games that it has not seen.

pip install sb3-contrib && python python/examples/train_maskable_ppo.py [STEPS]
"""

import statistics
import sys
import time
from typing import Any

import gymnasium
import numpy as np
import torch
from gymnasium.wrappers import TransformObservation
from numpy.typing import NDArray
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import DummyVecEnv

import match3_lab

STEPS = int(sys.argv[1]) if len(sys.argv) > 1 else 100_000
GAMES, TEST_SEED = 1000, 1_000_000
SPACE = gymnasium.spaces.Box(0, 1, (4 * 8 * 8 + 1,), np.float32)


def features(observation: dict[str, NDArray[Any]]) -> NDArray[np.float32]:
    """Which cells one and two apart are alike, since the colours' own numbers mean nothing."""
    colours = observation["colours"]
    alike = [colours == np.roll(colours, by, axis) for by in (1, 2) for axis in (0, 1)]
    return np.append(alike, observation["moves_left"] / 30).astype(np.float32)


def environment() -> gymnasium.Env[Any, Any]:
    return TransformObservation(gymnasium.make("Match3Lab/Swap-v0"), features, SPACE)


torch.set_num_threads(1)  # The network is too small to gain from more.
model = MaskablePPO(
    "MlpPolicy",
    DummyVecEnv([environment] * 64),
    n_steps=32,
    batch_size=512,
    n_epochs=4,
    gamma=0.5,
    learning_rate=1e-3,
    seed=0,
)
began = time.perf_counter()
model.learn(STEPS)
print(f"{STEPS} steps in {time.perf_counter() - began:.0f} s")


def trained(game: match3_lab.Game) -> int:
    seen, mask = features(game.observation()), game.action_mask()
    return int(model.predict(seen, action_masks=mask, deterministic=True)[0])


level = match3_lab.Level(refill="uniform", swaps=30)
for player in "random", trained, "greedy":
    outcomes = match3_lab.play(level, player, games=GAMES, seed=TEST_SEED)
    scores = [outcome.score for outcome in outcomes]
    margin = 1.96 * statistics.stdev(scores) / GAMES**0.5
    print(f"{outcomes[0].player}: {statistics.fmean(scores):.1f} ± {margin:.1f} chains")
