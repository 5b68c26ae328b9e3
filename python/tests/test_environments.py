import copy
import csv
import pickle
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence

from match3_lab import Fixture, Game, Goal, Level, Match3Env, Tile, pad_levels, play

GAMES = ["Swap", "Collapse", "Hex", "Shift", "Slide", "Drag", "Bubble"]


def make(game, **options):
    return gymnasium.make(f"Match3Lab/{game}-v0", **options)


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
        assert (observation["moves_left"], terminated, truncated) == (left, left == 0, False)
    assert info["ending"] == "out-of-swaps"


def test_a_win_terminates_and_an_illegal_action_only_wastes_a_move():
    env = make("Swap", board=[[1, 2, 1, 1]], refill="none", swaps=2, goal="3 of colour 1")
    before, _ = env.reset(seed=0)
    after, reward, terminated, truncated, info = env.step(2)
    assert (reward, terminated, truncated, info["illegal"]) == (0, False, False, True)
    assert (after["colours"] == before["colours"]).all()
    assert (after["moves_left"], after["needed"]) == (1, 3)
    after, reward, terminated, truncated, info = env.step(0)
    assert (reward, terminated, truncated, info["ending"]) == (3, True, False, "won")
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


@pytest.mark.parametrize("legal", [True, False])
def test_only_the_limit_that_stands_in_for_none_truncates(legal):
    env = Match3Env(Level(refill="uniform", watchdog="shuffle"))
    mask = env.reset(seed=0)[1]["action_mask"]
    env.game._native.waste(9998)
    for is_last in False, True:
        seen, _, terminated, truncated, info = env.step(mask.argmax() if legal else mask.argmin())
        assert (seen["moves_left"], terminated, truncated) == (1 - is_last, False, is_last)
        mask = info["action_mask"]
    assert info["ending"] == "out-of-swaps" and mask.any()


@pytest.mark.parametrize("game", ["Swap", "Drag"])
def test_the_game_counts_illegal_actions_too(game):
    env = make(game, swaps=3).unwrapped
    info = env.step(env.reset(seed=0)[1]["action_mask"].argmax())[4]
    while "ending" not in info:
        seen, _, terminated, truncated, info = env.step(info["action_mask"].argmin())
        for other in env.game, pickle.loads(pickle.dumps(env.game)):
            assert other.moves_left == seen["moves_left"]
            assert data_equivalence(other.observation(), seen)
    assert (terminated, truncated, env.game.ending) == (True, False, "out-of-swaps")
    assert not info["action_mask"].any()


def test_setting_np_random_begins_its_run():
    env, boards = make("Swap"), []
    for seed in 1, 2, 1:
        env.reset()
        env.np_random = np.random.default_rng(seed)
        boards.append(env.reset()[0]["colours"].tolist())
    assert boards[0] == boards[2] != boards[1]


@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("Bubble", {"ceiling": 1}),
        ("Bubble", {"ceiling": 10, "columns": 4, "rows": 30}),
        ("Bubble", {"streams": [[1, 2, 3]]}),
        ("Drag", {"clock": 12, "steps": 2, "columns": 4}),
        *((game, {"swaps": 3}) for game in GAMES),
    ],
)
def test_an_episodes_frames_are_of_one_size(game, options):
    env = make(game, render_mode="rgb_array", **options)
    info, sizes = env.reset(seed=0)[1], {env.render().shape}
    env.action_space.seed(0)
    for _ in range(12):
        if "ending" not in info:
            info = env.step(env.action_space.sample(info["action_mask"]))[4]
            sizes.add(env.render().shape)
    assert len(sizes) == 1


def test_the_frames_of_many_levels_are_of_one_size():
    env = Match3Env([Level(rows=4, columns=9), Level(rows=7, columns=5)], "rgb_array")
    frames = []
    for level in 0, 1:
        env.reset(seed=0, options={"level": level})
        frames.append(env.render())
        own = env.game.picture().pixels()
        assert (frames[-1][: own.shape[0], : own.shape[1]] == own).all()
    assert frames[0].shape == frames[1].shape


def episode(env, seed):
    """The rewards of greedy moves, and the first and last observations."""
    (first, info), rewards = env.reset(seed=seed), []
    while "ending" not in info:
        options = env.game.afterstates("progress")
        last, reward, _, _, info = env.step(options.actions[options.rewards.argmax()])
        rewards.append(reward)
    return rewards, first, last


def test_each_reward_adds_up_to_what_it_names():
    path, wins, setbacks = "data/levels/06-chocolate.toml", 0, 0
    for seed in range(8):
        rewards, first, last = episode(Match3Env(path), seed)
        assert sum(rewards) == first["needed"].sum() - last["needed"].sum()
        setbacks += min(rewards) < 0
        env = Match3Env(path, reward="score")
        assert sum(episode(env, seed)[0]) == env.game.score
        rewards, is_won = episode(Match3Env(path, reward="win"), seed)[0], env.game.ending == "won"
        assert rewards == [0] * (len(rewards) - 1) + [is_won]
        wins += is_won
    assert 0 < wins < 8 and setbacks


