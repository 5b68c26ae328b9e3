//! The kernel for a level's rules, beside the reference and the grid engine.

use match3_lab::board::Move;
use match3_lab::engine::{Gain, Session};
use match3_lab::game::Game;
use match3_lab::play::{self, Outcome, Player};
use match3_lab::rules::{Effect, Level, Variant};
use match3_lab::search::{Algorithm, Query};
use match3_lab::{Limits, Result, Seed};

use crate::conformance::random_level;

/// The same game on the grid engine and on the kernel, if that takes the level.
fn on_both(level: &Level, seed: Seed) -> Option<[Session; 2]> {
    let mut sessions = Session::on_every_engine(level, seed).ok()?;
    sessions.retain(|session| ["grid", "planes"].contains(&session.engine()));
    sessions.try_into().ok()
}

fn random_levels(seed: Seed) -> impl Iterator<Item = Level> {
    let mut rng = seed.rng();
    let levels = std::iter::repeat_with(move || random_level(Variant::Swap, &mut rng)).flatten();
    levels
        .filter(move |level| on_both(level, seed).is_some_and(|[grid, _]| grid.ending().is_none()))
}

/// Checks that the games of `player` are the same however they are played, and gives their moves.
fn agreed_games(level: &Level, player: Player, seeds: &[Seed]) -> Vec<Vec<(Move, Effect)>> {
    let (game, limits) = (Game::new(level.clone()).unwrap(), Limits::default());
    let (mut moves, mut on_grid) = (vec![Vec::new(); seeds.len()], Vec::new());
    let mut turns = vec![Vec::new(); seeds.len()];
    let watched = play::watch_games(&game, player, seeds, &limits, |number, ply| {
        let Effect { cascade, score, progress, rescued, .. } = ply.effect;
        turns[number].push((
            ply.index,
            ply.choices,
            ply.step.clone(),
            cascade,
            score,
            progress,
            rescued,
        ));
        moves[number].push((ply.step.clone(), ply.effect));
    });
    let one_by_one = seeds.iter().map(|&seed| {
        play::one_game(
            &game,
            player,
            seed,
            &limits,
            |&play::Step { index, choices, turn, .. }| {
                on_grid.push((
                    index,
                    choices,
                    turn.swap.into(),
                    turn.cascade,
                    turn.score,
                    turn.progress,
                    turn.rescued,
                ));
            },
        )
    });
    let expected: Result<Vec<Outcome>> = one_by_one.collect();
    assert_eq!(watched, expected, "{player} {seeds:?} {level:?}");
    assert_eq!(play::many_games(&game, player, seeds, &limits), expected, "{player} {level:?}");
    assert!(expected.is_err() || turns.concat() == on_grid, "{player} {seeds:?} {level:?}");
    moves
}

#[test]
fn games_in_lanes_match_the_reference_on_kernels() {
    let (mut rng, mut replayed) = (Seed(1).rng(), 0);
    let players = [Player::Random, Player::Greedy, Player::Highest, Player::Random, Player::Lowest];
    for (level, player) in random_levels(Seed(2)).take(200).zip(players.into_iter().cycle()) {
        let seeds: Vec<_> = (0..[1, 3, 11][rng.below(3)]).map(|_| rng.seed()).collect();
        let level = level.with_swaps(8);
        for (&seed, moves) in seeds.iter().zip(agreed_games(&level, player, &seeds)) {
            let Some([grid, _]) = on_both(&level, seed) else { continue };
            let mut twin = grid.twin().unwrap();
            // The reference has no watchdog.
            for (step, effect) in moves.iter().take_while(|(_, effect)| !effect.rescued) {
                assert_eq!(twin.play(step, &mut || Ok(())), Ok(*effect), "{seed} {level:?}");
                replayed += 1;
            }
        }
    }
    assert!(replayed > 3000, "{replayed}");
}

#[test]
fn long_games_under_each_remedy_match_the_reference_on_kernels_by_way_of_the_grid() {
    let seeds: Vec<_> = (0..50).map(Seed).collect();
    for rules in [
        "colours = 5\nrefill = 'uniform'\nwatchdog = 'shuffle'\nspecials = true",
        "colours = 5\nrefill = 'throttled'\nwatchdog = 'bias'\nscoring = 'combo'",
        "weights = [3, 0, 1, 1, 0.5, 2]\nwatchdog = 'shuffle'\nmin-swaps = 6\ngoal = '40 of colour 6'",
    ] {
        let level = format!("rows = 6\ncolumns = 5\nswaps = 25\n{rules}").parse().unwrap();
        let games = agreed_games(&level, Player::Random, &seeds);
        assert!(games.concat().iter().filter(|(_, effect)| effect.rescued).count() > 10, "{rules}");
    }
}

#[test]
fn a_combo_too_large_for_a_lane_is_scored_or_refused_as_on_the_grid() {
    let rules =
        "rows = 10\ncolumns = 10\ncolours = 3\nrefill = 'uniform'\nscoring = 'combo'\nswaps = 2";
    let level: Level = format!("{rules}\nbase = 1000000000").parse().unwrap();
    let seeds = (0..40).map(|seed| [Seed(seed)]);
    let played = seeds.map(|seeds| agreed_games(&level, Player::Greedy, &seeds)[0].len());
    let finished = played.filter(|&swaps| swaps == 2).count();
    assert!((1..40).contains(&finished), "{finished}");
}

#[test]
fn searches_break_their_ties_as_on_the_grid() {
    let planners = [Player::Beam { width: 3, depth: 2 }, Player::Tree { iterations: 12, depth: 2 }];
    for (number, level) in (0..60).zip(random_levels(Seed(3))) {
        agreed_games(&level.clone().with_swaps(2), planners[number % 2], &[Seed(3)]);
        let sessions = on_both(&level, Seed(3)).unwrap();
        if sessions[0].moves().len() > 12 {
            continue;
        }
        let gain = if level.goal.is_some() { Gain::Progress } else { Gain::Score };
        for algorithm in [Algorithm::Exact, Algorithm::Beam { width: 130 }] {
            let query = Query::default().max_moves(3);
            let [grid, planes] =
                sessions.each_ref().map(|session| session.solve(gain, &query, algorithm));
            assert_eq!(grid, planes, "{level:?}");
        }
    }
}
