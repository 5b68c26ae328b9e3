//! Every registered game, played at random on every engine beside the reference.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs;

use match3_lab::board::{Board, Cell, Move, Swap, Tile};
use match3_lab::engine::{Controller, ReferenceGame, Session};
use match3_lab::rules::{Effect, Ending, Level, NetScore, Score, Settings, Variant};
use match3_lab::search::{Algorithm, Query};
use match3_lab::{ErrorKind, Limits, Rng, Seed};

use crate::sessions;

/// The legal moves to play in each game.
const MOVES: usize = 4000;

/// A level of `game` with a random mix of options, if the game takes them all.
pub fn random_level(game: Variant, rng: &mut Rng) -> Option<Level> {
    let longest = [4, 9, 9, if game == Variant::Drag { 3 } else { 21 }][rng.below(4)];
    let (rows, columns, colours) =
        (1 + rng.below(longest), 1 + rng.below(longest), 2 + rng.below(5));
    // Few boards of hexagons in two colours have no run, and the search for one is long.
    let colours =
        if game == Variant::Hex && rows * columns > 16 { colours.max(3) } else { colours };
    let mut options = vec![("game", game.to_string()), ("colours", colours.to_string())];
    let joined = |items: Vec<String>, gap: &str| items.join(gap);
    let roughness = [1, 1, 60, 30][rng.below(4)];
    let suffixes =
        if game == Variant::Hex { ["+", "-", "v", "b", "l"] } else { ["h", "v", "b", "l", "l"] };
    let mut tile = || match rng.below(roughness) {
        1 | 2 => "_".into(),
        3 | 4 => format!("@{}", 1 + rng.below(5)),
        5 => "*".into(),
        6 => "%".into(),
        7 => "!".into(),
        8..=13 => format!("{}{}", 1 + rng.below(colours), suffixes[rng.below(5)]),
        _ => ".".to_string(),
    };
    let layout: Vec<String> =
        (0..rows).map(|_| joined((0..columns).map(|_| tile()).collect(), " ")).collect();
    if rng.below(4) == 0 {
        let layers =
            |rng: &mut Rng, tile| if tile == "_" { '0' } else { ['0', '1', '2'][rng.below(3)] };
        let jelly = layout.iter().map(|row| row.split(' ').map(|tile| layers(rng, tile)).collect());
        options.push(("jelly", joined(jelly.collect(), "\n")));
    }
    options.push(("layout", format!("# shape: {rows}x{columns}\n{}", joined(layout, "\n"))));
    if !game.takes("layout") {
        options.extend([("rows", rows.to_string()), ("columns", columns.to_string())]);
    }
    let feeds = if game == Variant::Bubble { 1 } else { columns };
    let numbers = |rng: &mut Rng, count: usize, least: usize| {
        joined((0..count).map(|_| (least + rng.below(colours)).to_string()).collect(), ",")
    };
    options.extend(match rng.below(8) {
        0 | 1 => {
            vec![("refill", "uniform".into()), ("max-rounds", (1 + rng.below(20)).to_string())]
        }
        2 => vec![("refill", "throttled".into()), ("max-rounds", "9".into())],
        3 => vec![("weights", numbers(rng, colours, 0)), ("max-rounds", "9".into())],
        4 => vec![("streams", joined((0..feeds).map(|_| numbers(rng, 5, 1)).collect(), "/"))],
        _ => vec![],
    });
    let goals = [
        "30 points",
        "9 of colour 2",
        "blockers",
        "jelly",
        "chocolate",
        "2 ingredients",
        "jelly, 1 ingredient",
        "chocolate, blockers, 5 of colour 1",
    ];
    let others = [
        ("scoring", 2, Settings::choices("scoring")),
        ("specials", 3, &["true"]),
        ("penalty", 12, &["false"]),
        ("watchdog", 6, Settings::choices("watchdog")),
        ("gravity", 3, &["around"]),
        ("crush", 4, &["lowest-first"]),
        ("ingredients", 6, &["1", "3"]),
        ("goal", 2, &goals),
        ("steps", 1, &["1", "2", "3"]),
        ("diagonals", 3, &["true"]),
        ("clock", 2, &["2", "9", "40"]),
        ("frenzy-window", 3, &["1", "3"]),
        ("ceiling", 2, &["1", "2", "5"]),
    ];
    for (key, rarity, values) in others {
        if rng.below(rarity) == 0 {
            options.push((key, values[rng.below(values.len())].into()));
        }
    }
    options.retain(|(key, _)| game.takes(key));
    let settings =
        options.iter().try_fold(Settings::default(), |all, (key, value)| all.with(key, value));
    settings.unwrap().level().ok()
}

