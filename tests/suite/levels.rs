//! Parts as data, and fixtures: beside the reference, in files, and in what a user sees.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};

use match3_lab::board::{Board, BoardFile, Cell};
use match3_lab::engine::{Observation, Playable, Session};
use match3_lab::game::{self, Game};
use match3_lab::play::Player;
use match3_lab::rules::{Ending, Level, Start};
use match3_lab::{Limits, Seed};
use serde_json::json;

use crate::conformance::play_beside_the_reference;
use crate::folder::Folder;
use crate::planes::agreed_games;
use crate::random_levels::level_of_parts;
use crate::sessions;

/// With `MATCH3_LEVELS` set, it plays so many levels.
#[test]
fn mixes_of_every_part_match_the_reference_on_kernels() {
    let count = std::env::var("MATCH3_LEVELS").map_or(400, |count| count.parse().unwrap());
    let (mut rng, mut seen) = (Seed(4).rng(), BTreeMap::new());
    let players = [Player::Random, Player::Greedy, Player::Highest, Player::Random, Player::Lowest];
    let mut note = |what: &'static str, times: usize| *seen.entry(what).or_insert(0) += times;
    for player in players.into_iter().cycle().take(count) {
        let (Some((level, text)), seed) = (level_of_parts(&mut rng), rng.seed()) else { continue };
        assert_eq!(level.to_toml().and_then(|text| text.parse()).as_ref(), Ok(&level), "{text}");
        // A layout may have a run, or leave no way to deal none.
        let Ok(sessions) = sessions::on_every_engine(&level, seed) else { continue };
        let keys =
            ["entrances", "exits", "walls", "portals", "belts", "cannons", "parts.", "streams"];
        keys.into_iter().for_each(|key| note(key, text.contains(key).into()));
        let compare = AssertUnwindSafe(|| {
            if let (Start::Random(deal), None) = (&level.start, level.rules.watchdog) {
                let plainly = game::random_board(deal, seed.child(2)).unwrap().board;
                assert_eq!(sessions[0].board(), plainly);
            }
            for session in sessions {
                note("swaps", play_beside_the_reference(session, &level, seed.rng()));
            }
            let (level, seeds) =
                (level.with_swaps(6), Vec::from_iter((0..9).map(|it| seed.child(it))));
            for (&seed, moves) in seeds.iter().zip(agreed_games(&level, player, &seeds)).take(3) {
                let Ok(session) = Session::start(level.clone(), seed, &Limits::default()) else {
                    continue;
                };
                let mut reference = session.reference().unwrap();
                for (step, effect) in moves.iter().take_while(|(_, effect)| !effect.rescued) {
                    assert_eq!(reference.play(step, &mut || Ok(())), Ok(*effect), "{seed}");
                }
                note("lost", (reference.ending() == Some(Ending::Lost)).into());
                note("won", (reference.ending() == Some(Ending::Won)).into());
                note("rescued", moves.iter().filter(|(_, effect)| effect.rescued).count());
            }
        });
        catch_unwind(compare).unwrap_or_else(|_| panic!("seed {seed}, {player}, in\n{text}"));
    }
    assert!(seen.values().all(|&times| times >= 15) && seen["swaps"] > 1500, "{seen:?}");
}

const CRATES: &str = "name = 'Crates <3'
board = '''
1  1 2  3
$2 4 1  $
3  2 4c 3'''
goal = ['3 crates', 'cages']
[parts.crate]
symbol = '$'
layers = 2
falls = true
[parts.cage]
symbol = 'c'
matches = true
hit-beside = true";

