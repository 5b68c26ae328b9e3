"""The native vector environment, against Gymnasium's own of single ones."""

import copy
import multiprocessing
import os
import pickle
import random
import subprocess
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode

import match3_lab
from match3_lab import Game, Level, Match3Env, Match3VectorEnv

GAMES = ["Swap", "Collapse", "Hex", "Shift", "Slide", "Drag", "Bubble"]
LEVELS = sorted((Path(__file__).parents[2] / "data/levels").glob("*.toml"))
SWAP_RULES = [
    {"rows": 3, "columns": 3, "swaps": 3},
    {"specials": True, "scoring": "combo", "colours": 4},
    {"refill": "throttled", "watchdog": "shuffle", "rows": 5, "columns": 5},
    {"watchdog": "bias", "rows": 5, "columns": 6, "min_swaps": 4},
    {"weights": [2, 1, 1, 1, 0.5], "goal": ["9 points", "5 of colour 2"]},
    {"refill": "none", "rows": 9, "columns": 9},
    {"colours": 3, "max_rounds": 4},
    {"colours": 9},
    {"scoring": "combo", "base": 2**31},
    {"scoring": "combo", "colours": 4, "rows": 12, "columns": 12, "swaps": 2},
    {"colours": 9, "rows": 7, "columns": 6},
    {"rows": 16, "columns": 15, "colours": 12, "specials": True},
    {"rows": 17, "columns": 17, "crush": "lowest-first", "swaps": 4},
]


def random_level(seed):
    """A mix of parts, fixtures and goals. Most mixes are refused, and are drawn again."""
    rng = random.Random(seed)
    tiles = [
        "_",
        "@",
        "@3",
        "%",
        "&",
        "!",
        "~",
        "=",
        "=5",
        "*",
        "*m",
        ".l",
        ".m",
        "1hl",
        "2bm",
        ".t3",
        "3t40",
        "1v",
        "2b",
        "$2",
    ]
    goals = "60 points,9 of colour 2,jelly,blockers,chocolate,1 ingredient,3 swirls,2 striped"
    while True:
        rows, columns = rng.choice([(8, 8), (5, 6), (9, 9), (11, 12)])
        cell = lambda: (rng.randrange(rows), rng.randrange(columns))  # noqa: B023
        used, row = rng.sample(tiles, 4) + ["."] * 20, rng.randrange(rows)
        extras = {
            "jelly": [rng.choices([0, 0, 0, 1, 2], k=columns) for _ in range(rows)],
            "goal": rng.sample(goals.split(","), rng.choice([1, 2])),
            "watchdog": rng.choice(["bias", "shuffle"]),
            "scoring": rng.choice(["candies", "combo", "run-length"]),
            "specials": True,
            "ingredients": 2,
            "walls": [[(row, 1), (row, 2)]],
            "belts": [[(row, column) for column in range(4)]],
            "portals": [[cell(), cell()]],
            "cannons": [{"cell": (0, 2), "tile": rng.choice(["~", ".t9", ".h"]), "every": 2}],
        }
        try:
            level = Level(
                layout="\n".join(" ".join(rng.choices(used, k=columns)) for _ in range(rows)),
                parts={"crate": {"symbol": "$", "layers": 2, "falls": True}},
                gravity="around",
                refill=rng.choice(["uniform", "throttled"]),
                colours=5,
                swaps=12,
                **{key: value for key, value in extras.items() if rng.random() < 0.5},
            )
            return Game(level).level
        except ValueError:
            pass


def random_actions(masks, rng):
    """A legal action for each game, but for a few that are drawn from all."""
    allowed = masks.astype(bool) | (rng.random((len(masks), 1)) < 0.05)
    return np.argmax(allowed * rng.random(masks.shape), axis=1)


