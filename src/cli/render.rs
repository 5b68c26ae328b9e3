//! `match3 render`.

use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::flags::GameFlags;
use super::setup::{self, Setup};
use crate::board::BoardFile;
use crate::engine::{Session, Task};
use crate::reduction::Reduction;
use crate::render::{Picture, Recording, Window};
use crate::rules::Start;
use crate::{Error, ErrorKind, Limits, Result, console, files};

/// Draw a board as SVG or PNG, or replay moves on it in a web page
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
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
    /// Moves to play: a page replays them, and a picture shows the board after them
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
        let settings = self.game.settings()?;
        let mut file = setup::read_board(self.board.as_deref(), &settings)?;
        // An edited reduction board is still worth seeing, but its labels might lie.
        let reduction = Reduction::from_board_file(&file).unwrap_or_else(|error| {
            console::tell(format_args!("warning: no labels: {}", self.blame(error)));
            None
        });

        // With nothing to play, a board is drawn as it is, runs and all.
        let is_played = self.moves.is_some() || self.game.settle_first || self.game.level.is_some();
        let (mut has_moved, mut jelly) = (false, None);
        if is_played || format == Format::Html {
            let board = self.board.as_deref();
            let Setup { level, file: spelling, seed, .. } =
                self.game.setup_on(board, file, settings)?;
            let (game, noun) = (level.rules.game, level.rules.game.profile().noun);
            let moves = self.moves.as_deref().map(|path| self.game.moves(board, path, game));
            let moves = moves.transpose()?.unwrap_or_default();
            (file, has_moved) = (spelling, !moves.is_empty());
            if format == Format::Html {
                let recording = Recording::of(level, seed, &moves).map_err(|e| self.blame(e))?;
                file.board = recording.board().clone();
                let picture = self.picture(file, reduction)?;
                return files::write(&self.output, |out| picture.write_replay(out, &recording));
            }
            jelly = level.first_jelly().cloned();
            file.board = match level.start {
                Start::Board(board) if !has_moved && self.board.is_some() => board,
                _ => {
                    let played = Session::for_task(level, Task::Step, seed, Limits::none())
                        .and_then(|mut session| {
                            for (number, step) in (1..).zip(&moves) {
                                session
                                    .play(step)
                                    .map_err(|error| error.at(format_args!("{noun} {number}")))?;
                            }
                            jelly = session.standing().jelly;
                            Ok(session.board())
                        });
                    played.map_err(|error| self.blame(error))?
                }
            };
        }
        let mut picture = self.picture(file, reduction)?.over(jelly);
        if has_moved {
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
