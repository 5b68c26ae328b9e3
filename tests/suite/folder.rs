//! Running `match3` as a script would.

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use serde_json::Value;
use tempfile::TempDir;

/// The words of a command line, in which double quotes hold several together.
pub fn words(line: &str) -> Vec<&str> {
    let parts = line.split('"').enumerate();
    parts
        .flat_map(
            |(index, part)| {
                if index % 2 == 1 { vec![part] } else { part.split_whitespace().collect() }
            },
        )
        .collect()
}

/// A folder in which `match3` runs, holding the levels and some files.
pub struct Folder(TempDir);

pub struct Run {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for level in fs::read_dir("data/levels").unwrap().map(Result::unwrap) {
            fs::copy(level.path(), folder.0.path().join(level.file_name())).unwrap();
        }
        for (name, text) in files {
            folder.write(name, text);
        }
        folder
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    pub fn run(&self, arguments: &str) -> Run {
        let mut command = Command::new(env!("CARGO_BIN_EXE_match3"));
        let output = command.current_dir(self.0.path()).args(words(arguments)).output().unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
        Run { status: output.status.code().unwrap(), out, err }
    }

    pub fn out(&self, arguments: &str) -> String {
        let run = self.run(arguments);
        assert_eq!(run.status, 0, "{arguments}: {}", run.err);
        run.out
    }

    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.out(&format!("{arguments} --json"))).unwrap()
    }

    pub fn assert_fails(&self, arguments: &str, status: i32, message: &str) {
        let Run { status: found, err, .. } = self.run(arguments);
        assert!(found == status && err.contains(message), "{arguments}: {found}, {err}");
        assert_eq!(err.lines().count(), 1, "{err}");
    }
}
