//! Under default settings, a command answers the question that was asked or refuses it.

use std::fs;

use serde_json::{Value, json};

use crate::folder::Folder;

const BOARD: &str = "2 2 3 4 1 1\n4 3 2 2 4 4\n4 4 3 2 2 4\n1 4 1 4 1 1\n1 2 1 3 4 4\n";

/// A folder with the inputs of tests/data/faults, `board` and these `files`.
pub fn folder_with(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::with(files);
    folder.write("board", BOARD);
    for entry in fs::read_dir("tests/data/faults").unwrap().map(Result::unwrap) {
        fs::copy(entry.path(), folder.path(entry.file_name())).unwrap();
    }
    folder
}

fn prepend(folder: &Folder, line: &str, name: &str) {
    folder.write(name, &format!("{line}\n{}", folder.read(name)));
}

fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn a_file_that_may_lose_or_gain_cells_is_refused_with_its_remedy() {
    let folder = folder_with(&[]);
    for (command, remedy) in [
        ("search two-boards.txt --game collapse", "two boards, or be an empty row"),
        ("search one-line.txt", "`# shape: 5x6` or `# shape: 1x30`"),
        ("search size-line.txt --game collapse", "line 1, column 1: this line looks like a size"),
        ("settle wall.txt", "write @ for a blocker"),
        ("settle first-column.csv", "`# shape: 5x4` to keep it"),
        ("search misspelt-game.txt --swaps 1", "\"colapse\": write one of swap, collapse"),
        ("generate --level letters.toml", "`# alphabet: X`"),
    ] {
        folder.assert_fails(command, 2, remedy);
    }
    prepend(&folder, "# shape: 3x4", "size-line.txt");
    assert_eq!(folder.json("search size-line.txt --game collapse")["score"], 1018);
    folder.write("noted.toml", &folder.read("letters.toml").replacen('\n', "\n# no alphabet\n", 1));
    folder.assert_fails("generate --level noted.toml", 2, "`# alphabet: X`");
    folder.write("named.toml", &folder.read("letters.toml").replacen('\n', "\n# alphabet: X\n", 1));
    assert_eq!(folder.json("generate --level named.toml")["board"][0][0], 1);
}

#[test]
fn boards_are_read_as_other_programs_save_them() {
    let folder = folder_with(&[]);
    assert_eq!(folder.json("search one-line.txt --game drag")["score"], 10);
    assert_eq!(folder.json("search slashes.txt --game drag")["score"], 7);
    assert_eq!(folder.out("moves dashes.txt --game bubble").lines().count(), 5);
    folder.write("lines.txt", &folder.read("one-line.txt").repeat(2));
    folder.assert_fails("search lines.txt --game drag", 2, "each line may be a whole board");
    let rows = json_lines(&folder.out("search --batch lines.txt --game drag"));
    assert_eq!([&rows[0]["score"], &rows[1]["score"]], [10, 10]);

    for game in ["collapse", "drag", "swap", "hex"] {
        let advice = folder.run(&format!("search colour-zero.txt --game {game}")).err;
        assert!(advice.find("`# alphabet:").unwrap() < advice.find("--settle-first").unwrap());
    }
    prepend(&folder, "# alphabet: 0 1 2", "colour-zero.txt");
    assert_eq!(folder.json("search colour-zero.txt --game collapse")["score"], 6);
}

#[test]
fn metadata_counts_in_any_letter_case_and_wherever_it_stands() {
    let folder = folder_with(&[
        ("below.txt", &format!("{BOARD}\n# TARGET: 7\n# swaps = 2\n")),
        ("slashed.txt", &format!("// swaps: 2\n// Target: 7\n{BOARD}")),
    ]);
    for name in ["capital-key.txt", "under-title.txt", "below.txt", "slashed.txt"] {
        let printed = folder.out(&format!("search {name}"));
        assert!(printed.starts_with("# target 7: no, unreachable within 2 swaps\n"), "{name}");
    }
    folder.write("late.txt", &format!("{BOARD}# Game: Collapse\n"));
    assert_eq!(folder.out("moves late.txt"), folder.out("moves board --game collapse"));
}

