//! What a player is, and what it may know.

use super::player::Player;
use crate::board::{Board, Move};
use crate::engine::{Game, Playable, Session};
use crate::{Limits, Result, Rng};

/// A way to choose a move. The manual's page "Your own game, player and evaluation" has more.
///
/// ```
/// use match3_lab::board::Move;
/// use match3_lab::game::Game;
/// use match3_lab::play::{self, Decision, Policy};
/// use match3_lab::{Limits, Result, Seed};
///
/// struct Last;
///
/// impl Policy for Last {
///     fn choose(&self, decision: &mut Decision) -> Result<Move> {
///         Ok(decision.moves()[decision.moves().len() - 1].clone())
///     }
/// }
///
/// let game = Game::new("game = 'hex'\nrefill = 'uniform'\nswaps = 5".parse()?)?;
/// let outcomes = play::many_games(&game, Last, &[Seed(1), Seed(2)], &Limits::default())?;
/// assert_eq!(outcomes[0].swaps, 5);
/// # Ok::<(), match3_lab::Error>(())
/// ```
pub trait Policy<G: Playable = Game>: Sync {
    /// A legal move. One policy plays many games at once, so for results that repeat, this must
    /// depend on nothing but the `decision`.
    fn choose(&self, decision: &mut Decision<G>) -> Result<Move>;

    /// The `player` of a CSV row: a letter, and then letters, digits and any of `-_.`.
    fn name(&self) -> &str {
        "custom"
    }

    /// What its rows record after its name, each as `key=value`.
    fn settings(&self) -> Vec<String> {
        Vec::new()
    }

    /// What a reader of its results should know. The summary shows it.
    fn remark(&self) -> Option<&str> {
        None
    }

    /// The built-in player that this is, for the kernels that play it in the lanes of a vector.
    #[doc(hidden)]
    fn built_in(&self) -> Option<Player> {
        None
    }
}

impl<G: Playable, P: Policy<G> + ?Sized> Policy<G> for &P {
    fn choose(&self, decision: &mut Decision<G>) -> Result<Move> {
        P::choose(self, decision)
    }

    fn name(&self) -> &str {
        P::name(self)
    }

    fn settings(&self) -> Vec<String> {
        P::settings(self)
    }

    fn remark(&self) -> Option<&str> {
        P::remark(self)
    }

    fn built_in(&self) -> Option<Player> {
        P::built_in(self)
    }
}

/// A position in which a player is to move. It does not show what chance is to bring.
pub struct Decision<'a, G: Playable = Game> {
    pub(super) session: &'a Session<G>,
    pub(super) moves: &'a [Move],
    pub(super) rng: &'a mut Rng,
    pub(super) nodes: &'a mut u64,
    pub(super) limits: &'a Limits,
}

impl<'a, G: Playable> Decision<'a, G> {
    /// The rules.
    pub fn game(&self) -> &'a G {
        self.session.game()
    }

    /// The legal moves, of which there is at least one. In drag they are the paths of one step, and
    /// a longer one may be chosen too.
    pub fn moves(&self) -> &'a [Move] {
        self.moves
    }

    /// The board.
    pub fn board(&self) -> Board {
        self.session.board()
    }

    /// A determinization: the position with all that is hidden drawn anew, on which to try moves.
    pub fn sample(&mut self) -> G::Position {
        self.game().imagine(self.session.position(), self.rng.seed())
    }

    /// The moves that the game may still have, this one among them.
    pub fn moves_left(&self) -> u64 {
        self.session.moves_left().unwrap_or(u64::MAX)
    }

    /// The player's own random numbers, which follow from the game's seed.
    pub fn rng(&mut self) -> &mut Rng {
        self.rng
    }

    /// The limits of the run, for a choice that takes long.
    pub fn limits(&self) -> &'a Limits {
        self.limits
    }

    /// Adds moves that were tried to the game's [`nodes`](super::Outcome::nodes).
    pub fn count_nodes(&mut self, nodes: u64) {
        *self.nodes += nodes;
    }
}