#[test]
fn a_part_from_a_level_file_is_played_searched_drawn_and_observed() {
    let level = CRATES.replace("3 crates', 'cages", "1 crate");
    let folder = Folder::with(&[("level", &level), ("swap", "0,2 1,2"), ("none", "")]);
    let played = folder.json("replay --level level swap -o last");
    assert_eq!(played["board"], json!([[0, 0, 0, 3], ["$", 4, 2, "$"], [3, 2, "4c", 3]]));
    assert_eq!([&played["needed"], &played["ending"]], [&json!(0), &json!("won")]);
    // A saved game needs no level.
    assert_eq!(folder.json("replay last none")["board"], played["board"]);

    let found = folder.json("search --level level --fewest");
    assert_eq!([&found["moves"], &found["optimal"]], [&json!([[[0, 2], [1, 2]]]), &json!(true)]);

    let page = folder.out("render --level level --format html");
    assert!(page.contains("Crate: it falls; a match beside it or a blast takes a layer"));
    assert!(page.contains("Cage: it holds its candy") && page.contains("<title>Crates &lt;3"));
    let shapes = |command: &str| folder.out(command).matches("<g id=").count();
    assert_eq!(shapes("render --level level"), 4 + 3);

    let (session, mut seen) = (sessions::start(CRATES, 0), Observation::default());
    session.game().observe(session.position(), &mut seen);
    assert_eq!(seen.tiles, [0, 0, 0, 0, 27, 0, 0, 26, 0, 0, 25, 0]);
    assert_eq!((seen.colours[10], seen.needed), (4, vec![3, 1]));
}

#[test]
fn a_dealt_board_carries_its_parts() {
    let folder = Folder::with(&[("other", "[parts.safe]\nsymbol = '$'")]);
    folder.out("generate --level 14-vault.toml -o board");
    folder.write("report", &folder.out("generate --level 14-vault.toml --json"));
    let moves = |board: &str| folder.out(&format!("moves {board} --gravity around"));
    assert_eq!([moves("board"), moves("report")], [(); 2].map(|()| moves("--level 14-vault.toml")));
    folder.assert_fails("moves board --level other", 2, "`# parts:` line is not the level's");
}

#[test]
fn a_layout_keeps_its_covers_its_empty_cells_and_a_colour_that_is_never_spawned() {
    let level =
        "layout = '''\n: : :\n.m 9 .t5\n. . .'''\ncolours = 4\nrefill = 'uniform'\ningredients = 0";
    for seed in 0..20 {
        let board = sessions::start(level, seed).board();
        let text = board.to_string().replace(['1', '2', '3', '4'], "c");
        assert_eq!(
            Vec::from_iter(text.split_whitespace()),
            "0 0 0 cm 9 ct5 c c c".split(' ').collect::<Vec<_>>()
        );
    }
}

#[test]
fn jelly_that_only_spreading_chocolate_can_clear_is_a_goal() {
    let level = r#"layout = "_ & . _ _\n. . . . ."
jelly = [[0, 0, 1, 0, 0], [0, 0, 0, 0, 0]]
goal = "jelly""#;
    let folder = Folder::with(&[("level", level)]);
    let rows = folder.out("play --level level --colours 3 --refill uniform --swaps 9 --games 500");
    assert!(rows.contains("won"));
}

#[test]
fn a_searchs_boards_are_read_back_with_their_rules() {
    let folder = Folder::with(&[("crates", CRATES), ("hex", "game = 'hex'")]);
    for (level, key) in [("crates", "parts"), ("hex", "game")] {
        let settled = folder.json(&format!("settle --level {level}"));
        folder.write("boards", &settled.to_string());
        folder.write("found", &folder.out("search --batch boards --swaps 1"));
        assert_eq!(folder.json("settle found")[key], settled[key]);
        assert!(!settled[key].is_null());
    }
    assert_eq!(folder.json("search --level hex --swaps 1")["start"]["game"], "hex");
}

#[test]
fn boards_that_are_dealt_by_rows_are_uniform() {
    let level: Level =
        "rows = 3\ncolumns = 3\ncolours = 2\nwalls = [[[0, 0], [0, 1]]]".parse().unwrap();
    let (game, mut counts) = (Game::new(level).unwrap(), BTreeMap::new());
    for seed in (0..20_400).map(Seed) {
        let board = sessions::session_of(&game, seed).unwrap().board();
        *counts.entry(Vec::from_iter(board.cells().map(|cell| board.get(cell)))).or_insert(0.0) +=
            1.0;
    }
    // 102 of the 512 boards have no run, and chi-squared passes 150 about once in a thousand.
    let chi_squared: f64 = counts.values().map(|count: &f64| (count - 200.0).powi(2) / 200.0).sum();
    assert!(counts.len() == 102 && chi_squared < 150.0, "{} {chi_squared}", counts.len());
}

