//! A list of swaps, played as a series of events for a picture.

use crate::Result;
use crate::board::{Board, Cell, Swap};
use crate::game::Runner;
use crate::rules::Round;

/// Something that happens in a game.
pub(super) enum Event<'a> {
    /// A swap that turns out to be legal.
    Swap(Swap),
    /// Under the bare rule `after` is left out: it follows from `crushed`, and may be huge.
    Round { round: Round, crushed: &'a [Cell], after: Option<Board> },
    /// The board after the watchdog has stepped in.
    Shuffle(Board),
}

/// Plays `swaps` and reports all that happens. An error names the swap.
pub(super) fn play(
    runner: &mut Runner,
    swaps: &[Swap],
    mut watch: impl FnMut(Event) -> Result<()>,
) -> Result<()> {
    (1..).zip(swaps).try_for_each(|(number, &swap)| {
        play_one(runner, swap, &mut watch).map_err(|error| error.at(format!("swap {number}")))
    })
}

fn play_one(
    runner: &mut Runner,
    swap: Swap,
    watch: &mut impl FnMut(Event) -> Result<()>,
) -> Result<()> {
    let (mut unreported, mut watched) = (Some(swap), Ok(()));
    let mut shown = (!runner.is_bare()).then(|| runner.board());
    let (_, rescued) = runner.play(swap, |round, crushed, snapshot| {
        shown.iter_mut().for_each(snapshot);
        let events = unreported.take().map(Event::Swap).into_iter();
        if watched.is_ok() {
            let round = Event::Round { round, crushed, after: shown.clone() };
            watched = events.chain([round]).try_for_each(&mut *watch);
        }
    })?;
    watched?;
    if rescued { watch(Event::Shuffle(runner.board())) } else { Ok(()) }
}
