//! A level as its files stood at one time, and the games that a page plays on it.

use serde_json::{Value, json};

use crate::board::{BoardFile, Move, MoveList};
use crate::engine::Session;
use crate::play::{self, Agent};
use crate::reduction::Reduction;
use crate::render::{self, Mode, Picture, Recording};
use crate::rules::Level;
use crate::{Error, ErrorKind, Limits, Result, Seed};

pub(crate) struct Edition {
    pub(crate) level: Level,
    /// That of a saved game, or 0.
    pub(crate) seed: Seed,
    /// Spells tiles as the user's file does.
    pub(crate) file: BoardFile,
    pub(crate) reduction: Option<Reduction>,
    pub(crate) title: String,
    pub(crate) adviser: Agent,
}

/// A game, played as far as its moves are legal.
struct Played<'a> {
    session: Session,
    moves: &'a [Move],
    /// Why the next move is not.
    refusal: Option<Error>,
}

impl Edition {
    pub(super) fn page(&self, seed: Option<Seed>, limits: &Limits) -> Result<Vec<u8>> {
        let ((picture, recording), mut page) = (self.record(seed, &[], limits)?, Vec::new());
        picture.write_replay(&mut page, &recording).map(|()| page)
    }

    pub(super) fn game(&self, list: &MoveList, limits: &Limits) -> Result<Value> {
        let Played { moves, refusal, .. } = self.play(list, limits)?;
        let (picture, recording) = self.record(list.seed, moves, limits)?;
        let refusal = refusal.map(|error| error.to_string());
        Ok(json!({ "data": picture.page_data(&recording)?, "refusal": refusal }))
    }

    /// In drag, these are the paths of one step.
    pub(super) fn moves(&self, list: &MoveList, limits: &Limits) -> Result<Value> {
        let moves = self.play_all(list, limits)?.shortest_moves();
        Ok(moves.iter().map(Move::to_string).collect())
    }

    pub(super) fn hint(&self, list: &MoveList, limits: &Limits) -> Result<Value> {
        let session = self.play_all(list, limits)?;
        let hint = play::hint_by(&session, &self.adviser, limits)?;
        Ok(hint.map(|hint| render::pointed_out(&session, &hint.best.0)).into())
    }

    /// The level, for the game of this seed or else its own.
    fn level_for(&self, seed: Option<Seed>) -> (Level, Seed) {
        let mut level = self.level.clone();
        let seed = level.reseed(self.seed, seed);
        (level, seed)
    }

    fn play<'a>(&self, list: &'a MoveList, limits: &Limits) -> Result<Played<'a>> {
        let (level, seed) = self.level_for(list.seed);
        let mut session = Session::start(level, seed, limits)?;
        for (played, step) in list.moves.iter().enumerate() {
            limits.check()?;
            match session.play_within(step, limits) {
                Ok(_) => {}
                Err(error) if error.kind() != ErrorKind::Check => return Err(error),
                Err(error) => {
                    let moves = &list.moves[..played];
                    return Ok(Played { session, moves, refusal: Some(error) });
                }
            }
        }
        Ok(Played { session, moves: &list.moves, refusal: None })
    }

    fn play_all(&self, list: &MoveList, limits: &Limits) -> Result<Session> {
        let Played { session, refusal, .. } = self.play(list, limits)?;
        refusal.map_or(Ok(session), Err)
    }

    fn record(
        &self,
        seed: Option<Seed>,
        moves: &[Move],
        limits: &Limits,
    ) -> Result<(Picture, Recording)> {
        let ((level, seed), mut file) = (self.level_for(seed), self.file.clone());
        let recording = Recording::of(level, seed, moves, Mode::Served, limits)?;
        file.board = recording.board().clone();
        let picture = Picture::new(file).in_game(self.level.rules.game).title(&self.title);
        Ok((self.reduction.iter().fold(picture, Picture::labelled), recording))
    }
}