class Twins:
    """Gymnasium's vector environment, and native ones that must give all that it gives."""

    def __init__(self, game="Swap", count=11, mode=AutoresetMode.NEXT_STEP, **options):
        name, self.rng = f"Match3Lab/{game}-v0", np.random.default_rng(0)
        own = {"autoreset_mode": mode}
        self.plain = gymnasium.make_vec(name, count, "sync", own, **options)
        self.natives = [
            gymnasium.make_vec(name, count, threads=n, **own, **options) for n in (1, 3)
        ]
        assert all(isinstance(native, Match3VectorEnv) for native in self.natives)

    def __call__(self, method, *args, **kwargs):
        expected = getattr(self.plain, method)(*copy.deepcopy(args), **copy.deepcopy(kwargs))
        for native in self.natives:
            found = getattr(native, method)(*copy.deepcopy(args), **kwargs)
            assert data_equivalence(found, expected, exact=True)
        return expected

    def step(self):
        masks = np.array(self.plain.call("action_masks"))
        assert all((native.action_masks() == masks).all() for native in self.natives)
        result = self("step", random_actions(masks, self.rng))
        assert result[0] in self.natives[0].observation_space
        return result


@pytest.mark.parametrize(
    ("game", "options"),
    [(game, {}) for game in GAMES]
    + [("Drag", {"clock": 9, "diagonals": True}), ("Bubble", {"ceiling": 2, "reward": "win"})]
    + [("Swap", options) for options in SWAP_RULES]
    + [("Swap", {"level": path}) for path in LEVELS]
    + [("Swap", {"goal": "5 of colour 1", "reward": reward}) for reward in ("win", "score")],
    ids=lambda value: str(value).rpartition("/")[2],
)
def test_steps_equal_single_ones(game, options):
    twins = Twins(game, **options)
    for seed in 5, None, [None, *range(10)]:
        twins("reset", seed=seed)
        for _ in range(50 if seed == 5 else 2):
            twins.step()


@pytest.mark.parametrize("seed", range(int(os.environ.get("MATCH3_MIXES", "24"))))
def test_steps_equal_single_ones_in_swap_on_random_mixes_of_parts(seed):
    twins = Twins(level=random_level(seed))
    twins("reset", seed=0)
    for _ in range(15):
        twins.step()


def test_steps_equal_single_ones_in_swap_past_one_batch():
    twins = Twins(count=1100, swaps=2)
    twins("reset", seed=0)
    for _ in range(4):
        twins.step()


@pytest.mark.parametrize("game", GAMES)
def test_steps_equal_single_ones_on_many_levels(game):
    first = Match3Env(game=game, rows=6, columns=5, swaps=4).level
    levels = [first, first.replace(rows=8, columns=8), first.replace(columns=9, swaps=2)]
    twins = Twins(game, level=levels + (LEVELS if game == "Swap" else []))
    for options in None, {"level": 1}, None, {"level": None}:
        twins("reset", seed=None if twins.natives[0]._arena.is_ready else 1, options=options)
        for _ in range(12):
            twins.step()
    chosen = np.arange(11) % 3
    assert (twins.natives[0].reset(options={"level": chosen})[1]["level"] == chosen).all()


@pytest.mark.skipif("MATCH3_SIMD" in os.environ, reason="this is the inner run")
@pytest.mark.parametrize("instructions", ["portable", "avx2"])
def test_the_other_instruction_sets_agree(instructions):
    if match3_lab.INSTRUCTION_SET in ("portable", instructions):
        pytest.skip("the processor has no better set")
    tests = [sys.executable, "-m", "pytest", "-qx", __file__, "-k", "steps_equal and swap"]
    run = subprocess.run(tests, env=os.environ | {"MATCH3_SIMD": instructions}, check=False)
    assert run.returncode == 0


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize("max_episode_steps", [None, 3])
@pytest.mark.parametrize("game", ["Swap", "Drag"])
def test_each_autoreset_mode_with_masked_resets(game, mode, max_episode_steps):
    level = Match3Env(game=game, swaps=3, goal="4 of colour 1").level
    levels = [level, level.replace(columns=5)]
    twins, endings = Twins(game, 9, mode, level=levels, max_episode_steps=max_episode_steps), 0
    twins("reset", seed=0)
    for step in range(40):
        _, _, terminated, truncated, _ = twins.step()
        is_over = terminated | truncated
        endings += is_over.sum()
        if mode is AutoresetMode.DISABLED and is_over.any():
            with pytest.raises(gymnasium.error.ResetNeeded):
                twins.natives[0].step([0] * 9)
            twins("reset", options={"reset_mask": is_over})
        if step % 13 == 12:
            twins("reset", seed=step, options={"reset_mask": np.arange(9) % 4 == step % 4})
    assert endings > 9


