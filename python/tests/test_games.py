import copy
import csv
import dataclasses
import doctest
import json
import os
import pickle
import random
import re
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

import match3_lab
from match3_lab import Game, Level, play, reduce, verify, write_csv

EXAMPLES = sorted((Path(__file__).parents[2] / "tests/data/games").glob("*.toml"))
LEVELS = sorted((Path(__file__).parents[2] / "data/levels").glob("*.toml"))
each_game = pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)


def board_file(name):
    return Path("data/boards", name).read_text()


@pytest.mark.parametrize("name", ["", ".level", ".game", ".formula"])
def test_the_docstrings_examples_hold(name):
    module = __import__(f"match3_lab{name}", fromlist=["*"])
    result = doctest.testmod(module, extraglobs=vars(match3_lab))
    assert result.attempted and not result.failed


@pytest.mark.parametrize("page", ["python.md", "gymnasium.md"])
def test_the_manuals_examples_hold(page):
    blocks = re.findall(r"```pycon\n(.*?)```", Path("docs", page).read_text(), re.DOTALL)
    examples = doctest.DocTestParser().get_doctest("".join(blocks), {}, page, None, 0)
    result = doctest.DocTestRunner().run(examples)
    assert result.attempted and not result.failed


@each_game
@pytest.mark.parametrize("player", ["random", "beam", "beam:width=2,depth=2,skill=0.5", "expert"])
def test_built_in_players_give_the_commands_rows(path, player, match3, tmp_path):
    write_csv(play(Level.read(path, swaps=6), player, games=4, seed=3), tmp_path / "rows.csv")
    flags = ["--level", path, "--swaps", 6, "--player", player, "--games", 4, "--seed", 3]
    assert (tmp_path / "rows.csv").read_text() == match3("play", *flags)


@each_game
def test_a_policy_that_makes_a_players_moves_gets_its_rows(path, match3, tmp_path):
    flags = ["--level", path, "--swaps", 6, "--games", 4, "--seed", 3]
    expected = match3("play", *flags, "--per-swap", tmp_path / "swaps.csv")
    rows = csv.DictReader((tmp_path / "swaps.csv").read_text().splitlines())

    def random(game):
        row = next(rows)
        ends = " ".join(row[key] for key in ("row", "column", "to_row", "to_column"))
        return np.array(re.findall(r"\d+", row.get("path", ends)), int).reshape(-1, 2)

    write_csv(play(Level.read(path, swaps=6), random, games=4, seed=3), tmp_path / "rows.csv")
    assert (tmp_path / "rows.csv").read_text() == expected


@each_game
def test_copies_and_pickles_go_on_alike_and_apart(path):
    game, rng = Game(Level.read(path), seed=2), random.Random(0)
    for _ in range(8):
        if game.ending:
            break
        others = [game.copy(), copy.deepcopy(game), pickle.loads(pickle.dumps(game))]
        action, before = rng.choice(game.legal_actions()), str(game)
        effect = game.act(action)
        for other in others:
            assert str(other) == before
            assert other.act(action) == effect
            assert (str(other), other.history, other.path) == (str(game), game.history, game.path)
    assert game.history or game.path


def test_the_pickles_of_the_release_open():
    saved = pickle.loads(Path("tests/data/released/games.pickle").read_bytes())
    assert len(saved) == 8
    for game, *expected in saved:
        assert [str(game), game.score, game.history, game.path, game.legal_actions()] == expected
        again = Game(game.level, game.__getstate__()["seed"])
        for move in game.history:
            again.play(move)
        while game.ending is None and len(game.history) < 12:
            move = match3_lab.choose(game, "random")
            assert (game.play(move), str(game)) == (again.play(move), str(again))


@each_game
def test_a_position_is_drawn(path):
    picture = Game(Level.read(path)).picture()
    assert picture.svg().startswith("<svg") and picture._repr_png_().startswith(b"\x89PNG")
    assert len(np.unique(picture.pixels().reshape(-1, 3), axis=0)) > 3


@pytest.mark.parametrize("name", ["5x6", "collapse", "hex", "shift", "slide", "drag", "bubble"])
def test_a_board_goes_through_an_array(name):
    game = Game(Level(board=board_file(f"{name}.txt")))
    again = Game(Level(board=np.asfortranarray(game.board), game=game.level.game))
    assert str(again) == str(game) and again.legal_actions() == game.legal_actions()