#[test]
fn a_dealt_board_has_its_legal_swaps_in_spite_of_walls() {
    let walls =
        Vec::from_iter((0..4).flat_map(|row| (0..3).map(move |at| [[row, at], [row, at + 1]])));
    let folder = Folder::with(&[(
        "level",
        &format!("rows = 4\ncolumns = 4\ncolours = 4\nwalls = {walls:?}"),
    )]);
    for seed in 0..10 {
        folder.out(&format!("generate --level level --min-swaps 3 --seed {seed} -o board"));
        assert!(folder.out("moves board --level level").lines().count() >= 3);
    }
}

#[test]
fn every_part_and_fixture_is_drawn_and_is_in_the_key() {
    let folder = Folder::with(&[]);
    let levels =
        ["10-everything", "11-two-towers", "12-assembly-line", "13-short-fuse", "14-vault"];
    let pages = levels
        .map(|name| folder.out(&format!("render --level {name}.toml --format html")))
        .concat();
    let names = "Blocker,Chocolate,Lock,Ingredient,Swirl,Waffle,Marmalade,Time bomb,Fountain,Safe,\
                 Ice,Entrance,Exit,Wall,Portal,Belt,Cannon";
    for name in names.split(',') {
        assert!(pages.contains(&format!("}}],\"words\":\"{name}: ")), "{name}");
    }
    let tiles = "@ @2 % ! ~ = =2 & 1 1l 1m 1hm 1t1 1t2 1t12";
    folder.write("tiles", tiles);
    let picture = folder.out("render tiles");
    let sprites = picture.lines().filter_map(|line| line.strip_prefix("<g id=")?.split_once('>'));
    let sprites: std::collections::BTreeSet<_> = sprites.map(|(_, polygons)| polygons).collect();
    assert_eq!(sprites.len(), tiles.split(' ').count());
    let marks = |flags| {
        folder.out(&format!("render --level 11-two-towers.toml {flags}")).matches("<g>").count()
    };
    assert_eq!([marks(""), marks("--window 0,0,8,4")], [12, 0]);
}

#[test]
fn rules_that_look_like_cells_are_not_played() {
    for (text, doubt) in
        [("Level\n====\n1212\n2121", "underline"), ("1 & 2 & 3\n2 & 3 & 1", "fountain")]
    {
        let error = BoardFile::parse(text.as_bytes()).unwrap_err().to_string();
        assert!(error.contains(doubt), "{error}");
    }
    let words: Board = "# alphabet: plu plum mint\nplum plu mintt2 plumm".parse().unwrap();
    let tiles = [0, 1, 2, 3].map(|column| words.get(Cell::new(0, column)));
    assert_eq!(
        tiles.map(|tile| (tile.colour().unwrap().number(), tile.code())),
        [(2, 0), (1, 0), (3, 23), (2, 22)]
    );
}

