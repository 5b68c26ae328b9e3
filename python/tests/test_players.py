"""Policies, value functions, and what they may see."""

import os
import pickle
import signal
import statistics
import threading
from pathlib import Path

import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence

import match3_lab
from match3_lab import Game, Level, choose, pad_levels, play, train

ROOT = Path(__file__).parents[2]
GAMES = sorted((ROOT / "tests/data/games").glob("*.toml"))
LEVELS = sorted((ROOT / "data/levels").glob("[01]*.toml"))
STANDARD = Level(refill="uniform", swaps=8)
BOARD = (ROOT / "data/boards/5x6.txt").read_text()


def mean(rows):
    return statistics.fmean(row.score for row in rows)


def nothing(batch):
    return np.zeros(len(batch["colours"]))


def test_a_policy_gains_by_the_refill_only_if_it_asks_and_the_rows_say_so():
    def peek(game):
        return max(game.legal_moves(), key=lambda move: game.copy().play(move).score)

    fair, seeing = (play(STANDARD, peek, games=60, clairvoyant=sees) for sees in (False, True))
    assert (fair[0].player, seeing[0].player) == ("peek", "peek:clairvoyant=true")
    assert mean(fair) < 1.1 * mean(play(STANDARD, "greedy", games=60)) < mean(seeing)


def test_a_policys_search_does_not_know_the_streams():
    def first_answer(level, **options):
        answers = []

        def search(game):
            answers.append(pickle.loads(pickle.dumps(game)).search(swaps=2))
            assert answers[-1] == game.search(swaps=2)
            return game.legal_moves()[0]

        play(level, search, games=1, **options)
        return answers[0].moves, answers[0].score

    dry = Level(board=BOARD, swaps=2)
    fed = dry.replace(streams=[[1, 1, 1, 2, 2, 2]] * dry.shape[1])
    assert first_answer(dry) == first_answer(fed) != first_answer(fed, clairvoyant=True)


@pytest.mark.parametrize("name", ["5x6", "collapse", "hex", "shift", "slide", "bubble"])
def test_a_determinization_follows_from_its_seed_alone(name):
    level = Level(board=(ROOT / f"data/boards/{name}.txt").read_text())
    # Bubble's first two shots are seen, so there the games must begin alike.
    level, seeds = (
        (level, [1, 1]) if name == "bubble" else (level.replace(refill="uniform"), [1, 2])
    )

    def future(game):
        for _ in range(4):
            if game.ending is None:
                game.play(game.legal_moves()[0])
            game = pickle.loads(pickle.dumps(game))
        return str(game), game.observation().get("gauges", np.zeros(0)).tolist()

    one, other = (Game(level, seed) for seed in seeds)
    assert data_equivalence(one.determinize(1).observation(), one.observation())
    assert future(one.determinize(1)) == future(other.determinize(1)) != future(one.determinize(2))
    assert future(one.determinize(1)) != future(one)


@pytest.mark.parametrize("path", [*GAMES, *LEVELS], ids=lambda path: path.stem)
def test_afterstates_are_what_each_move_does_with_no_refill(path):
    level = Level.read(path, swaps=9, watchdog="none")
    level = level.replace(steps=1) if level.game == "drag" else level
    game = Game(pad_levels([level, Level(game=level.game, rows=11, columns=9)])[0], 1)
    game.play(game.legal_moves()[0])
    found, moves = game.afterstates("score"), game.legal_moves()
    assert found.rewards.tolist() == [game.preview(move).score for move in moves] != []
    assert data_equivalence(game.determinize(3).afterstates("score"), found)
    assert set(found.actions) == set(game.legal_actions())
    assert found.observations.keys() == game.observation().keys()
    assert (found.observations["moves_left"] == 7).all()
    if "refill" not in level.to_toml() and level.game != "bubble":
        for row, move in enumerate(moves):
            after = game.copy()
            after.play(move)
            seen = {key: array[row] for key, array in found.observations.items()}
            assert data_equivalence(seen, after.observation())


