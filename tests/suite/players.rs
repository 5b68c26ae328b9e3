//! Each built-in player's choices in every game, judged on the reference.

use std::collections::BTreeSet;
use std::sync::Arc;

use match3_lab::board::Move;
use match3_lab::engine::{ReferenceGame, Reward};
use match3_lab::game::{Ending, Game, Position};
use match3_lab::play::{self, Agent, Outcome, Player};
use match3_lab::rules::{Level, Variant};
use match3_lab::search::{Evaluated, Evaluation, Finding, Request};
use match3_lab::{Limits, Seed};

use crate::folder::Folder;
use crate::sessions;

/// Follows a player's game on the reference, and shows `check` each position with the move made.
fn follow(game: &Game, player: Player, seed: Seed, mut check: impl FnMut(&ReferenceGame, &Move)) {
    let mut reference = sessions::session_of(game, seed).unwrap().reference().unwrap();
    let outcome = play::one_game(game, player, seed, &Limits::default(), |ply| {
        check(&reference, ply.step);
        assert_eq!(reference.play(ply.step, &mut || Ok(())), Ok(ply.effect), "{player}");
    });
    let outcome = outcome.unwrap();
    assert!(outcome.swaps == 4 || reference.ending() == Some(outcome.ending), "{outcome:?}");
}

/// The most that `moves` moves can score, if a line may stop sooner.
fn best_within(reference: &ReferenceGame, moves: usize) -> u64 {
    let steps = if moves == 0 { Vec::new() } else { reference.moves() };
    steps.iter().map(|step| best_after(reference, step, moves)).max().unwrap_or(0)
}

fn best_after(reference: &ReferenceGame, step: &Move, moves: usize) -> u64 {
    let mut after = reference.clone();
    after.play(step, &mut || Ok(())).unwrap().score.0 + best_within(&after, moves - 1)
}

#[test]
fn every_player_plays_every_game_as_its_name_says() {
    for &variant in Variant::ALL {
        // With nothing hidden, and no win to steer for, what a player should choose is known.
        let options = match variant {
            Variant::Collapse => "penalty = false",
            Variant::Drag => "steps = 1",
            Variant::Bubble => "streams = [[1, 2, 3, 1, 2, 3]]\ngoal = '30 points'",
            _ => "",
        };
        let level =
            format!("game = '{variant}'\nrows = 6\ncolumns = 5\ncolours = 3\nswaps = 4\n{options}");
        let game = Game::new(level.parse().unwrap()).unwrap();
        let rows = |step: &Move| step.cells().iter().map(|cell| cell.row).collect::<BTreeSet<_>>();
        let (top, bottom) =
            (|step: &Move| rows(step).pop_first(), |step: &Move| rows(step).pop_last());
        let (mut misses, mut places) = ([0; 3], BTreeSet::new());
        for seed in (0..12).map(Seed) {
            follow(&game, Player::Highest, seed, |position, step| {
                assert_eq!(Some(top(step)), position.moves().iter().map(top).min(), "{variant}");
            });
            follow(&game, Player::Lowest, seed, |position, step| {
                assert_eq!(
                    Some(bottom(step)),
                    position.moves().iter().map(bottom).max(),
                    "{variant}"
                );
            });
            follow(&game, Player::Greedy, seed, |position, step| {
                assert_eq!(best_after(position, step, 1), best_within(position, 1), "{variant}");
            });
            // Bubble's players see only the next two shots, and drag's plan one path at a time.
            let depth = if variant == Variant::Drag { 1 } else { 2 };
            let planners =
                [Player::Beam { width: 9999, depth }, Player::Tree { iterations: 600, depth }];
            for (player, misses) in planners.into_iter().chain([Player::Random]).zip(&mut misses) {
                let mut moves_left = (1..=4).rev();
                follow(&game, player, seed, |position, step| {
                    let left = moves_left.next().unwrap();
                    let depth = depth.min(left);
                    // Where the game goes on, a beam also weighs what it leaves.
                    let is_judged = left == depth || player.name() != "beam";
                    *misses += usize::from(
                        is_judged
                            && best_after(position, step, depth) < best_within(position, depth),
                    );
                    if player == Player::Random {
                        places.insert(position.moves().iter().position(|legal| legal == step));
                    }
                });
            }
        }
        let [beam, tree, random] = misses;
        assert!(beam == 0 && 2 * tree < random && places.len() > 3, "{variant}: {misses:?}");
    }
}