#[test]
fn a_level_that_cannot_work_is_refused_by_key_and_line() {
    let around = "gravity = 'around'\nrefill = 'uniform'\n";
    let cannon = |cell, tile| format!("[[cannons]]\ncell = {cell}\ntile = '{tile}'\n");
    let cases = [
        ("portals = [[[7, 0], [0, 0]]]".into(), "line 3: portals: they make a loop"),
        (
            "portals = [[[7, 0], [0, 1]], [[7, 1], [2, 0]]]".into(),
            "line 3: portals: they make a loop",
        ),
        ("portals = [[[3, 3], [3, 3]]]".into(), "line 3: portals: they make a loop"),
        (
            "portals = [[[1, 0], [1, 1]], [[1, 2], [1, 1]]]".into(),
            "line 3: portals: cell 1,1 is listed twice",
        ),
        (
            "entrances = [[0, 0]]\nportals = [[[7, 1], [0, 0]]]".into(),
            "line 4: portals: 0,0 is an entrance",
        ),
        ("portals = [[0, 1]]".into(), "line 3: portals: expected a list of pairs"),
        ("exits = [[8, 0]]".into(), "line 3: exits: cell 8,0 is not on the 8x8 board"),
        ("entrances = []".into(), "line 3: entrances: there must be at least one"),
        (
            "walls = [[[0, 0], [1, 1]]]".into(),
            "line 3: walls: the cells 0,0 1,1 are not neighbours",
        ),
        ("belts = [[[0, 0]]]".into(), "line 3: belts: a belt needs at least two"),
        ("layout = '. _'\nbelts = [[[0, 0], [0, 1]]]".into(), "line 4: belts: cell 0,1 is a hole"),
        (
            cannon("[0, 0]", "~") + &cannon("[1, 0]", "~"),
            "line 6: cannons: the one at 1,0 is not on an entrance",
        ),
        (cannon("[0, 0]", "@"), "line 3: cannons: its tile must be one that falls"),
        (cannon("[0, 0]", "3t"), "line 3: cannons: \"3t\" is not a time bomb"),
        (cannon("[0, 0]", "1+"), "line 3: cannons: swap has no slanting lines"),
        (cannon("[0, 0]", "~") + "every = 0", "line 3: cannons: `every` and `most`"),
        (cannon("[0, 0]", "~") + "evry = 2", "line 3: cannons: unknown field `evry`"),
        (
            format!("layout = '& . .'\n{}", cannon("[0, 0]", "~")),
            "line 4: cannons: the one at 0,0 is on a part that nothing can remove",
        ),
        (
            "layout = '& . .'\ngoal = 'chocolate'".into(),
            "line 4: goal: there is no chocolate at the",
        ),
        (
            "columns = 1\ningredients = 1\nexits = [[0, 0]]\ngoal = '1 ingredient'".into(),
            "line 6: goal: at most 0 ingredients",
        ),
        ("goal = '1 swirl'".into(), "line 3: goal: at most 0 swirls can appear"),
        ("layout = '. =2 = ~'\ngoal = '4 waffles'".into(), "line 4: goal: at most 3 waffles"),
        (format!("goal = 'swirls'\n{}", cannon("[0, 0]", "~")), "line 3: goal: say how many"),
        ("goal = '1 striped'".into(), "line 3: goal: at most 0 striped"),
        (
            "layout = '. . . &'\ngoal = '1 fountain'".into(),
            "line 4: goal: nothing in this level can remove",
        ),
        (
            "layout = '. . . &'\njelly = '0001'\ngoal = 'jelly'".into(),
            "line 4: jelly: nothing can remove the fountain",
        ),
        (
            "ingredients = 1\nexits = []\ngoal = '1 ingredient'".into(),
            "line 5: goal: at most 0 ingredients",
        ),
        (
            "layout = '! _ .\\n. _ .'\nexits = [[1, 2]]\ngoal = '1 ingredient'".replace('\'', "\""),
            "line 5: goal: at most 0 ingredients can appear and reach an exit",
        ),
        ("layout = \". .\\n: .\"".into(), "line 3: layout: cell 1,0 cannot start empty"),
        ("board = '1 .m'".into(), "line 3: board: the tile at 0,1 is for a `layout` alone"),
        ("layout = '. 1t0'".into(), "line 3: layout: the tile at 0,1 has no swap left"),
        (
            "layout = '. ~'\ngame = 'hex'".into(),
            "line 3: layout: the tile at 0,1 needs the game swap",
        ),
        ("rows = 17\nexits = [[0, 0]]".into(), "line 4: exits: they need a board of at most 16x16"),
        (
            "colours = 16\nlayout = '~ .'".into(),
            "line 4: layout: the tile at 0,0 needs colours of at most 15",
        ),
        (
            "[parts.a]\nsymbol = '$'\n[parts.b]\nsymbol = '$'".into(),
            "line 5: parts: \"b\": its `symbol` is that of a",
        ),
        (
            "[parts.b]\nsymbol = '@'\n[parts.a]\nsymbol = '$'".into(),
            "line 3: parts: \"b\": its `symbol` must be",
        ),
        ("[parts.swirls]\nsymbol = '$'".into(), "line 3: parts: \"swirls\": goals already have"),
        (
            "[parts.a]\nsymbol = '$'\nfall = true".into(),
            "line 3: parts: \"a\": unknown field `fall`",
        ),
        (
            "[parts.a]\nsymbol = '$'\nleaves = true".into(),
            "line 3: parts: \"a\": one that `leaves` must fall",
        ),
        (
            "[parts.a]\nsymbol = '$'\nspreads = 'swirl'".into(),
            "line 3: parts: \"a\": `spreads` must name",
        ),
    ];
    for (text, message) in cases {
        let error = format!("{around}{text}").parse::<Level>().unwrap_err();
        assert!(error.to_string().starts_with(message), "{text}: {error}");
    }
    let error = "exits = [[7, 0]]".parse::<Level>().unwrap_err();
    assert_eq!(error.to_string(), "line 1: exits: needs gravity = \"around\"");
}
