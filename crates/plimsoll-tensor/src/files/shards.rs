//! A model as Hugging Face keeps it: a folder, and an index that says which file has each tensor.
//!
//! ```text
//! {"metadata": {…}, "weight_map": {"lm_head.weight": "model-00002-of-00002.safetensors", …}}
//! ```

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use encoding_rs_io::DecodeReaderBytesBuilder;
use serde_core::Deserializer;
use serde_core::de::{Error as _, IgnoredAny, MapAccess, Visitor};

use super::headers::Headers;
use super::spliced::Spliced;
use super::{foreign, format};
use crate::{Error, ErrorKind, Limits, Owner, Reservation, Result};

/// What a folder may hold, best first.
const MODELS: [&str; 6] = [
    "model.safetensors.index.json",
    "model.safetensors",
    "diffusion_pytorch_model.safetensors.index.json",
    "diffusion_pytorch_model.safetensors",
    "flax_model.msgpack.index.json",
    "flax_model.msgpack",
];
/// The most heap that a byte of the index takes: `"a":"b",` becomes two strings in a tree, and an entry.
const PARSED_PER_BYTE: usize = 64;
/// What reading any index takes.
const READER_BYTES: usize = 16 << 10;
/// As for the header of a safetensors file.
const MAX_INDEX_BYTES: u64 = 100_000_000;

/// The file that stands for the model in `folder`.
pub(super) fn model_in(folder: &Path) -> Result<PathBuf> {
    MODELS.iter().map(|name| folder.join(name)).find(|path| path.exists()).ok_or_else(|| {
        let message = format!("it is a folder, with neither {} nor {}", MODELS[0], MODELS[1]);
        let error =
            foreign::by_folder(folder).unwrap_or_else(|| Error::new(ErrorKind::Io, message));
        error.at(format_args!("cannot read {}", folder.display()))
    })
}

pub(super) fn is_index(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
}

/// Reads the headers of every shard that the index lists, and adds the shards to `bytes`.
pub(super) fn read_headers(
    (path, index): (&Path, std::fs::File),
    bytes: &mut Spliced,
    room: &mut Reservation,
    limits: &Limits,
) -> Result<Headers> {
    let len = index.metadata()?.len();
    if len > MAX_INDEX_BYTES {
        return Err(Error::over_limit(format!(
            "an index of {len} bytes is over the limit of {MAX_INDEX_BYTES}"
        )));
    }
    room.resize(READER_BYTES + len as usize * PARSED_PER_BYTE)?;
    let mut text = Vec::new();
    let mut utf8 =
        DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(index.take(len));
    utf8.read_to_end(&mut text)?;
    let mut parser = serde_json::Deserializer::from_slice(&text);
    let shard_of = (&mut parser)
        .deserialize_map(WeightMap)
        .and_then(|map| parser.end().map(|()| map))
        .map_err(|error| Error::invalid(format!("not an index of shards: {error}")))?;

    let mut entries = Vec::with_capacity(shard_of.len());
    // One at a time, since collecting would sort them first, which is more code to compile.
    let mut shards = BTreeSet::new();
    shards.extend(shard_of.values());
    for name in shards {
        // A link may lead out of the folder, as those in Hugging Face's cache do. Whoever made the
        // folder made that, while the index may be a stranger's.
        if !Path::new(name)
            .components()
            .all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
        {
            return Err(Error::invalid(format!(
                "the shard `{name}` is outside the index's folder"
            )));
        }
        let shard = path.with_file_name(name);
        let (file, mut parsing) = (format::open(&shard)?, room.ledger().reserve(Owner::Data, 0)?);
        let headers = format::read_headers((&shard, Box::new(file)), bytes, &mut parsing, limits);
        let headers = headers.map_err(|error| error.at(name))?;
        room.resize(room.bytes() + headers.heap_bytes())?;
        entries.extend(
            headers.entries.into_iter().filter(|entry| shard_of.get(entry.key()) == Some(name)),
        );
    }
    let headers = Headers::new(entries, Vec::new())?;
    match shard_of.iter().find(|(key, _)| headers.find(key).is_none()) {
        Some((key, name)) => {
            Err(Error::invalid(format!("it lists `{key}` in {name}, which has no such tensor")))
        }
        None => Ok(headers),
    }
}

struct WeightMap;

impl<'de> Visitor<'de> for WeightMap {
    type Value = BTreeMap<String, String>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object with a `weight_map`")
    }

    fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<Self::Value, M::Error> {
        let mut found = None;
        while let Some(field) = map.next_key::<String>()? {
            match field.as_str() {
                "weight_map" => found = Some(map.next_value()?),
                _ => map.next_value().map(|IgnoredAny| ())?,
            }
        }
        found.ok_or_else(|| M::Error::missing_field("weight_map"))
    }
}