#[test]
fn a_misspelt_value_is_refused_and_a_remark_is_not() {
    let folder = folder_with(&[("none", "")]);
    let headed = |line: &str| folder.write("headed", &format!("{line}\n{BOARD}"));
    for line in [
        "# game: Colapse",
        "# game: hexagonal",
        "# game: Frozen Bubble",
        "# game: SameGame",
        "# game: collapse (my favourite of all time)",
        "# format: 2\n# game: chess",
        "# crush: lowest first",
        "# crush: lowest",
        "# Swaps: two",
        "# target: 7 chains",
        "# shape: 5 by 6",
    ] {
        headed(line);
        folder.assert_fails("search headed", 2, "`# ");
    }
    for line in [
        "# game: from Tuesday",
        "# game: Bejeweled",
        "# Game: night shift",
        "# game: Dragon level",
        "# game: tuesday",
        "# format: 2\n# game: from Tuesday",
        "# crush: my favourite",
        "# Target: beat my record",
        "# shape: 2 hearts",
        "# resume: tomorrow",
    ] {
        headed(line);
        let run = folder.run("search headed");
        assert_eq!((run.out, run.err), (folder.out("search board"), String::new()), "{line}");
        for flag in ["--scoring combo", "--crush lowest-first"] {
            folder.out(&format!("replay headed none {flag} -o saved"));
            assert_eq!(folder.out("moves saved"), folder.out("moves board"), "{line}");
        }
    }
    folder.write("level", &format!("board = '''\n# game: collapse\n{BOARD}'''"));
    folder.assert_fails("moves --level level", 2, "set the key `game`");
}

#[test]
fn a_batch_reads_the_boards_that_generate_writes_as_text() {
    let folder = folder_with(&[]);
    let results = |arguments: &str| {
        let rows = json_lines(&folder.out(&format!("search --swaps 1 --batch {arguments}")));
        rows.iter().map(|row| json!([row["board"], row["score"]])).collect::<Vec<_>>()
    };
    for flags in ["", "--game collapse", "--rows 1 --columns 30"] {
        folder.out(&format!("generate --count 3 {flags} -o text"));
        folder.out(&format!("generate --count 3 {flags} --json -o json"));
        folder.write("spaced", &folder.read("text").replace('\n', "\r\r\n"));
        assert_eq!(results("json").len(), 3);
        assert_eq!([results("text"), results("spaced")], [results("json"), results("json")]);
        assert_eq!(folder.run("moves text").status, 2);
        assert_eq!(folder.run("moves json").status, 2);
    }
    folder.write("spaced", &BOARD.replace('\n', "\n\n"));
    assert_eq!(results("spaced"), results("board"));
    assert_eq!(folder.out("moves spaced"), folder.out("moves board"));
    prepend(&folder, "Puzzle one", "spaced");
    assert!(folder.run("search --batch spaced").err.contains("may belong to the next board"));

    let each = results("two-boards.txt --game collapse");
    assert_eq!(
        [&each[0][0], &each[1][0]],
        [&json!([[1, 1, 2], [3, 2, 2]]), &json!([[2, 3, 3], [2, 1, 1]])]
    );
    prepend(&folder, "# game: collapse", "two-boards.txt");
    folder.assert_fails("search --batch two-boards.txt", 2, "for the first board or for all");
    folder.write("all", &folder.read("two-boards.txt").replacen('\n', "\n\n", 1));
    assert_eq!(results("all"), each);
}

#[test]
fn a_line_without_end_is_refused() {
    let folder = folder_with(&[("long", &"1".repeat(17 << 20))]);
    folder.assert_fails("search --batch long", 2, "a line is past the limit of 16 MiB");
    prepend(&folder, "game,swap,row,column,to_row,to_column", "long");
    folder.assert_fails("replay board long --game-number 0", 2, "a line is past the limit");
    #[cfg(unix)]
    folder.assert_fails("search --batch /dev/zero", 2, "a line is past the limit of 16 MiB");
}

