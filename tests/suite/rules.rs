//! The rules: the examples in their manual, their properties, and faults seen in other engines.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use match3_lab::board::{Board, Cell, Colour, Move, Part, Special, Swap, Tile};
use match3_lab::engine::Session;
use match3_lab::game::{self, Ending, Game};
use match3_lab::play::{self, Player};
use match3_lab::rules::{Deal, Effect, Level, Remedy, Rules, Spawner, Start, Watchdog};
use match3_lab::sim::Reference;
use match3_lab::{ErrorKind, Limits, Seed};

use crate::sessions::{self, session_of};

/// A board whose rows are separated by `/`.
fn board(rows: &str) -> Board {
    rows.replace('/', "\n").parse().unwrap()
}

fn game(settings: &str, rows: &str) -> Game {
    let text = format!("{settings}\nboard = '''\n{}'''", rows.replace('/', "\n"));
    Game::new(text.parse().unwrap()).unwrap()
}

fn swap(text: &str) -> Swap {
    let (a, b) = text.split_once(' ').unwrap();
    Swap::new(a.parse().unwrap(), b.parse().unwrap())
}

fn played(settings: &str, rows: &str, text: &str) -> (Effect, Session) {
    let mut session = session_of(&game(settings, rows), Seed(0)).unwrap();
    (session.play(&swap(text).into()).unwrap(), session)
}

fn settled(rows: &str) -> Board {
    let level = Level::new(Start::Settled(board(rows)), Rules::default());
    session_of(&Game::new(level).unwrap(), Seed(0)).unwrap().board()
}

fn tiles(board: &Board) -> Vec<Tile> {
    board.cells().map(|cell| board.get(cell)).collect()
}

fn has_run(board: &Board) -> bool {
    let colour = |row, column| {
        let cell = Cell::new(row, column);
        board.contains(cell).then(|| board.get(cell).colour())?
    };
    board.cells().any(|Cell { row, column }| {
        let first = colour(row, column);
        let across = (1..3).all(|n| colour(row, column + n) == first);
        first.is_some() && (across || (1..3).all(|n| colour(row + n, column) == first))
    })
}

#[test]
fn the_examples_in_the_manual_hold() {
    let pages = ["rules", "levels", "collapse", "hex", "shift", "slide", "drag", "bubble"]
        .map(|page| fs::read_to_string(format!("docs/{page}.md")).unwrap());
    let manual = pages.concat().replace('\r', "");
    let blocks = |fence| manual.split(fence).skip(1).map(|rest| rest.split("```").next().unwrap());
    assert!(blocks("```text\n").count() >= 40);
    for example in blocks("```text\n") {
        let lines = || example.lines();
        let settings: Vec<_> =
            lines().filter(|line| line.contains('=') && !line.contains('|')).collect();
        let (before, after): (Vec<_>, Vec<_>) = lines().filter_map(|l| l.split_once('|')).unzip();
        let (named, claims) = lines().last().unwrap().split_once(": ").unwrap();
        let step: Move = match named.split_once(' ').unwrap() {
            ("swap", cells) => swap(cells).into(),
            (_, cells) => Move::through(cells.split(' ').map(|cell| cell.parse().unwrap())),
        };
        let seed = lines().find_map(|line| line.strip_prefix("seed ")).unwrap_or("0");
        let own = settings.iter().find(|line| line.starts_with("parts."));
        let own =
            own.map(|part| session_of(&game(part, &after.join("/")), Seed(0)).unwrap().board());
        let game = game(&settings.join("\n"), &before.join("/"));
        let named = format!("# game: {}/{}", game.level().rules.game, after.join("/"));
        let expected = own.unwrap_or_else(|| board(&named));
        for mut session in sessions::on_every_engine(game.level(), seed.parse().unwrap()).unwrap() {
            let effect = session.play(&step).unwrap();
            let facts = [
                format!("rounds {}", effect.cascade.rounds),
                format!("chains {}", effect.cascade.chains),
                format!("candies {}", effect.cascade.candies),
                format!("score {}", effect.score.less(effect.penalty)),
                format!("needed {}", session.needed().unwrap_or(u64::MAX)),
                format!("ending {}", session.ending().map_or("none", Ending::name)),
                format!("legal swaps {}", session.moves().len()),
                format!("legal moves {}", session.moves().len()),
                format!("jelly {}", serde_json::json!(session.jelly())),
                format!("clock {}", session.gauges().clock.unwrap_or(u32::MAX)),
                format!("multiplier {}", session.gauges().multiplier.unwrap_or(u8::MAX)),
                format!("shots {}", serde_json::json!(session.gauges().shots)),
            ];
            let found = format!("\n{example}gave\n{}{facts:?}", session.board());
            assert_eq!(session.board(), expected, "{found}");
            assert!(claims.split(", ").all(|claim| facts.contains(&claim.into())), "{found}");
        }
    }
    for level in blocks("```toml\n") {
        sessions::start(level, 0);
    }
}

