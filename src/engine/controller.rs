//! A fixed number for each action of a game, as learning agents need.

use super::session::Session;
use crate::board::{Board, BoardSize, Cell, Lattice, Motion, Move, MoveForm, Swap, Tile};
use crate::rules::{Effect, Level};
use crate::{Error, Result};

/// A drag's steps, as rows down and columns to the right. The first four are not diagonal.
const STEPS: [(isize, isize); 8] =
    [(-1, 0), (0, -1), (0, 1), (1, 0), (-1, -1), (-1, 1), (1, -1), (1, 1)];

/// A game that is played by numbered actions. The numbers depend only on the game, the board's size
/// and `diagonals`. With w columns, cell (r, c) has the index i = rw + c.
///
/// | Game | Action |
/// |---|---|
/// | `swap` | 2i to swap with the cell on the right, and 2i + 1 with the one below |
/// | `hex` | 3i with the cell up to the right, 3i + 1 down to the right, and 3i + 2 below |
/// | `collapse` | i to tap |
/// | `shift` | rw + `by` |
/// | `slide` | iw + `to`, where i is the piece's left end |
/// | `bubble` | i to shoot there. There is one more row, in which a shot loses |
/// | `drag` | i to pick up. After all cells come the steps up, left, right and down, then any diagonal ones in reading order, and last the release |
///
/// ```
/// use match3_lab::engine::{Controller, Session};
/// use match3_lab::{Limits, Seed};
///
/// let level = "game = 'drag'\nboard = '1 2 1 1'".parse()?;
/// let mut game = Controller::new(Session::start(level, Seed(0), &Limits::default())?);
/// assert_eq!((game.actions(), game.legal()), (9, vec![0, 1, 2, 3]));
/// let [pick, right, release] = [0, 6, 8].map(|action| game.act(action));
/// assert_eq!((pick?, right?), (None, None));
/// assert_eq!(release?.map(|effect| effect.score.0), Some(1));
/// # Ok::<(), match3_lab::Error>(())
/// ```
#[derive(Clone)]
pub struct Controller {
    session: Session,
    numbering: Numbering,
    /// The cells through which a candy has been carried so far.
    path: Vec<Cell>,
}

#[derive(Clone, Copy)]
struct Numbering {
    form: MoveForm,
    is_hex: bool,
    rows: usize,
    columns: usize,
    directions: usize,
}

impl Numbering {
    fn of(level: &Level, size: BoardSize) -> Self {
        let profile = level.rules.game.profile();
        Self {
            form: profile.form,
            is_hex: profile.lattice == Lattice::Hexagonal,
            rows: size.rows + usize::from(profile.lattice == Lattice::Staggered),
            columns: size.columns,
            directions: if level.rules.dragging.diagonals { 8 } else { 4 },
        }
    }

    /// The actions that begin at each cell.
    fn per_cell(self) -> usize {
        match self.form {
            MoveForm::Swap => 2 + usize::from(self.is_hex),
            MoveForm::Slide => self.columns,
            _ => 1,
        }
    }

    fn at_cells(self) -> usize {
        self.rows * self.columns * self.per_cell()
    }

    fn actions(self) -> usize {
        self.at_cells() + if self.form == MoveForm::Path { self.directions + 1 } else { 0 }
    }

    fn first_at(self, cell: Cell) -> usize {
        (cell.row * self.columns + cell.column) * self.per_cell()
    }

    /// What an action that begins at a cell names, unless that is above the board.
    fn step(self, action: usize) -> Option<Move> {
        let (index, choice) = (action / self.per_cell(), action % self.per_cell());
        let cell @ Cell { row, column } = Cell::new(index / self.columns, index % self.columns);
        Some(match self.form {
            MoveForm::Swap if choice + 1 == self.per_cell() => Swap::below(cell).into(),
            MoveForm::Swap if self.is_hex => {
                Swap::new(cell, Cell::new((row + column % 2 + choice).checked_sub(1)?, column + 1))
                    .into()
            }
            MoveForm::Swap => Swap::right_of(cell).into(),
            MoveForm::Slide => Move::through([cell, Cell::new(row, choice)]),
            _ => cell.into(),
        })
    }

    /// The action of a legal move, or that which begins a path.
    fn action(self, step: &Move) -> Option<usize> {
        match (self.form, step.cells()) {
            (MoveForm::Swap, cells) => {
                let actions = |&cell: &Cell| (self.first_at(cell)..).take(self.per_cell());
                cells
                    .iter()
                    .flat_map(actions)
                    .find(|&action| self.step(action).as_ref() == Some(step))
            }
            (MoveForm::Slide, &[from, to]) => Some(self.first_at(from) + to.column),
            (_, cells) => Some(self.first_at(cells[0])),
        }
    }
}