/// Each game's score, or in a game that is played to be won, whether it was.
fn results(rules: &str, player: &str, games: u64) -> Vec<f64> {
    let (game, seeds) = (Game::new(rules.parse().unwrap()).unwrap(), (0..games).map(Seed));
    let (player, seeds): (Agent, Vec<_>) = (player.parse().unwrap(), seeds.collect());
    let outcomes = play::many_games(&game, player, &seeds, &Limits::default()).unwrap();
    let is_to_win = rules.contains("bubble") || rules.contains("goal");
    let result = |game: &Outcome| {
        if is_to_win { (game.ending == Ending::Won).into() } else { game.score.0 as f64 }
    };
    outcomes.iter().map(result).collect()
}

/// The mean of the paired differences, in standard errors.
fn lead(rules: &str, players: [&str; 2], games: u64) -> f64 {
    let [own, other] = players.map(|player| results(rules, player, games));
    let differences = own.iter().zip(&other).map(|(own, other)| own - other);
    let mean = differences.clone().sum::<f64>() / games as f64;
    mean * games as f64 / differences.map(|it| (it - mean).powi(2)).sum::<f64>().sqrt()
}

#[test]
fn with_no_values_the_expert_beats_greedy_in_every_game() {
    for &variant in Variant::ALL {
        let (rules, nodes) = match variant {
            Variant::Bubble => ("swaps = 45", 100),
            Variant::Drag => ("swaps = 2\nrefill = 'uniform'", 1500),
            Variant::Collapse => ("swaps = 15\ncolours = 4\nrefill = 'uniform'", 500),
            _ => ("swaps = 15\nrefill = 'uniform'", 500),
        };
        let rules = format!("game = '{variant}'\n{rules}");
        let lead = lead(&rules, [&format!("expert:nodes={nodes}"), "greedy"], 40);
        assert!(lead > 2.0, "{variant}: {lead}");
    }
}

#[test]
fn a_beam_that_looks_further_or_wider_is_not_worse() {
    for game in ["swap", "hex"] {
        let rules = &format!("game = '{game}'\nrefill = 'uniform'\nswaps = 15");
        assert!(lead(rules, ["beam:depth=1", "greedy"], 200) > 2.0, "{game}");
        assert!(lead(rules, ["beam", "greedy"], 60) > 2.0, "{game}");
        assert!(lead(rules, ["beam:width=100", "beam"], 60) > -2.0, "{game}");
    }
    // Where no move in sight collects anything, to keep many swaps is no way to get new candies.
    let collect = &std::fs::read_to_string("data/levels/collect.toml").unwrap();
    assert!(lead(collect, ["beam:depth=1", "greedy"], 400) > -2.0);
    assert!(lead(collect, ["beam", "greedy"], 200) > 2.0);
}

#[test]
fn a_beam_holds_only_the_positions_that_it_will_use() {
    let large = "--rows 40 --columns 40 --refill uniform --swaps 2 --games 1";
    let rows = Folder::with(&[]).out(&format!("play {large} --player beam --memory-limit 2M"));
    assert!(rows.contains(",out-of-swaps,"));
}

#[test]
fn skill_goes_steadily_from_random_to_the_player_itself() {
    let rules = "refill = 'uniform'\nswaps = 20";
    for player in ["greedy", "beam"] {
        let at = |skill: f64| results(rules, &format!("{player}:skill={skill}"), 100);
        assert_eq!([at(0.0), at(1.0)], ["random", player].map(|it| results(rules, it, 100)));
        let totals = [0.0, 0.25, 0.5, 0.75, 1.0].map(|skill| at(skill).iter().sum::<f64>());
        assert!(totals.is_sorted_by(|a, b| a < b), "{player}: {totals:?}");
    }
}

