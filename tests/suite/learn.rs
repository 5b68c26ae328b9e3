//! `match3 train`, its files, and the expert that plays by them.

use std::process::Command;

use match3_lab::board::{Board, Colour, Move};
use match3_lab::engine::{Observation, Playable};
use match3_lab::game::Game;
use match3_lab::learn::{self, Values};
use match3_lab::play::{self, Agent, Decision, Player, Policy};
use match3_lab::rules::{Level, Variant};
use match3_lab::search::Game as _;
use match3_lab::{Limits, Result, Seed};
use serde_json::{Value, json};

use crate::folder::{Folder, words};
use crate::sessions;

const SMALL: &str = "--rows 5 --columns 5 --colours 4 --refill uniform --swaps 8";

fn game(text: &str) -> Game {
    Game::new(text.parse().unwrap()).unwrap()
}

fn trained(game: &Game, moves: u64) -> Values {
    learn::train(game, moves, Seed(1), &Limits::default()).unwrap().values
}

#[test]
fn a_seed_gives_one_file_on_any_threads_and_instruction_set() {
    let folder = Folder::with(&[]);
    for rules in [SMALL, "--level 10-everything.toml", "--level 13-short-fuse.toml"] {
        let file = |simd: &str, flags: &str| {
            let line = format!("train {rules} --moves 2100 -o values {flags}");
            let mut command = Command::new(env!("CARGO_BIN_EXE_match3"));
            command.current_dir(folder.path("")).env("MATCH3_SIMD", simd).args(words(&line));
            assert!(command.output().unwrap().status.success());
            serde_json::from_str::<Value>(&folder.read("values")).unwrap()
        };
        let first = file("avx512", "--threads 1");
        assert!(first == file("portable", "--threads 3") && first == file("avx2", "--threads 2"));
        assert!(first["weights"] != file("avx512", "--seed 1")["weights"]);
    }
}

#[test]
fn values_improve_on_the_play_that_they_began_with() {
    let folder = Folder::with(&[]);
    for (rules, figure, factor) in
        [(SMALL, "mean_score", 1.08), ("--level 06-chocolate.toml", "win_rate", 1.15)]
    {
        let report = folder.json(&format!("train {rules} --moves 30000 -o values"));
        let curve = report["curve"].as_array().unwrap();
        assert_eq!((curve.len(), &curve[9]["moves"]), (10, &json!(30_000)));
        let [greedy, expert] = ["greedy", "expert:values=values,nodes=1"].map(|player| {
            let summary = folder.json(&format!("play {rules} --games 1000 --player {player}"));
            summary[figure].as_f64().unwrap()
        });
        assert!(expert > factor * greedy, "{rules}: {expert} against {greedy}");
    }
}

#[test]
fn every_game_can_be_learned_and_played_by_its_values() {
    for &variant in Variant::ALL {
        let refill = if variant.takes("refill") { "refill = 'uniform'" } else { "" };
        for rules in [refill, "", "goal = '20 points'"] {
            let game = game(&format!("game = '{variant}'\nswaps = 4\n{rules}"));
            let expert = Agent::expert(trained(&game, 100), 500);
            let outcome = play::one_game(&game, expert, Seed(3), &Limits::default(), |_| {});
            assert!(outcome.unwrap().nodes > 0, "{variant}");
        }
    }
}

