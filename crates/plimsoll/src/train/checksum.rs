//! The checksums of a checkpoint. They notice damage, and are no defence against forgery.

use std::fmt;
use std::hash::Hasher;

use twox_hash::XxHash64;

use super::random::mix;

/// The checksum of the tensors' bytes, in the order that a trainer lists them.
pub(super) enum TensorChecksum {
    /// Format 1 mixes in eight bytes at a time, and each tensor's last few singly.
    Mixed(u64),
    /// Format 2 has the XXH64 of all the bytes.
    Xxh64(XxHash64),
}

impl TensorChecksum {
    pub(super) fn of_format(version: u32) -> Self {
        if version == 1 { Self::Mixed(0) } else { Self::Xxh64(XxHash64::with_seed(0)) }
    }

    pub(super) fn add(&mut self, bytes: &[u8]) {
        match self {
            Self::Mixed(sum) => {
                let (words, rest) = bytes.as_chunks();
                let words = words.iter().map(|&word| u64::from_le_bytes(word));
                let words = words.chain(rest.iter().map(|&byte| byte.into()));
                *sum = words.fold(*sum, |sum, word| mix(sum ^ word));
            }
            Self::Xxh64(hasher) => hasher.write(bytes),
        }
    }
}

impl fmt::Display for TensorChecksum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sum = match self {
            Self::Mixed(sum) => *sum,
            Self::Xxh64(hasher) => hasher.finish(),
        };
        write!(f, "{sum:016x}")
    }
}

/// The XXH64 of the keys and values in order of key, each followed by a zero byte.
pub(super) fn of_metadata(metadata: &mut [(&str, &str)]) -> String {
    metadata.sort_unstable();
    let mut hasher = XxHash64::with_seed(0);
    for text in metadata.iter().flat_map(|&(key, value)| [key, value]) {
        hasher.write(text.as_bytes());
        hasher.write(&[0]);
    }
    format!("{:016x}", hasher.finish())
}
