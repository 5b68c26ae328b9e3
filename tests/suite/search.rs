//! Every search against plain enumeration on the reference simulator.

use std::collections::HashSet;
use std::hash::{Hash, Hasher};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use match3_lab::board::{Board, Cell, Swap};
use match3_lab::rules::{Score, Scoring};
use match3_lab::search::*;
use match3_lab::sim::{Reference, Simulator};
use match3_lab::{ErrorKind, Limits, Result, Seed, Stop};
use proptest::prelude::*;

use crate::boards::{Recipe, recipes, seeded};

/// The bare rule with positions that seem so large that exact search scouts with a beam of one.
struct Bulky(BareRule);

impl Game for Bulky {
    type Position = Simulator;
    type Move = Swap;

    fn moves(&self, position: &Simulator, swaps: &mut Vec<Swap>) {
        self.0.moves(position, swaps);
    }

    fn apply(&self, position: &Simulator, swap: Swap) -> Result<(Simulator, Score)> {
        self.0.apply(position, swap)
    }

    fn total(&self) -> Total {
        self.0.total()
    }

    fn remaining(&self, position: &Simulator) -> Option<u64> {
        self.0.remaining(position)
    }

    fn heap_bytes(&self, _: &Simulator) -> usize {
        16 << 10
    }
}

/// One sequence of legal swaps.
struct Line {
    swaps: usize,
    score: Score,
    end: Board,
}

/// Every line of at most `max_swaps` swaps, the empty one too.
fn enumerate(board: &Board, objective: Objective, max_swaps: usize) -> Vec<Line> {
    let mut lines = vec![Line { swaps: 0, score: Score(0), end: board.clone() }];
    let (mut next, mut legal) = (0, Vec::new());
    while let Some(line) = lines.get(next).filter(|line| line.swaps < max_swaps) {
        let (swaps, before) = (line.swaps + 1, line.score.0);
        let mut reference = Reference::new(line.end.clone()).unwrap();
        reference.legal_swaps(&mut legal);
        for &swap in &legal {
            let mut after = reference.clone();
            let cascade = after.play(swap).unwrap();
            let score = Score(match objective {
                Objective::Score(scoring) => before + scoring.score(&cascade).unwrap().0,
                _ => before.max(cascade.rounds),
            });
            lines.push(Line { swaps, score, end: after.board().clone() });
        }
        next += 1;
    }
    lines
}

fn objectives() -> impl Strategy<Value = Objective> {
    let scorings =
        [Scoring::Chains, Scoring::Candies, Scoring::RunLength, Scoring::Combo { base: 7 }];
    let all: Vec<_> = scorings.map(Objective::Score).into_iter().collect();
    prop_oneof![2 => prop::sample::select(all), 1 => Just(Objective::DeepestCascade)]
}

/// Boards for each engine, with a limit on swaps under which enumeration is quick.
fn puzzles() -> impl Strategy<Value = (Recipe, Option<usize>)> {
    prop_oneof![
        (recipes(1..=5, 1..=5), Just(None)),
        (recipes(5..=7, 5..=7), (0..=4usize).prop_map(Some)),
        (recipes(8..=12, 8..=12), Just(Some(2))),
        (recipes(21..=23, 2..=3), Just(Some(3))),
    ]
}

fn within(max_moves: Option<usize>) -> Query {
    max_moves.map_or_else(Query::default, |most| Query::default().max_moves(most))
}

fn run(board: &Board, objective: Objective, query: Query, algorithm: Algorithm) -> Answer<Swap> {
    solve_board(board, objective, &query, algorithm, &Limits::default()).unwrap()
}

