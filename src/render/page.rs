//! The page: a template, a script, and a deflated [`Recording`]. `page/data.js` describes its data.

mod data;
mod formula;
mod key;

use std::io::Write;

pub(crate) use data::pointed_out;

use super::markup::escape;
use super::recording::Mode;
use super::still::require_step;
use super::{Picture, Recording};
use crate::Result;

const TEMPLATE: &str = include_str!("page/page.html");
const STYLE: &str = include_str!("page/page.css");
/// Each module comes after those that it imports. Some are only for one kind of page.
const MODULES: [(&str, Option<Mode>); 20] = [
    (include_str!("page/data.js"), None),
    (include_str!("page/board.js"), None),
    (include_str!("page/elements.js"), None),
    (include_str!("page/circuit.js"), None),
    (include_str!("page/timeline.js"), None),
    (include_str!("page/rules.js"), Some(Mode::Alone)),
    (include_str!("page/alone.js"), Some(Mode::Alone)),
    (include_str!("page/served.js"), Some(Mode::Served)),
    (include_str!("page/camera.js"), None),
    (include_str!("page/motion.js"), None),
    (include_str!("page/tiles.js"), None),
    (include_str!("page/overlay.js"), None),
    (include_str!("page/clauses.js"), None),
    (include_str!("page/report.js"), None),
    (include_str!("page/gestures.js"), None),
    (include_str!("page/screen.js"), None),
    (include_str!("page/history.js"), None),
    (include_str!("page/picker.js"), None),
    (include_str!("page/player.js"), None),
    (include_str!("page/controls.js"), None),
];

/// The modules as one, since a page that is one file can import nothing.
fn script(mode: Mode) -> String {
    let needed = MODULES.iter().filter(|(_, only)| only.is_none_or(|only| only == mode));
    let lines = needed.flat_map(|(module, _)| module.split_inclusive('\n'));
    lines.filter(|line| !line.starts_with("import ")).collect()
}

impl Picture {
    /// Writes one self-contained HTML page that replays a game, with this picture's title, labels
    /// and colours. It opens on the picture's window.
    pub fn write_replay(&self, out: &mut dyn Write, recording: &Recording) -> Result<()> {
        require_step(self.first_step, recording.steps)?;
        let data = self.page_data(recording)?;
        // Each part is written once and never searched again, so no text can pose as a placeholder.
        for (index, part) in TEMPLATE.split("%%").enumerate() {
            let filled = match part {
                _ if index % 2 == 0 => part.into(),
                "title" => escape(&self.title),
                "caption" => escape(&self.caption()),
                "data" => data.to_string().replace('<', "\\u003c"),
                "style" => STYLE.into(),
                "script" => script(recording.mode),
                other => unreachable!("the template asks for {other}"),
            };
            out.write_all(filled.as_bytes())?;
        }
        Ok(())
    }
}
