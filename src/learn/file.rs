//! The file of [`Values`]: JSON, in which the weights are one string.

use std::collections::BTreeMap;
use std::io::{Read, Write};
use std::path::Path;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::read::{ZlibDecoder, ZlibEncoder};
use serde::{Deserialize, Serialize};

use super::features::{Layout, Shape};
use super::model::{Aim, Model};
use super::network::Network;
use super::train::CurvePoint;
use super::values::Values;
use crate::kernels::row::Row;
use crate::{Error, Result, Seed, files};

const KIND: &str = "match3 values";
const FORMAT: u32 = 1;

/// What any format has.
#[derive(Deserialize)]
struct Heading {
    kind: String,
    format: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    kind: String,
    format: u32,
    rules: BTreeMap<String, String>,
    /// As text, since few readers of JSON keep 20 digits.
    seed: String,
    curve: Vec<CurvePoint>,
    shape: Shape,
    aim: Aim,
    offsets: Vec<f32>,
    slope: f32,
    unit: f32,
    deviation: f32,
    /// Little-endian 32-bit floats, in zlib, in Base64.
    weights: String,
}

impl Values {
    /// Reads a file that [`Self::write`] or `match3 train` wrote.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        files::read(path.as_ref(), |file| {
            let mut bytes = Vec::new();
            file.take(1 << 26).read_to_end(&mut bytes)?;
            files::with_text(&bytes, Self::parse)
        })
    }

    /// Writes them whole or not at all.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<()> {
        files::write(path.as_ref(), |out| self.write_to(out))
    }

    pub(crate) fn write_to(&self, out: &mut dyn Write) -> Result<()> {
        let Model { network, aim, offsets, slope, unit, deviation } = (*self.model).clone();
        let bytes: Vec<_> =
            network.weights.iter().flat_map(|row| row.0).flat_map(f32::to_le_bytes).collect();
        let mut packed = Vec::new();
        ZlibEncoder::new(&bytes[..], Compression::default()).read_to_end(&mut packed)?;
        let stored = Stored {
            kind: KIND.into(),
            format: FORMAT,
            rules: self.rules.clone(),
            seed: self.seed.to_string(),
            curve: self.curve.clone(),
            shape: network.layout.shape,
            aim,
            offsets,
            slope,
            unit,
            deviation,
            weights: BASE64_STANDARD.encode(packed),
        };
        serde_json::to_writer_pretty(&mut *out, &stored).map_err(std::io::Error::from)?;
        Ok(writeln!(out)?)
    }

    fn parse(text: &str) -> Result<Self> {
        let foreign = |why: &dyn std::fmt::Display| {
            Error::input(format!("not a whole file of values, as match3 train writes: {why}"))
        };
        let Heading { kind, format } = serde_json::from_str(text).map_err(|why| foreign(&why))?;
        if kind != KIND {
            return Err(foreign(&format_args!("its kind is {kind:.40?}")));
        }
        if format != FORMAT {
            return Err(Error::input(format!(
                "the values have format {format}, and this release reads only format {FORMAT}"
            )));
        }
        let Stored {
            rules, seed, curve, shape, aim, offsets, slope, unit, deviation, weights, ..
        } = serde_json::from_str(text).map_err(|why| foreign(&why))?;
        let seed: Seed = seed.parse().map_err(|why| foreign(&format_args!("seed: {why}")))?;
        let is_aim_sound = match aim {
            Aim::Score { discount } => (0.0..=1.0).contains(&discount),
            Aim::Win { lost } => (1.0..=f32::MAX).contains(&lost),
        };
        let is_finite = offsets.iter().chain([&slope, &unit, &deviation]).all(|it| it.is_finite());
        if !shape.is_within_limits() || offsets.is_empty() || !is_aim_sound || !is_finite {
            return Err(foreign(&"its shape, aim or offsets are out of range"));
        }
        let layout = Layout::of(shape);
        let weights =
            unpack(&weights, layout.weights).ok_or_else(|| foreign(&"the weights are damaged"))?;
        let model =
            Model { network: Network { layout, weights }, aim, offsets, slope, unit, deviation };
        Ok(Self { model: Arc::new(model), rules, seed, curve })
    }
}

/// Exactly so many rows of finite weights.
fn unpack(text: &str, rows: usize) -> Option<Vec<Row>> {
    let (packed, mut bytes) = (BASE64_STANDARD.decode(text).ok()?, Vec::new());
    let length = rows * size_of::<Row>();
    ZlibDecoder::new(&packed[..]).take(length as u64 + 1).read_to_end(&mut bytes).ok()?;
    let numbers: Vec<_> = bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
    let is_whole = bytes.len() == length && numbers.iter().all(|number| number.is_finite());
    is_whole.then(|| numbers.as_chunks().0.iter().copied().map(Row).collect())
}