@pytest.mark.parametrize("algorithm", ["exact", "depth-first", "beam", "mcts", "nrpa", "sat"])
def test_every_search_gives_the_commands_answer(algorithm, match3):
    game = Game(Level(board=board_file("5x6.txt")))
    answer = game.search(algorithm, swaps=2)
    flags = ["--swaps", 2, "--algorithm", algorithm, "--json"]
    report = json.loads(match3("search", "data/boards/5x6.txt", *flags))
    for key, value in json.loads(json.dumps(dataclasses.asdict(answer))).items():
        assert value == report.get(key), key
    assert sum(game.play(move).score for move in answer.moves) == answer.score > 0


def test_the_expert_plays_and_searches_by_trained_values(match3, tmp_path):
    rules, values = ["--refill", "uniform", "--swaps", 4], tmp_path / "values.json"
    match3("train", *rules, "--moves", 500, "-o", values)
    level, player = Level(refill="uniform", swaps=4), f"expert:nodes=99,values={values}"
    write_csv(play(level, player, games=3), tmp_path / "rows.csv")
    expected = match3("play", *rules, "--player", player, "--games", 3)
    assert (tmp_path / "rows.csv").read_text() == expected
    game = Game(level)
    assert game.search(nodes=500, values=values).moves[0] in game.legal_moves()
    with pytest.raises(ValueError, match="the values were learned with"):
        play(Level(game="hex", refill="uniform"), player)


def test_the_largest_kernels_fit_a_threads_stack_when_unoptimised():
    collapse = Game(Level(game="collapse", rows=15, columns=15, colours=9))
    assert len(collapse.search(algorithm="beam", width=1).moves) > 10
    assert Game(Level(rows=16, columns=16, colours=15)).search(swaps=4).optimal


def test_the_settings_of_a_budget_repeat_its_line():
    game = Game(Level(board=board_file("collapse.txt")))
    answer = game.search(budget=0.05)
    again = game.search(**answer.settings)
    assert (answer.stop, answer.moves, answer.score) == (None, again.moves, again.score)
    assert answer.score < answer.upper_bound
    with pytest.raises(ValueError, match="budget must be 0 or more"):
        game.search(budget=-1)


def test_each_move_is_worth_its_score_and_the_best_after_it():
    game = Game(Level(board=board_file("5x6.txt")))
    values = game.search(swaps=3, all_moves=True).values
    assert list(values) == game.legal_moves()
    for move, value in values.items():
        after = Game(game.level)
        assert value == after.play(move).score + after.search(swaps=2).score


def test_a_scratch_folder_takes_what_the_memory_cannot(tmp_path):
    game = Game(Level(board=board_file("8x8.txt")))
    assert game.search(swaps=7, memory_limit=100_000).stop == "memory-limit"
    spilled = game.search(swaps=7, memory_limit=100_000, scratch=tmp_path)
    assert (spilled.optimal, spilled.score) == (True, game.search(swaps=7).score)


def test_a_search_goes_on_from_the_position_within_the_moves_left():
    game = Game(Level.read("data/levels/three-swaps.toml"))
    game.play(game.search().moves[0])
    answer = game.search(swaps=50)
    assert (answer.reached, answer.max_swaps, len(answer.moves)) == (True, 2, 2)
    for move in answer.moves:
        game.play(move)
    assert (game.ending, game.needed, game.legal_moves()) == ("won", (0,), [])


def test_a_limit_gives_the_best_line_so_far():
    answer = Game(Level(rows=12, columns=12)).search(time_limit=0.2)
    assert (answer.stop, answer.optimal) == ("time-limit", False)
    with pytest.raises(match3_lab.LimitError, match="time limit"):
        verify("data/formulas/random-20.cnf", exhaustive=True, time_limit=0.2)


@pytest.mark.parametrize(
    "work",
    [
        lambda: Game(Level(rows=14, columns=14)).search("depth-first"),
        lambda: play(Level(refill="uniform", colours=4, swaps=10**12), "tree"),
    ],
)
def test_ctrl_c_ends_work_that_would_take_years(work):
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        work()