#[test]
fn a_player_has_one_name_however_it_is_given() {
    let folder = Folder::with(&[]);
    let play = |player: &str| folder.out(&format!("play --swaps 2 --games 2 --player {player}"));
    let rows = play("beam:width=20,depth=6");
    assert_eq!(rows.matches(",\"beam:width=20,depth=6\",").count(), 2);
    for same in ["beam --depth 6 --width 20", "\"BEAM: depth=06, skill=1\" --width 20"] {
        assert_eq!(play(same), rows, "{same}");
    }
    assert_eq!(play("beam:width=10"), play("beam"));
    for (player, cause) in [
        ("beam:", "\"\" is not a setting"),
        ("beam:widht=2", "\"widht\" is not a setting"),
        ("beam:width=0", "width must be a whole number from 1"),
        ("beam:width=2 --width 3", "width is given twice"),
        ("greedy --skill 1.5", "skill must be from 0 to 1"),
        ("greedy:skill=nan", "skill must be from 0 to 1"),
        ("best", "\"best\" is not a player"),
    ] {
        folder.assert_fails(&format!("play --player {player}"), 2, cause);
    }
}

#[test]
fn a_summary_gives_the_interval_the_cost_and_what_a_reader_should_know() {
    let folder = Folder::with(&[]);
    let summary = |player: &str| {
        folder
            .json(&format!("play --refill uniform --swaps 6 --games 10 --player {player} -o rows"))
    };
    let expert = summary("expert --nodes 700");
    let column = |place: usize| -> Vec<f64> {
        let field = |row: &str| row.split(',').nth(place).unwrap().parse().unwrap();
        folder.read("rows").lines().skip(1).map(field).collect()
    };
    let [swaps, scores, nodes] = [5, 6, 13].map(column);
    let mean = scores.iter().sum::<f64>() / 10.0;
    let error = (scores.iter().map(|it| (it - mean).powi(2)).sum::<f64>() / 90.0).sqrt();
    for (end, sign) in [(0, -1.0), (1, 1.0)] {
        let found = expert["mean_score_interval"][end].as_f64().unwrap();
        assert!((found - mean - sign * 2.262_157 * error).abs() < 1e-4, "{expert}");
    }
    let each = nodes.iter().sum::<f64>() / swaps.iter().sum::<f64>();
    assert!((expert["nodes_per_move"].as_f64().unwrap() - each).abs() < 1e-9);
    assert!((600.0..=710.0).contains(&each), "{each}");
    assert!(expert["remark"].as_str().unwrap().contains("no learned values"));
    assert!(summary("clairvoyant")["remark"].as_str().unwrap().contains("saw the candies"));
    assert!(summary("greedy")["remark"].is_null());
}

#[test]
fn hints_and_searches_under_chance_are_the_experts() {
    let folder = Folder::with(&[]);
    folder.out("generate --seed 3 -o board");
    let [hint, other] =
        [1, 2].map(|seed| folder.json(&format!("hint board --refill uniform --seed {seed}")));
    assert_eq!([&hint, &hint], [&other, &folder.json("hint board --refill uniform --nodes 20000")]);

    let search = "search board --refill uniform --swaps 3";
    let report = folder.json(&format!("{search} --nodes 5000 --all-moves"));
    assert_eq!(
        report,
        folder.json(&format!("{search} --nodes 5000 --all-moves --algorithm expert"))
    );
    assert!((5000..5600).contains(&report["nodes"].as_u64().unwrap()), "{report}");
    let values = report["values"].as_array().unwrap();
    assert_eq!(values.len(), folder.json("moves board")["moves"].as_array().unwrap().len());
    assert!(values.iter().all(|value| value["score"].as_f64() >= Some(3.0)), "{report}");

    // On a last move, enough samples outweigh any plan.
    for seed in 0..12 {
        let last = format!("search --level collect.toml --swaps 1 --all-moves --seed {seed}");
        let report = folder.json(&last);
        let scores =
            report["values"].as_array().unwrap().iter().filter_map(|it| it["score"].as_f64());
        assert!(report["score"].as_f64().unwrap() > 0.93 * scores.fold(0.0, f64::max), "{report}");
    }

    let timed = folder.json(&format!("{search} --budget 60s --nodes 3000"));
    let again = folder.json(&format!("{search} --nodes {}", timed["settings"]["nodes"]));
    assert_eq!([&timed["moves"], &timed["score"]], [&again["moves"], &again["score"]]);
    folder.assert_fails("search board --swaps 3 --values none", 2, "in a game of chance");
}

