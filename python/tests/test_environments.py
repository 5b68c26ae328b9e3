import copy
import csv
import os
import pickle
import subprocess
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence

from match3_lab import Level, Match3Env, Match3VectorEnv, Tile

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
    {"colours": 9, "rows": 7, "columns": 6},
    {"rows": 16, "columns": 15, "colours": 12, "specials": True},
    {"rows": 17, "columns": 17, "crush": "lowest-first", "swaps": 4},
]


def make(game, **options):
    return gymnasium.make(f"Match3Lab/{game}-v0", **options)


def random_actions(masks, rng, blunders=0.0):
    """A legal action for each game, but for a share that is drawn from all."""
    allowed = masks.astype(bool) | (rng.random((len(masks), 1)) < blunders)
    return np.argmax(allowed * rng.random(masks.shape), axis=1)


@pytest.mark.parametrize("game", GAMES)
def test_gymnasium_accepts_each_environment(game):
    check_env(make(game, render_mode="rgb_array").unwrapped)


def test_the_default_is_thirty_swaps_on_8x8():
    env = make("Swap")
    observation, info = env.reset(seed=0)
    assert env.action_space.n == 128
    assert observation["colours"].shape == (8, 8)
    assert set(observation["colours"].flat) == {1, 2, 3, 4, 5, 6}
    for left in range(29, -1, -1):
        assert (info["action_mask"] == env.unwrapped.action_masks()).all()
        observation, reward, terminated, truncated, info = env.step(info["action_mask"].argmax())
        assert reward >= 1 and observation["colours"].all()
        assert (observation["moves_left"], terminated, truncated) == (left, False, left == 0)
    assert info["ending"] == "out-of-swaps"


def test_a_win_terminates_and_an_illegal_action_only_wastes_a_move():
    env = make("Swap", board=[[1, 2, 1, 1]], refill="none", swaps=2, goal="3 of colour 1")
    before, _ = env.reset(seed=0)
    after, reward, terminated, truncated, info = env.step(2)
    assert (reward, terminated, truncated, info["illegal"]) == (0, False, False, True)
    assert (after["colours"] == before["colours"]).all()
    assert (after["moves_left"], after["needed"]) == (1, 3)
    after, reward, terminated, truncated, info = env.step(0)
    assert (reward, terminated, truncated, info["ending"]) == (1, True, False, "won")
    assert after["colours"].tolist() == [[2, 0, 0, 0]] and after["needed"] == 0


def test_the_observation_shows_every_part():
    board = "1h 2v 3b *  !\n4l %  _  @  @3\n1  2  3  4  1"
    env = make("Swap", board=board, jelly=[[0] * 5, [0] * 5, [2, 1, 0, 0, 0]], goal="jelly")
    observation, _ = env.reset(seed=0)
    assert [Tile(code).name for code in observation["tiles"][:2].flat] == [
        *("STRIPED_ROW", "STRIPED_COLUMN", "BOMB", "COLOUR_BOMB", "INGREDIENT"),
        *("LOCKED", "CHOCOLATE", "HOLE", "BLOCKER_1", "BLOCKER_3"),
    ]
    assert observation["colours"][:2].tolist() == [[1, 2, 3, 0, 0], [4, 0, 0, 0, 0]]
    assert observation["jelly"][2].tolist() == [2, 1, 0, 0, 0] and observation["needed"] == 3


def test_a_levels_own_part_is_observed_and_its_fixtures_work():
    level = Level(
        name="Crates",
        board="1  1 2 3t7\n$2 4 1 2hm",
        parts={"crate": {"symbol": "$", "layers": 2}},
        gravity="around",
        walls=np.array([[[0, 2], [0, 3]]]),
        cannons=[{"cell": (0, 0), "tile": "~"}],
        streams=[[5], [6], [7], []],
        goal="crates",
    )
    level = pickle.loads(pickle.dumps(level))
    one, two = level.parts["crate"]
    env = Match3Env(level)
    before, _ = env.reset(seed=0)
    assert level.name == "Crates" and before in env.observation_space
    assert before["tiles"].tolist() == [[0, 0, 0, Tile.TIME_BOMB], [two, 0, 0, Tile.MARMALADE]]
    assert before["contents"][:, 3].tolist() == [7, Tile.STRIPED_ROW] and before["needed"] == 2
    after, *_ = env.step(5)
    assert after["tiles"][:, 0].tolist() == [Tile.SWIRL, one]
    assert after["contents"][0, 3] == 6 and after["needed"] == 1


