//! Limits that end work within a move, and the watchdog at its own limit.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use match3_lab::engine::{Gain, Session};
use match3_lab::game::{Ending, Game};
use match3_lab::play::{self, Player};
use match3_lab::rules::Level;
use match3_lab::search::{Algorithm, Query};
use match3_lab::{Error, Limits, Seed, Stop};

use crate::folder::Folder;
use crate::sessions;

#[test]
fn dealing_shuffling_and_cascades_heed_an_interrupt() {
    let interrupt = Arc::new(AtomicBool::new(true));
    let limits = Limits::default().with_interrupt(interrupt.clone());
    let start = |text: &str| Session::start(text.parse().unwrap(), Seed(0), &limits);
    let stopped = Some(Error::from(Stop::Interrupt));
    assert_eq!(start("rows = 200\ncolumns = 200").err(), stopped);
    assert_eq!(start("watchdog = 'shuffle'\nmin-swaps = 100\ncolours = 60").err(), stopped);

    interrupt.store(false, Ordering::Relaxed);
    let endless =
        "board = '''\n1 1 2\n3 4 1'''\ncolours = 1\nrefill = 'uniform'\nmax-rounds = 1000000";
    let mut session = start(endless).unwrap();
    interrupt.store(true, Ordering::Relaxed);
    let answer = sessions::solve_within(
        &session,
        Gain::Score,
        &Query::default().max_moves(1),
        Algorithm::Exact,
        &limits,
    )
    .unwrap();
    assert_eq!(answer.stop, Some(Stop::Interrupt));
    assert_eq!(session.play_within(&session.moves()[0], &limits).err(), stopped);
}

#[test]
fn a_search_stopped_within_a_move_still_reports() {
    let folder = Folder::with(&[("board", "1 1 2\n3 4 1\n")]);
    let search = "search board --refill uniform --colours 1 --max-rounds 1000000 --swaps 1 --time-limit 50ms";
    let stopped = folder.run(search);
    assert!(stopped.status == 3 && stopped.out.contains("# nodes"), "{}", stopped.err);
}

#[test]
fn with_no_playout_there_is_no_estimate() {
    let folder = Folder::with(&[("dead", "1 2\n2 1\n")]);
    assert!(
        folder
            .out("search dead --refill uniform --swaps 2 --iterations 9")
            .starts_with("# no estimate")
    );
    assert!(
        folder.json("search dead --refill uniform --swaps 2 --iterations 9")["score"].is_null()
    );
}

#[test]
fn perft_and_pages_stop_at_their_limits() {
    let folder = Folder::with(&[("board", "1 1 2\n3 4 1\n")]);
    folder.out("generate --rows 100 --columns 100 --colours 3 -o large");
    folder.assert_fails("perft large --depth 1000 --memory-limit 1M", 3, "the memory limit");
    folder.write("swap", folder.out("moves large").lines().next().unwrap());
    folder.assert_fails(
        "render large --moves swap --refill uniform --colours 1 --specials -o page.html",
        2,
        "a page's limit",
    );
}

#[test]
fn the_bias_watchdog_finds_a_rare_refill_and_does_not_score_by_failing() {
    let game = Game::new(Level::read("data/levels/blockers.toml".as_ref()).unwrap()).unwrap();
    let play = |run, number| {
        let mut last = None;
        let outcome = play::one_game(
            &game,
            Player::Random,
            Seed(run).child(number),
            &Limits::default(),
            |ply| last = Some(ply.effect),
        );
        (outcome.unwrap().ending, last.unwrap())
    };
    assert_ne!(play(1, 553).0, Ending::WatchdogFailed);
    let (ending, last) = play(2, 302);
    assert!(last.score.0 < 50 && (ending != Ending::WatchdogFailed || !last.rescued), "{last:?}");
}