fn six_colours(rows: usize, columns: usize, seed: u64) -> Board {
    Recipe { rows, columns, colours: 6, empty_percent: 0, seed }.board_at_rest()
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn every_claim_equals_enumeration((recipe, most) in puzzles(), objective in objectives()) {
        let board = recipe.board_at_rest();
        let lines = enumerate(&board, objective, most.unwrap_or(usize::MAX));
        let optimum = lines.iter().map(|line| line.score).max().unwrap();
        let count = lines.iter().filter(|line| line.score == optimum).count() as u64;

        let counted = run(&board, objective, within(most).counting(), Algorithm::Exact);
        prop_assert_eq!((counted.score, counted.optimal), (optimum, true));
        prop_assert_eq!(counted.optimal_count, Some(count));
        prop_assert!(counted.moves.len() <= most.unwrap_or(usize::MAX));

        // Small trees never get past the scout, so this one is given a narrow scout.
        let start = Simulator::new(&board).unwrap();
        let game = Bulky(BareRule(objective));
        let full = solve(&game, &start, &within(most).counting(), Algorithm::Exact, &Limits::default());
        prop_assert_eq!(full.map(|full| (full.score, full.optimal_count)), Ok((optimum, Some(count))));

        let deep = run(&board, objective, within(most), Algorithm::DepthFirst);
        prop_assert_eq!((deep.score, deep.optimal), (optimum, true));
        prop_assert!(deep.moves.len() <= most.unwrap_or(usize::MAX));

        for target in [optimum.0 / 2, optimum.0, optimum.0 + 1].map(Score) {
            let reaching = lines.iter().filter(|line| line.score >= target);
            let fewest = reaching.map(|line| line.swaps).min();
            let query = within(most).target(target);
            prop_assert_eq!(run(&board, objective, query, Algorithm::Exact).reached, Some(fewest.is_some()));
            let deep = run(&board, objective, query, Algorithm::DepthFirst);
            prop_assert_eq!(deep.reached, Some(fewest.is_some()));
            prop_assert!(!deep.optimal || deep.score == optimum);
            let shortest = run(&board, objective, query.fewest(), Algorithm::Exact);
            prop_assert_eq!(shortest.fewest.then_some(shortest.moves.len()), fewest);

            let mcts = Algorithm::Mcts { iterations: 20, seed: Seed(1) };
            let nrpa = Algorithm::Nrpa { iterations: 20, seed: Seed(1) };
            for algorithm in [Algorithm::Beam { width: 2 }, mcts, nrpa] {
                let found = run(&board, objective, query, algorithm);
                prop_assert!(found.upper_bound >= Some(optimum.less(Score(0))));
                prop_assert!(found.moves.len() <= most.unwrap_or(usize::MAX));
                prop_assert!(!found.optimal || found.score == optimum);
                prop_assert!(found.reached.is_none_or(|reached| reached == fewest.is_some()));
                prop_assert!(!found.fewest || Some(found.moves.len()) == fewest);
            }
        }

        let graph = PositionGraph::explore(&game, &start, most, &Limits::default()).unwrap();
        let ends: HashSet<_> = lines.iter().map(|line| &line.end).collect();
        let is_dead = |end: &&&Board| enumerate(end, objective, 1).len() == 1;
        prop_assert_eq!((graph.graph.node_count(), graph.best_score), (ends.len(), optimum));
        if most.is_none() {
            prop_assert_eq!(graph.dead_ends(), ends.iter().filter(is_dead).count());
        }
    }
}

#[test]
fn the_threads_change_nothing() {
    let board = six_colours(8, 8, 1);
    let mcts = Algorithm::Mcts { iterations: 4000, seed: Seed(5) };
    let eight = Query::default().max_moves(8);
    let searches = [
        (eight.counting(), Algorithm::Exact),
        (eight.target(Score(11)).fewest(), Algorithm::Exact),
        (eight, Algorithm::Beam { width: 500 }),
        (eight, mcts),
    ];
    for (query, algorithm) in searches {
        let [one, two, five] = [1, 2, 5].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| run(&board, Objective::default(), query, algorithm))
        });
        assert_eq!((&one, &one), (&two, &five));
    }
}

/// A change here means that the search has changed, which may be intended.
#[test]
fn node_counts_are_pinned() {
    let found = [(8, 8, Some(6)), (9, 9, Some(4)), (6, 6, None), (24, 4, Some(4))].map(
        |(rows, columns, most)| {
            let answer = run(
                &six_colours(rows, columns, 7),
                Objective::default(),
                within(most),
                Algorithm::Exact,
            );
            (answer.score.0, answer.nodes)
        },
    );
    assert_eq!(found, [(11, 200_239), (11, 27_696), (8, 336), (11, 12_981)]);
}

#[test]
fn tree_search_finds_a_shallow_optimum_but_does_not_claim_it() {
    let (board, query) = (six_colours(8, 8, 2), Query::default().max_moves(4));
    let mcts = Algorithm::Mcts { iterations: 8000, seed: Seed(0) };
    let found = run(&board, Objective::default(), query, mcts);
    assert_eq!(found.score, run(&board, Objective::default(), query, Algorithm::Exact).score);
    assert!(!found.optimal);
}

#[test]
fn a_limit_leaves_the_question_open() {
    let (board, query) =
        (six_colours(12, 12, 3), Query::default().max_moves(12).target(Score(999)));
    let search =
        |limits| solve_board(&board, Objective::default(), &query, Algorithm::Exact, &limits);

    let cramped = search(Limits::default().with_memory(4 << 20)).unwrap();
    assert_eq!(
        (cramped.stop, cramped.optimal, cramped.reached),
        (Some(Stop::MemoryLimit), false, None)
    );
    assert_eq!(cramped.moves.len(), 12);

    let interrupted =
        search(Limits::default().with_interrupt(Arc::new(AtomicBool::new(true)))).unwrap();
    assert_eq!((interrupted.stop, interrupted.reached), (Some(Stop::Interrupt), None));
}

/// A random graph of moves with gains and penalties, in which every position has the same hash.
struct Maze(Seed);

#[derive(Clone, PartialEq, Eq)]
struct Room(u64);

impl Hash for Room {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl Game for Maze {
    type Position = Room;
    type Move = u64;

