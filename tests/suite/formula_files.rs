//! Reading CNF and WCNF, plain and compressed.

use std::fs;
use std::io::Write;
use std::path::Path;

use match3_lab::sat::{Formula, WeightedFormula};
use match3_lab::{Result, Seed};
use ruzstd::encoding::{CompressionLevel, compress_to_vec};

fn read_named<T>(name: &str, text: &str, read: impl Fn(&Path) -> Result<T>) -> Result<T> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), text).unwrap();
    read(&folder.path().join(name))
}

fn relaxed(text: &str) -> Result<Formula> {
    read_named("formula", text, Formula::read_relaxed)
}

fn weighted(name: &str, text: &str, relaxed: bool) -> Result<WeightedFormula> {
    read_named(name, text, |path| WeightedFormula::read(path, relaxed))
}

#[test]
fn every_layout_gives_the_same_formula() {
    let expected = Formula::new(4, [&[1, -2][..], &[3]]).unwrap();
    for bytes in [
        &b"p cnf 4 2\n1 -2 0\n3 0"[..],
        b"\xef\xbb\xbfp cnf 4 2\r\n1 -2 0\r\n3 0\r\n\x1a",
        b"c old Mac\rp cnf 4 2\r1 -2 0\r3 0\r",
        b"c caf\xe9\n p  cnf\t4 2 \n\n1\n  c 4 0\n-2\t0 3 0 c 4 0\n",
        b"p cnf 4 2\n1 -2 0\n3 0\n%\n0\n\n",
        b"p cnf 4 2\n1 -2 0\n3 0\n0\n",
    ] {
        assert_eq!(Formula::parse(bytes).as_ref(), Ok(&expected), "{}", bytes.escape_ascii());
    }
}

#[test]
fn a_formula_survives_being_written() {
    let odd = Formula::new(5, [&[1, 1][..], &[], &[2, -2], &[]]).unwrap();
    let blank = Formula::parse(b"p cnf 0 0").unwrap();
    for formula in [odd, blank, Formula::random(30, 100, 4, Seed(1)).unwrap()] {
        assert_eq!(Formula::parse(formula.to_string().as_bytes()), Ok(formula));
    }
}

#[test]
fn errors_name_the_line_and_the_cause() {
    for (text, start) in [
        ("", "there is no formula"),
        ("c\n1 0", "line 2: expected the header"),
        ("p cnf 1 1 9", "line 1: expected the header"),
        ("p wcnf 1 1 9\n9 1 0", "expected CNF, but this is WCNF"),
        ("p cnf 1 -1", "line 1: expected the header"),
        ("p cnf 9000000000 1", "line 1: 9000000000 variables are past the limit"),
        ("p cnf 1 1\np cnf 1 1", "line 2: a header may stand only once"),
        ("c\np cnf 1 2\n1 0", "line 2: the header declares 2 clauses, but the file has 1"),
        ("p cnf 1 1\n1 0 -1 0", "line 1: the header declares 1 clauses, but the file has 2"),
        ("p cnf 1 1\n2 0", "line 2: the header declares 1 variables, but this clause uses"),
        ("p cnf 2 1\r\n1 2", "line 2: the last clause lacks its 0"),
        ("p cnf 1 1\n1.5 0", "line 2: \"1.5\" is not a literal"),
        ("p cnf 1 1\n1 -0", "line 2: \"-0\" is not a literal"),
        ("p cnf 1 1\n1 0\n%\n-1 0", "line 4: the formula goes on after"),
    ] {
        let error = Formula::parse(text.as_bytes()).unwrap_err().to_string();
        assert!(error.starts_with(start), "{text:?}: {error}");
    }
}

#[test]
fn relaxed_reading_believes_the_clauses_but_does_not_guess() {
    let expected = Formula::new(3, [[1], [-3]]);
    for text in ["p cnf 1 1\n1 0 -3 0", "p cnf 3 99999999999\n1 0 -3 0", "1 0 -3"] {
        assert_eq!(relaxed(text), expected, "{text:?}");
    }
    assert!(relaxed("p cnf 1 5\n1 0\n0").unwrap_err().to_string().contains("may be stray"));
}

#[test]
fn every_form_of_wcnf_gives_the_same_costs() {
    let expected = Formula::new(2, [&[1, 2][..], &[-1], &[-2], &[]]).unwrap();
    for text in [
        "p wcnf 2 4 9\n9 1 2 0\n3 -1 0\n1 -2 0\n2 0\n",
        "p wcnf 2 4 9\r\n10 1\r\n2 0 3 -1 0\r\n1 -2 0\r\n2 0\r\n0\r\n",
        "p wcnf 2 4 18446744073709551615\n18446744073709551615 1 2 0\n3 -1 0\n1 -2 0\n2 0\n%\n0",
        "c of 2022\nh 1 2 0\n3 -1 0 c 5 1 0\n\n1\t-2 0\n2 0",
    ] {
        for (name, relaxed) in [("a.wcnf", false), ("a.cnf", true), ("a", false), ("a", true)] {
            let found = weighted(name, text, relaxed).unwrap();
            assert_eq!(found.formula(), &expected, "{text:?}");
            let cost = |values| found.cost(&expected.parse_assignment(values).unwrap());
            assert_eq!(
                ["1 2", "1 -2", "-1 2", "-1 -2"].map(cost),
                [Some(6), Some(5), Some(3), None]
            );
        }
    }
}