/// The same level with its first board given, so that the kernels may take it.
pub fn on_first_board(mut level: Level, seed: Seed) -> Option<Level> {
    level.start = Session::start(level.clone(), seed, &Limits::default()).ok()?.board().into();
    Session::start(level.clone(), seed, &Limits::default()).ok()?;
    Some(level)
}

fn tiles(board: &Board) -> Vec<Tile> {
    let mut tiles: Vec<_> = board.cells().map(|cell| board.get(cell)).collect();
    tiles.sort();
    tiles
}

/// The sequences and chains of one move and of two, and the best that two can do.
fn enumerate(session: &Session) -> ([[u64; 2]; 2], NetScore) {
    let (reference, mut counts, mut best) = (session.reference().unwrap(), [[0; 2]; 2], None);
    let mut count = |depth: usize, effect: &Effect| {
        counts[depth] = [counts[depth][0] + 1, counts[depth][1] + effect.cascade.chains];
    };
    for first in reference.moves() {
        let mut after = reference.clone();
        let one = after.play(&first, &mut || Ok(())).unwrap();
        count(0, &one);
        if after.moves().is_empty() {
            best = best.max(Some(one.score.less(one.penalty)));
        }
        for second in after.moves() {
            let two = after.clone().play(&second, &mut || Ok(())).unwrap();
            count(1, &two);
            best = best.max(Some(Score(one.score.0 + two.score.0).less(two.penalty)));
        }
    }
    (counts, best.unwrap_or_default())
}

/// Plays some moves, legal or not, and says how many were legal.
pub fn play_beside_the_reference(mut session: Session, level: &Level, mut rng: Rng) -> usize {
    let (mut reference, mut played) = (session.reference().unwrap(), 0);
    for _ in 0..12 {
        let (board, moves) = (session.board(), session.moves());
        assert_eq!(
            (&board, &moves, session.ending()),
            (reference.board(), &reference.moves(), reference.ending())
        );
        assert_eq!(&session.gauges(), reference.gauges());
        assert_eq!(session.jelly().unwrap_or_default(), reference.jelly());
        assert_eq!(session.needed(), reference.needed().iter().copied().reduce(|a, b| a + b));
        if level.rules.watchdog.is_none() && moves.len() <= 10 && played % 4 == 0 {
            let counts = session.perft(2, &Limits::default()).unwrap();
            let best = sessions::solve(&session, &Query::default().max_moves(2), Algorithm::Exact)
                .unwrap();
            let counts = [0, 1].map(|depth| [counts[depth].sequences, counts[depth].chains]);
            assert_eq!((counts, best.score.less(best.penalty)), enumerate(&session));
        }
        let cell = Cell::new(rng.below(board.rows() + 1), rng.below(board.columns() + 1));
        let near = |rng: &mut Rng| {
            Cell::new(
                (cell.row + rng.below(3)).saturating_sub(1),
                (cell.column + rng.below(4)).saturating_sub(1),
            )
        };
        let guess = match rng.below(6) {
            0 | 1 => Move::from(cell),
            2 => Swap::below(cell).into(),
            3 => Swap::right_of(cell).into(),
            _ => Move::through(
                [cell].into_iter().chain((0..1 + rng.below(4) / 3).map(|_| near(&mut rng))),
            ),
        };
        // Of the moves that do nothing, few are worth playing.
        let gains =
            |step: &&Move| reference.clone().play(step, &mut || Ok(())).unwrap().score.0 > 0;
        let tried: Vec<_> = (0..4).filter_map(|_| moves.get(rng.below(moves.len()))).collect();
        let step = tried.iter().copied().find(gains).or(tried.first().copied());
        let step = step.filter(|_| rng.below(6) > 0).unwrap_or(&guess);
        let has_ended = session.ending().is_some();
        let (effect, expected) = (session.play(step), reference.play(step, &mut || Ok(())));
        if has_ended {
            assert!(effect.is_err() && expected.is_err() && session.board() == board);
            break;
        }
        played += usize::from(effect.is_ok());
        let wanted = level.rules.watchdog.map_or(0, |watchdog| watchdog.min_swaps);
        let is_rescued = effect.as_ref().is_ok_and(|effect| effect.rescued);
        if !is_rescued && session.ending() != Some(Ending::WatchdogFailed) {
            assert!(session.ending().is_some() || session.moves().len() >= wanted);
            assert_eq!(effect, expected, "{step} on\n{board}");
            assert!(effect.err().is_none_or(|error| error.kind() == ErrorKind::Check));
            continue;
        }
        // The reference has no watchdog, so it goes on from whatever that did.
        assert!(reference.moves().len() < wanted);
        let effect = effect.unwrap();
        match session.ending() {
            Some(Ending::WatchdogFailed) => {
                assert_eq!((Ok(effect), &session.board()), (expected, reference.board()))
            }
            None => assert!(effect.rescued && session.moves().len() >= wanted),
            Some(_) => assert!(effect.rescued),
        }
        if !level.rules.spawner.is_random() {
            assert_eq!(tiles(&session.board()), tiles(reference.board()));
        }
        reference = session.reference().unwrap();
    }
    played
}