@pytest.mark.parametrize("crush", ["together", "lowest-first"])
def test_a_formulas_board_reaches_its_target_on_a_model_alone(crush):
    clauses = [[1, 2], [-1, 2], [1, -2]]
    reduction = reduce(clauses, crush=crush)
    for assignment in [1, 2], [-1, 2]:
        game = Game(reduction.level)
        for move in reduction.moves(assignment):
            game.play(move)
        assert (game.score >= reduction.target) == (assignment == [1, 2])
    assert reduction._repr_png_().startswith(b"\x89PNG")
    assert verify(clauses, crush=crush).assignment == [1, 2]
    refuted = verify("data/formulas/unsatisfiable.cnf", crush=crush)
    assert (refuted.satisfiable, refuted.reachable, refuted.confirmed) == (False, False, True)


def test_an_unsatisfiable_formula_falls_short_by_its_gap():
    found = verify([[1], [-1]], gap=300, crush="lowest-first")
    assert found.confirmed and found.target - found.score > 300


def test_a_weighted_formula_means_max_sat():
    path = "tests/data/faults/weights.wcnf"
    found = verify(path)
    assert (found.cost, found.confirmed, found.target - found.score) == (3, True, 9)
    assert reduce(path).target == reduce(path, max_sat=True).target == found.target
    assert not verify(path, unweighted=True).satisfiable
    assert verify([[1], [-1]], max_sat=True).cost == 1


def test_a_written_seed_gives_its_game_again(tmp_path):
    level = Level(refill="uniform", swaps=1)
    write_csv(play(level, games=2), tmp_path / "rows.csv")
    seed = (tmp_path / "rows.csv").read_text().splitlines()[2].split(",")[1]
    assert not seed.isdigit()
    assert str(Game(level, seed)) == str(Game(level, 0, 1))


def test_a_size_goes_with_a_board_only_to_give_bubbles_room():
    cramped = Level(game="bubble", board="1 2 1\n3 1\n3 2 3")
    with pytest.raises(ValueError, match="no room"):
        play(cramped)
    assert cramped.replace(rows=9).shape == (9, 3)
    assert Level(rows=5).replace(board=[[1, 2]]).shape == (1, 2)
    older = Level.__new__(Level)
    older.__setstate__({"file": None, "options": {"rows": "5", "board": "1 2"}})
    assert older.shape == (1, 2)


def test_a_players_name_stays_text(tmp_path):
    write_csv([play(Level(), games=1)[0]._replace(player="=1,2")], tmp_path / "rows.csv")
    assert ',"\'=1,2",' in (tmp_path / "rows.csv").read_text()


@pytest.mark.parametrize("path", [*EXAMPLES, *LEVELS], ids=lambda path: path.stem)
def test_a_written_level_gives_the_command_the_same_games(path, match3, tmp_path):
    level = Level.read(path, swaps=5, name='A "name"\nof two lines')
    level.write(tmp_path / "level.toml")
    again = Level.read(tmp_path / "level.toml")
    assert (again.to_toml(), again.name) == (level.to_toml(), level.name)
    write_csv(play(level, games=3), tmp_path / "rows.csv")
    expected = match3("play", "--level", tmp_path / "level.toml", "--games", 3)
    assert (tmp_path / "rows.csv").read_text() == expected


def test_the_packages_command_is_the_programs(match3):
    def run(*arguments):
        command = [Path(sys.executable).with_name("match3"), *arguments]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    arguments = "verify", "data/formulas/satisfiable.cnf"
    assert run(*arguments).stdout == match3(*arguments)
    closed = ["sh", "-c", '"$0" moves - <&-', Path(sys.executable).with_name("match3")]
    assert subprocess.run(closed, capture_output=True, timeout=60, check=False).returncode == 2
    missing = run("moves", b"\xff.txt")
    assert missing.returncode == 2 and missing.stderr.startswith("error: ")


@pytest.mark.parametrize(
    ("example", "expected"),
    [
        ("train_afterstates.py 640 2", "expert:nodes=500,evaluation=learned: "),
        ("tune_level.py 0.5 100", "greedy wins "),
    ],
)
def test_the_examples_run_anywhere(example, expected, tmp_path):
    name, *arguments = example.split()
    command = [sys.executable, Path("python/examples", name).absolute(), *arguments]
    assert expected in subprocess.check_output(command, cwd=tmp_path, text=True)


