//! Pictures of boards: in a terminal, as SVG or PNG, and as a page that replays a game or lets one play.
//!
//! ```
//! use match3_lab::board::BoardFile;
//! use match3_lab::render::Picture;
//!
//! let mut svg = Vec::new();
//! Picture::new(BoardFile::parse(b"1 2\n2 1")?).cell_size(24).write_svg(&mut svg)?;
//! assert!(svg.starts_with(b"<svg"));
//! # Ok::<(), match3_lab::Error>(())
//! ```

mod canvas;
mod fixtures;
mod key;
mod labels;
mod markup;
mod page;
mod palette;
mod part_sprite;
mod parts;
mod picture;
mod playback;
mod recording;
mod rgb;
mod role;
mod routes;
mod scene;
mod skin;
mod sprite;
mod still;
mod svg;
mod terminal;
mod theme;
mod trail;
mod window;

pub(crate) use markup::escape;
pub(crate) use page::pointed_out;
pub use picture::Picture;
pub(crate) use recording::Mode;
pub use recording::Recording;
pub(crate) use terminal::print_board;
pub use theme::Theme;
pub use window::Window;