/// Its rows come through a pipe, and are more than its memory could hold.
#[cfg(target_os = "linux")]
#[test]
fn one_game_is_taken_from_a_table_without_holding_the_rest() {
    let script = r#"ulimit -d 65536
        { echo game,swap,row,column,to_row,to_column,board; yes "0,0,0,0,0,1,$1" | head -n 2000
          echo 1,0,0,1,1,1,; } | "$0" replay data/boards/5x6.txt - --game-number 1 --threads 1"#;
    let mut shell = assert_cmd::Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_match3"), &"1".repeat(50_000)]);
    assert!(String::from_utf8(shell.unwrap().stdout).unwrap().contains("score: 2\n"));
}

#[test]
fn an_ingredient_cannot_start_at_its_exit() {
    let folder = folder_with(&[("none", "")]);
    folder
        .write("holed.toml", &folder.read("free-win.toml").replace("! . .\n", "! . .\n. _ . .\n"));
    for level in ["free-win.toml", "holed.toml"] {
        for command in ["play", "generate", "moves", "hint", "settle", "render", "replay none"] {
            folder.assert_fails(&format!("{command} --level {level}"), 2, "put it in a higher row");
        }
    }
}

#[test]
fn no_output_replaces_an_input() {
    let folder = folder_with(&[("moves", "0,1 1,1\n"), ("level", "colours = 4\n")]);
    let mut cases = vec![
        "play board -o board",
        "play board -o rows --per-swap ./board",
        "play --level level -o level",
        "reduce model.cnf -o model.cnf",
        "reduce model.cnf --dot ./model.cnf",
        "encode board --swaps 1 --target 1 -o board",
        "graph board --swaps 1 -o board",
        "render board --format svg -o board",
        "render board --moves moves --format svg -o moves",
        "generate --level level -o level",
        "settle --level level -o level",
        "replay board moves -o moves",
        "replay board moves --level level -o level",
    ];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("board", folder.path("link")).unwrap();
        cases.extend(["play board -o link", "play link -o board"]);
    }
    let inputs = || ["board", "moves", "level", "model.cnf"].map(|name| folder.read(name));
    let before = inputs();
    for command in cases {
        folder.assert_fails(command, 2, "would replace the input");
    }
    assert_eq!(inputs(), before);
    folder.assert_fails("reduce model.cnf -o new --dot ./new", 2, "different files");
    folder.out("settle board -o board");
    folder.out("replay board moves -o board");
    assert!(folder.read("board").contains('0'));
}

#[test]
fn a_seed_is_text_that_the_flag_takes_back() {
    let folder = folder_with(&[("level", "refill = 'uniform'\nswaps = 5")]);
    let rows = folder.out("play --level level --games 3 --per-swap swaps");
    for (number, row) in rows.lines().skip(1).enumerate() {
        let seed = row.split(',').nth(1).unwrap();
        assert_eq!(seed, format!("s{}", match3_lab::Seed(0).child(number as u64)));
        let start = |flags: &str| {
            folder.json(&format!("search --level level --iterations 1 {flags}"))["start"].clone()
        };
        assert_eq!(start(&format!("--seed {seed}")), start(&format!("--game-number {number}")));
        assert_eq!(start(&format!("--seed {}", &seed[1..]))["seed"], seed);
    }
}

#[test]
fn a_flag_that_would_have_no_effect_is_refused() {
    let folder = folder_with(&[]);
    for (command, cause) in [
        ("play --player greedy --width 5", "width is not for greedy, only for beam"),
        ("play --player beam --iterations 5", "only for tree"),
        ("play --player tree --values x", "only for expert"),
        ("play --depth 2", "only for beam, tree"),
        ("play --scoring candies --base 10", "only combo scoring has a base"),
        ("play board --rows 9", "which is 5x6"),
        ("render board --cell-size 9 -o page.html", "--cell-size is for .svg or .png"),
        ("moves board --game drag", "lower --steps"),
    ] {
        folder.assert_fails(command, 2, cause);
    }
}

