//! Each built-in player's choices in every game, judged on the reference.

use std::collections::BTreeSet;

use match3_lab::board::Move;
use match3_lab::engine::ReferenceGame;
use match3_lab::game::Game;
use match3_lab::play::{self, Player};
use match3_lab::rules::Variant;
use match3_lab::{Limits, Seed};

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
                let mut depths = [depth, depth, depth, 1].into_iter();
                follow(&game, player, seed, |position, step| {
                    let depth = depths.next().unwrap();
                    *misses += usize::from(
                        best_after(position, step, depth) < best_within(position, depth),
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
