//! Reading a file, and turning its bytes into text.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use super::{BUFFER_BYTES, is_standard_stream};
use crate::{Error, Result};

const MAX_LINE_BYTES: usize = 1 << 24;

/// Hands the file's bytes to `parse`, and puts the file's name on any error.
pub(crate) fn read<T>(path: &Path, parse: impl FnOnce(&mut dyn BufRead) -> Result<T>) -> Result<T> {
    let parsed = if is_standard_stream(path) {
        parse(&mut io::stdin().lock())
    } else {
        File::open(path)
            .map_err(Error::from)
            .and_then(|file| parse(&mut BufReader::with_capacity(BUFFER_BYTES, file)))
    };
    parsed.map_err(|error| error.in_file(path))
}

/// All of `input`, which is the file at `path`, unless it is past one of these limits or its first
/// bytes fail `check_start`.
pub(crate) fn read_within(
    path: &Path,
    input: &mut dyn Read,
    gibibytes: u64,
    lines: usize,
    check_start: fn(&[u8]) -> Result<()>,
) -> Result<Vec<u8>> {
    // A pipe has no size to check first, and may have no end.
    let (size, mut bytes, mut line_ends) =
        (path.metadata().map_or(0, |file| file.len()), Vec::new(), 0);
    loop {
        let added = input.take(BUFFER_BYTES as u64).read_to_end(&mut bytes)?;
        line_ends += bytes[bytes.len() - added..].iter().filter(|&&byte| byte == b'\n').count();
        if size.max(bytes.len() as u64) > gibibytes << 30 {
            return Err(Error::input(format!("the file is past the limit of {gibibytes} GiB")));
        } else if line_ends > lines {
            return Err(Error::input(format!("the file is past the limit of {lines} lines")));
        } else if added == 0 {
            return Ok(bytes);
        } else if added == bytes.len() {
            check_start(&bytes)?;
        }
    }
}

/// Decodes UTF-8, or UTF-16 that has a byte-order mark, and refuses binary data.
///
/// Bytes of another encoding become U+FFFD, which does no harm in a comment and is never data.
pub(crate) fn with_text<T>(bytes: &[u8], parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
    parse(without_marks(&encoding_rs::UTF_8.decode(bytes).0)?)
}

/// As [`with_text`], at the cost of a copy.
pub(crate) fn decode_text(bytes: Vec<u8>) -> Result<String> {
    with_text(&bytes, |text| Ok(text.into()))
}

/// As [`with_text`], for a file that is read a line at a time. Reading fails once a line passes
/// 16 MiB, so that a file with no line ends cannot fill the memory.
pub(crate) fn stream_text(input: impl Read) -> impl Read {
    let mut decoder = encoding_rs_io::DecodeReaderBytesBuilder::new();
    let text = decoder.encoding(Some(encoding_rs::UTF_8)).bom_override(true).build(input);
    ShortLines { text, line_bytes: 0 }
}

struct ShortLines<R> {
    text: R,
    /// Those that have been read since the last line end.
    line_bytes: usize,
}

impl<R: Read> Read for ShortLines<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let most = buffer.len().min(BUFFER_BYTES);
        let count = self.text.read(&mut buffer[..most])?;
        let after_end = buffer[..count].iter().rev().position(|byte| b"\n\r".contains(byte));
        self.line_bytes = after_end.unwrap_or(self.line_bytes + count);
        if self.line_bytes > MAX_LINE_BYTES {
            return Err(io::Error::other("a line is past the limit of 16 MiB"));
        }
        Ok(count)
    }
}

fn without_marks(text: &str) -> Result<&str> {
    // Some editors add a second byte-order mark, and DOS programs end a file with Ctrl-Z.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\x1a');
    let is_binary = |byte| byte < b' ' && !(b'\t'..=b'\r').contains(&byte);
    let Some(at) = find_byte(text, is_binary) else { return Ok(text) };
    let message = format_args!(
        "byte {:#04x} is binary data, not text: if the file is UTF-16, save it as UTF-8 or with \
         a byte-order mark",
        text.as_bytes()[at]
    );
    Err(error_after(&text[..at], message))
}

/// The offset of the first `wanted` byte. Testing a block at a time lets the compiler vectorise.
pub(crate) fn find_byte(text: &str, wanted: impl Fn(u8) -> bool) -> Option<usize> {
    const BLOCK: usize = 64;
    let holds_one = |block: &[u8]| block.iter().fold(false, |found, &byte| found | wanted(byte));
    let start = BLOCK * text.as_bytes().chunks(BLOCK).position(holds_one)?;
    Some(start + text.as_bytes()[start..].iter().position(|&byte| wanted(byte))?)
}

/// An input error at the line and column that follow `before`, the start of a file's text.
pub(crate) fn error_after(before: &str, message: impl Display) -> Error {
    let line = 1 + before.matches(['\n', '\r']).count() - before.matches("\r\n").count();
    let start = before.rfind(['\n', '\r']).map_or(0, |end| end + 1);
    let column = before[start..].chars().count() + 1;
    Error::input(format_args!("line {line}, column {column}: {message}"))
}
