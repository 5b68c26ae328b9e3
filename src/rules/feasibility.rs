//! Refusing a goal that nothing can meet.

use std::collections::BTreeSet;

use super::{FallGraph, Goal, Gravity, Invalid, Item, Level, Spawner, Start, require};
use crate::board::{Board, Candy, Cell, Colour, Lattice, Part, Tile};

/// Fails if the level plainly cannot meet `goal`.
pub(super) fn check_goal(level: &Level, goal: Goal) -> Result<(), Invalid> {
    let size = level.size_of(goal);
    if let Some(Item::Part(part)) = goal.item() {
        let can_go =
            part.is_hit_beside || part.matches || (part.is_hit_by_blast && has_blasts(level));
        let reason = format_args!("nothing in this level can remove a {part}");
        require(can_go || part.leaves, "goal", reason)?;
    }
    match goal {
        Goal::Score(_) => require(size >= 1, "goal", "must be at least 1 point"),
        Goal::Clear(part) => {
            let is_dropped = level.cannon_tiles().any(|tile| tile.part() == Some(part));
            let reason =
                format_args!("say how many, as in \"{}\"", Goal::Collect(Item::Part(part), 3));
            require(!part.leaves && !is_dropped, "goal", reason)?;
            let when =
                if level.spreads(part) { " at the start: say how many to clear" } else { "" };
            require(size >= 1, "goal", format_args!("there is no {part}{when}"))
        }
        Goal::ClearJelly => {
            require(size >= 1, "goal", "there is no jelly")?;
            jelly_out_of_reach(level).map_or(Ok(()), |reason| Err(Invalid::new("jelly", reason)))
        }
        Goal::Collect(item, _) => {
            require(size >= 1, "goal", "must be at least 1")?;
            let most = supply_of(level, item);
            let (noun, verb) = match item {
                Item::Colour(_) => (" candies", "appear"),
                Item::Part(part) if part.leaves => ("", "appear and reach an exit"),
                _ => ("", "appear"),
            };
            let reason = format_args!("at most {most}{noun} {} can {verb}", item.words(most));
            require(size <= most, "goal", reason)
        }
    }
}

fn count(level: &Level, is_wanted: impl Fn(Tile) -> bool) -> u64 {
    let board = level.start.board();
    board.cells().filter(|&cell| is_wanted(board.get(cell))).count() as u64
}

/// The most of `item` that a game can count. Its limit on swaps is left out, as a user may cut any
/// game short.
fn supply_of(level: &Level, item: Item) -> u64 {
    let board = level.start.board();
    let leaves = matches!(item, Item::Part(part) if part.leaves);
    let near_exits = (leaves && !level.rules.fixtures.is_empty()).then(|| joined_to_exits(level));
    let worth = |cell: Cell, tile: Tile| match item {
        _ if near_exits.as_ref().is_some_and(|cells| !cells.contains(&cell)) => 0,
        Item::Part(_) => u64::from(item.includes(tile)) * u64::from(tile.layers()),
        _ => tile.candy().is_some_and(|candy| item.includes(candy.tile())).into(),
    };
    let given = board.cells().map(|cell| worth(cell, board.get(cell)));
    let cannons = level.rules.fixtures.cannons.iter();
    let dropped = cannons.map(|cannon| worth(cannon.cell, cannon.tile).saturating_mul(u64::MAX));
    let known = given.chain(dropped).fold(0, u64::saturating_add);
    match item {
        Item::Colour(colour) => supply_of_colour(level, colour, known),
        Item::Part(Part::INGREDIENT) => {
            let graph = FallGraph::of(level);
            let can_leave = |cells: &BTreeSet<_>| {
                graph.entrances().iter().any(|&it| cells.contains(&it) && !graph.is_exit(it))
            };
            let more =
                if near_exits.as_ref().is_none_or(can_leave) { level.ingredients } else { 0 };
            known.saturating_add(more.into())
        }
        Item::Part(part) if level.spreads(part) => u64::MAX,
        Item::Part(_) => known,
        _ if level.rules.specials => u64::MAX,
        _ => known,
    }
}

