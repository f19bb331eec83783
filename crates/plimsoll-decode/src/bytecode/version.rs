//! The two versions that bytecode starts with: MLIR's, of the container, and StableHLO's, of the ops.

use plimsoll_tensor::{Error, Result};

use super::cursor::damaged;
use super::input::Input;
use crate::format::BYTECODE_MAGIC;

/// The major and minor version of StableHLO in jaxlib 0.12.2. A patch never changes the encoding.
const NEWEST_STABLEHLO: (u32, u32) = (1, 27);
const NEWEST_CONTAINER: usize = 6;
/// A producer's name is a few words. This much of it is looked at.
const PRODUCER_BYTES: usize = 64;

/// The version of the container. Each of its methods asks for something that one version added.
#[derive(Clone, Copy)]
pub(super) struct Version(usize);

impl Version {
    /// Reads all that comes before the sections, and refuses what is too new.
    pub(super) fn read(input: &mut Input<'_>) -> Result<Self> {
        if input.array()? != BYTECODE_MAGIC {
            return Err(damaged("it does not start with MLIR's magic number"));
        }
        let container = input.count()?;
        let (mut producer, mut len) = ([0; PRODUCER_BYTES], 0);
        while let [byte @ 1..=255] = input.array()? {
            if len < PRODUCER_BYTES {
                producer[len] = byte;
                len += 1;
            }
        }
        let remedy = "write the text of the module instead";
        if let Some((text, version)) = stablehlo_version(&producer[..len])
            && version > NEWEST_STABLEHLO
        {
            let (major, minor) = NEWEST_STABLEHLO;
            return Err(Error::unsupported(format!(
                "it is bytecode of StableHLO {text}, and the newest that can be read is \
                 {major}.{minor}: {remedy}"
            )));
        }
        if container > NEWEST_CONTAINER {
            return Err(Error::unsupported(format!(
                "it is MLIR bytecode of version {container}, and the newest that can be read is \
                 {NEWEST_CONTAINER}: {remedy}"
            )));
        }
        Ok(Self(container))
    }

    pub(super) fn has_dialect_versions(self) -> bool {
        self.0 >= 1
    }

    /// Whether the regions of an op that captures nothing are a section of their own.
    pub(super) fn has_nested_sections(self) -> bool {
        self.0 >= 2
    }

    pub(super) fn has_use_list_orders(self) -> bool {
        self.0 >= 3
    }

    /// Whether an argument's location may be left out, and the ops' names are counted beforehand.
    pub(super) fn has_optional_locations(self) -> bool {
        self.0 >= 4
    }

    pub(super) fn has_properties(self) -> bool {
        self.0 >= 5
    }
}

/// The version in a name such as `StableHLO_v1.15.0`. The first releases left MLIR's name there.
fn stablehlo_version(producer: &[u8]) -> Option<(&str, (u32, u32))> {
    let text = str::from_utf8(producer).ok()?.strip_prefix("StableHLO_v")?;
    let mut numbers = text.split('.').map(|number| number.parse().ok());
    Some((text, (numbers.next()??, numbers.next()??)))
}
