//! What a page may ask, and the level that is read again when its files change.

use std::fs;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use super::Edition;
use crate::board::MoveList;
use crate::{Limits, Result, Seed, files};

/// The most that the work for one call may take.
const WORK_TIME: Duration = Duration::from_secs(10);

pub(super) enum Call {
    Page,
    /// Which edition is in play, and what is wrong with any later one.
    Edition,
    /// A question about the game that a move list gives.
    About(Question, Vec<u8>),
}

#[derive(Clone, Copy)]
pub(super) enum Question {
    /// Its recording, as far as its moves are legal.
    Game,
    /// The legal moves at its end.
    Moves,
    Hint,
}

pub(super) enum Reply {
    Page(Vec<u8>),
    Json(Value),
}

/// What tells that a file has been saved again: its time and its length.
type Stamp = Option<(SystemTime, u64)>;
type Reader<'a> = &'a dyn Fn(&Limits) -> Result<Edition>;

pub(crate) struct Site<'a> {
    watched: Vec<PathBuf>,
    stamps: Vec<Stamp>,
    read: Reader<'a>,
    /// The last that had no mistake, and how many came before it.
    edition: Edition,
    number: u64,
    mistake: Option<String>,
    first_seed: Option<Seed>,
}

impl<'a> Site<'a> {
    /// `read` reads the `files`. Fails if it does, or if the first game cannot be shown.
    pub(crate) fn open(
        mut files: Vec<PathBuf>,
        first_seed: Option<Seed>,
        read: Reader<'a>,
    ) -> Result<Self> {
        // A pipe can be read only once.
        if files.iter().any(|path| files::is_standard_stream(path) || !path.is_file()) {
            files.clear();
        }
        let (stamps, edition) = (stamps(&files), read(&limits())?);
        edition.page(first_seed, &limits())?;
        Ok(Self { watched: files, stamps, read, edition, number: 0, mistake: None, first_seed })
    }

    pub(super) fn answer(&mut self, call: &Call) -> Result<Reply> {
        let limits = &limits();
        self.reload(limits);
        let Self { edition, number, mistake, .. } = self;
        let (question, list) = match call {
            Call::Page => return edition.page(self.first_seed, limits).map(Reply::Page),
            Call::Edition => {
                return Ok(Reply::Json(json!({ "number": number, "mistake": mistake })));
            }
            Call::About(question, list) => (question, list),
        };
        let list = MoveList::parse(list, edition.level.rules.game.profile().form);
        let answer = match question {
            Question::Game => edition.game(&list?, limits),
            Question::Moves => edition.moves(&list?, limits),
            Question::Hint => edition.hint(&list?, limits),
        };
        answer.map(Reply::Json)
    }

    fn reload(&mut self, limits: &Limits) {
        // Taken first, so that a file that is saved while it is being read is read again.
        let stamps = stamps(&self.watched);
        if stamps != self.stamps {
            self.stamps = stamps;
            match (self.read)(limits) {
                Ok(edition) => {
                    (self.edition, self.number, self.mistake) = (edition, self.number + 1, None);
                }
                Err(error) => self.mistake = Some(error.to_string()),
            }
        }
    }
}

fn limits() -> Limits {
    Limits::default().with_time(WORK_TIME)
}

fn stamps(files: &[PathBuf]) -> Vec<Stamp> {
    let stamp = |path| fs::metadata(path).and_then(|it| Ok((it.modified()?, it.len()))).ok();
    files.iter().map(stamp).collect()
}
