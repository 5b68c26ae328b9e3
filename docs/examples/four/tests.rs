//! What the library gives a game, an evaluation and a player from outside.

use std::fs;
use std::time::Duration;

use match3_lab::engine::Session;
use match3_lab::play::{Agent, Rows};
use match3_lab::rules::Score;
use match3_lab::search::{Finding, Game, Method, Request};
use match3_lab::{ErrorKind, Limits, Seed, Stop, learn};

use super::*;

/// Every test plays this one type, so that the searches are compiled once.
fn four(refills: bool, evaluation: impl Evaluation<Four> + 'static) -> Evaluated<Four> {
    Evaluated::new(Four { size: 6, refills }, evaluation)
}

fn start(refills: bool, seed: u64) -> Session<Evaluated<Four>> {
    Session::new(four(refills, Threes), Seed(seed), &Limits::default()).unwrap()
}

/// The score of every line of exactly `length` moves.
fn scores(session: &Session<Evaluated<Four>>, length: usize) -> Vec<u64> {
    let after = |step: &Move| {
        let mut session = session.clone();
        let gain = session.play(step).unwrap().score.0;
        scores(&session, length - 1).into_iter().map(move |rest| gain + rest)
    };
    if length == 0 { vec![0] } else { session.moves().iter().flat_map(after).collect() }
}

#[test]
fn a_diagonal_is_a_run_and_candies_fall() {
    let (game, limits) = (Four { size: 4, refills: false }, Limits::default());
    let mut position = game.start(Seed(0), &limits).unwrap();
    position.board = "1 2 3 4\n3 1 4 2\n2 3 1 3\n4 2 1 2".parse().unwrap();
    let mut moves = Vec::new();
    game.moves(&position, &mut moves);
    let step = moves.into_iter().find(|step| step.to_string() == "3,2 3,3").unwrap();
    let (after, gain) = game.apply(&position, step).unwrap();
    assert_eq!(
        (after.board, gain),
        ("0 0 0 0\n3 2 3 4\n2 3 4 2\n4 2 2 3".parse().unwrap(), Score(4))
    );
}

#[test]
fn perft_and_every_search_agree_with_enumeration() -> Result<()> {
    let limits = Limits::default();
    for seed in 0..4 {
        let session = start(false, seed);
        let lines = [1, 2, 3].map(|length| scores(&session, length));
        let counts = session.perft(3, &limits)?;
        assert!(counts.iter().map(|count| count.sequences as usize).eq(lines.iter().map(Vec::len)));

        let best = Score(lines.concat().into_iter().max().unwrap());
        let request = Request { swaps: Some(3), ..Request::default() };
        let by = |method| Request { algorithm: Some(method), ..request.clone() };
        for (request, proves) in [
            (by(Method::Exact), true),
            (by(Method::DepthFirst), true),
            (by(Method::Beam), true),
            (Request { iterations: Some(900), ..by(Method::Mcts) }, false),
            (Request { iterations: Some(900), ..by(Method::Nrpa) }, false),
            (Request { all_moves: true, ..request.clone() }, true),
            (Request { budget: Some(Duration::from_secs(9999)), ..request.clone() }, true),
        ] {
            let line = session.search(&request, &limits)?.line()?;
            assert_eq!((line.score, line.optimal), (best, proves), "{seed} {request:?}");
        }
        assert_eq!(session.search(&by(Method::Sat), &limits).unwrap_err().kind(), ErrorKind::Input);
    }
    Ok(())
}

#[test]
fn a_beam_follows_the_evaluation() -> Result<()> {
    let request = Request { algorithm: Some(Method::Beam), width: Some(1), ..Request::default() };
    let gains_of = |seed| scores(&start(false, seed), 1);
    let seed =
        (0..).find(|&seed| gains_of(seed).iter().min() < gains_of(seed).iter().max()).unwrap();
    let first_gain = |weight: f64| -> Result<_> {
        let empty_cells = move |_: &Four, position: &Position| {
            weight
                * position
                    .board
                    .cells()
                    .filter(|&at| position.board.get(at).colour().is_none())
                    .count() as f64
        };
        let mut session = Session::new(four(false, empty_cells), Seed(seed), &Limits::default())?;
        let line = session.search(&request, &Limits::default())?.line()?;
        Ok(session.play(&line.moves[0])?.score.0)
    };
    let gains = gains_of(seed);
    assert_eq!(Some(&first_gain(-2.0)?), gains.iter().min());
    assert_eq!(Some(&first_gain(2.0)?), gains.iter().max());
    Ok(())
}

