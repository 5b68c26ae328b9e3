//! Pictures of boards: in a terminal, as SVG or PNG, and as a page that replays a game.

mod palette;
mod terminal;

pub(crate) use terminal::print_board;
