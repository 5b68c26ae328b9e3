//! `match3 render`.

use std::mem;
use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::flags::GameFlags;
use super::swaps::read_swaps_for;
use crate::board::{Board, BoardFile, Swap};
use crate::game::Runner;
use crate::reduction::Reduction;
use crate::render::{Picture, Recording, Window};
use crate::rules::Level;
use crate::{Error, ErrorKind, Result, console, files};

/// Draw a board as SVG or PNG, or replay swaps on it in a web page
#[derive(clap::Args)]
#[command(after_help = "Example:\n  match3 render board.txt -o board.png\n  \
    match3 render board.txt --moves moves.txt -o replay.html")]
pub(super) struct Render {
    /// The board, or - for standard input [default: the level's]
    #[arg(required_unless_present = "level")]
    board: Option<PathBuf>,
    /// The file to write, or - for standard output
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,
    /// What to write [default: by the file's extension, or svg on standard output]
    #[arg(long)]
    format: Option<Format>,
    /// Swaps to play: a page replays them, and a picture shows the board after them
    #[arg(long, value_name = "FILE")]
    moves: Option<PathBuf>,
    /// Show only this rectangle of cells
    #[arg(long, value_name = "ROW,COLUMN,ROWS,COLUMNS")]
    window: Option<Window>,
    /// Show only this part of a reduction board: "x2", "clause 3", "lemon square"
    #[arg(long, value_name = "LABEL", conflicts_with = "window")]
    around: Option<String>,
    /// The side of a cell in an SVG or PNG [default: one that suits the board]
    #[arg(long, value_name = "PIXELS", value_parser = clap::value_parser!(u16).range(1..=256))]
    cell_size: Option<u16>,
    #[command(flatten)]
    game: GameFlags,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Svg,
    Png,
    #[value(alias = "htm")]
    Html,
}

impl Render {
    pub(super) fn run(self) -> Result<()> {
        let format = self.format()?;
        let swaps = self.swaps()?;
        let mut file = match &self.board {
            Some(path) => BoardFile::read(path)?,
            None => BoardFile::new(Board::empty(1, 1)?),
        };
        // An edited reduction board is still worth seeing, but its labels might lie.
        let reduction = Reduction::from_board_file(&file).unwrap_or_else(|error| {
            console::tell(format_args!("warning: no labels: {}", self.blame(error)));
            None
        });

        if format == Format::Html {
            let level = self.level(&mut file)?;
            let recording =
                Recording::new(level, self.game.seed, &swaps).map_err(|e| self.blame(e))?;
            file.board = recording.board().clone();
            let picture = self.picture(file, reduction)?;
            return files::write(&self.output, |out| picture.write_replay(out, &recording));
        }
        // With nothing to play, a board is drawn as it is, runs and all.
        if !swaps.is_empty() || self.game.settle_first || self.board.is_none() {
            let played =
                Runner::start(self.level(&mut file)?, self.game.seed).and_then(|mut runner| {
                    for (number, &swap) in (1..).zip(&swaps) {
                        runner
                            .play(swap, |_, _, _| {})
                            .map_err(|error| error.at(format_args!("swap {number}")))?;
                    }
                    Ok(runner.board())
                });
            file.board = played.map_err(|error| self.blame(error))?;
        }
        let mut picture = self.picture(file, reduction)?;
        if !swaps.is_empty() {
            picture = picture.without_moving_parts();
        }
        let write = if format == Format::Png { Picture::write_png } else { Picture::write_svg };
        files::write(&self.output, |out| write(&picture, out))
    }

    fn format(&self) -> Result<Format> {
        let by_default = files::is_standard_stream(&self.output).then_some(Format::Svg);
        let by_name = || Format::from_str(self.output.extension()?.to_str()?, true).ok();
        self.format.or(by_default).or_else(by_name).ok_or_else(|| {
            Error::input("name the file .svg, .png or .html, or give --format")
                .in_file(&self.output)
        })
    }

    fn swaps(&self) -> Result<Vec<Swap>> {
        let Some(path) = &self.moves else { return Ok(Vec::new()) };
        read_swaps_for(self.board.as_deref(), path)
    }

    /// The level to play. It takes the file's board, which may be too large to copy.
    fn level(&self, file: &mut BoardFile) -> Result<Level> {
        let board = mem::replace(&mut file.board, Board::empty(1, 1)?);
        self.game.level(self.board.as_ref().and(Some(board)))
    }

    fn picture(&self, file: BoardFile, reduction: Option<Reduction>) -> Result<Picture> {
        let mut picture = Picture::new(file);
        if let Some(name) = self.board.as_deref().and_then(Path::file_name) {
            picture = picture.title(&files::display_name(name.as_ref()));
        }
        if let Some(reduction) = reduction {
            picture = picture.labelled(&reduction);
        }
        if let Some(pixels) = self.cell_size {
            picture = picture.cell_size(pixels);
        }
        match (self.window, &self.around) {
            (Some(window), _) => picture.crop(window),
            (_, Some(label)) => picture.around(label),
            _ => Ok(picture),
        }
    }

    /// Names the list for an illegal swap, and the board for anything else.
    fn blame(&self, error: Error) -> Error {
        match if error.kind() == ErrorKind::Check { &self.moves } else { &self.board } {
            Some(path) => error.in_file(path),
            None => error,
        }
    }
}