/// These are the games that use vectors, and so are played again on each instruction set.
const VECTOR_GAMES: [Variant; 2] = [Variant::Swap, Variant::Collapse];

#[test]
fn swap_and_collapse_match_the_reference_on_kernels_and_on_the_grid() {
    assert_eq!(
        engines_that_conform(VECTOR_GAMES),
        ["columns", "grid", "groups", "packed", "planes"]
    );
}

#[test]
fn every_other_game_matches_the_reference_on_each_engine() {
    let others = Variant::ALL.iter().copied().filter(|game| !VECTOR_GAMES.contains(game));
    assert_eq!(engines_that_conform(others), ["compact", "grid"]);
}

/// Plays random levels on every engine beside the reference, and names the engines.
fn engines_that_conform(games: impl IntoIterator<Item = Variant>) -> Vec<&'static str> {
    let mut engines = BTreeSet::new();
    for game in games {
        let (mut rng, mut played) = (Seed(0).named(&game.to_string()).rng(), 0);
        while played < if game == Variant::Bubble { MOVES / 4 } else { MOVES } {
            let seed = rng.seed();
            let level = random_level(game, &mut rng).and_then(|level| on_first_board(level, seed));
            let Some(level) = level else { continue };
            for session in sessions::on_every_engine(&level, seed).unwrap() {
                engines.insert(session.game().engine());
                let context = format!("{} {seed} {level:?}", session.game().engine());
                let play = std::panic::AssertUnwindSafe(|| {
                    play_beside_the_reference(session, &level, seed.rng())
                });
                played += std::panic::catch_unwind(play).unwrap_or_else(|_| panic!("{context}"));
            }
        }
    }
    Vec::from_iter(engines)
}

#[test]
fn a_level_of_any_game_is_written_as_a_file_that_gives_it_again() {
    let mut rng = Seed(9).rng();
    for &game in Variant::ALL.iter().cycle().take(700) {
        let Some(dealt) = random_level(game, &mut rng) else { continue };
        let given = on_first_board(dealt.clone(), rng.seed());
        for level in given.into_iter().chain([dealt]) {
            assert_eq!(level.to_toml().and_then(|text| text.parse()), Ok(level));
        }
    }
}

#[test]
fn numbered_actions_play_the_same_game_as_moves() {
    for &game in Variant::ALL {
        let (mut rng, mut played) = (Seed(1).named(&game.to_string()).rng(), 0);
        while played < 100 {
            let seed = rng.seed();
            let start =
                |level: &Level| Session::start(level.clone(), seed, &Limits::default()).ok();
            let Some(level) = random_level(game, &mut rng).filter(|level| start(level).is_some())
            else {
                continue;
            };
            let board = start(&level).unwrap().board();
            if board.rows() * board.columns() > 25 {
                continue;
            }
            // Every way to finish a move by legal actions, each with what it does.
            let (mut lines, mut by_actions) = (vec![Vec::new()], BTreeSet::new());
            while let Some(line) = lines.pop() {
                let mut controller = Controller::new(start(&level).unwrap());
                let effects: Vec<_> =
                    line.iter().map(|&action| controller.act(action).unwrap()).collect();
                if let Some(Some(effect)) = effects.last() {
                    by_actions.insert((line, controller.board().to_string(), effect.score));
                    continue;
                }
                let (legal, before) = (controller.legal(), controller.board());
                assert!(legal.iter().all(|&action| action < controller.actions()));
                let stray = rng.below(controller.actions() + 2);
                if game != Variant::Collapse && !legal.contains(&stray) {
                    assert_eq!(controller.act(stray).unwrap_err().kind(), ErrorKind::Check);
                    assert_eq!(controller.board(), before);
                }
                lines.extend(legal.into_iter().map(|action| [&line[..], &[action]].concat()));
            }
            let by_move = |step: &Move| {
                let mut session = start(&level).unwrap();
                let score = session.play(step).unwrap().score;
                (session.board().to_string(), score)
            };
            let mut expected: Vec<_> = start(&level).unwrap().moves().iter().map(by_move).collect();
            let mut found: Vec<_> =
                by_actions.into_iter().map(|(_, board, score)| (board, score)).collect();
            expected.sort();
            found.sort();
            assert_eq!(found, expected, "{level:?}");
            played += found.len().min(10);
        }
    }
}

