//! A run of games, written as CSV while they are played.

use std::io::Write;
use std::time::{Duration, Instant};

use super::games::{share_out, some_games};
use super::lanes::Lanes;
use super::outcome::{Outcome, Ply};
use super::player;
use super::policy::Policy;
use super::rows::{self, GAME_HEADER};
use super::summary::{Summary, Totals};
use crate::board::MoveForm;
use crate::engine::{Engine, Playable, Session};
use crate::{Error, ErrorKind, Limits, Result, Seed, Stop};

/// Batches of games grow until one takes this long, which bounds memory and what a limit loses.
const BATCH_TIME: Duration = Duration::from_millis(200);
const LARGEST_BATCH: u64 = 1 << 16;
/// More would only spill their rows out of the cache.
const MOST_GAMES_A_THREAD: u64 = 1 << 13;

/// Where [`write_games`] puts its rows. The columns are those of `match3 play`.
pub struct Rows<'a> {
    games: &'a mut dyn Write,
    moves: Option<&'a mut dyn Write>,
    has_boards: bool,
}

impl<'a> Rows<'a> {
    /// A row for each game.
    pub fn new(games: &'a mut dyn Write) -> Self {
        Self { games, moves: None, has_boards: false }
    }

    /// Also a row for each move, and with `has_boards` the board that it was played on.
    #[must_use]
    pub fn with_moves(self, moves: &'a mut dyn Write, has_boards: bool) -> Self {
        Self { moves: Some(moves), has_boards, ..self }
    }
}

/// Plays `count` games in parallel as `match3 play` does, game n with the seed `seed.child(n)`.
///
/// A limit is an error only if no game was finished. Otherwise the summary names it.
pub fn write_games<G: Playable>(
    game: &G,
    player: impl Policy<G>,
    seed: Seed,
    count: u64,
    rows: Rows,
    limits: &Limits,
) -> Result<Summary> {
    let (name, built_in) = (player.name(), game.built_in());
    let is_plain = |letter: char| letter.is_alphanumeric() || "-_.".contains(letter);
    if !name.starts_with(char::is_alphabetic) || !name.chars().all(is_plain) {
        return Err(Error::input(format!(
            "a player's name must be a letter and then letters, digits and any of -_. but is {name:.40?}"
        )));
    }
    let level = built_in.map(|game| game.level());
    let has_paths = level.is_none_or(|level| level.rules.game.profile().form == MoveForm::Path);
    let spelled = player::join(name, &player.settings());
    let mut run = Run { game, player: &player, rows, has_paths, totals: Totals::default() };
    let stop = match run.play(&rows::field(&spelled), seed, count, limits) {
        Err(error) if error.kind() == ErrorKind::Limit && run.totals.games > 0 => Some(error),
        played => played.map(|()| None)?,
    };
    let engine = match built_in {
        _ if Lanes::suit(built_in, player.built_in()) => Engine::Planes.name(),
        Some(game) => game.engine(),
        None => "custom",
    };
    let summary = run.totals.summary((spelled, player.remark()), level, engine);
    let mut summary = summary.ok_or_else(|| Error::input("a run needs a game"))?;
    summary.stop = stop;
    Ok(summary)
}

struct Run<'a, 'b, G: Playable> {
    game: &'a G,
    player: &'a dyn Policy<G>,
    rows: Rows<'b>,
    has_paths: bool,
    totals: Totals,
}

impl<G: Playable> Run<'_, '_, G> {
    fn play(&mut self, player: &str, seed: Seed, count: u64, limits: &Limits) -> Result<()> {
        if let Some(moves) = &mut self.rows.moves {
            write(moves, rows::swap_header(self.has_paths, self.rows.has_boards).as_bytes())?;
        }
        let (threads, mut text) = (rayon::current_num_threads() as u64, GAME_HEADER.into());
        let mut batch_size = threads;
        while self.totals.games < count {
            let (first, began) = (self.totals.games, Instant::now());
            let seeds: Vec<_> =
                (first..count.min(first + batch_size)).map(|n| seed.child(n)).collect();
            let outcomes = self.play_batch(&seeds, &limits.silent())?;
            for (seed, outcome) in seeds.into_iter().zip(outcomes) {
                rows::append_game(&mut text, self.totals.games, seed, player, &outcome);
                self.totals.add(&outcome);
            }
            write(self.rows.games, &text)?;
            text.clear();
            limits.report("games", self.totals.games, Some(count));
            if began.elapsed() < BATCH_TIME {
                batch_size = (2 * batch_size).min(LARGEST_BATCH).min(threads * MOST_GAMES_A_THREAD);
            }
        }
        Ok(())
    }

    fn play_batch(&mut self, seeds: &[Seed], limits: &Limits) -> Result<Vec<Outcome>> {
        let (game, player, has_paths, first) =
            (self.game, self.player, self.has_paths, self.totals.games);
        let (has_moves, has_boards) = (self.rows.moves.is_some(), self.rows.has_boards);
        let played = share_out(game, player, seeds, limits, |offset, seeds, limits| {
            let began = Instant::now();
            if !has_moves {
                let outcomes = some_games(game, player, seeds, limits, None)?;
                return Ok((outcomes, Vec::new(), began.elapsed()));
            }
            let (mut texts, mut held) = (vec![Vec::new(); seeds.len()], 0);
            // The lanes have no board to show, so each game is followed in a session.
            let mut followers: Vec<Option<Session<G>>> = vec![None; seeds.len()];
            let mut keep = |number: usize, ply: &Ply| {
                let mut board = None;
                if has_boards {
                    let start = || Session::new(game.clone(), seeds[number], limits);
                    let mut session = followers[number].take().map_or_else(start, Ok)?;
                    board = Some(session.board());
                    session.play_within(ply.step, limits)?;
                    followers[number] = Some(session);
                }
                let (text, game) = (&mut texts[number], first + (offset + number) as u64);
                held -= text.capacity();
                rows::append_swap(text, game, ply, has_paths, board.as_ref());
                held += text.capacity();
                if held > limits.memory() { Err(Stop::MemoryLimit.into()) } else { Ok(()) }
            };
            Ok((some_games(game, player, seeds, limits, Some(&mut keep))?, texts, began.elapsed()))
        })?;
        let mut all = Vec::with_capacity(seeds.len());
        for (outcomes, texts, time) in played {
            self.rows.moves.iter_mut().try_for_each(|out| write(out, &texts.concat()))?;
            self.totals.time += time;
            all.extend(outcomes);
        }
        Ok(all)
    }
}

fn write(out: &mut dyn Write, text: &[u8]) -> Result<()> {
    Ok(out.write_all(text).and_then(|()| out.flush())?)
}
