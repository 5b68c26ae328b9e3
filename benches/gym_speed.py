"""Times random legal play in PyPI's tile-match-gym 1.0.6: 8x8, six colours, no special candies.

    pip install tile-match-gym==1.0.6 && python benches/gym_speed.py
"""

import random
import time

from tile_match_gym.tile_match_env import TileMatchEnv

SWAPS_A_GAME = 1000


def play(seed):
    """Plays one game, and returns its swaps and the seconds that they took."""
    game = TileMatchEnv(8, 8, 6, SWAPS_A_GAME, [], [], seed=seed)
    player = random.Random(seed)
    _, info = game.reset()
    swaps, done, start = 0, False, time.perf_counter()
    while not done:
        _, _, done, _, info = game.step(player.choice(info["effective_actions"]))
        swaps += 1
    return swaps, time.perf_counter() - start


play(0)  # The first game compiles the package's kernels.
swaps, seconds = map(sum, zip(*(play(seed) for seed in range(1, 6))))
print(f"{swaps / seconds:.0f} swaps a second, over {swaps} swaps")