def test_the_observation_says_what_each_goal_is():
    goals = ["9 points", "4 of colour 3", "1 striped", "2 bombs", "1 colour bomb", "1 lock"]
    level = Level(
        layout=". . . .\n. .l . .\n. . . @2",
        jelly="1000\n0000\n0000",
        refill="uniform",
        specials=True,
        goal=[*goals, "blockers", "jelly"],
    )
    seen = Game(level).observation()
    assert seen["goals"][:, 0].tolist() == list(Goal)[1:]
    assert seen["goals"][:, 1].tolist() == [0, 3, 0, 0, 0, Tile.LOCKED, Tile.BLOCKER_1, 0]
    assert seen["needed"].tolist() == [9, 4, 1, 2, 1, 1, 2, 1]


def test_the_observation_holds_every_fixture():
    level = Level(
        board="1 1 2 3\n2 3 1 4\n4 2 3 5",
        gravity="around",
        streams=[[5, 6], [6, 7], [7, 8], []],
        entrances=[(0, 0), (0, 1), (0, 2)],
        exits=[(2, 1)],
        walls=[[(2, 0), (2, 1)], [(1, 3), (2, 3)]],
        portals=[[(2, 2), (0, 3)]],
        belts=[[(2, 0), (2, 1)]],
        cannons=[{"cell": (0, 1), "tile": "~", "every": 3}],
    )
    game = Game(level)
    game.play(((0, 2), (1, 2)))
    fixtures = game.observation()["fixtures"]
    shown = {
        (Fixture(kind).name, r, c): fixtures[r, c, kind] for r, c, kind in np.argwhere(fixtures)
    }
    assert shown == {
        **{("ENTRANCE", 0, column): 1 for column in range(3)},
        ("EXIT", 2, 1): 1,
        ("WALL_RIGHT", 2, 0): 1,
        ("WALL_BELOW", 1, 3): 1,
        ("PORTAL_ROW", 2, 2): 1,
        ("PORTAL_COLUMN", 2, 2): 4,
        ("BELT_ROW", 2, 0): 3,
        ("BELT_COLUMN", 2, 0): 2,
        ("BELT_ROW", 2, 1): 3,
        ("BELT_COLUMN", 2, 1): 1,
        ("CANNON", 0, 1): Tile.SWIRL + 1,
        ("CANNON_WAIT", 0, 1): 3,
    }


def test_several_levels_are_drawn_by_the_seed_or_chosen():
    env = gymnasium.make("Match3Lab/Swap-v0", level=sorted(Path("data/levels").glob("[01]*.toml")))
    check_env(env.unwrapped, skip_render_check=True)
    drawn = [env.reset(seed=None if n else 4)[1]["level"] for n in range(100)]
    assert set(drawn) == set(range(14))
    assert env.reset(options={"level": 9})[1]["level"] == env.reset()[1]["level"] == 9
    assert env.unwrapped.level.goals == ("jelly", "chocolate", "2 ingredients")
    assert [env.reset(seed=None if n else 4)[1]["level"] for n in range(9)] == drawn[:9]


@pytest.mark.parametrize("game", GAMES)
def test_padding_changes_only_the_numbering(game):
    small = Match3Env(game=game, rows=6, columns=5, swaps=4).level
    padded = pickle.loads(pickle.dumps(pad_levels([small, small.replace(rows=7, columns=8)])[0]))
    plain, wide = Game(small, 1), Game(padded, 1)
    for _ in range(4):
        own, seen = plain.observation(), wide.observation()
        assert seen["colours"].shape == (7, 8) and (seen["colours"][:6, :5] == own["colours"]).all()
        assert (seen["tiles"][6:] == Tile.HOLE).all() and (seen["tiles"][:, 5:] == Tile.HOLE).all()
        if plain.ending is None:
            assert len(wide.legal_actions()) == len(plain.legal_actions())
            assert wide.act(wide.legal_actions()[-1]) == plain.act(plain.legal_actions()[-1])
    assert Match3Env([padded, padded]).observation_space["colours"].shape == (7, 8)
    assert play(padded, games=2) == play(small, games=2)


def test_the_environments_that_the_release_pickled_go_on():
    saved = pickle.loads(Path("tests/data/released/environments.pickle").read_bytes())
    assert len(saved) == 3
    for blob, steps, next_board in saved:
        env = pickle.loads(blob)
        for action, *expected in steps:
            seen, reward, terminated, truncated, _ = env.step(action)
            is_over = terminated or truncated
            assert [seen["colours"].tolist(), seen["moves_left"], reward, is_over] == expected
            assert seen in env.observation_space
        assert env.reset()[0]["colours"].tolist() == next_board


CRATE = Level(parts={"crate": {"symbol": "$"}})


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"reward": "win"}, "needs a level with a goal"),
        ({"reward": "chains"}, "must be score, progress or win"),
        ({"level": pad_levels([CRATE]), "swaps": 3}, "would undo a level's padding"),
        ({"level": []}, "there must be a level"),
        ({"level": [Level(), Level(game="hex")]}, "levels 0 and 1 have different games"),
        (
            {"level": [CRATE, Level(), CRATE.replace(parts={"box": {"symbol": "$"}})]},
            "levels 0 and 2 have different parts",
        ),
    ],
)
def test_what_cannot_be_learned_on_is_refused(options, cause):
    with pytest.raises(ValueError, match=cause):
        Match3Env(**options)