#[test]
fn no_path_is_best_in_a_game_of_chance() {
    let folder = folder_with(&[]);
    for (flags, has_best) in [
        ("--refill uniform", false),
        ("--watchdog shuffle", false),
        ("--streams 1/2/3/1/2/3", true),
    ] {
        let command = format!("graph board --swaps 2 {flags}");
        let report = folder.json(&command);
        assert_eq!([report["score"].is_number(), report["moves"].is_array()], [has_best; 2]);
        assert_eq!(folder.out(&command).contains("best"), has_best);
        assert_eq!(folder.out(&format!("{command} --dot -")).contains("red"), has_best);
    }
}

#[test]
fn a_solver_that_has_no_line_gives_no_score() {
    let folder = folder_with(&[]);
    let command = "search board --swaps 1 --target 6 --algorithm sat";
    let report = folder.json(command);
    assert_eq!([&report["reached"], &report["score"]], [&json!(false), &Value::Null]);
    assert!(!folder.out(command).contains("score"));
    folder.write("dead", "1 2\n2 1\n");
    assert_eq!(folder.json("search dead --algorithm sat")["score"], 0);
}

#[test]
fn a_flag_may_stand_between_the_files_of_a_replay() {
    let folder = folder_with(&[("moves", "0,1 1,1\n")]);
    let expected = folder.out("replay board moves --scoring candies");
    assert_eq!(folder.out("replay board --scoring candies moves"), expected);
}

#[test]
fn a_board_of_bubbles_needs_room_to_be_played() {
    let folder = folder_with(&[("ones", "1 1 1\n 1 1\n"), ("shot", "2,1")]);
    let play = "play no-room.csv --game bubble --player beam --games 10";
    folder.assert_fails(play, 2, "--rows 5");
    folder.write("roomy.csv", &(folder.read("no-room.csv") + &"0,0,0,0\n0,0,0,0,0\n".repeat(3)));
    let rows = folder.out(&format!("{play} --rows 9 --per-swap shots"));
    assert_eq!(rows, folder.out(&play.replace("no-room", "roomy")));
    assert!(rows.contains(",won,"));
    let replay = "replay no-room.csv shots --game bubble --rows 9 --game-number 0";
    let printed = folder.out(replay);
    folder.write("shots", &folder.read("shots").replace(',', ";"));
    assert_eq!(folder.out(replay), printed);

    assert_eq!(folder.json("play ones --game bubble")["win_rate"], 1.0);
    for flags in ["", "--ceiling 9", "--rows 2 --trace"] {
        assert!(
            folder.out(&format!("replay ones shot --game bubble {flags}")).contains("score: 6")
        );
    }
    folder.out("render ones --game bubble --moves shot -o page.html");
    folder.out("render ones --game bubble --moves shot --step 1 -o still.png");
}

#[test]
fn bubbles_must_hang_and_a_goal_must_be_met() {
    let folder = folder_with(&[
        ("loose", "1 . .\n . .\n. 2 2\n . ."),
        ("ones", "1 1 .\n . ."),
        ("shot", "0,2"),
    ]);
    folder.assert_fails("moves loose --game bubble", 2, "2,1 hangs from nothing");
    folder.out("moves loose --game bubble --settle-first");
    prepend(&folder, r#"# resume: {"seed":0,"standing":{"gauges":{"shots":[1,2]}}}"#, "loose");
    folder.out("moves loose --game bubble");

    let printed = folder.out("replay ones shot --game bubble --goal \"9 points\"");
    assert!(printed.ends_with("goal: 6 more needed\ngame over: no legal shot was left\n"));
    assert_eq!(folder.json("play ones --game bubble --goal \"900 points\"")["wins"], 0);
    assert_eq!(folder.json("replay ones shot --game bubble --goal \"3 points\"")["ending"], "won");
}