def test_afterstates_are_refused_in_the_middle_of_a_drag():
    game = Game(Level(game="drag", steps=1))
    game.act(0)
    with pytest.raises(ValueError, match="a candy is held"):
        game.afterstates()


@pytest.mark.parametrize("path", LEVELS, ids=lambda path: path.stem)
def test_afterstates_show_a_levels_parts_as_an_observation_does(path):
    level = Level.read(path)
    game = Game(level.replace(watchdog="none"), 1)
    found, now = game.afterstates(), game.observation()
    assert (found.rewards == now["needed"].sum() - found.observations["needed"].sum(axis=1)).all()
    for key in {"goals", "fixtures"} & now.keys():
        assert (found.observations[key] == now[key]).all()
    assert (found.observations["jelly"] <= now["jelly"]).all()
    assert found.observations["jelly"].any() == now["jelly"].any()


@pytest.mark.parametrize(
    "player", ["beam", "beam:depth=1", "tree:iterations=50", "expert:nodes=200"]
)
@pytest.mark.parametrize("refill", ["none", "uniform"])
def test_a_player_follows_the_evaluation(player, refill):
    def ones(batch):
        return sign * 100.0 * batch["needed"][:, 0]

    # Crushing that colour is the reward, and a value of -100 or 100 for each that is still needed.
    level, progress = Level(rows=14, columns=14, refill=refill, swaps=8, goal="60 of colour 1"), {}
    for sign in -1, 1:
        rows = play(level, player, games=3, evaluation=ones)
        progress[sign] = sum(row.progress for row in rows)
    assert progress[-1] > 1.5 * progress[1]
    assert rows[0].player == f"{player}{',' if ':' in player else ':'}evaluation=ones"


@pytest.mark.parametrize("player", ["beam:width=999", "tree:iterations=500", "expert:nodes=9999"])
def test_with_nothing_hidden_and_room_for_all_a_player_gets_the_best_reward(player):
    level = Level(board=BOARD, swaps=3)
    best = Game(level).search().score
    assert play(level, player, games=1, evaluation=nothing)[0].score == best
    level = level.replace(goal=f"{best} points")
    (row,) = play(level, player, games=1, evaluation=nothing, reward="win")
    assert row.won and row.player.endswith("evaluation=nothing,reward=win")


def test_one_ply_takes_the_best_reward_plus_value():
    def holes(batch):
        return (batch["colours"] == 0).reshape(-1, 64) @ np.sin(np.arange(64))

    for seed in range(10):
        game = Game(STANDARD, seed)
        found = game.afterstates()
        worth = found.rewards + holes(found.observations)
        chosen = game.legal_moves().index(choose(game, "beam:depth=1", evaluation=holes))
        assert worth[chosen] == pytest.approx(worth.max())


def test_a_beam_search_keeps_what_the_evaluation_ranks_first():
    game, batches = Game(Level(board=BOARD)), []
    exact = game.search(swaps=2, all_moves=True).values
    to_come = {}
    for move, value in exact.items():
        after = game.copy()
        score = after.play(move).score
        to_come[after.observation()["colours"].tobytes()] = value - score

    def oracle(batch):
        batches.append(batch)
        return [sign * 9 * to_come[board.tobytes()] for board in batch["colours"]]

    sign = 1 / 9
    assert game.search(swaps=2, width=1, evaluation=oracle).score == max(exact.values())
    sign = -1
    assert game.search(swaps=2, width=1, evaluation=oracle).score < max(exact.values())
    assert all((batch["moves_left"] == 1).all() for batch in batches)


@pytest.mark.parametrize("algorithm", [None, "mcts"])
def test_a_search_under_chance_follows_the_evaluation(algorithm):
    level = Level(refill="uniform", goal="99 of colour 1", swaps=12)
    effort = {"iterations": 99} if algorithm else {"nodes": 500}

    def progress(sign):
        def search(game):
            value = lambda batch: sign * 100.0 * batch["needed"][:, 0]
            return game.search(algorithm, evaluation=value, **effort).moves[0]

        return sum(row.progress for row in play(level, search, games=3))

    assert progress(-1) > 1.2 * progress(1)