def test_a_drag_is_a_pick_steps_and_a_release():
    env = make("Drag", board=[[1, 2, 1, 1]], refill="none")
    assert env.reset(seed=0)[0]["gauges"].tolist() == [-1, -1, 0, 0, 1]
    env.step(0)
    observation, reward, *_ = env.step(6)
    assert (observation["colours"].tolist(), reward) == ([[2, 1, 1, 1]], 0)
    assert observation["gauges"][:3].tolist() == [0, 1, 1] and observation["moves_left"] == 5
    observation, reward, *_ = env.step(8)
    assert (reward, observation["moves_left"]) == (1, 4)


def test_episodes_are_the_games_of_the_command(match3, tmp_path):
    flags = ["--refill", "uniform", "--swaps", 30, "--seed", 7, "--games", 3]
    match3("play", *flags, "--per-swap", tmp_path / "swaps.csv")
    env = make("Swap")
    rows = list(csv.DictReader((tmp_path / "swaps.csv").read_text().splitlines()))
    assert len(rows) > 60
    for row in rows:
        if row["swap"] == "0":
            _, info = env.reset(seed=7 if row["game"] == "0" else None)
        assert info["action_mask"].sum() == int(row["choices"])
        cell = 8 * int(row["row"]) + int(row["column"])
        _, reward, _, _, info = env.step(2 * cell + (row["to_row"] != row["row"]))
        assert reward == int(row["score"])


@pytest.mark.parametrize(
    ("game", "options"),
    [(game, {}) for game in GAMES]
    + [("Drag", {"clock": 9, "diagonals": True}), ("Bubble", {"ceiling": 2})]
    + [("Swap", options) for options in SWAP_RULES]
    + [("Swap", {"level": path}) for path in LEVELS],
    ids=lambda value: str(value).rpartition("/")[2],
)
def test_the_native_vector_equals_single_environments(game, options):
    name, rng = f"Match3Lab/{game}-v0", np.random.default_rng(0)
    plain = gymnasium.make_vec(name, 11, vectorization_mode="sync", **options)
    natives = [gymnasium.make_vec(name, 11, threads=threads, **options) for threads in (1, 3)]
    assert all(isinstance(native, Match3VectorEnv) for native in natives)
    for seed in 5, None, [None, *range(10)]:
        expected = plain.reset(seed=seed)
        for native in natives:
            assert data_equivalence(native.reset(seed=seed), expected, exact=True)
        for _ in range(70 if seed == 5 else 2):
            actions = random_actions(expected[-1]["action_mask"], rng, blunders=0.05)
            expected = plain.step(actions)
            for native in natives:
                assert data_equivalence(native.step(actions), expected, exact=True)
                assert (native.action_masks() == expected[-1]["action_mask"]).all()
            assert expected[0] in natives[0].observation_space


@pytest.mark.skipif("MATCH3_SIMD" in os.environ, reason="this is the inner run")
@pytest.mark.parametrize("instructions", ["portable", "avx2"])
def test_the_other_instruction_sets_agree(instructions):
    tests = [sys.executable, "-m", "pytest", "-qx", __file__, "-k", "native_vector and Swap"]
    run = subprocess.run(tests, env=os.environ | {"MATCH3_SIMD": instructions}, check=False)
    assert run.returncode == 0


def test_a_copied_environment_goes_on_alike_and_apart():
    env = make("Hex").unwrapped
    action = env.reset(seed=1)[1]["action_mask"].argmax()
    others = [copy.deepcopy(env), pickle.loads(pickle.dumps(env))]
    expected = env.step(action)
    assert all(data_equivalence(other.step(action), expected) for other in others)


def test_a_level_takes_the_place_of_the_defaults():
    assert make("Swap", level=Level(rows=5)).unwrapped.level.swaps is None
    assert make("Swap", level="data/levels/blockers.toml", swaps=3).unwrapped.level.swaps == 3
    with pytest.raises(ValueError, match="the level is for swap, but the environment for hex"):
        make("Hex", level=Level())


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