ROW = Level(board=[[1, 2, 1, 1]])


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: Level(colors=5), TypeError, "unexpected keyword 'colors'"),
        (lambda: Level(rows=0), ValueError, "^rows: expected a whole number"),
        (lambda: Level(rows=2.5), ValueError, "^rows: expected a whole number"),
        (lambda: Level(min_swaps=2), ValueError, "^min_swaps: needs a watchdog"),
        (lambda: Level(weights=3), TypeError, "weights must be a list"),
        (lambda: Level(board=[1, 2]), ValueError, r"its shape is \(2,\)"),
        (lambda: Level(board=[[1, 2], [1]]), ValueError, "rows of one length"),
        (lambda: Level(board=np.ones((2, 2))), TypeError, "integers, not float64"),
        (lambda: Level(board=[[1, -1]]), ValueError, "from 0 to 65535, not -1"),
        (lambda: Level(board=[[1, 2], [1, 2]], game="bubble"), ValueError, "one cell short"),
        (lambda: Level(board=np.broadcast_to(1, (60000, 60000))), ValueError, "past the limit"),
        (lambda: Level(layout=[np.broadcast_to(0, 5000)] * 5000), ValueError, "past the limit"),
        (lambda: Level(board=np.ma.masked_equal([[1, 2]], 2)), ValueError, "masked"),
        (lambda: Level(jelly=[np.ma.masked_equal([1, 2], 2)]), ValueError, "masked"),
        (lambda: Level(layout=". X .\n. . ."), ValueError, "# alphabet: X"),
        (lambda: Level(board="1 1 # 2\n3 4 # 1"), ValueError, "a comment or cells"),
        (lambda: Level(board=[[1, 2]], rows=5), ValueError, "^rows: cannot go with a given board"),
        (lambda: play(ROW, "greedy", width=3), ValueError, "^width is not for greedy"),
        (lambda: play(ROW, "beam", iterations=3), ValueError, "^iterations is not for beam"),
        (lambda: play(ROW, lambda game: 0, depth=3), ValueError, "not a policy"),
        (lambda: reduce([[1, 2]]).moves([10]), ValueError, "no variable 10"),
        (lambda: Level.read("absent.toml"), FileNotFoundError, "absent.toml"),
        (lambda: Game(Level(board=[[1, 1, 1]])), ValueError, "run"),
        (lambda: Game("level.toml"), TypeError, "level must be a Level, not str"),
        (lambda: Game(ROW, seed=-1), ValueError, "seed must be from 0"),
        (lambda: Game(ROW).play(((0, 1), (0, 2))), ValueError, "0,1 0,2"),
        (lambda: Game(ROW).play(((0, 1), (2**62, 9))), ValueError, "0,1"),
        (lambda: Game(ROW).play((0, 1)), ValueError, "no move of this game"),
        (lambda: Game(ROW).play([]), ValueError, "pairs of numbers"),
        (lambda: Game(ROW).act(1), ValueError, "action 1 is not legal"),
        (lambda: Game(ROW).act(8), ValueError, "action must be from 0 to 7"),
        (lambda: Game(ROW).act(0.0), TypeError, "action must be an integer"),
        (lambda: Game(ROW).search("best"), ValueError, "algorithm must be one of exact, "),
        (lambda: Game(ROW).search(width=3), ValueError, "^width needs algorithm beam"),
        (lambda: Game(ROW).search(time_limit="1s"), TypeError, "time_limit must be seconds"),
        (lambda: Game(Level(game="drag")).legal_moves(), ValueError, "too many paths"),
        (lambda: Game(Level(colours=300)).observation(), ValueError, "colours up to 255"),
        (lambda: match3_lab.Match3VectorEnv(10**9), ValueError, "num_envs must be from 1 to"),
        (lambda: play(ROW, "best"), ValueError, "not a player"),
        (lambda: play(ROW, lambda game: 1), ValueError, "after 0 moves of game 0: action 1"),
        (lambda: reduce([[1, 0]]), ValueError, "0"),
        (lambda: reduce([1, 2]), TypeError, "each clause must be a list"),
        (lambda: reduce([[1, 2]], max_cells=9), ValueError, "max_cells"),
    ],
)
def test_bad_input_names_its_cause_in_pythons_terms(call, error, cause):
    with pytest.raises(error, match=cause) as raised:
        call()
    assert "--" not in str(raised.value)