#[test]
fn a_weight_is_never_read_as_a_literal() {
    let text = "1 1 0\n1 -1 0\n";
    let (soft, plain) = (Formula::new(1, [[1], [-1]]), Formula::new(1, [[1, 1], [1, -1]]));
    for relaxed in [false, true] {
        for name in ["a.wcnf", "A.WCNF.GZ"] {
            assert_eq!(weighted(name, text, relaxed).map(|it| it.formula().clone()), soft);
        }
        for (name, text, cause) in [
            ("a.txt", text, "line 1: expected the header, as each clause may start with a weight"),
            ("a.txt", "0 1 0\n5 -1\n", "may start with a weight"),
            ("a.wcnf", "p cnf 1 2\n1 1 0\n1 -1 0\n", "line 1: the header says CNF"),
            ("a.wcnf", "1 1\n1 -1 0\n", "line 1: the clause lacks its 0"),
            ("a.wcnf", "p wcnf 1 2\n1 1\n1 -1 0\n", "line 2: the clause lacks its 0"),
            ("a.wcnf", "p wcnf 1 2\n1 1 0\n0\n1 -1 0\n", "line 4: the 0 before this line"),
            ("a.wcnf", "1 1 0\n7", "line 2: the last weight has no clause"),
            ("a.wcnf", "1 1 0\n-1 2 0\n", "line 2: \"-1\" is not a weight"),
            ("a.wcnf", "0.5 1 0\n", "line 1: \"0.5\" is not a weight"),
            ("a.wcnf", "p wcnf 1 1 top\n", "line 1: expected the header `p wcnf"),
        ] {
            let error = weighted(name, text, relaxed).unwrap_err().to_string();
            assert!(error.contains(cause), "{text:?}: {error}");
        }
    }
    assert_eq!(read_named("a.cnf", text, Formula::read_relaxed), plain);
    let error = read_named("a.wcnf", text, Formula::read_relaxed).unwrap_err().to_string();
    assert!(error.ends_with("a.wcnf: expected CNF, but this is WCNF, which has weights"));
}

/// `text` in gzip, bzip2, xz, zstd and lzma.
pub fn compressed(text: &[u8]) -> [Vec<u8>; 5] {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    let mut bzip2 = bzip2::write::BzEncoder::new(Vec::new(), Default::default());
    let options = lzma_rust2::XzOptions::with_preset(0);
    let mut xz = lzma_rust2::XzWriter::new(Vec::new(), options).unwrap();
    let options = lzma_rust2::LzmaOptions::with_preset(0);
    let mut lzma = lzma_rust2::LzmaWriter::new_use_header(Vec::new(), &options, None).unwrap();
    for encoder in [&mut gzip as &mut dyn Write, &mut bzip2, &mut xz, &mut lzma] {
        encoder.write_all(text).unwrap();
    }
    let zstd = compress_to_vec(text, CompressionLevel::Fastest);
    [
        gzip.finish().unwrap(),
        bzip2.finish().unwrap(),
        xz.finish().unwrap(),
        zstd,
        lzma.finish().unwrap(),
    ]
}

#[test]
fn every_stream_of_a_file_is_read() {
    let expected = Formula::new(2, [[1, 2], [-1, 2]]);
    let [first, second] = [&b"p cnf 2 2\n1 2 0\n"[..], b"-1 2 0\n"].map(compressed);
    let mut files: Vec<_> = first.iter().zip(&second).map(|(a, b)| [&a[..], b].concat()).collect();
    let error = Formula::parse(&files.pop().unwrap()).unwrap_err().to_string();
    assert_eq!(error, "cannot expand the lzma data: the file goes on after its one stream");
    // Parallel zstd starts with a frame that holds no text.
    files.push([b"\x50\x2a\x4d\x18\x02\0\0\0ab", &files[3][..]].concat());
    for file in files {
        assert_eq!(Formula::parse(&file), expected);
    }
}

#[test]
fn zeros_may_pad_a_compressed_file() {
    for stream in compressed(b"p cnf 2 1\n1 2 0\n") {
        let padded = [stream, vec![0; 10_240]].concat();
        assert_eq!(Formula::parse(&padded), Formula::new(2, [[1, 2]]));
        assert!(Formula::parse(&[&padded[..], b"1 0\n"].concat()).is_err());
    }
}

#[test]
fn a_file_cut_short_or_damaged_is_refused() {
    let mut streams = compressed(b"p cnf 2 1\n1 2 0\n");
    for stream in &streams {
        for length in 6..stream.len() {
            let error = Formula::parse(&stream[..length]).unwrap_err();
            assert!(error.to_string().starts_with("cannot expand"), "{error}");
        }
    }
    let zstd = &mut streams[3];
    *zstd.last_mut().unwrap() ^= 1;
    assert!(Formula::parse(zstd).unwrap_err().to_string().ends_with("the checksum is wrong"));
}

#[test]
fn a_file_that_expands_too_far_is_refused() {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    gzip.write_all(&vec![b' '; 1 << 20]).unwrap();
    let error = Formula::parse(&gzip.finish().unwrap().repeat(1000)).unwrap_err();
    assert_eq!(error.to_string(), "it expands past the limit of 128 MiB");
}
