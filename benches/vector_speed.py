"""Times the Gymnasium environments beside tile-match-gym, in turns within one run.

    pip install . tile-match-gym==1.0.6 && python benches/vector_speed.py

Every game is 8x8 with six colours and 30 random legal swaps, unless a level is named. Only `step` is
timed, with the resets that it needs. `MATCH3_BASELINE` names a textbook perft to time too, as in the
ratios benchmark.
"""

import os
import random
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import gymnasium
import numpy as np
from tile_match_gym.tile_match_env import TileMatchEnv

import match3_lab

TURNS = 15

Rate = Callable[[], float]


def vector(games: int, threads: int, steps: int, level: str | None = None) -> Rate:
    """Counts only the steps that play a swap, and not those that begin a game."""
    envs = gymnasium.make_vec("Match3Lab/Swap-v0", games, threads=threads, level=level)
    rng, script, swaps = np.random.default_rng(0), [], 0
    masks = envs.reset(seed=0)[1]["action_mask"]
    for _ in range(steps):
        swaps += int(np.count_nonzero(masks.any(axis=1)))
        script.append((masks * rng.random(masks.shape)).argmax(axis=1))
        masks = envs.step(script[-1])[4]["action_mask"]

    def rate() -> float:
        began = time.perf_counter()
        envs.reset(seed=0)
        for actions in script:
            envs.step(actions)
        return swaps / (time.perf_counter() - began)

    return rate


def single(env: gymnasium.Env[object, object], legal: Callable[..., list[int]], games: int) -> Rate:
    def rate() -> float:
        player, swaps, spent = random.Random(0), 0, 0.0
        for seed in range(games):
            began = time.perf_counter()
            info, is_over = env.reset(seed=seed)[1], False
            spent += time.perf_counter() - began
            while not is_over:
                action, began = player.choice(legal(info) or [0]), time.perf_counter()
                _, _, terminated, truncated, info = env.step(action)
                spent += time.perf_counter() - began
                swaps, is_over = swaps + 1, terminated or truncated
        return swaps / spent

    rate()  # tile-match-gym compiles its kernels in its first game.
    return rate


def textbook() -> float:
    level = match3_lab.Level(board=Path("data/boards/8x8.txt").read_text())
    with tempfile.NamedTemporaryFile("w", buffering=1) as file:
        file.write(str(match3_lab.Game(level)))  # That program reads no comments.
        command = [os.environ["MATCH3_BASELINE"], "perft", file.name, "6"]
        began = time.perf_counter()
        rows = subprocess.check_output(command, text=True).splitlines()
    swaps = sum(int(row.split(",")[1]) for row in rows if row[0].isdigit())
    return swaps / (time.perf_counter() - began)


jobs: dict[str, Rate] = {"Textbook perft": textbook} if "MATCH3_BASELINE" in os.environ else {}
jobs["tile-match-gym"] = single(
    TileMatchEnv(8, 8, 6, 30, [], []), lambda info: info["effective_actions"], games=5
)
jobs["One `Swap-v0`"] = single(
    gymnasium.make("Match3Lab/Swap-v0"), lambda info: list(info["action_mask"].nonzero()[0]), 100
)
jobs["1,024 of them, on one thread"] = vector(1024, 1, 620)
jobs["1,024 of `10-everything`"] = vector(1024, 1, 290, "data/levels/10-everything.toml")
jobs["8,192 of `Swap-v0`, on one thread"] = vector(8192, 1, 310)
jobs["The same on two threads"] = vector(8192, 2, 310)
turns = np.array([[rate() for rate in jobs.values()] for _ in range(TURNS)])
print(f"| On {match3_lab.INSTRUCTION_SET} | Swaps a second | Ratio to the first row |")
print("|---|--:|--:|")
for name, rates in zip(jobs, turns.T, strict=True):
    ratio = statistics.median(rates / turns[:, 0])
    print(f"| {name} | {statistics.median(rates):,.0f} | {ratio:.4g} |")
print(f"\nTwo threads against one: {statistics.median(turns[:, -1] / turns[:, -2]):.2f}")
