//! Playing a list of swaps for a picture, on the engine that suits the rules.

use crate::board::{Board, Cell, Swap};
use crate::game::{Game, Position};
use crate::rules::{Level, Round, Start};
use crate::sim::Simulator;
use crate::{Error, Result, Seed};

/// Something that happens in a game.
pub(crate) enum Event<'a> {
    /// A swap that turns out to be legal.
    Swap(Swap),
    /// Under the bare rule `after` is left out: it follows from `crushed`, and may be huge.
    Round { round: Round, crushed: &'a [Cell], after: Option<Board> },
    /// The board after the watchdog has stepped in.
    Shuffle(Board),
}

pub(crate) enum Playback {
    Bare(Simulator),
    Full(Box<Game>, Position),
}

impl Playback {
    pub fn start(level: Level, seed: Seed) -> Result<Self> {
        let is_bare = level.is_bare();
        if let (true, Start::Board(board)) = (is_bare, &level.start) {
            return Simulator::new(board).map(Self::Bare);
        }
        let game = Game::new(level)?;
        let position = game.start(seed)?;
        if is_bare {
            return Simulator::new(&position.board()).map(Self::Bare);
        }
        Ok(Self::Full(Box::new(game), position))
    }

    pub fn is_bare(&self) -> bool {
        matches!(self, Self::Bare(_))
    }

    pub fn board(&self) -> Board {
        match self {
            Self::Bare(simulator) => simulator.board(),
            Self::Full(_, position) => position.board(),
        }
    }

    /// Plays `swaps` and reports all that happens. An error names the swap.
    pub fn play(
        &mut self,
        swaps: &[Swap],
        mut watch: impl FnMut(Event) -> Result<()>,
    ) -> Result<()> {
        (1..).zip(swaps).try_for_each(|(number, &swap)| {
            self.play_one(swap, &mut watch)
                .map_err(|error: Error| error.at(format!("swap {number}")))
        })
    }

    fn play_one(&mut self, swap: Swap, watch: &mut impl FnMut(Event) -> Result<()>) -> Result<()> {
        let (mut unreported, mut watched) = (Some(swap), Ok(()));
        let mut report = |round, crushed: &[Cell], after| {
            let events = unreported.take().map(Event::Swap).into_iter();
            if watched.is_ok() {
                watched = events
                    .chain([Event::Round { round, crushed, after }])
                    .try_for_each(&mut *watch);
            }
        };
        let rescued = match self {
            Self::Bare(simulator) => {
                simulator.play_watched(swap, |_, round, crushed| report(round, crushed, None))?;
                false
            }
            Self::Full(game, position) => {
                let turn = game.play_watched(position, swap, |after, round, crushed| {
                    report(round, crushed, Some(after.board()));
                })?;
                turn.rescued
            }
        };
        watched?;
        if rescued { watch(Event::Shuffle(self.board())) } else { Ok(()) }
    }
}
