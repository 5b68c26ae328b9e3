//! `match3 render`.

use std::path::PathBuf;

use clap::ValueEnum;

use super::flags::GameFlags;
use super::setup::{self, Setup};
use super::shown;
use crate::board::BoardFile;
use crate::reduction::Reduction;
use crate::render::{Mode, Picture, Recording, Theme, Window};
use crate::rules::{Resume, Start, Variant};
use crate::{Error, ErrorKind, Limits, Result, files};

/// Draw a board as SVG or PNG, or replay or play it in a web page
#[derive(clap::Args)]
#[command(after_help = "Example:\n  match3 render board.txt -o board.png\n  \
    match3 render board.txt --moves moves.txt -o replay.html\n  \
    match3 render board.txt --play -o play.html")]
pub(super) struct Render {
    /// The board, or - for standard input [default: the level's, or the one that the seed deals]
    #[arg(required_unless_present_any = ["level", "moves"])]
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
    /// The limit on moves by which a page judges the game [default: the level's]
    #[arg(long, value_name = "K")]
    swaps: Option<i64>,
    /// Show the game after so many steps, such as a move or a round, with the next one marked
    #[arg(long, value_name = "N", requires = "moves")]
    step: Option<usize>,
    /// Write a page on which to play the bare rule, from the end of any --moves; for other rules,
    /// see `match3 serve`
    #[arg(long)]
    play: bool,
    /// Show only this rectangle of cells
    #[arg(long, value_name = "ROW,COLUMN,ROWS,COLUMNS")]
    window: Option<Window>,
    /// Show only this part of a reduction board: "x2", "wire -x2", "clause 3", "lemon drop"
    #[arg(long, value_name = "LABEL", conflicts_with = "window")]
    around: Option<String>,
    /// The side of a cell in an SVG or PNG [default: one that suits the board]
    #[arg(long, value_name = "PIXELS", value_parser = clap::value_parser!(u16).range(1..=256))]
    cell_size: Option<u16>,
    /// The colours of an SVG or PNG
    #[arg(long, value_enum, ignore_case = true, default_value_t)]
    theme: Theme,
    /// Draw only the board in an SVG or PNG, with no numbers, frames, names or notes
    #[arg(long)]
    no_labels: bool,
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
        let inputs = [&self.board, &self.moves, &self.game.level].map(Option::as_deref);
        files::require_apart(&[Some(&self.output)], &inputs)?;
        let board = self.board.as_deref();
        let (file, settings, reduction) = shown::read(board, self.game.settings_with(self.swaps)?)?;
        let is_saved = Resume::read(&file)
            .map_err(|error| self.blame(error))?
            .is_some_and(|it| it.has_rules());
        // With nothing to play, a board is drawn as it is, whatever the rules would say of it.
        let is_played =
            self.moves.is_some() || self.game.settle_first || self.game.level.is_some() || is_saved;
        let game = settings.parsed("game")?.unwrap_or(Variant::Swap);
        if !is_played && format != Format::Html && !Picture::needs_rules_of(game) {
            return self.write_still(labelled(file, reduction, game), None, format);
        }
        let mut setup = self.game.setup_on(board, file, settings)?;
        let moves = self.moves.as_deref().map(|path| self.game.moves(board, path, &mut setup));
        let moves = moves.transpose()?.unwrap_or_default();
        let Setup { level, mut file, seed, .. } = setup;
        let (game, name) = (level.rules.game, level.name.clone());
        let reduction = reduction.filter(|_| game == Variant::Swap);
        let hint = setup::seed_hint(&level);
        let blame = |error| self.blame(hint(error));

        if format == Format::Html {
            let mode = if self.play { Mode::Alone } else { Mode::Replay };
            let recording =
                Recording::of(level, seed, &moves, mode, Limits::none()).map_err(blame)?;
            file.board = recording.board().clone();
            let picture = self.framed(labelled(file, reduction, game), name)?.opening_at(self.step);
            return files::write(&self.output, |out| picture.write_replay(out, &recording));
        }
        let jelly = level.first_jelly().cloned();
        let is_as_given = moves.is_empty() && board.is_some() && self.step.is_none();
        let picture = match level.start {
            Start::Board(given) if is_as_given && !Picture::needs_rules_of(game) => {
                file.board = given;
                labelled(file, reduction, game).between(jelly, &level.rules.fixtures)
            }
            _ => (Picture::new(file).at_step(reduction.as_ref(), level, seed, &moves, self.step))
                .map_err(blame)?,
        };
        self.write_still(picture, name, format)
    }

    fn write_still(&self, picture: Picture, name: Option<String>, format: Format) -> Result<()> {
        let picture = self.framed(picture, name)?.theme(self.theme);
        let picture = if self.no_labels { picture.without_labels() } else { picture };
        let write = if format == Format::Png { Picture::write_png } else { Picture::write_svg };
        files::write(&self.output, |out| write(&picture, out))
    }

    fn format(&self) -> Result<Format> {
        let usual = if self.play { Format::Html } else { Format::Svg };
        let by_default = files::is_standard_stream(&self.output).then_some(usual);
        let by_name = || Format::from_str(self.output.extension()?.to_str()?, true).ok();
        let fault = match self.format.or(by_default).or_else(by_name) {
            Some(Format::Html) if self.cell_size.is_some() => {
                "a page has its own zoom: --cell-size is for .svg or .png"
            }
            Some(Format::Html) if self.theme != Theme::Dark || self.no_labels => {
                "a page has its own colours and labels: --theme and --no-labels are for .svg or .png"
            }
            Some(format) if format == Format::Html || !self.play => return Ok(format),
            _ if self.play => "--play writes a page: name the file .html, or give --format html",
            _ => "name the file .svg, .png or .html, or give --format",
        };
        Err(Error::input(fault).in_file(&self.output))
    }

    /// The picture with its size and its window.
    fn framed(&self, mut picture: Picture, name: Option<String>) -> Result<Picture> {
        let source = self.board.as_deref().or(self.game.level.as_deref());
        if let Some(title) = shown::title(name, source) {
            picture = picture.title(&title);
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

fn labelled(file: BoardFile, reduction: Option<Reduction>, game: Variant) -> Picture {
    reduction.iter().fold(Picture::new(file).in_game(game), Picture::labelled)
}