#[test]
fn plain_games_equal_the_reference_simulator() {
    let mut swaps_played = 0;
    for seed in (0..1500).map(Seed) {
        let mut rng = seed.named("case").rng();
        let (rows, columns, colours) =
            (1 + rng.below(9), 1 + rng.below(9), 3 + rng.below(4) as u16);
        let refills = seed.0 % 2 == 0;
        let spawner = if refills { Spawner::Uniform { colours } } else { Spawner::None };
        let deal = Deal::new(rows, columns, colours).unwrap();
        let game = Game::new(Level::new(deal, Rules::default().with_spawner(spawner))).unwrap();
        let mut session = session_of(&game, seed).unwrap();
        let mut reference = Reference::new(session.board()).unwrap();
        let mut candies = seed.child(0).rng();
        let mut spawn =
            |_| refills.then(|| Colour::new(1 + candies.below(colours.into()) as u16))?;
        let mut legal = Vec::new();
        for _ in 0..10 {
            reference.legal_swaps(&mut legal);
            assert_eq!(
                session.moves(),
                Vec::from_iter(legal.iter().copied().map(Move::from)),
                "seed {seed}"
            );
            let Some(&swap) = legal.get(rng.below(legal.len())) else { break };
            let expected = reference.play_with_refill(swap, u64::MAX, &mut spawn).unwrap();
            assert_eq!(session.play(&swap.into()).unwrap().cascade, expected, "seed {seed}");
            assert_eq!(&session.board(), reference.board(), "seed {seed}");
            swaps_played += 1;
        }
    }
    assert!(swaps_played > 5000);
}

/// A layout of up to 8x8, with holes and blockers here and there.
fn rough_deal(seed: Seed) -> Deal {
    let mut rng = seed.named("layout").rng();
    let mut layout = Board::empty(1 + rng.below(8), 1 + rng.below(8)).unwrap();
    for cell in layout.cells() {
        let tile = [Tile::Hole, Part::BLOCKER.into()].get(rng.below(16)).copied();
        layout.set(cell, tile.unwrap_or(Tile::Empty));
    }
    Deal::on_layout(layout, 4).unwrap()
}

#[test]
fn a_refilled_board_is_full_has_no_run_and_keeps_its_holes_and_swaps() {
    let holes = |board: &Board| tiles(board).iter().map(|&tile| tile == Tile::Hole).collect();
    let (mut rescues, mut kinds) = (0, BTreeSet::new());
    for seed in (0..600).map(Seed) {
        let mut rng = seed.named("rules").rng();
        let spawners = [
            Spawner::Uniform { colours: 5 },
            Spawner::Throttled { colours: 4 },
            Spawner::Weighted(vec![1.0, 2.0, 1.0, 1.5, 0.5]),
        ];
        let remedy = [Remedy::Bias, Remedy::Shuffle].get(rng.below(3)).copied();
        let rules = Rules::default()
            .with_spawner(spawners[rng.below(3)].clone())
            .with_specials(rng.below(2) == 0)
            .with_watchdog(remedy.map(Watchdog::new));
        let game = Game::new(Level::new(rough_deal(seed), rules).with_swaps(30)).unwrap();
        let mut follower = session_of(&game, seed).unwrap();
        let first_holes: Vec<bool> = holes(&follower.board());
        let outcome = play::one_game(&game, Player::Random, seed, &Limits::default(), |step| {
            follower.play(step.step).unwrap();
            let board = follower.board();
            assert!(!tiles(&board).contains(&Tile::Empty) && !has_run(&board), "seed {seed}");
            assert_eq!(holes(&board), first_holes, "seed {seed}");
            assert!(remedy.is_none() || step.choices >= 3, "seed {seed}");
            kinds.extend(tiles(&board));
        });
        let outcome = outcome.unwrap();
        assert!(remedy.is_none() || outcome.ending != Ending::NoLegalSwap, "seed {seed}");
        rescues += outcome.rescues;
    }
    assert!(rescues > 100 && kinds.contains(&Tile::ColourBomb));
}