    fn moves(&self, room: &Room, moves: &mut Vec<u64>) {
        moves.extend((room.0 + 1..12).filter(|&to| self.0.child(room.0).child(to).0 % 5 < 2));
    }

    fn apply(&self, room: &Room, to: u64) -> Result<(Room, Score)> {
        Ok((Room(to), Score(self.0.child(to).child(room.0).0 % 7)))
    }

    fn penalty(&self, room: &Room) -> Option<Score> {
        let mut moves = Vec::new();
        self.moves(room, &mut moves);
        (moves.is_empty() || room.0.is_multiple_of(3)).then_some(Score(room.0 % 4))
    }
}

#[test]
fn depth_first_search_rests_on_no_hash() {
    /// The best net score of the lines that go on from `room`.
    fn best(maze: &Maze, room: &Room, moves_left: usize) -> Option<i64> {
        let mut moves = Vec::new();
        maze.moves(room, &mut moves);
        let lines = moves.into_iter().filter(|_| moves_left > 0).flat_map(|to| {
            let (next, gain) = maze.apply(room, to).unwrap();
            let penalty = maze.penalty(&next).or((moves_left == 1).then_some(Score(0)));
            let rest = penalty.map(|lost| -(lost.0 as i64)).max(best(maze, &next, moves_left - 1));
            rest.map(|rest| gain.0 as i64 + rest)
        });
        lines.max()
    }
    for (seed, most) in (0..400).zip([None, Some(2), Some(3), Some(5)].into_iter().cycle()) {
        let maze = Maze(Seed(seed));
        let expected = best(&maze, &Room(0), most.unwrap_or(99)).unwrap_or(0).max(0);
        let found =
            solve(&maze, &Room(0), &within(most), Algorithm::DepthFirst, &Limits::default())
                .unwrap();
        assert_eq!(
            (found.score.0 as i64 - found.penalty.0 as i64, found.optimal),
            (expected, true)
        );
    }
}

#[test]
fn depth_first_search_finishes_in_memory_that_is_too_small_for_exact_search() {
    let (board, query) = (six_colours(8, 8, 7), Query::default().max_moves(9));
    let search = |algorithm, limits: &Limits| {
        solve_board(&board, Objective::default(), &query, algorithm, limits).unwrap()
    };
    let cramped = Limits::default().with_memory(1 << 20);
    assert_eq!(search(Algorithm::Exact, &cramped).stop, Some(Stop::MemoryLimit));
    let [small, large] =
        [&cramped, &Limits::default()].map(|limits| search(Algorithm::DepthFirst, limits));
    let exact = search(Algorithm::Exact, &Limits::default());
    assert_eq!((small.score, small.optimal, large.score), (exact.score, true, exact.score));
    assert!(large.nodes < small.nodes);

    let stopped = Limits::default().with_interrupt(Arc::new(AtomicBool::new(true)));
    let stopped = search(Algorithm::DepthFirst, &stopped);
    assert_eq!((stopped.stop, stopped.optimal), (Some(Stop::Interrupt), false));
}

/// One move: guess a hidden coin for 10 points, or take 7.
struct Wager;

impl Game for Wager {
    type Position = Option<bool>;
    type Move = Option<bool>;

    fn moves(&self, coin: &Option<bool>, moves: &mut Vec<Option<bool>>) {
        moves.extend(coin.map(|_| [Some(true), None, Some(false)]).into_iter().flatten());
    }

    fn apply(&self, coin: &Option<bool>, guess: Option<bool>) -> Result<(Option<bool>, Score)> {
        Ok((None, Score(guess.map_or(7, |_| 10 * u64::from(guess == *coin)))))
    }

    fn imagine(&self, _: &Option<bool>, seed: Seed) -> Option<bool> {
        Some(seed.rng().below(2) == 0)
    }
}

#[test]
fn a_recommendation_does_not_see_what_is_hidden() {
    let advice = recommend(&Wager, &Some(true), 1, 3000, Seed(0), &Limits::default()).unwrap();
    assert_eq!((advice.step, advice.value), (Some(None), 7.0));
}

#[test]
fn a_wrong_line_fails_its_replay_on_the_reference() {
    let session = crate::sessions::start("board = '1 2 1 1 3 4 3 3'", 0);
    let best = crate::sessions::solve(&session, &Query::default(), Algorithm::Exact).unwrap();
    let check = |columns: &[usize]| {
        let mut answer = best.clone();
        answer.moves = columns.iter().map(|&at| Swap::right_of(Cell::new(0, at)).into()).collect();
        let verified = session.game().verify(session.position(), answer, &Limits::default());
        verified.map(|answer| answer.score).map_err(|error| error.kind())
    };
    assert_eq!(check(&[0, 4]), Ok(Score(2)));
    assert_eq!(check(&[0]), Err(ErrorKind::Check));
    assert_eq!(check(&[0, 5]), Err(ErrorKind::Check));
}
