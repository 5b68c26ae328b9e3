//! Reading a file that may be compressed, without letting it fill the memory.

use std::io::{BufRead, Read};

use crate::{Error, Result};

/// The most text that a formula's file may hold, once expanded.
const MAX_BYTES: u64 = 128 << 20;
/// Twice the dictionary of `xz -9`.
const MAX_XZ_KIBIBYTES: u32 = 128 << 10;

/// The bytes of `input`, expanded if they start as gzip, xz or bzip2 do.
pub(super) fn read_expanded(input: &mut dyn BufRead) -> Result<Vec<u8>> {
    let mut magic = Vec::new();
    (&mut *input).take(6).read_to_end(&mut magic)?;
    let whole = magic.as_slice().chain(input);
    let (format, expanded): (_, Box<dyn Read>) = match magic[..] {
        [0x1f, 0x8b, ..] => (Some("gzip"), Box::new(flate2::bufread::MultiGzDecoder::new(whole))),
        [b'B', b'Z', b'h', ..] => {
            (Some("bzip2"), Box::new(bzip2::bufread::MultiBzDecoder::new(whole)))
        }
        [0xfd, b'7', b'z', b'X', b'Z', 0] => {
            let reader = lzma_rust2::XzReader::new_mem_limit(whole, true, MAX_XZ_KIBIBYTES);
            (Some("xz"), Box::new(reader))
        }
        _ => (None, Box::new(whole)),
    };
    let mut bytes = Vec::new();
    expanded.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(|error| match format {
        Some(format) => Error::input(format!("cannot expand the {format} data: {error}")),
        None => error.into(),
    })?;
    if bytes.len() as u64 > MAX_BYTES {
        let verb = if format.is_some() { "expands" } else { "runs" };
        return Err(Error::input(format!("it {verb} past the limit of {} MiB", MAX_BYTES >> 20)));
    }
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    fn compressed(text: &[u8]) -> [Vec<u8>; 3] {
        let mut gzip = flate2::write::GzEncoder::new(Vec::new(), Default::default());
        let mut bzip2 = bzip2::write::BzEncoder::new(Vec::new(), Default::default());
        let options = lzma_rust2::XzOptions::with_preset(0);
        let mut xz = lzma_rust2::XzWriter::new(Vec::new(), options).unwrap();
        for encoder in [&mut gzip as &mut dyn Write, &mut bzip2, &mut xz] {
            encoder.write_all(text).unwrap();
        }
        [gzip.finish().unwrap(), bzip2.finish().unwrap(), xz.finish().unwrap()]
    }

    #[test]
    fn every_stream_of_a_file_is_read() {
        for stream in compressed(b"1 2 0\n") {
            assert_eq!(read_expanded(&mut &stream.repeat(2)[..]).unwrap(), b"1 2 0\n1 2 0\n");
        }
    }

    #[test]
    fn a_file_cut_short_is_refused() {
        for stream in compressed(b"1 2 0\n") {
            for length in 6..stream.len() {
                let error = read_expanded(&mut &stream[..length]).unwrap_err();
                assert!(error.to_string().starts_with("cannot expand"), "{error}");
            }
        }
    }

    #[test]
    fn a_file_that_expands_too_far_is_refused() {
        let [gzip, ..] = compressed(&vec![b' '; 1 << 20]);
        let error = read_expanded(&mut &gzip.repeat(1000)[..]).unwrap_err();
        assert_eq!(error.to_string(), "it expands past the limit of 128 MiB");
    }
}
