//! Every public name of the first release. This file must go on compiling as it is.

use std::ops::Range;

use match3_lab::board::{
    self, Board, BoardFile, Cell, Colour, Fault, IllegalSwap, Special, Swap, Tile,
};
use match3_lab::experiment::{Experiment, Parameter, Plot, Statistic, Trial, Value};
use match3_lab::game::{self, Ending, Gain, Game, Position, Pursuit, RandomBoard, Turn};
use match3_lab::play::{self, Hint, Outcome, Player, Step};
use match3_lab::reduction::{
    self, BoardSize, Disagreement, Landmark, LandmarkKind, Method, Reduction, Verification,
    VerifyOptions,
};
use match3_lab::render::{Picture, Recording, Window};
use match3_lab::rules::{
    Cascade, Deal, Goal, Level, Remedy, Round, Rules, Score, Scoring, Spawner, Start, Watchdog,
};
use match3_lab::sat::{Assignment, Formula, Literal, Solution, Solver};
use match3_lab::search::{
    self, Algorithm, Answer, BareRule, Edge, Objective, PositionGraph, Query, Recommendation,
    Total, Vertex,
};
use match3_lab::sim::{
    self, Batch, InstructionSet, PerftCount, Playout, RandomPlay, Reference, Simulator,
};
use match3_lab::{Error, ErrorKind, Limits, Progress, Result, Rng, Seed, Stop};

/// Names the items of types and modules.
macro_rules! items {
    ($($owner:ident: $($item:ident)*;)*) => { $($(let _ = $owner::$item;)*)* };
}

/// Names the fields of types, each with its own type.
macro_rules! fields {
    ($($owner:ty { $($field:ident: $kind:ty),* })*) => {
        $($(let _ = |owner: $owner| -> $kind { owner.$field };)*)*
    };
}

/// A game as someone outside wrote it, with every method that the trait had.
struct Coins;

impl search::Game for Coins {
    type Position = Range<u64>;
    type Move = u64;

    fn moves(&self, left: &Range<u64>, coins: &mut Vec<u64>) {
        coins.extend(left.clone().take(1));
    }

    fn apply(&self, left: &Range<u64>, coin: u64) -> Result<(Range<u64>, Score)> {
        Ok((coin + 1..left.end, Score(coin)))
    }

    fn apply_all(
        &self,
        plays: &[(&Range<u64>, u64)],
        results: &mut Vec<(Range<u64>, Score)>,
    ) -> Result<()> {
        plays
            .iter()
            .try_for_each(|&(left, coin)| self.apply(left, coin).map(|result| results.push(result)))
    }

    fn total(&self) -> Total {
        Total::Sum
    }

    fn promise(&self, _: &Range<u64>) -> f64 {
        0.0
    }

    fn remaining(&self, left: &Range<u64>) -> Option<u64> {
        Some(left.end - left.start)
    }

    fn heap_bytes(&self, _: &Range<u64>) -> usize {
        0
    }

    fn imagine(&self, left: &Range<u64>, _: Seed) -> Range<u64> {
        left.clone()
    }
}

#[test]
fn a_game_of_the_first_release_is_searched() {
    let (coins, limits) = (1..4, Limits::default());
    let answer =
        search::solve(&Coins, &coins, &Query::default(), Algorithm::Exact, &limits).unwrap();
    assert_eq!((answer.score, answer.moves), (Score(6), vec![1, 2, 3]));
    assert_eq!(search::recommend(&Coins, &coins, 3, 5, Seed(0), &limits).unwrap().value, 6.0);
    let graph = PositionGraph::explore(&Coins, &coins, None, &limits).unwrap();
    assert_eq!(
        (graph.graph.node_count(), graph.best_path.len(), graph.best_score, graph.dead_ends()),
        (4, 3, Score(6), 1)
    );
    assert_eq!(graph.write_dot(&mut Vec::new()), Ok(()));
}