#[test]
fn values_are_refused_under_rules_that_they_do_not_fit() {
    let folder = Folder::with(&[]);
    folder.out(&format!("train {SMALL} --moves 100 -o small"));
    let sized = |rest: &str| format!("--rows 5 --columns 5 --colours 4 --swaps 8 {rest}");
    for (rules, cause) in [
        (
            sized("--refill uniform --game hex"),
            "with game \"swap\", and this game has game \"hex\"",
        ),
        (sized("--refill uniform --specials"), "this game has specials \"true\""),
        (sized("--refill uniform --scoring candies"), "with the default scoring"),
        (sized("--refill uniform --goal \"9 points\""), "goal \"9 points\""),
        (sized("--refill throttled"), "refill \"throttled\""),
        (SMALL.replace("--colours 4", "--colours 5"), "colours \"5\""),
        (SMALL.replace("--rows 5", "--rows 6"), "a board of 5x5, and this game has a board of 6x5"),
    ] {
        folder.assert_fails(&format!("play {rules} --player expert --values small"), 2, cause);
    }
    folder.out(&format!("play {} --player expert --values small", SMALL.replace('8', "3")));
    let overwrite = format!("play {SMALL} --player expert --values small -o small");
    assert_eq!(folder.run(&overwrite).status, 2);

    // A game in progress has other parts than its level began with.
    let level = "--level 06-chocolate.toml";
    folder.out(&format!("train {level} --moves 100 -o level"));
    folder.write("first", &folder.out(&format!("search {level} --nodes 200 --values level")));
    folder.out(&format!("replay {level} first -o saved"));
    assert!(folder.json("hint saved --values level")["best"].is_object());
    for command in ["hint saved", "search saved"] {
        folder.assert_fails(&format!("{command} --values small"), 2, "small: the values were");
    }
    // A ceiling that has come down shows as holes.
    let bubble = "--game bubble --ceiling 1 --swaps 9";
    folder.out(&format!("train {bubble} --moves 100 -o bubble"));
    folder.out(&format!("play {bubble} --player greedy --games 1 --per-swap shots"));
    let shots: Vec<_> = folder.read("shots").lines().take(3).map(String::from).collect();
    folder.write("shots", &(shots.join("\n") + "\n"));
    folder.write("bubble.toml", "game = 'bubble'\nceiling = 1\nswaps = 9");
    folder.out("replay --level bubble.toml --game-number 0 shots -o lowered");
    assert!(folder.json("hint lowered --values bubble")["best"].is_object());

    let moved = folder.read("06-chocolate.toml").replace(". . . % % . . .", "% . . . . . . %");
    folder.write("moved.toml", &moved);
    folder.assert_fails(
        "play --level moved.toml --player expert:values=level",
        2,
        "another layout",
    );
}

#[test]
fn a_damaged_or_foreign_file_is_refused() {
    let folder = Folder::with(&[]);
    folder.out(&format!("train {SMALL} --moves 100 -o whole"));
    let text = folder.read("whole");
    let with = |key: &str, value: Value| {
        let mut file: Value = serde_json::from_str(&text).unwrap();
        *file.pointer_mut(key).unwrap() = value;
        file.to_string()
    };
    for (damaged, cause) in [
        (text[..text.len() / 2].into(), "not a whole file of values"),
        (folder.read("collect.toml"), "not a whole file of values"),
        (with("/format", json!(2)), "format 2, and this release reads only format 1"),
        (with("/shape/rows", json!(6)), "the weights are damaged"),
        (with("/shape/rows", json!(u64::MAX)), "out of range"),
        (with("/offsets", json!([])), "out of range"),
        (with("/weights", json!("AAAA")), "the weights are damaged"),
    ] {
        folder.write("damaged", &damaged);
        folder.assert_fails(&format!("play {SMALL} --player expert --values damaged"), 2, cause);
    }
}

#[test]
fn training_that_cannot_be_done_fails_at_once_and_a_stopped_one_is_saved() {
    let folder = Folder::with(&[("dead", "1 2\n3 4\n")]);
    for (flags, cause) in [
        ("dead -o values", "no move is legal"),
        ("--rows 65 --columns 64 -o values", "at most 4096 cells"),
        ("--moves 999999999 -o missing/values", "missing"),
    ] {
        folder.assert_fails(&format!("train {flags}"), 2, cause);
    }
    folder.assert_fails("train --rows 64 --columns 64 --memory-limit 8M -o values", 3, "memory");
    assert!(!folder.path("values").exists());
    folder.assert_fails(
        &format!("train {SMALL} --moves 999999999 --time-limit 1s -o values"),
        3,
        "saved after",
    );
    assert!(Values::read(folder.path("values")).unwrap().moves() > 0);
}

/// If this fails, stored values no longer mean what they did: raise the format, and migrate.
#[test]
fn stored_values_choose_the_moves_that_they_always_did() {
    let data = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/values");
    let folder = Folder::with(&[]);
    for (name, mean_score) in [("score", 36.7), ("win", 9.19)] {
        let flags = format!("--level \"{data}/{name}.toml\" --values \"{data}/{name}.json\"");
        let summary = folder.json(&format!("play {flags} --player expert --nodes 1"));
        assert_eq!(summary["mean_score"], mean_score, "{name}");
    }
}

/// A player that has the same random numbers in every game.
struct Seeded(Agent);

impl Policy for Seeded {
    fn choose(&self, decision: &mut Decision) -> Result<Move> {
        *decision.rng() = Seed(7).rng();
        self.0.choose(decision)
    }
}

fn moves_of(game: &Game, agent: &Agent, seed: Seed) -> Vec<Move> {
    let (mut moves, player) = (Vec::new(), Seeded(agent.clone()));
    play::one_game(game, player, seed, &Limits::default(), |ply| moves.push(ply.step.clone()))
        .unwrap();
    moves
}

