//! `match3 render`

use std::path::{Path, PathBuf};

use clap::ValueEnum;

use crate::board::{BoardFile, Swap, read_swaps};
use crate::game::Game;
use crate::reduction::Reduction;
use crate::render::{Picture, Window};
use crate::rules::{Level, Rules, Scoring, Start};
use crate::{Error, ErrorKind, Result, Seed, console, files};

/// Draw a board as SVG or PNG, or replay swaps on it in a web page
#[derive(clap::Args)]
#[command(after_help = "Example:\n  match3 render board.txt -o board.png\n  \
    match3 render board.txt --moves swaps.txt -o replay.html")]
pub(crate) struct Arguments {
    /// The board, or - for standard input
    board: PathBuf,
    /// The file to write, or - for standard output
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,
    /// What to write [default: by the file's extension, or svg on standard output]
    #[arg(long)]
    format: Option<Format>,
    /// Swaps under the bare rule: a page replays them, and a picture shows the board after them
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
    /// How a page scores a cascade
    #[arg(long, default_value = "chains")]
    scoring: ScoringName,
    /// Combo scoring gives a candy V x 2^(k-1) in round k
    #[arg(long, value_name = "V", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    base: u64,
    /// Let the board's runs go and its candies fall first, for no score
    #[arg(long)]
    settle_first: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Svg,
    Png,
    #[value(alias = "htm")]
    Html,
}

#[derive(Clone, Copy, ValueEnum)]
enum ScoringName {
    Chains,
    Candies,
    RunLength,
    Combo,
}

impl Arguments {
    pub(super) fn run(self) -> Result<()> {
        let format = self.format()?;
        let swaps = self.moves.as_deref().map(|path| self.read_swaps(path)).transpose()?;
        let mut picture = self.picture()?;
        if format == Format::Html {
            let mut page = Vec::new();
            let written =
                picture.write_replay(&mut page, &swaps.unwrap_or_default(), self.scoring());
            written.map_err(|error| self.blame(error))?;
            return files::write(&self.output, |out| Ok(out.write_all(&page)?));
        }
        if let Some(swaps) = swaps {
            picture = picture.after(&swaps).map_err(|error| self.blame(error))?;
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

    fn read_swaps(&self, path: &Path) -> Result<Vec<Swap>> {
        if files::is_standard_stream(path) && files::is_standard_stream(&self.board) {
            return Err(Error::input("the board and the swaps cannot both be standard input"));
        }
        read_swaps(path)
    }

    fn picture(&self) -> Result<Picture> {
        let mut file = BoardFile::read(&self.board)?;
        if self.settle_first {
            let game = Game::new(Level::new(Start::Settled(file.board), Rules::default()));
            let start = game.and_then(|game| game.start(Seed::default()));
            file.board = start.map_err(|error| self.blame(error))?.board();
        }
        // An edited reduction board is still worth seeing, but its labels might lie.
        let reduction = Reduction::from_board_file(&file).unwrap_or_else(|error| {
            console::tell(format_args!("warning: no labels: {}", error.in_file(&self.board)));
            None
        });
        let name = self.board.file_name().map_or(&*self.board, Path::new);
        let mut picture = Picture::new(file).title(&files::display_name(name));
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

    fn scoring(&self) -> Scoring {
        match self.scoring {
            ScoringName::Chains => Scoring::Chains,
            ScoringName::Candies => Scoring::Candies,
            ScoringName::RunLength => Scoring::RunLength,
            ScoringName::Combo => Scoring::Combo { base: self.base },
        }
    }

    /// Names the list for an illegal swap, and the board for anything else.
    fn blame(&self, error: Error) -> Error {
        let swaps = self.moves.as_ref().filter(|_| error.kind() == ErrorKind::Check);
        error.in_file(swaps.unwrap_or(&self.board))
    }
}
