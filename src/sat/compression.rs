//! Reading a file that may be compressed, without letting it fill the memory.

use std::io::{self, BufRead, Read};

use bzip2::bufread::BzDecoder;
use flate2::bufread::GzDecoder;
use lzma_rust2::{LzmaReader, XzReader};
use ruzstd::decoding::StreamingDecoder;
use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};

use crate::{Error, Result};

/// The most text that a formula's file may hold, once expanded.
const MAX_BYTES: u64 = 128 << 20;
/// Twice the dictionary of `xz -9`.
const MAX_XZ_KIBIBYTES: u32 = 128 << 10;

/// The bytes of `input`, expanded if they start as gzip, bzip2, xz, lzma or zstd do.
pub(super) fn read_expanded(input: &mut dyn BufRead) -> Result<Vec<u8>> {
    let mut magic = Vec::new();
    (&mut *input).take(6).read_to_end(&mut magic)?;
    let whole: &mut dyn BufRead = &mut magic.as_slice().chain(input);
    let mut text = Text::default();
    let (format, ended) = match magic[..] {
        [0x1f, 0x8b, ..] => (
            Some("gzip"),
            text.append_each(whole, |text, input| text.append(&mut GzDecoder::new(input))),
        ),
        [b'B', b'Z', b'h', ..] => (
            Some("bzip2"),
            text.append_each(whole, |text, input| text.append(&mut BzDecoder::new(input))),
        ),
        [0xfd, b'7', b'z', b'X', b'Z', 0] => {
            (Some("xz"), text.append(&mut XzReader::new_mem_limit(whole, true, MAX_XZ_KIBIBYTES)))
        }
        // lzma has no magic number, but these are the settings of every preset.
        [0x5d, 0, ..] => (Some("lzma"), text.append_lzma(whole)),
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
            (Some("zstd"), text.append_each(whole, Text::append_zstd))
        }
        _ => (None, text.append(whole)),
    };
    if text.0.len() as u64 > MAX_BYTES {
        let verb = if format.is_some() { "expands" } else { "runs" };
        return Err(Error::input(format!("it {verb} past the limit of {} MiB", MAX_BYTES >> 20)));
    }
    ended.map(|()| text.0).map_err(|error| match format {
        Some(format) => Error::input(format!("cannot expand the {format} data: {error}")),
        None => error.into(),
    })
}

/// The bytes expanded so far.
#[derive(Default)]
struct Text(Vec<u8>);

impl Text {
    /// Reads `source` to its end. Fails one byte past the limit.
    fn append(&mut self, source: &mut dyn Read) -> io::Result<()> {
        let mut source = source.take(MAX_BYTES + 1 - self.0.len() as u64);
        source.read_to_end(&mut self.0)?;
        if source.limit() == 0 { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(()) }
    }

    /// Reads each of the streams that are joined in `input`.
    fn append_each(
        &mut self,
        input: &mut dyn BufRead,
        append_one: fn(&mut Self, &mut dyn BufRead) -> io::Result<()>,
    ) -> io::Result<()> {
        while skip_padding(input)? {
            append_one(self, input)?;
        }
        Ok(())
    }

    fn append_lzma(&mut self, input: &mut dyn BufRead) -> io::Result<()> {
        let mut stream = LzmaReader::new_mem_limit(input, MAX_XZ_KIBIBYTES, None)?;
        self.append(&mut stream)?;
        let (input, unused) = stream.into_parts();
        if unused.iter().any(|&byte| byte != 0) || skip_padding(input)? {
            return Err(io::Error::other("the file goes on after its one stream"));
        }
        Ok(())
    }

    /// The decoder reads one frame, and leaves its checksum to the caller.
    fn append_zstd(&mut self, input: &mut dyn BufRead) -> io::Result<()> {
        match StreamingDecoder::new(&mut *input) {
            Ok(mut frame) => {
                self.append(&mut frame)?;
                let stated = frame.decoder.get_checksum_from_data();
                if stated.is_some() && stated != frame.decoder.get_calculated_checksum() {
                    return Err(io::Error::other("the checksum is wrong"));
                }
            }
            Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame {
                length,
                ..
            })) => {
                if io::copy(&mut input.take(length.into()), &mut io::sink())? < length.into() {
                    return Err(io::ErrorKind::UnexpectedEof.into());
                }
            }
            Err(error) => return Err(io::Error::other(error)),
        }
        Ok(())
    }
}

/// Passes the zeros that tapes and block devices pad a file with. Says whether more follows.
fn skip_padding(input: &mut dyn BufRead) -> io::Result<bool> {
    let mut padding = input.take(MAX_BYTES);
    while let zeros @ 1.. = padding.fill_buf()?.iter().take_while(|&&byte| byte == 0).count() {
        padding.consume(zeros);
    }
    if padding.limit() == 0 {
        return Err(io::Error::other("its padding is past the limit on its size"));
    }
    Ok(!input.fill_buf()?.is_empty())
}