#[test]
fn no_fair_choice_depends_on_the_candies_to_come() {
    let layout = "layout = '''\n. . . . . .\n. . . . . .\n. . . . . .\n. . . . . .\n. . % % . .'''";
    for rules in [
        "rows = 6\ncolumns = 6\nrefill = 'uniform'",
        "rows = 6\ncolumns = 6\nrefill = 'throttled'\nwatchdog = 'shuffle'\nmin-swaps = 1",
        &format!("{layout}\nrefill = 'uniform'\ngravity = 'around'\ngoal = '40 of colour 1'"),
    ] {
        let text = format!("colours = 4\nswaps = 5\n{rules}");
        let mut agents: Vec<Agent> = Player::ALL.iter().map(|&player| player.into()).collect();
        agents.push(Agent::expert(trained(&game(&text), 2000), 1500));
        for agent in agents {
            let changes = (0..5).filter(|&seed| {
                let mut level: Level = text.parse().unwrap();
                level.start = sessions::start(&text, seed).board().into();
                let game = Game::new(level).unwrap();
                let [one, other] = [100, 200].map(|future| moves_of(&game, &agent, Seed(future)));
                assert_ne!(one, other, "{agent}, seed {seed}");
                one[0] != other[0]
            });
            assert_eq!(changes.count() > 0, agent.to_string() == "clairvoyant", "{agent}");
        }
    }
}

#[test]
fn neither_a_fair_choice_nor_training_depends_on_the_streams() {
    let with_streams = |board: &Board, seed: Seed| {
        let mut rng = seed.rng();
        let streams: Vec<Vec<_>> =
            (0..6).map(|_| (0..30).map(|_| 1 + rng.below(4)).collect()).collect();
        game(&format!("board = '''\n{board}'''\nswaps = 3\nstreams = {streams:?}"))
    };
    let mut seen_by_clairvoyant = 0;
    for seed in 0..6 {
        let board = sessions::start("rows = 6\ncolumns = 6\ncolours = 4", seed).board();
        let [one, other] = [100, 200].map(|future| {
            let game = with_streams(&board, Seed(seed).child(future));
            let (values, file) = (trained(&game, 500), tempfile::NamedTempFile::new().unwrap());
            values.write(file.path()).unwrap();
            let agents =
                Player::ALL.iter().map(|&it| it.into()).chain([Agent::expert(values, 1500)]);
            let first = |agent: Agent| (moves_of(&game, &agent, Seed(1)).remove(0), agent.player());
            (agents.map(first).collect::<Vec<_>>(), std::fs::read(file.path()).unwrap())
        });
        assert!(one.1 == other.1);
        for (one, other) in one.0.iter().zip(&other.0).filter(|(one, other)| one != other) {
            assert_eq!(one.1.name(), "clairvoyant", "{one:?} {other:?}");
            seen_by_clairvoyant += 1;
        }
    }
    assert!(seen_by_clairvoyant > 0);
}

#[test]
fn every_engine_shows_what_its_board_has() {
    let limits = &Limits::default();
    let levels =
        ["02-jelly-patch", "06-chocolate", "10-everything", "13-short-fuse", "14-vault", "jewels"];
    let games = Variant::ALL.iter().map(|game| format!("tests/data/games/{game}.toml"));
    for name in games.chain(levels.map(|name| format!("data/levels/{name}.toml"))) {
        let level = Level::read(name.as_ref()).unwrap();
        for mut session in sessions::on_every_engine(&level, Seed(1)).unwrap() {
            session.set_moves_left(Some(15));
            while let Some(step) = session.moves().pop() {
                let (game, mut seen) = (session.game(), Observation::default());
                game.observe(session.position(), &mut seen);
                let jelly = session.jelly().map(|rows| rows.concat());
                assert!(jelly.is_none_or(|jelly| jelly == seen.jelly), "{name}");
                let hidden = game.imagine(session.position(), Seed(9));
                let (afterstate, _) = game.afterstate(session.position(), &step, limits).unwrap();
                game.observe(&game.afterstate(&hidden, &step, limits).unwrap().0, &mut seen);
                let board = game.board(&afterstate);
                for (place, tile) in board.cells().map(|cell| board.get(cell)).enumerate() {
                    let contents = seen.contents.get(place).copied().unwrap_or(0);
                    let shown = (seen.colours[place].into(), seen.tiles[place], contents);
                    assert_eq!(
                        shown,
                        (tile.colour().map_or(0, Colour::number), tile.code(), tile.contents()),
                        "{name}"
                    );
                }
                session.play(&step).unwrap();
            }
        }
    }
}