/// A level's perft counts and one game of it, by the reference or by an engine.
fn playthrough(mut session: Session, is_reference: bool) -> String {
    let (mut reference, mut text, mut rng) =
        (session.reference().unwrap(), String::new(), Seed(0).rng());
    let counts = if is_reference {
        enumerate(&session).0.into()
    } else {
        Vec::from_iter(
            session
                .perft(2, &Limits::default())
                .unwrap()
                .iter()
                .map(|count| [count.sequences, count.chains]),
        )
    };
    writeln!(text, "sequences and chains by depth: {counts:?}\n{}", reference.board()).unwrap();
    for _ in 0..25 {
        let moves = if is_reference { reference.moves() } else { session.moves() };
        let Some(step) = moves.get(rng.below(moves.len())) else { break };
        let effect =
            if is_reference { reference.play(step, &mut || Ok(())) } else { session.play(step) }
                .unwrap();
        let (score, candies) = (effect.score.less(effect.penalty), effect.cascade.candies);
        writeln!(text, "{step} of {}: candies {candies}, score {score}", moves.len()).unwrap();
    }
    text + "\n"
        + &if is_reference { reference.board().to_string() } else { session.board().to_string() }
}

/// With `MATCH3_RECORD` set, the reference writes the playthroughs anew.
#[test]
fn every_game_plays_as_recorded() {
    for game in Variant::ALL {
        let level = Level::read(format!("tests/data/games/{game}.toml").as_ref()).unwrap();
        let (path, sessions) = (format!("tests/data/games/{game}.txt"), || {
            sessions::on_every_engine(&level, Seed(0)).unwrap()
        });
        let plain = playthrough(sessions().remove(0), true);
        if std::env::var_os("MATCH3_RECORD").is_some() {
            fs::write(&path, &plain).unwrap();
        }
        assert_eq!(plain, fs::read_to_string(&path).unwrap().replace('\r', ""));
        for session in sessions() {
            assert_eq!(playthrough(session, false), plain);
        }
    }
}

#[test]
fn perft_gives_the_recorded_counts_on_every_engine() {
    let mut table = csv::Reader::from_path("tests/data/games/perft.csv").unwrap();
    let mut games = BTreeSet::new();
    for row in table.deserialize() {
        let (game, specials, depth, sequences, chains): (String, bool, usize, u64, u64) =
            row.unwrap();
        let mut level = Level::read(format!("tests/data/games/{game}.toml").as_ref()).unwrap();
        level.rules.specials = specials;
        for session in sessions::on_every_engine(&level, Seed(0)).unwrap() {
            let count = session.perft(depth, &Limits::default()).unwrap()[depth - 1];
            assert_eq!(
                [count.sequences, count.chains],
                [sequences, chains],
                "{game} {}",
                session.game().engine()
            );
        }
        let mut layer = vec![(
            Session::start(level, Seed(0), &Limits::default()).unwrap().reference().unwrap(),
            0,
        )];
        for _ in 0..depth {
            let plays = layer.iter().flat_map(|(reference, _)| {
                reference.moves().into_iter().map(move |step| (reference.clone(), step))
            });
            let play = |(mut reference, step): (ReferenceGame, Move)| {
                reference
                    .play(&step, &mut || Ok(()))
                    .map(|effect| (reference, effect.cascade.chains))
                    .unwrap()
            };
            layer = plays.map(play).collect();
        }
        assert_eq!(
            [layer.len() as u64, layer.iter().map(|(_, chains)| chains).sum()],
            [sequences, chains]
        );
        games.insert(game);
    }
    assert_eq!(games.len(), Variant::ALL.len());
}
