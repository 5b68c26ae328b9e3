//! The kernel for a level's rules, beside the reference and the grid engine.

use match3_lab::board::Move;
use match3_lab::engine::{Gain, Session};
use match3_lab::game::Game;
use match3_lab::play::{self, Outcome, Player, Ply};
use match3_lab::rules::{Effect, Level, Variant};
use match3_lab::search::{Algorithm, Query};
use match3_lab::{Limits, Result, Seed};

use crate::conformance::random_level;
use crate::sessions;

/// The same game on the kernel, if that takes the level, and on the grid engine.
fn on_both(level: &Level, seed: Seed) -> Option<[Session; 2]> {
    let mut sessions = sessions::on_every_engine(level, seed).ok()?;
    sessions.retain(|session| ["grid", "planes"].contains(&session.game().engine()));
    sessions.try_into().ok()
}

fn random_levels(seed: Seed) -> impl Iterator<Item = Level> {
    let mut rng = seed.rng();
    let levels = std::iter::repeat_with(move || random_level(Variant::Swap, &mut rng)).flatten();
    levels
        .filter(move |level| on_both(level, seed).is_some_and(|[_, grid]| grid.ending().is_none()))
}

/// Checks that the games of `player` are the same in lanes as one by one, on the grid if that takes
/// the level, and gives their moves.
pub fn agreed_games(level: &Level, player: Player, seeds: &[Seed]) -> Vec<Vec<(Move, Effect)>> {
    let (game, limits) = (Game::new(level.clone()).unwrap(), Limits::default());
    let grid = Game::on_every_engine(level).unwrap().pop().unwrap();
    let parts = |ply: &Ply| (ply.index, ply.choices, (ply.step.clone(), ply.effect));
    let (mut in_lanes, mut on_grid) = (vec![Vec::new(); seeds.len()], Vec::new());
    let watched = play::watch_games(&game, player, seeds, &limits, |number, ply| {
        in_lanes[number].push(parts(ply))
    });
    let one = |&seed| play::one_game(&grid, player, seed, &limits, |ply| on_grid.push(parts(ply)));
    let expected: Result<Vec<Outcome>> = seeds.iter().map(one).collect();
    assert_eq!(watched, expected, "{player} {seeds:?} {level:?}");
    assert_eq!(play::many_games(&game, player, seeds, &limits), expected, "{player} {level:?}");
    assert!(expected.is_err() || in_lanes.concat() == on_grid, "{player} {seeds:?} {level:?}");
    in_lanes.into_iter().map(|plies| plies.into_iter().map(|ply| ply.2).collect()).collect()
}

#[test]
fn games_in_lanes_match_the_reference_on_kernels() {
    let (mut rng, mut replayed) = (Seed(1).rng(), 0);
    let players = [Player::Random, Player::Greedy, Player::Highest, Player::Random, Player::Lowest];
    for (level, player) in random_levels(Seed(2)).take(200).zip(players.into_iter().cycle()) {
        let seeds: Vec<_> = (0..[1, 3, 11][rng.below(3)]).map(|_| rng.seed()).collect();
        let level = level.with_swaps(8);
        for (&seed, moves) in seeds.iter().zip(agreed_games(&level, player, &seeds)) {
            let Some([_, grid]) = on_both(&level, seed) else { continue };
            let mut reference = grid.reference().unwrap();
            // The reference has no watchdog.
            for (step, effect) in moves.iter().take_while(|(_, effect)| !effect.rescued) {
                assert_eq!(reference.play(step, &mut || Ok(())), Ok(*effect), "{seed} {level:?}");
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
fn searches_find_what_they_find_on_the_grid() {
    let mut searched = 0;
    for level in random_levels(Seed(3)).take(60) {
        agreed_games(
            &level.clone().with_swaps(2),
            Player::Tree { iterations: 12, depth: 2 },
            &[Seed(3)],
        );
        let both = on_both(&level, Seed(3)).unwrap();
        if both[0].moves().len() <= 12 {
            let gain = if level.goal.is_some() { Gain::Progress } else { Gain::Score };
            let (query, limits) = (Query::default().max_moves(3).counting(), Limits::default());
            let [planes, grid] = both.map(|session| {
                let best =
                    sessions::solve_within(&session, gain, &query, Algorithm::Exact, &limits);
                best.map(|best| (best.score, best.optimal_count))
            });
            assert_eq!(planes, grid, "{level:?}");
            searched += 1;
        }
    }
    assert!(searched > 20);
}