#[expect(dead_code, reason = "compiling is the test")]
fn every_other_name(cell: Cell, colour: Colour, mut rng: Rng, trial: &mut Trial) -> Result<()> {
    items! {
        Error: kind in_file;
        ErrorKind: Input Check Limit Io;
        Limits: DEFAULT_MEMORY with_time with_memory with_interrupt check;
        Stop: TimeLimit MemoryLimit Interrupt;
        Seed: child named rng;
        Rng: below fraction seed;
        board: parse_swaps read_swaps write_swaps;
        Board: MAX_CELLS MAX_SIDE empty rows columns contains cells get set is_plain colours;
        BoardFile: new read parse write_to save;
        Cell: new;
        Colour: new number;
        Fault: OutOfRange NotAdjacent NoCandy NoRun;
        Special: StripedRow StripedColumn Bomb;
        Swap: new right_of below cells;
        Tile: Empty Candy Special ColourBomb Blocker Hole colour is_plain from_number;
        Deal: new on_layout with_min_swaps;
        Goal: Score ClearBlockers;
        Level: read with_swaps with_goal is_bare;
        Remedy: Bias Shuffle;
        Rules: default with_scoring with_spawner with_specials is_bare is_random;
        Score: plus;
        Scoring: Chains Candies RunLength score;
        Spawner: None Weighted Streams is_random;
        Start: Board Settled Random;
        Watchdog: new keeping;
        sim: perft random_games bring_to_rest has_run settle;
        Batch: new with_refill legal_swaps play board;
        InstructionSet: Portable Avx2 Avx512 current;
        RandomPlay: on_reference;
        Reference: new board settle play legal_swaps;
        Simulator: new board store colour candies legal_swaps play;
        search: BareRule solve_board;
        Objective: Score DeepestCascade default;
        Query: max_moves target fewest counting;
        Total: Sum Max after;
        game: random_board random_board_with_runs;
        Ending: Won OutOfSwaps NoLegalSwap EndlessCascade WatchdogFailed name;
        Gain: Score DeepestCascade Progress;
        Game: new level start play;
        Position: board needed legal_swaps ending;
        Pursuit: new;
        play: DEFAULT_SWAPS many_games hint;
        Player: Random Highest Lowest Greedy ALL name;
        Assignment: value holds literals;
        Formula: MAX_VARIABLES MAX_CLAUSES MAX_LITERALS variables clauses parse_assignment
            satisfied_clauses is_satisfied_by random planted pigeonhole read read_relaxed parse;
        Literal: new number variable value;
        Solver: Varisat Program solve;
        reduction: verify;
        BoardSize: of cells;
        LandmarkKind: Variable Wire Tap Clause LemonSquare;
        Method: Exhaustive Witness Refutation;
        Reduction: new formula goal size swaps target lemon_square to_dot encode decode landmarks
            board board_file from_board_file;
        Verification: satisfiable agree;
        Picture: new labelled title cell_size crop around write_svg write_png write_replay;
        Recording: new;
        Experiment: new parameter or_folder trials columns key check statistic plot;
        Parameter: whole decimal choice default quick paired;
        Plot: new x y log_x log_y panels;
        Statistic: mean median share share_of ratio maximum total;
        Trial: text seed file limits;
    }
    fields! {
        Progress { unit: &str, done: u64, total: Option<u64> }
        Cell { row: usize, column: usize }
        BoardFile { board: Board }
        IllegalSwap { swap: Swap, fault: Fault }
        Round { chains: u64, candies: u64, triples: u64 }
        Cascade { chains: u64, candies: u64, triples: u64, rounds: u64 }
        Level { start: Start, rules: Rules, swaps: Option<u64>, goal: Option<Goal> }
        Rules { scoring: Scoring, spawner: Spawner, specials: bool, watchdog: Option<Watchdog>, max_rounds: u64 }
        Watchdog { remedy: Remedy, min_swaps: usize }
        PerftCount { sequences: u64, chains: u64 }
        Playout { swaps: u64, chains: u64, candies: u64, triples: u64, rounds: u64, deepest: u64, ending: sim::Ending }
        Answer<Swap> { score: Score, moves: Vec<Swap>, optimal: bool, reached: Option<bool>, fewest: bool }
        Answer<Swap> { optimal_count: Option<u64>, nodes: u64, stop: Option<Stop> }
        Recommendation<Swap> { step: Option<Swap>, value: f64, playouts: u64, nodes: u64, stop: Option<Stop> }
        Vertex<Board> { position: Board, depth: usize, dead_end: bool }
        Edge<Swap> { step: Swap, gain: Score }
        RandomBoard { board: Board, is_uniform: bool }
        Turn { swap: Swap, cascade: Cascade, score: Score, progress: u64, rescued: bool }
        Hint { plainest: Turn, best: Turn, plan: Vec<Swap>, gain: u64 }
        Outcome { ending: Ending, swaps: u64, score: Score, chains: u64, candies: u64, rounds: u64 }
        Outcome { deepest: u64, progress: u64, rescues: u64, nodes: u64 }
        Step<'static> { index: u64, choices: usize, turn: Turn, position: &Position }
        Solution { model: Option<Assignment>, time: std::time::Duration, lemmas: Option<u64> }
        BoardSize { rows: usize, columns: usize }
        Disagreement { cause: String, moves: Vec<Swap> }
        Landmark { kind: LandmarkKind, label: String, top_left: Cell, bottom_right: Cell }
        Verification { solution: Solution, method: Method, reachable: Option<bool>, score: Score }
        Verification { moves: Option<Vec<Swap>>, nodes: Option<u64>, disagreement: Option<Disagreement> }
        VerifyOptions { solver: Solver, exhaustive: Option<bool>, samples: u16, seed: Seed }
        Window { top_left: Cell, rows: usize, columns: usize }
    }
    let _ = (sim::Ending::SwapLimit, sim::Ending::NoLegalSwap, sim::Ending::EndlessCascade);
    let _ = (reduction::Goal::Satisfy, reduction::Goal::MaxSat, BareRule(Objective::default()).0);
    let _ = (
        Spawner::Uniform { colours: 1 },
        Spawner::Throttled { colours: 1 },
        Scoring::Combo { base: 1 },
    );
    let _ = (
        Goal::Collect { colour, candies: 1 },
        RandomPlay { colours: 1, max_swaps: 1, max_rounds: 1 },
    );
    let _ = (Algorithm::Beam { width: 1 }, Algorithm::Mcts { iterations: 1, seed: Seed(0) });
    let _ = (Player::Beam { width: 1, depth: 1 }, Player::Tree { iterations: 1, depth: 1 });
    let _ = (Error::input("").at(""), Error::check(""), Error::limit(""), Formula::new(1, [[1]]));
    rng.shuffle(&mut [1]);

    let (board, swap, limits) =
        (Board::from_rows(&[[1]])?, Swap::below(cell), Limits::default().with_progress(|_| {}));
    let mut file = BoardFile::new(board.clone());
    file.set_metadata("", file.metadata::<u8>("")?.is_some());
    Reference::new(board.clone())?.play_with_refill(swap, 1, |_: usize| Some(colour))?;
    Simulator::new(&board)?.play_watched(swap, |_: &Simulator, _: Round, _: &[Cell]| {})?;
    let game = Game::new(Level::new(board, Rules::default().with_watchdog(None)))?;
    game.play_watched(&mut game.start(Seed(0))?, swap, |_: &Position, _: Round, _: &[Cell]| {})?;
    play::one_game(&game, Player::Random, Seed(0), &limits, |_: &Step| {})?;
    let _ = Experiment::new("", "").run(|trial| trial.get::<u8>("").map(drop));
    trial.record([("", Value::from(true))])
}