#[test]
fn a_shuffle_keeps_the_candies_and_moves_nothing_else() {
    let mut shuffles = 0;
    for seed in (0..150).map(Seed) {
        let mut before = game::random_board(&rough_deal(seed), seed).unwrap().board;
        before.set(Cell::new(0, 0), Tile::Special(Colour::new(3).unwrap(), Special::Bomb));
        let start =
            |rules| Session::start(Level::new(before.clone(), rules), seed, &Limits::default());
        let Ok(unwatched) = start(Rules::default()) else { continue };
        let wanted = unwatched.moves().len() + 2;
        let watchdog = Watchdog::new(Remedy::Shuffle).keeping(wanted);
        let session = start(Rules::default().with_watchdog(watchdog)).unwrap();
        let after = session.board();
        if session.ending() == Some(Ending::WatchdogFailed) {
            assert_eq!(after, before);
            continue;
        }
        shuffles += 1;
        assert!(session.moves().len() >= wanted && !has_run(&after), "seed {seed}");
        let (mut old, mut new) = (tiles(&before), tiles(&after));
        let fixed = |tile: &Tile| tile.colour().is_none().then_some(*tile);
        assert!(old.iter().map(fixed).eq(new.iter().map(fixed)), "seed {seed}");
        old.sort();
        new.sort();
        assert_eq!(old, new, "seed {seed}");
    }
    assert!(shuffles > 80, "{shuffles}");
}

#[test]
fn the_watchdog_keeps_a_board_of_many_colours_alive() {
    for remedy in ["bias", "shuffle"] {
        let text = format!("colours = 9\nrefill = 'uniform'\nswaps = 200\nwatchdog = '{remedy}'");
        let game = Game::new(text.parse().unwrap()).unwrap();
        let seeds: Vec<_> = (0..3).map(Seed).collect();
        for outcome in play::many_games(&game, Player::Random, &seeds, &Limits::default()).unwrap()
        {
            assert!(outcome.ending == Ending::OutOfSwaps && outcome.rescues > 0, "{outcome:?}");
        }
    }
}

#[test]
fn both_arms_of_a_crossing_clear() {
    assert_eq!(settled("2 1 3/1 1 1/3 1 2"), board(". . ./2 . 3/3 . 2"));
    let (effect, session) = played("", "2 1 3/1 4 1/3 1 2/4 1 6", "0,1 1,1");
    assert_eq!((effect.cascade.chains, session.board()), (2, board(". . ./2 . 3/3 . 2/4 4 6")));
}

#[test]
fn the_tail_of_a_long_run_clears() {
    assert_eq!(settled("2 1 1 1 1 1 1 1"), board("2 . . . . . . ."));
    assert_eq!(played("", "1 1 2 1 1/3 4 1 5 3", "0,2 1,2").0.cascade.candies, 5);
}

#[test]
fn nothing_matches_until_the_fall_has_ended() {
    // On its way down, the 2 passes between two others.
    let (effect, session) = played("", "3 2 4/2 1 2/4 1 3/1 5 4", "3,0 3,1");
    assert_eq!((effect.cascade.rounds, session.board()), (1, board("3 . 4/2 . 2/4 . 3/5 2 4")));
}

#[test]
fn the_top_row_is_refilled() {
    let (_, session) = played("streams = [[5, 6, 7], [8]]", "1 2/1 3/4 1", "2,0 2,1");
    assert_eq!(session.board(), board("7 2/6 3/5 4"));
}

#[test]
fn every_edge_matches() {
    let edges = [
        ("1 1 2/3 4 1/5 6 7", "0,2 1,2"),
        ("5 6 7/1 4 3/2 1 1", "1,0 2,0"),
        ("2 1 5/1 4 6/1 3 7", "0,0 0,1"),
        ("5 3 1/6 4 1/7 1 2", "2,1 2,2"),
    ];
    for (rows, swap) in edges {
        assert_eq!(played("", rows, swap).0.cascade.candies, 3, "{rows}");
    }
    assert_eq!(session_of(&game("", "2 3 1/1 4 1/1 5 6"), Seed(0)).unwrap().moves(), []);
}