#[test]
fn an_expert_that_has_no_time_to_try_a_move_still_names_a_legal_one() {
    let session = sessions::start("refill = 'uniform'\nswaps = 3", 1);
    let limits = Limits::default().with_interrupt(Arc::new(true.into()));
    let report = session.search(&Request::default(), &limits).unwrap();
    let Finding::NextMove(next) = report.finding else { panic!("{report:?}") };
    assert!(next.stop.is_some() && next.playouts == 0);
    assert!(session.moves().contains(&next.step.unwrap()));
}

#[test]
fn games_that_share_their_moves_across_limits_are_those_played_one_by_one() {
    let (allowed, limits) = ([1, 2, 3, 5, 6, 7, 10, 4], Limits::default());
    let players = [
        "random",
        "lowest",
        "greedy:skill=0.7",
        "beam",
        "beam:depth=1",
        "tree:iterations=9",
        "expert:nodes=30",
        "clairvoyant:depth=2",
    ];
    for rules in [
        "rows = 6\ncolumns = 6\ncolours = 4\nrefill = 'uniform'\ngoal = ['25 of colour 1', '9 points']",
        "game = 'collapse'\nrows = 4\ncolumns = 6\ncolours = 3",
        "game = 'drag'\nrefill = 'uniform'\nsteps = 2\nrows = 3\ncolumns = 4\ncolours = 3",
        "game = 'bubble'\ncolours = 3\nrows = 6\ncolumns = 5",
    ] {
        let level: Level = rules.parse().unwrap();
        for (player, seed) in players.iter().cycle().zip((0..24).map(Seed)) {
            let player: play::Agent = player.parse().unwrap();
            let alone = allowed.map(|swaps| {
                let game = Game::new(level.clone().with_swaps(swaps)).unwrap();
                play::one_game(&game, &player, seed, &limits, |_| {}).unwrap()
            });
            let game = Game::new(level.clone().with_swaps(2)).unwrap();
            let shared = play::at_each_limit(&game, &player, seed, &allowed, &limits).unwrap();
            assert_eq!(shared, alone, "{player} at {seed} in {rules}");
        }
    }
}

/// Pays for, or charges for, each candy that the goal still needs.
struct Needs(f64);

impl Evaluation<Game> for Needs {
    fn evaluate(&self, _: &Game, position: &Position) -> f64 {
        self.0 * position.needed().unwrap() as f64
    }

    fn reward(&self) -> Option<Reward> {
        Some(Reward::Progress)
    }
}

#[test]
fn each_planner_follows_a_value_function() {
    let level = "refill = 'uniform'\nswaps = 12\ngoal = '99 of colour 1'".parse().unwrap();
    let (game, seeds) = (Game::new(level).unwrap(), Vec::from_iter((0..8).map(Seed)));
    for player in ["beam", "tree:iterations=50", "expert:nodes=200"] {
        let [eager, shy] = [-100.0, 100.0].map(|weight| {
            let (game, player) =
                (Evaluated::new(game.clone(), Needs(weight)), player.parse::<Player>());
            let outcomes = play::many_games(&game, player.unwrap(), &seeds, &Limits::default());
            outcomes.unwrap().iter().map(|outcome| outcome.progress).sum::<u64>()
        });
        assert!(5 * eager > 6 * shy, "{player}: {eager} {shy}");
    }
}
