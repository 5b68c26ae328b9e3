//! The `console` examples of the README and docs/ run as tests, each page in a scratch folder.
//! A `toml` block whose first line is `# NAME.toml` is saved there under that name.
//! A picture in docs/images must be the one that an example draws under the same name.

use std::fs;
use std::path::Path;

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let target = to.join(entry.file_name());
        if entry.path().is_dir() {
            copy_folder(&entry.path(), &target);
        } else {
            fs::copy(entry.path(), target).unwrap();
        }
    }
}

/// This must stay the only test in its file, as it changes the working directory.
#[test]
fn every_example_prints_what_the_manual_shows() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|ending| ending == "md"));
    let mut failed = Vec::new();
    for page in pages.chain([root.join("README.md")]) {
        let scratch = tempfile::tempdir().unwrap();
        copy_folder(&root.join("data"), &scratch.path().join("data"));
        std::env::set_current_dir(&scratch).unwrap();
        for block in fs::read_to_string(&page).unwrap().split("```toml\n# ").skip(1) {
            let (name, rest) = block.split_once('\n').unwrap();
            if name.ends_with(".toml") {
                fs::write(name, rest.split("```").next().unwrap()).unwrap();
            }
        }
        if std::panic::catch_unwind(|| trycmd::TestCases::new().case(&page).run()).is_err() {
            failed.push(page);
        }
        for image in fs::read_dir(root.join("docs/images")).unwrap().map(Result::unwrap) {
            let Ok(drawn) = fs::read(image.file_name()) else { continue };
            if std::env::var_os("TRYCMD").is_some_and(|mode| mode == "overwrite") {
                fs::write(image.path(), drawn).unwrap();
            } else if drawn != fs::read(image.path()).unwrap() {
                failed.push(image.path());
            }
        }
        std::env::set_current_dir(root).unwrap();
    }
    assert!(failed.is_empty(), "examples differ in {failed:?}");
}