impl Controller {
    /// Takes over a game.
    pub fn new(session: Session) -> Self {
        let size = session.level().start.board().size();
        Self::padded(session, size)
    }

    /// Numbers the actions as if the board were the top left of one of this `size`.
    pub(crate) fn padded(session: Session, size: BoardSize) -> Self {
        Self { numbering: Numbering::of(session.level(), size), session, path: Vec::new() }
    }

    /// The game, as of its last whole move.
    pub fn session(&self) -> &Session {
        &self.session
    }

    /// How many actions there are, legal or not.
    pub fn actions(&self) -> usize {
        self.numbering.actions()
    }

    /// The legal actions, in rising order. Of a group's taps, only that of its first cell is listed.
    pub fn legal(&self) -> Vec<usize> {
        if self.path.is_empty() || self.session.moves_left() == Some(0) {
            let moves = self.session.shortest_moves();
            let mut actions: Vec<_> =
                moves.iter().filter_map(|step| self.numbering.action(step)).collect();
            actions.sort_unstable();
            actions.dedup();
            return actions;
        }
        let (board, steps) = (self.session.board(), self.numbering.at_cells()..self.release());
        let release = (self.path.len() > 1).then_some(self.release());
        steps.filter(|&action| self.onward(&board, action).is_some()).chain(release).collect()
    }

    /// The cells through which a candy has been carried, if one is held. It is now in the last.
    pub fn path(&self) -> &[Cell] {
        &self.path
    }

    /// The board, with any held candy where it has come to.
    pub fn board(&self) -> Board {
        let mut board = self.session.board();
        if !self.path.is_empty() {
            Motion::Path(self.path.clone()).carry_out(&mut board);
        }
        board
    }

    /// Takes an action, and gives what its move did if that is now whole.
    ///
    /// Fails as [`Session::play`] does: an illegal action changes nothing.
    pub fn act(&mut self, action: usize) -> Result<Option<Effect>> {
        self.choose(action)?.map(|step| self.play(&step)).transpose()
    }

    /// Plays a whole move. Any held candy goes back first.
    pub(crate) fn play(&mut self, step: &Move) -> Result<Effect> {
        self.session.play(step).inspect(|_| self.path.clear())
    }

    /// The move that an action names or completes, to be played. A pick or a step is taken at once.
    pub(crate) fn choose(&mut self, action: usize) -> Result<Option<Move>> {
        let illegal = || Error::check(format!("action {action} is illegal"));
        let at_cell = Some(action).filter(|&action| action < self.numbering.at_cells());
        let step = at_cell.and_then(|action| self.numbering.step(action));
        if self.numbering.form != MoveForm::Path {
            return step.map(Some).ok_or_else(illegal);
        } else if !self.legal().contains(&action) {
            return Err(illegal());
        } else if action == self.release() {
            return Ok(Some(Move::through(self.path.iter().copied())));
        }
        self.path.push(match step {
            Some(pick) => pick.cells()[0],
            None => self.onward(&self.session.board(), action).ok_or_else(illegal)?,
        });
        Ok(None)
    }

    fn release(&self) -> usize {
        self.numbering.at_cells() + self.numbering.directions
    }

    /// The cell to which a step takes the held candy.
    fn onward(&self, board: &Board, action: usize) -> Option<Cell> {
        let (held, (down, right)) = (self.path.last()?, STEPS[action - self.numbering.at_cells()]);
        let next =
            Cell::new(held.row.checked_add_signed(down)?, held.column.checked_add_signed(right)?);
        let most = self.session.level().rules.dragging.most_steps(self.session.gauges().clock);
        (self.path.len() <= most && board.contains(next) && board.get(next) != Tile::Empty)
            .then_some(next)
    }
}

#[cfg(feature = "python")]
impl Controller {
    pub(crate) fn actions_of(level: &Level, size: BoardSize) -> usize {
        Numbering::of(level, size).actions()
    }

    /// The action of a legal move, or that which begins a path.
    pub(crate) fn action(&self, step: &Move) -> usize {
        self.numbering.action(step).expect("a legal move has an action")
    }

    /// For changes that leave the board as it is.
    pub(crate) fn session_mut(&mut self) -> &mut Session {
        &mut self.session
    }
}
