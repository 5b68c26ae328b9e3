//! What share of boards has no run, and what share of those has a legal swap?
//!
//! A trial is a block of boards whose cells are drawn independently. If the block has room for every
//! board there is, it takes each once instead, and also counts them up to renaming of colours.

use std::process::ExitCode;

use match3_lab::Result;
use match3_lab::board::{Board, Tile};
use match3_lab::experiment::{Experiment, Parameter, Plot, Statistic, Trial};
use match3_lab::sim::{self, Simulator};

fn main() -> ExitCode {
    let question = "What share of boards has no run, and what share of those has a legal swap?";
    let by_size = |title| Plot::new(title).x("size", "Rows and columns");
    Experiment::new("stable-boards", question)
        .parameter(Parameter::whole("size", "Rows and columns", 1..=1000).default("3..10"))
        .parameter(Parameter::whole("colours", "Colours", 1..=65_535).default("4..8"))
        .parameter(
            Parameter::whole("block", "Boards in a trial", 1..=u32::MAX)
                .default("10000")
                .quick("500"),
        )
        .trials(100, 3)
        .columns(&["boards", "stable", "playable", "stable_up_to_renaming"])
        .statistic(Statistic::share_of("stable_share", "stable", "boards"))
        .statistic(Statistic::share_of("playable_share", "playable", "stable"))
        .statistic(Statistic::maximum("stable_up_to_renaming", "stable_up_to_renaming"))
        .plot(by_size("No run").y("stable_share", "Share of all boards").log_y())
        .plot(by_size("A legal swap").y("playable_share", "Share of boards with no run"))
        .run(count_boards)
}

fn count_boards(trial: &mut Trial) -> Result<()> {
    let (size, colours): (usize, u64) = (trial.get("size")?, trial.get("colours")?);
    let block = trial.get("block")?;
    let every = colours.checked_pow((size * size) as u32).filter(|&all| all <= block);
    let boards = every.unwrap_or(block);
    let (mut board, mut rng) = (Board::empty(size, size)?, trial.seed().rng());
    let (mut stable, mut playable, mut renamed) = (0_u64, 0_u64, 0_u64);
    for index in 0..boards {
        trial.limits().check()?;
        for (cell, place) in board.cells().zip(0..) {
            let colour = match every {
                Some(_) => index / colours.pow(place) % colours,
                None => rng.below(colours as usize) as u64,
            };
            board.set(cell, Tile::from_number(1 + colour as u16));
        }
        if !sim::has_run(&board) {
            stable += 1;
            playable += u64::from(!Simulator::new(&board)?.legal_swaps().is_empty());
            renamed += u64::from(every.is_some() && colours_first_appear_in_order(&board));
        }
    }
    trial.record([
        ("boards", boards.into()),
        ("stable", stable.into()),
        ("playable", playable.into()),
        ("stable_up_to_renaming", every.map(|_| renamed).into()),
    ])
}

/// True of exactly one board among those that differ only in the names of their colours.
fn colours_first_appear_in_order(board: &Board) -> bool {
    let mut numbers = board.cells().filter_map(|cell| Some(board.get(cell).colour()?.number()));
    numbers.try_fold(0, |seen, number| (number - 1 <= seen).then_some(number.max(seen))).is_some()
}
