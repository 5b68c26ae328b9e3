//! What the releases printed and saved.

use std::fs;
use std::path::Path;

use assert_cmd::cargo::cargo_bin_cmd;
use match3_lab::board::{self, BoardFile};
use match3_lab::game::Game;
use match3_lab::rules::Level;
use match3_lab::sim::Simulator;

use crate::folder::words;

const DATA: &str = "tests/data/released";

fn stdout_of(line: &str) -> String {
    let run = cargo_bin_cmd!("match3").args(words(line)).assert().success();
    String::from_utf8(run.get_output().stdout.clone()).unwrap()
}

#[test]
fn a_seed_gives_the_game_that_it_always_gave() {
    let read = |name| fs::read_to_string(format!("{DATA}/{name}.txt")).unwrap().replace('\r', "");
    let transcript = read("commands") + read("around/commands").split_once('\n').unwrap().1;
    let runs: Vec<_> = transcript.split("\n$ ").skip(1).collect();
    assert!(runs.len() > 100);
    for run in runs {
        let (line, printed) = run.split_once('\n').unwrap();
        // Exact search may take another of several best lines, and count other nodes.
        if printed.contains(", optimal ") || printed.contains("# the best path") {
            assert_eq!(claims_in(&stdout_of(line)), claims_in(printed), "{line}");
            continue;
        }
        // Rows did not record a player's settings.
        assert_eq!(
            games_in(&stdout_of(line).replace(":iterations=30", "")),
            games_in(printed),
            "{line}"
        );
    }
}

fn claims_in(printed: &str) -> Vec<&str> {
    printed.lines().filter(|line| line.starts_with('#') && !line.starts_with("# nodes")).collect()
}

/// The lines, without the mark before a seed, and of a saved game's line only the state.
fn games_in(printed: &str) -> Vec<String> {
    let game_in = |line: &str| match (line.split_once("\"standing\":"), line.split_once(",s")) {
        (Some((_, state)), _) => state.into(),
        (_, Some((game, rest))) if game.parse::<u64>().is_ok() => format!("{game},{rest}"),
        _ => line.into(),
    };
    printed.trim_end().lines().map(game_in).collect()
}

#[test]
fn saved_files_open_whole_and_are_written_as_they_were() {
    let path = |name| Path::new(DATA).join(name);
    let mut simulator =
        Simulator::new(&BoardFile::read(&path("board.txt")).unwrap().board).unwrap();
    let swaps = board::read_swaps(&path("swaps.txt")).unwrap();
    assert_eq!(board::read_swaps(&path("swaps.json")).unwrap(), swaps);
    assert_eq!(swaps.iter().map(|&swap| simulator.play(swap).unwrap().chains).sum::<u64>(), 6);
    assert_eq!(simulator.board(), BoardFile::read(&path("last.txt")).unwrap().board);
    assert_eq!(
        stdout_of(&format!("replay {DATA}/board.txt {DATA}/swaps.txt -o -")),
        fs::read_to_string(path("last.txt")).unwrap()
    );
    assert_eq!(
        stdout_of(&format!("settle {DATA}/lettered.txt -o -")),
        fs::read_to_string(path("lettered.txt")).unwrap()
    );
    assert_eq!(
        Game::new(Level::read(&path("level.toml")).unwrap()).unwrap().level().swaps,
        Some(20)
    );
}

#[test]
fn a_stopped_search_goes_on_from_its_scratch_folder() {
    let scratch = tempfile::tempdir().unwrap();
    let entries = |path: &Path| fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path());
    for folder in entries(&Path::new(DATA).join("scratch")).filter(|path| path.is_dir()) {
        let copy = scratch.path().join(folder.file_name().unwrap());
        fs::create_dir(&copy).unwrap();
        for file in entries(&folder) {
            fs::copy(&file, copy.join(file.file_name().unwrap())).unwrap();
        }
    }
    // A search removes only its own folder, once it has finished what is there.
    for (board, optimum, folders_left) in [("swap", 15, 1), ("collapse", 1097, 0)] {
        let flags = format!("--memory-limit 1M --scratch \"{}\"", scratch.path().display());
        let printed = stdout_of(&format!("search {DATA}/scratch/{board}.txt {flags}"));
        assert!(printed.starts_with(&format!("# score: {optimum}, optimal")), "{printed}");
        assert_eq!(entries(scratch.path()).count(), folders_left);
    }
}
