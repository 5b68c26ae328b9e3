//! Many games of random swaps with uniform refill, from boards that are given.

use super::games::play_out;
use super::lanes;
use super::outcome::Outcome;
use super::player::Player;
use crate::board::Board;
use crate::engine::{Game, Session};
use crate::kernels::Simulator;
use crate::kernels::packed::{self, GamesRequest, LanePolicy};
use crate::rules::{Deal, Effect, GameState, Level, Rules, Score, Spawner};
use crate::{Error, Limits, Result, Seed, reference};

/// The rules of a random game: any legal swap with equal chance, and uniform refill.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RandomPlay {
    /// New candies have the colours from 1 to this.
    pub colours: u16,
    /// A game ends after this many swaps.
    pub max_swaps: u64,
    /// A game ends if a run still stands this many rounds after a swap.
    pub max_rounds: u64,
}

/// Plays a game from each board with the seed beside it, on the calling thread.
///
/// The boards must be at rest and of one size. Up to 16x16 and 15 colours they are played a vector
/// at a time. Each result depends only on its own board and seed, and equals
/// [`RandomPlay::on_reference`].
pub fn random_games(boards: &[Board], seeds: &[Seed], play: RandomPlay) -> Result<Vec<Outcome>> {
    let (rules, limits) = (play.rules()?, Limits::none());
    if boards.len() != seeds.len() {
        return Err(Error::input(format!("{} boards have {} seeds", boards.len(), seeds.len())));
    }
    let Some(first) = boards.first() else { return Ok(Vec::new()) };
    let (layout, mut colours) = (Board::empty(first.rows(), first.columns())?, play.colours);
    let at = |index: usize| move |error: Error| error.at(format_args!("board {index}"));
    for (index, board) in boards.iter().enumerate() {
        board.require_plain().map_err(at(index))?;
        if (board.rows(), board.columns()) != (first.rows(), first.columns()) {
            return Err(Error::input(format!("board {index} differs in size from board 0")));
        }
        colours = board.numbers().iter().copied().fold(colours, u16::max);
    }
    // Between them, the boards are like random ones of that many colours.
    let level = Level::new(Deal { layout, colours, min_swaps: 0, by_rows: false }, rules.clone());
    if !packed::suits(&level) {
        let one = |(board, &seed): (&Board, _)| {
            Simulator::new(board)?;
            let game = Game::of_valid(Level::new(board.clone(), rules.clone()))?;
            let mut session = Session::new(game, seed, limits)?;
            session.set_moves_left(Some(play.max_swaps));
            play_out(session, &Player::Random, limits, &mut |_| Ok(()))
        };
        return boards.iter().zip(seeds).map(one).collect();
    }
    let (kernel, policy) = (packed::level_kernel(&level, false), LanePolicy::Any);
    let start = &|index: usize| {
        let random = Some(seeds[index].for_candies().rng().state());
        let packed = kernel.pack(&boards[index], &GameState { random, ..GameState::default() });
        if !kernel.is_at_rest(&packed) {
            // The simulator's refusal names the cell.
            Simulator::new(&boards[index]).map_err(at(index))?;
        }
        Ok(packed)
    };
    let request =
        GamesRequest { seeds, policy, max_swaps: play.max_swaps, start, watch: None, limits };
    let games = kernel.games(request)?.into_iter();
    Ok(games
        .map(|totals| {
            lanes::outcome(totals.expect("only a watchdog or a combo is declined"), policy)
        })
        .collect())
}

impl RandomPlay {
    /// Plays one game on the [`Reference`](crate::sim::Reference) simulator.
    pub fn on_reference(self, board: &Board, seed: Seed) -> Result<Outcome> {
        self.rules()?;
        Simulator::new(board)?;
        let (mut outcome, most) = (Outcome::UNPLAYED, [self.max_swaps, self.max_rounds]);
        let ending = reference::random_game(board, seed, self.colours, most, |cascade| {
            outcome.add(&Effect { cascade, score: Score(cascade.chains), ..Effect::default() })
        })?;
        Ok(Outcome { ending, ..outcome })
    }

    fn rules(self) -> Result<Rules> {
        let Self { colours, max_rounds, .. } = self;
        if colours == 0 || max_rounds == 0 {
            return Err(Error::input(
                "refill needs at least one colour, and at least one round a swap",
            ));
        }
        Ok(Rules { spawner: Spawner::Uniform { colours }, max_rounds, ..Rules::default() })
    }
}