def test_the_fallback_limit_truncates_alike():
    twins = Twins(count=1, level=Level(rows=4, columns=4, refill="uniform", watchdog="shuffle"))
    illegal = twins("reset", seed=0)[1]["action_mask"].argmin(axis=1)
    for envs in twins.plain, *twins.natives:
        for _ in range(9999):
            envs.step(illegal)
    assert twins.step()[3].all() and twins.step()[0]["moves_left"] == 10_000


def test_calls_reach_each_environment_and_their_changes_stay():
    twins = Twins(count=3, swaps=2, render_mode="ansi")
    twins("set_attr", "np_random", [np.random.default_rng(n) for n in range(3)])
    twins("reset")
    twins("set_attr", "note", ["a", "b", "c"])
    twins.step()
    assert twins("get_attr", "note") == ("a", "b", "c") and len(set(twins("render"))) == 3
    twins("call", "action_masks")
    assert [game.moves_left for game in twins.natives[0].get_attr("game")] == [1] * 3
    twins("reset", seed=5)
    assert twins("get_attr", "np_random_seed") == (5, 6, 7)
    twins("call", "reset", seed=8)
    twins("set_attr", "np_random", np.random.default_rng(7))
    for _ in range(4):
        twins.step()
    boards = []
    for envs in twins.natives * 2:
        envs.np_random = np.random.default_rng(len(boards) // 3)
        boards.append(envs.reset()[0]["colours"].tolist())
    assert boards[0] == boards[1] == boards[2] != boards[3]


@pytest.mark.parametrize("game", ["Swap", "Drag", "Bubble"])
def test_copies_and_pickles_go_on_alike_and_apart(game):
    levels = [Match3Env(game=game, columns=n, swaps=3, goal="9 points").level for n in (6, 7)]
    twins = Twins(game, 5, level=levels, max_episode_steps=5)
    twins.natives.append(copy.deepcopy(twins.natives[0]))
    twins("reset", seed=0)
    for duplicate in [copy.copy, copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))] * 4:
        twins.natives = [twins.natives[-1], duplicate(twins.natives[-1])]
        twins.step()


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_steps_on_threads_of_its_own():
    envs, context = Match3VectorEnv(64, threads=2), multiprocessing.get_context("fork")
    actions, results = envs.reset(seed=0)[1]["action_mask"].argmax(axis=1), context.Queue()
    context.Process(target=lambda: results.put(envs.step(actions)), daemon=True).start()
    assert data_equivalence(results.get(timeout=60), envs.step(actions))


@pytest.mark.parametrize(
    ("actions", "error", "cause"),
    [
        ([0, 0], ValueError, r"the shape \(3,\), not \(2,\)"),
        ([0.0, 1.0, 2.0], TypeError, "integers, not float64"),
        ([0, 128, 0], ValueError, r"actions\[1\] must be from 0 to 127, not 128"),
        ([0, 0, -1], ValueError, r"actions\[2\]"),
    ],
)
def test_bad_actions_are_refused_and_none_is_taken(actions, error, cause):
    envs = gymnasium.make_vec("Match3Lab/Swap-v0", 3)
    with pytest.raises(gymnasium.error.ResetNeeded):
        envs.step([0, 0, 0])
    envs.reset(seed=0)
    with pytest.raises(error, match=cause):
        envs.step(actions)
    assert (envs.step(np.zeros(6, np.int32)[::2])[0]["moves_left"] == 29).all()
