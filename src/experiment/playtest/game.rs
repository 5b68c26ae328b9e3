//! The games of one trial, and what a lost one leaves.

use std::collections::BTreeSet;

use crate::board::{Board, Cell, Move, Tile};
use crate::engine::{Game, Session};
use crate::experiment::Value;
use crate::games::watcher::Change;
use crate::play::{self, Agent, Outcome, Player, Skill};
use crate::rules::{Ending, Level, Spawner, Variant};
use crate::{Error, Limits, Result, Seed};

/// The swaps needed are sought up to so many times the limit.
pub(super) const ALLOWANCE: u64 = 4;
/// A larger board has no heat map.
const MOST_CELLS: usize = 1 << 12;

/// What a cell can be left with. Each is a bit of the cell's digit in the column `uncleared`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Uncleared {
    Jelly = 1,
    /// One that can be removed.
    Part = 2,
    /// Where nothing takes its place.
    Candy = 4,
    /// On a board that refills, no round cleared the cell.
    Cell = 8,
}

impl Uncleared {
    pub(super) const ALL: [Self; 4] = [Self::Jelly, Self::Part, Self::Candy, Self::Cell];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Jelly => "jelly",
            Self::Part => "part",
            Self::Candy => "candy",
            Self::Cell => "cell",
        }
    }

    /// The cells and what each was left with, from a field of the column.
    pub(super) fn read(field: &str) -> impl Iterator<Item = (Self, Cell)> {
        let rows = field.split('/').enumerate();
        let digits = rows.flat_map(|(row, digits)| {
            let bits = digits.chars().map(|digit| digit.to_digit(16).unwrap_or(0));
            bits.enumerate().map(move |(column, bits)| (Cell::new(row, column), bits))
        });
        digits.flat_map(|(cell, bits)| {
            Self::ALL.into_iter().filter(move |&it| bits & it as u32 != 0).map(move |it| (it, cell))
        })
    }
}

/// A value for each of a playtest's columns.
pub(in crate::experiment) fn play(
    level: &Level,
    player: &Agent,
    seed: Seed,
    skills: &[Skill],
    limits: &Limits,
) -> Result<Vec<Value>> {
    let limit = level.swaps.ok_or_else(|| Error::input("a playtest needs a limit on swaps"))?;
    let (game, mut moves) = (Game::new(level.clone())?, Vec::new());
    let outcome = play::one_game(&game, player, seed, limits, |ply| moves.push(ply.step.clone()))?;
    let is_won = |outcome: &Outcome| outcome.ending == Ending::Won;
    let mut values = vec![outcome.ending.name().into()];
    values.extend(match is_won(&outcome) {
        true => [Value::default(), Value::default()],
        false => remains(Session::new(game.clone(), seed, limits)?, &moves, limits)?,
    });

    let longer = Game::new(level.clone().with_swaps(limit.saturating_mul(ALLOWANCE)))?;
    let unhurried = play::one_game(&longer, player, seed, limits, |_| {})?;
    values.push(is_won(&unhurried).then_some(unhurried.swaps).into());
    for &skill in skills {
        // Skill would only give the random player other luck.
        let skilled = match player.player() {
            Player::Random => outcome,
            _ => play::one_game(&game, player.with_skill(skill), seed, limits, |_| {})?,
        };
        values.push(is_won(&skilled).into());
    }
    Ok(values)
}

/// The columns `short` and `uncleared` of the game that these moves make.
fn remains(mut session: Session, moves: &[Move], limits: &Limits) -> Result<[Value; 2]> {
    let mut cleared = BTreeSet::<Cell>::new();
    for step in moves {
        let mut note = |change: &Change| {
            cleared.extend(change.cleared);
            Ok(())
        };
        session.play_watched(step, &mut note, limits)?;
    }
    let (board, state, rules) = (session.board(), session.state(), &session.level().rules);
    let refills =
        rules.spawner != Spawner::None && !matches!(rules.game, Variant::Bubble | Variant::Slide);
    let digit = |cell: Cell| {
        let tile = board.get(cell);
        let is_removable = tile.part().is_some_and(|part| part.can_be_hit() || part.leaves);
        let is_left = |uncleared: &Uncleared| match uncleared {
            Uncleared::Jelly => state.jelly.as_ref().is_some_and(|jelly| jelly.at(cell) > 0),
            Uncleared::Part => is_removable,
            Uncleared::Candy => !refills && tile.candy().is_some(),
            Uncleared::Cell => {
                let is_in_play = tile != Tile::Empty && (is_removable || !tile.is_fixed());
                refills && is_in_play && !cleared.contains(&cell)
            }
        };
        let bits = Uncleared::ALL.into_iter().filter(is_left).map(|it| it as u32).sum();
        char::from_digit(bits, 16).filter(|_| bits > 0).unwrap_or('.')
    };
    let short: Vec<String> = state.needed.iter().map(u64::to_string).collect();
    Ok([short.join(" ").as_str().into(), map_of(&board, digit).as_deref().into()])
}

fn map_of(board: &Board, digit: impl Fn(Cell) -> char) -> Option<String> {
    let row =
        |row| (0..board.width_of(row)).map(|at| digit(Cell::new(row, at))).collect::<String>();
    let is_small = board.rows() * board.columns() <= MOST_CELLS;
    is_small.then(|| (0..board.rows()).map(row).collect::<Vec<_>>().join("/"))
}