fn supply_of_colour(level: &Level, colour: Colour, known: u64) -> u64 {
    let dealt = match &level.start {
        Start::Random(deal) => Spawner::Uniform { colours: deal.colours },
        _ => Spawner::None,
    };
    let most = count(level, Tile::is_undealt)
        .min(dealt.supply_of(colour))
        .saturating_add(known)
        .saturating_add(level.rules.spawner.supply_of(colour));
    if most > 0 && level.rules.draws_at_random() && level.rules.spawner == Spawner::None {
        // Shots come in the colours of the board.
        return u64::MAX;
    }
    // A special candy is one more of its colour, and takes at least four to make.
    most.saturating_add(if level.rules.specials { most / 3 } else { 0 })
}

/// The cells from which swaps, falls, slides and belts might take a tile to an exit.
fn joined_to_exits(level: &Level) -> BTreeSet<Cell> {
    let (board, graph) = (level.start.board(), FallGraph::of(level));
    let cells = || board.cells().filter(|&cell| board.get(cell) != Tile::Hole);
    let mut ways: Vec<[Cell; 2]> = graph.slides().iter().map(|it| [it.from, it.to]).collect();
    for cell in cells() {
        ways.extend(graph.downstream(cell).map(|next| [cell, next]));
        let is_beside = |other: &Cell| {
            cell.row.abs_diff(other.row) + cell.column.abs_diff(other.column) == 1
                && !graph.is_walled(cell, *other)
        };
        ways.extend(cells().filter(is_beside).map(|other| [cell, other]));
        if level.rules.gravity == Gravity::Past {
            let next = graph.column(cell.column).find(|other| other.row > cell.row);
            let is_open = |next: &Cell| {
                let at = |row| Cell::new(row, cell.column);
                (cell.row..next.row).all(|row| !graph.is_walled(at(row), at(row + 1)))
            };
            ways.extend(next.filter(is_open).map(|next| [cell, next]));
        }
    }
    for belt in &level.rules.fixtures.belts {
        ways.extend(belt.iter().zip(belt.iter().cycle().skip(1)).map(|(&from, &to)| [from, to]));
    }
    let mut joined: BTreeSet<Cell> = cells().filter(|&cell| graph.is_exit(cell)).collect();
    let mut waiting = Vec::from_iter(joined.iter().copied());
    while let Some(cell) = waiting.pop() {
        let sources = ways.iter().filter(|[_, to]| *to == cell).map(|&[from, _]| from);
        waiting.extend(sources.filter(|&from| joined.insert(from)));
    }
    joined
}

fn has_blasts(level: &Level) -> bool {
    let is_special = |tile: Tile| !matches!(tile.candy(), None | Some(Candy::Plain(_)));
    level.rules.specials || level.tiles_in_play().any(is_special)
}

/// Why some cell's jelly can never be cleared.
fn jelly_out_of_reach(level: &Level) -> Option<String> {
    let (board, jelly) = (level.start.board(), level.jelly.as_ref()?);
    let fixtures = &level.rules.fixtures;
    let is_buried = |cell| jelly.at(cell) > 0 && fixtures.is_blocked_for_ever(board, cell);
    let buried = board.unusual().find(|&(cell, _)| is_buried(cell));
    if let Some((cell, tile)) = buried {
        return Some(format!("nothing can remove the {} at {cell}", tile.part()?));
    }
    let profile = level.rules.game.profile();
    let is_hit_beside = |tile: Tile| tile.part().is_some_and(|part| part.is_hit_beside);
    let parts = level.parts_in_play();
    let may_come = parts.iter().any(|&it| it.is_hit_beside && (it.falls || level.spreads(it)));
    if has_blasts(level) || may_come || !profile.has_runs || profile.lattice != Lattice::Square {
        return None;
    }
    // A run beside an obstacle takes one layer with it.
    let free = |cell| u8::from(is_hit_beside(board.get(cell)));
    let is_stuck = |&cell: &Cell| {
        jelly.at(cell) > free(cell)
            && !is_in_a_line_of_three(board, cell)
            && !fixtures.is_on_belt(cell)
    };
    let cell = board.cells().find(is_stuck)?;
    Some(format!("no run can pass through cell {cell}, and no blast can be made"))
}

fn is_in_a_line_of_three(board: &Board, Cell { row, column }: Cell) -> bool {
    let is_open = |cell| board.contains(cell) && board.get(cell) != Tile::Hole;
    let lines = |middle: usize| (middle.saturating_sub(2)..=middle).map(|first| first..first + 3);
    lines(row).any(|mut rows| rows.all(|row| is_open(Cell::new(row, column))))
        || lines(column).any(|mut columns| columns.all(|column| is_open(Cell::new(row, column))))
}
