//! From a board file, a level file and flags to a game, and from a game back to a board file.

use std::mem;
use std::path::{Path, PathBuf};

use super::flags::GameFlags;
use crate::board::{self, Board, BoardFile, Move, MoveList};
use crate::engine::{Game, Session};
use crate::rules::{Level, Resume, Settings, Start, StatedRules};
use crate::{Error, Limits, Result, Seed, console, files, play};

/// A level, and the file that its board came from.
pub(super) struct Setup {
    pub(super) level: Level,
    /// Spells boards as the user's file did. Its own board has moved to the level.
    pub(super) file: BoardFile,
    pub(super) origin: Origin,
    pub(super) seed: Seed,
}

/// The board file or level file that is to blame if a game cannot start.
pub(super) struct Origin(Option<PathBuf>);

impl Origin {
    pub(super) fn blame<T>(&self, result: Result<T>) -> Result<T> {
        result.map_err(|error| match &self.0 {
            Some(path) if error.kind() != crate::ErrorKind::Limit => error.in_file(path),
            _ => error,
        })
    }

    /// Starts a game, and warns if that is not on the board that was given.
    pub(super) fn start(&self, level: Level, seed: Seed, limits: &Limits) -> Result<Session> {
        let session = self.blame(Session::start(level, seed, limits))?;
        if matches!(session.level().start, Start::Board(_)) && !is_on_given_board(&session) {
            console::tell("warning: the watchdog shuffled the board before the first swap");
        }
        Ok(session)
    }
}

/// What explains an illegal move in a level. Moves from another seed's game are soon illegal.
pub(super) fn seed_hint(level: &Level) -> impl Fn(Error) -> Error + use<> {
    let is_seeded = level.is_seeded();
    move |error| match error.kind() {
        crate::ErrorKind::Check if is_seeded => Error::check(format_args!(
            "{error} (the candies are random, so give the --seed that the moves were made with)"
        )),
        _ => error,
    }
}

/// Whether a game that has just started is on the very board that was given.
pub(super) fn is_on_given_board(session: &Session) -> bool {
    let Level { start: Start::Board(given), rules, .. } = session.level() else { return false };
    rules.watchdog.is_none() || *given == session.board()
}

impl GameFlags {
    /// The game that the flags describe. A `board` takes the place of the level file's own, and
    /// with neither the start is random.
    pub(super) fn setup(&self, board: Option<&Path>) -> Result<Setup> {
        let settings = self.settings()?;
        self.setup_on(board, read_board(board, &settings)?, settings)
    }

    /// The game for a command that plays many, with any other limit on `swaps`.
    pub(super) fn for_whole_games(
        &self,
        board: Option<&Path>,
        swaps: Option<i64>,
        limits: &Limits,
    ) -> Result<Game> {
        if self.game_number.is_some() {
            return Err(Error::input(
                "--game-number is for looking at one game, and this plays many",
            ));
        }
        let settings = self.settings_with(swaps)?;
        let Setup { mut level, origin, .. } =
            self.setup_on(board, read_board(board, &settings)?, settings)?;
        // Each game has random numbers of its own, even from a saved position.
        level.resumed.random = None;
        let game = Game::new(level)?;
        origin.blame(Session::new(game.clone(), self.seed.unwrap_or_default().child(0), limits))?;
        origin.blame(play::require_room(game.level())).map(|()| game)
    }

    /// Reads the list of moves that goes with a board. Its seed serves unless one is asked for.
    pub(super) fn moves(
        &self,
        board: Option<&Path>,
        moves: &Path,
        setup: &mut Setup,
    ) -> Result<Vec<Move>> {
        let form = setup.level.rules.game.profile().form;
        let list = board::read_moves(keep_apart(board, moves)?, form, self.game_number);
        // More likely than a random board is that one of the two files was forgotten.
        let lacks_board = board.is_none() && self.level.is_none() && self.asked_seed().is_none();
        let advice = "this needs a board and a list of moves, or the moves and their seed";
        let list = match list {
            Err(error) if lacks_board => return Err(Error::input(format!("{advice} ({error})"))),
            Ok(MoveList { seed: None, .. }) if lacks_board => return Err(Error::input(advice)),
            list => list?,
        };
        setup.seed = setup.level.reseed(setup.seed, self.asked_seed().or(list.seed));
        Ok(list.moves)
    }

    /// As [`Self::setup`], with the board file read and the settings made.
    pub(super) fn setup_on(
        &self,
        board: Option<&Path>,
        file: BoardFile,
        settings: Settings,
    ) -> Result<Setup> {
        let origin = Origin(board.or(self.level.as_deref()).map(Into::into));
        self.setup_from(origin, board.is_some(), file, settings)
    }

    /// As [`Self::setup_on`], for a board that has no file of its own to blame.
    pub(super) fn setup_given(&self, file: BoardFile, settings: Settings) -> Result<Setup> {
        self.setup_from(Origin(None), true, file, settings)
    }

    fn setup_from(
        &self,
        origin: Origin,
        has_board: bool,
        mut file: BoardFile,
        mut settings: Settings,
    ) -> Result<Setup> {
        settings = origin.blame(settings.following(&file))?;
        let resume = origin.blame(Resume::read(&file))?;
        if let Some(resume) = &resume {
            settings = origin.blame(resume.under(settings))?;
        }
        let given = has_board.then_some(mem::replace(&mut file.board, Board::empty(1, 1)?));
        let mut level = settings.unchecked_level(given)?;
        level.start = match level.start {
            Start::Board(board) if self.settle_first => Start::Settled(board),
            start => start,
        };
        let seed = resume.as_ref().map(|resume| resume.seed).unwrap_or_default();
        if let Some(resume) = resume {
            origin.blame(resume.put_in(&mut level, &settings))?;
        }
        let seed = level.reseed(seed, self.asked_seed());
        Ok(Setup { level: settings.checked(level)?, file, origin, seed })
    }
}

/// The board file at `path`, or a stand-in that spells colours as numbers.
pub(super) fn read_board(path: Option<&Path>, settings: &Settings) -> Result<BoardFile> {
    let Some(path) = path else { return Board::empty(1, 1).map(BoardFile::new) };
    settings.read_board(|dialect| BoardFile::read_for(path, dialect))
}

/// The path of a list of moves, unless it is to share standard input with its board.
pub(super) fn keep_apart<'a>(board: Option<&Path>, moves: &'a Path) -> Result<&'a Path> {
    if board == Some(moves) && files::is_standard_stream(moves) {
        return Err(Error::input("the board and the swaps cannot both be standard input"));
    }
    Ok(moves)
}

/// Makes a board file hold a game as it stands, so that it can go on.
pub(super) fn store(file: &mut BoardFile, session: &Session, seed: Seed) -> Result<()> {
    file.board = session.board();
    StatedRules::of(&session.level().rules).put_on(file);
    Resume::write(file, session.level(), seed, session.state())
}