#[test]
fn limits_and_chance_are_heeded() -> Result<()> {
    let stopped =
        start(false, 0).search(&Request::default(), &Limits::default().with_memory(1000))?;
    assert_eq!(stopped.stop(), Some(Stop::MemoryLimit));

    let (session, limits) = (start(true, 0), Limits::default());
    let request = Request { swaps: Some(2), iterations: Some(50), ..Request::default() };
    let Finding::NextMove(next) = session.search(&request, &limits)?.finding else { panic!() };
    assert!(session.moves().contains(&next.step.unwrap()));
    let exact = Request { algorithm: Some(Method::Exact), ..Request::default() };
    assert!(session.search(&exact, &limits).unwrap_err().to_string().contains("what chance"));
    Ok(())
}

#[test]
fn whole_games_are_written_as_rows() -> Result<()> {
    let (game, limits) = (four(true, Threes), Limits::default());
    let (mut games, mut moves) = (Vec::new(), Vec::new());
    let rows = Rows::new(&mut games).with_moves(&mut moves, false);
    let summary = play::write_games(&game, Sampler { samples: 4 }, Seed(1), 20, rows, &limits)?;

    let column = |rows: &[u8], index: usize| -> Vec<String> {
        csv::Reader::from_reader(rows).records().map(|row| row.unwrap()[index].into()).collect()
    };
    let sum =
        |cells: Vec<String>| cells.iter().map(|cell| cell.parse::<f64>().unwrap()).sum::<f64>();
    assert_eq!(column(&games, 2), ["sampler"; 20]);
    assert_eq!(
        [sum(column(&games, 6)) / 20.0, sum(column(&moves, 7)) / 20.0],
        [summary.mean_score; 2]
    );
    let random =
        play::write_games(&game, Player::Random, Seed(1), 20, Rows::new(&mut Vec::new()), &limits)?;
    assert!(summary.mean_score > 1.2 * random.mean_score, "{summary} {random}");
    Ok(())
}

#[test]
fn the_game_can_be_learned_and_its_values_fit_no_other() -> Result<()> {
    let (game, limits) = (four(true, Threes), Limits::default());
    let expert = Agent::expert(learn::train(&game, 200, Seed(1), &limits)?.values, 30);
    assert!(play::one_game(&game, &expert, Seed(0), &limits, |_| {})?.nodes > 0);
    let other = match3_lab::game::Game::new("rows = 6\ncolumns = 6".parse()?)?;
    let refusal = play::one_game(&other, expert, Seed(0), &limits, |_| {}).unwrap_err();
    assert!(refusal.to_string().contains("learned with game \"custom\""), "{refusal}");
    Ok(())
}

#[test]
fn the_player_plays_a_built_in_game_too() -> Result<()> {
    let game = match3_lab::game::Game::new("game = 'hex'\nrefill = 'uniform'\nswaps = 3".parse()?)?;
    let outcome =
        play::one_game(&game, Sampler { samples: 2 }, Seed(0), &Limits::default(), |_| {})?;
    assert!(outcome.swaps == 3 && outcome.nodes > 0);
    Ok(())
}

#[test]
fn the_experiment_writes_a_row_for_each_game() {
    let folder = tempfile::tempdir().unwrap();
    let flags = ["--quick", "--out", folder.path().to_str().unwrap()];
    assert_eq!(experiment().arguments(&flags).run(play_one), ExitCode::SUCCESS);
    assert_eq!(fs::read_to_string(folder.path().join("four.csv")).unwrap().lines().count(), 7);
}

#[test]
fn the_manual_quotes_this_example() {
    let source =
        concat!(include_str!("game.rs"), include_str!("main.rs"), include_str!("tests.rs"));
    let page = include_str!("../../extending.md");
    let blocks: Vec<_> =
        page.split("```rust").skip(1).flat_map(|rest| rest.split("```").next()).collect();
    assert!(blocks.len() > 3);
    for line in blocks.iter().flat_map(|block| block.lines()) {
        assert!(source.contains(line.trim()), "{line}");
    }
}