#[test]
fn a_board_with_no_legal_swap_ends_the_game() {
    for rows in ["1", "1 2/2 1", "1 1/1 1", "1 2 3/4 5 6/7 8 9", "_ _/@ _", ". ./. ."] {
        for watchdog in ["none", "bias", "shuffle"] {
            let game = game(&format!("refill = 'uniform'\nwatchdog = '{watchdog}'"), rows);
            let ending =
                if watchdog == "none" { Ending::NoLegalSwap } else { Ending::WatchdogFailed };
            for &player in Player::ALL {
                let outcome = play::one_game(&game, player, Seed(0), &Limits::default(), |_| {});
                assert_eq!(outcome.map(|outcome| (outcome.ending, outcome.swaps)), Ok((ending, 0)));
            }
        }
    }
}

#[test]
fn refills_differ_within_a_game_and_between_seeds() {
    let game = game("refill = 'uniform'\ncolours = 1000", "1 1 2 3 3 4/5 6 1 7 8 3");
    let mut refills = BTreeSet::new();
    for seed in [0, 1, 2, 1 << 32, u64::MAX] {
        let mut session = session_of(&game, Seed(seed)).unwrap();
        for (text, refilled) in [("0,2 1,2", 0..3), ("0,5 1,5", 3..6)] {
            session.play(&swap(text).into()).unwrap();
            assert!(refills.insert(tiles(&session.board())[refilled].to_vec()));
        }
    }
}

#[test]
fn a_special_made_in_a_cascade_appears_in_the_middle_of_its_run() {
    let (_, session) = played("specials = true", "3 2 4 5/1 6 5 3/5 1 3 4/2 1 2 2", "1,0 1,1");
    assert_eq!(session.board(), board(". . . ./3 . 4 5/6 . 5 3/5 2h 3 4"));
}

#[test]
fn a_goal_may_count_on_the_special_candies_to_be_made() {
    let rows = "2 3 4 5/1 1 2 1/3 4 1 5";
    let (_, session) = played("specials = true\ngoal = '5 of colour 1'", rows, "1,2 2,2");
    assert_eq!(session.needed(), Some(1));
    assert_eq!(session.board(), board(". . 4 ./2 3 1h 5/3 4 2 5"));
}

#[test]
fn a_striped_candy_and_a_bomb_clear_39_cells_of_64() {
    let mut start = game::random_board(&Deal::new(8, 8, 500).unwrap(), Seed(0)).unwrap().board;
    for (cell, tile) in swap("3,3 3,4").cells().into_iter().zip(tiles(&board("501h 502b"))) {
        start.set(cell, tile);
    }
    let (effect, _) = played("", &start.to_string(), "3,3 3,4");
    assert_eq!((effect.cascade.rounds, effect.cascade.candies), (1, 39));
}

#[test]
fn a_score_too_large_to_hold_is_an_error() {
    let game = game("refill = 'uniform'\ncolours = 1\nscoring = 'combo'", "1 1 2/3 4 1");
    let error = session_of(&game, Seed(0)).unwrap().play(&swap("0,2 1,2").into()).unwrap_err();
    assert!(error.to_string().contains("too large"), "{error}");
}

#[test]
fn an_illegal_swap_changes_nothing() {
    let game = game("", "1 1 @ 1h/3 4 1 _");
    let start = session_of(&game, Seed(0)).unwrap();
    let cases = [
        ("0,2 1,2", "no candy"),
        ("0,3 1,3", "no candy"),
        ("0,0 1,0", "no run"),
        ("0,0 1,1", "not adjacent"),
        ("0,3 0,4", "out of range"),
    ];
    for (text, fault) in cases {
        let mut session = start.clone();
        let error = session.play(&swap(text).into()).unwrap_err();
        assert!(error.kind() == ErrorKind::Check && error.to_string().contains(fault), "{error}");
        assert_eq!(session.position(), start.position());
    }
}