def test_an_evaluation_runs_on_the_callers_thread_and_the_threads_change_nothing():
    threads, sizes = set(), []

    def low(batch):
        threads.add(threading.get_ident())
        sizes.append(len(batch["colours"]))
        return (batch["colours"][:, 4:] == 0).mean(axis=(1, 2))[:, None]

    one, three = (play(STANDARD, "beam", games=6, evaluation=low, threads=n) for n in (1, 3))
    assert one == three and threads == {threading.get_ident()} and max(sizes) > 50


@pytest.mark.parametrize(
    ("evaluation", "error", "cause"),
    [
        (lambda batch: 1 / 0, ZeroDivisionError, "division"),
        (lambda batch: [0, 0], ValueError, r"values, not the shape \(2,\)"),
        (lambda batch: nothing(batch) + np.nan, ValueError, "finite"),
        (lambda batch: None, TypeError, "must give numbers"),
        (lambda batch: os.kill(os.getpid(), signal.SIGINT), KeyboardInterrupt, None),
        ("values.json", TypeError, "must be a function"),
    ],
)
@pytest.mark.parametrize("player", ["beam", "tree", "expert"])
def test_an_evaluations_fault_ends_the_work(evaluation, error, cause, player):
    with pytest.raises(error, match=cause):
        play(STANDARD, player, games=10**5, evaluation=evaluation, threads=3)


@pytest.mark.parametrize("path", GAMES, ids=lambda path: path.stem)
def test_each_player_chooses_a_legal_move_and_changes_nothing(path):
    game = Game(Level.read(path, swaps=2))
    for player in "random", "lowest", "greedy", "beam", "tree:iterations=9", "expert:nodes=50":
        move = choose(game, player)
        assert move == choose(game, player) and not game.history
        game.copy().play(move)


def test_chosen_moves_are_the_players():
    game = Game(STANDARD, 2)
    scores = {move: game.preview(move).score for move in game.legal_moves()}
    best = {move for move, score in scores.items() if score == max(scores.values())}
    assert {choose(game, "greedy", seed=seed) for seed in range(99)} == best


def test_training_writes_the_commands_file(match3, tmp_path):
    ours, theirs = tmp_path / "a,b.json", tmp_path / "command.json"
    curve = train(STANDARD, ours, moves=500, seed=3)
    match3("train", "--refill", "uniform", "--swaps", 8, "--moves", 500, "--seed", 3, "-o", theirs)
    assert ours.read_bytes() == theirs.read_bytes() and curve[-1].moves == 500
    assert choose(Game(STANDARD), "expert:nodes=1", values=ours) in Game(STANDARD).legal_moves()
    with pytest.raises(match3_lab.LimitError, match="time limit"):
        train(STANDARD, ours, moves=10**12, time_limit=0.5)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: play(STANDARD, "greedy", evaluation=nothing), "not for greedy"),
        (lambda: play(STANDARD, "beam", reward="score"), "needs one"),
        (lambda: play(STANDARD, "beam", clairvoyant=True), "for a policy"),
        (lambda: play(STANDARD, print, evaluation=nothing), "not a policy"),
        (lambda: play(Level(game="drag"), "beam", evaluation=nothing), "too many paths"),
        (lambda: Game(Level()).search("exact", evaluation=nothing), "needs algorithm beam"),
        (lambda: Game(Level()).search(deepest=True, evaluation=nothing), "cannot go with"),
        (lambda: choose(Game(Level(board=[[1, 2]]))), "the game is over: no-legal-swap"),
        (lambda: train(Level.read(LEVELS[0]), LEVELS[0], time_limit=0), "replace the input"),
    ],
)
def test_what_would_be_ignored_is_refused(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