#[test]
fn random_boards_are_uniform() {
    let deal = Deal::new(3, 3, 2).unwrap();
    let mut counts = BTreeMap::new();
    for seed in (0..20_400).map(Seed) {
        let dealt = game::random_board(&deal, seed).unwrap();
        assert!(dealt.is_uniform);
        *counts.entry(tiles(&dealt.board)).or_insert(0.0) += 1.0;
    }
    // 102 of the 512 boards have no run, and chi-squared passes 150 about once in a thousand.
    let chi_squared: f64 = counts.values().map(|count: &f64| (count - 200.0).powi(2) / 200.0).sum();
    assert!(counts.len() == 102 && chi_squared < 150.0, "{} {chi_squared}", counts.len());
}

#[test]
fn rare_boards_are_built_and_impossible_ones_refused() {
    for (side, colours, min_swaps) in [(8, 2, 3), (60, 3, 0), (40, 6, 500), (8, 6, 45), (8, 60, 9)]
    {
        let deal = Deal::new(side, side, colours).unwrap().with_min_swaps(min_swaps);
        let dealt = game::random_board(&deal, Seed(1)).unwrap();
        assert!(!dealt.is_uniform && !has_run(&dealt.board));
        assert!(!tiles(&dealt.board).contains(&Tile::Empty));
        let mut legal = Vec::new();
        Reference::new(dealt.board).unwrap().legal_swaps(&mut legal);
        assert!(legal.len() >= min_swaps);
    }
    for (side, colours, min_swaps) in [(3, 1, 0), (2, 6, 1), (4, 6, 25)] {
        let deal = Deal::new(side, side, colours).unwrap().with_min_swaps(min_swaps);
        assert!(game::random_board(&deal, Seed(1)).unwrap_err().to_string().contains("found no"));
    }
}

#[test]
fn a_bad_level_is_refused_by_key_and_line() {
    let cases = [
        ("swaps = 3\nspeed = 2", "line 2: unknown key `speed`"),
        ("[rules]\nswaps = 3", "line 1: unknown key `rules`"),
        ("swaps = 3\nswaps = 4", "line 2: duplicate key"),
        ("swaps = 0", "line 1: swaps: expected a whole number above 0, not 0"),
        ("\nswaps = 'ten'", "line 2: swaps: expected"),
        ("colours = 65536", "line 1: colours: expected a whole number from 1 to 65535"),
        ("rows = 5000\ncolumns = 6000", "line 2: columns: a 5000x6000 board is past the limit"),
        ("board = '1 2'\nrows = 3", "line 2: rows: cannot go with"),
        ("board = '''\n1 2\n3'''", "line 1: board: its line 2"),
        ("scoring = 'points'", "line 1: scoring: expected one of chains"),
        ("scoring = 'chains'\nbase = 2", "line 2: base: only combo"),
        ("refill = 'weighted'", "line 1: refill: \"weighted\" needs `weights`"),
        ("refill = 'uniform'\nweights = [1]", "line 2: weights: cannot go with"),
        ("weights = [1, -1, 3]", "line 1: weights: each must be"),
        ("weights = [1, nan]", "line 1: weights: each must be"),
        ("weights = [0, 0]", "line 1: weights: at least one"),
        ("colours = 3\nweights = [1, 2]", "line 2: weights: 2 given"),
        ("streams = [[1], [2]]", "line 1: streams: 2 given, but the board has 8 columns"),
        ("columns = 1\nstreams = [[0]]", "line 2: streams: expected"),
        ("colours = 1\nrefill = 'throttled'", "line 1: colours: a throttled refill"),
        ("watchdog = 'bias'", "line 1: watchdog: bias needs"),
        ("min-swaps = 2", "line 1: min-swaps: needs a watchdog"),
        ("specials = 1", "line 1: specials: expected true or false"),
        ("goal = 'win'", "line 1: goal: \"win\" is not a goal"),
        ("goal = '0 points'", "line 1: goal: must be at least 1"),
        ("goal = 'blockers'", "line 1: goal: there is no blocker"),
        ("refill = 'uniform'\ngoal = '1 of colour 7'", "line 2: goal: at most 0 candies"),
        ("board = '1 2 1'\ngoal = '3 of colour 1'", "line 2: goal: at most 2 candies"),
    ];
    for (text, message) in cases {
        let error = text.parse::<Level>().unwrap_err();
        assert!(error.to_string().starts_with(message), "{text}: {error}");
    }
}
