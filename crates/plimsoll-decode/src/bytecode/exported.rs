//! The flatbuffer that `jax.export.Exported.serialize()` writes around the bytecode.
//!
//! A flatbuffer is built from its end, so a table comes before all that it points to:
//!
//! ```text
//! root offset | vtable | table | … the VJP, if any … | kept arguments | bytecode | … shapes, trees …
//! ```
//!
//! The vtable says where in the table each field is. Only the start of the file is held, as far as
//! those two. The fields that matter are then read in the order in which they come. The bytecode has
//! all the types and names, so the shapes and trees are passed over.

use plimsoll_tensor::{Allowance, Error, Result};

use super::artifact::Artifact;
use super::input::Input;
use crate::Context;

/// What JAX 0.12.2 writes.
const NEWEST_VERSION: u16 = 13;

// The fields' numbers in JAX's `serialization.fbs`.
const SERIALIZATION_VERSION: usize = 0;
const MLIR_MODULE_SERIALIZED: usize = 13;
const MODULE_KEPT_VAR_IDX: usize = 15;

/// Reads the whole file.
pub(super) fn read(input: &mut Input<'_>, context: &Context<'_>) -> Result<Artifact> {
    let mut allowance = Artifact::allowance(context);
    let mut head = Head { input, allowance: &mut allowance, bytes: Vec::new() };
    let table = head.table()?;
    if let Some(at) = head.field(table, SERIALIZATION_VERSION)? {
        let version = u16::from_le_bytes(head.at(at)?);
        if version > NEWEST_VERSION {
            return Err(Error::unsupported(format!(
                "it is a jax.export.Exported of version {version}, and the newest that can be read \
                 is {NEWEST_VERSION}: write the text of its mlir_module() instead"
            )));
        }
    }
    let module = head.vector(table, MLIR_MODULE_SERIALIZED)?;
    let kept = head.vector(table, MODULE_KEPT_VAR_IDX)?;
    drop(head);

    let mut positions = Vec::new();
    let mut read_kept = |input: &mut Input<'_>| {
        let len = enter_vector(input, kept)?;
        input.append(len.saturating_mul(size_of::<u16>()), &mut positions, &mut allowance)
    };
    if kept < module {
        read_kept(input)?;
    }
    let len = enter_vector(input, module)?;
    let mut artifact = Artifact::read(input, Some(len), context)?;
    if kept >= module {
        read_kept(input)?;
    }
    artifact.keep_arguments(&positions)?;
    // Whoever writes to a pipe would fail if the rest were left unread.
    input.skip_at_most(usize::MAX)?;
    Ok(artifact)
}

/// Goes on to the vector at `offset`, and gives its length.
fn enter_vector(input: &mut Input<'_>, offset: usize) -> Result<usize> {
    input.skip(offset.checked_sub(input.offset()).ok_or_else(|| damaged("its fields overlap"))?)?;
    input.array().map(|len| u32::from_le_bytes(len) as usize)
}

fn damaged(cause: &str) -> Error {
    Error::invalid(format!("it starts as a serialized jax.export.Exported does, but {cause}"))
}

/// As much of the start of the file as has been looked at.
struct Head<'h, 'a> {
    input: &'h mut Input<'a>,
    allowance: &'h mut Allowance,
    bytes: Vec<u8>,
}

/// Where the root table and its vtable start.
#[derive(Clone, Copy)]
struct Table {
    start: usize,
    vtable: usize,
}

impl Head<'_, '_> {
    fn at<const N: usize>(&mut self, offset: usize) -> Result<[u8; N]> {
        let missing = offset.saturating_add(N).saturating_sub(self.bytes.len());
        self.input.append(missing, &mut self.bytes, self.allowance)?;
        Ok(std::array::from_fn(|index| self.bytes[offset + index]))
    }

    fn table(&mut self) -> Result<Table> {
        let start = u32::from_le_bytes(self.at(0)?) as usize;
        // The vtable lies before the table, unless it is shared with the table of a VJP.
        let back = i32::from_le_bytes(self.at(start)?) as isize;
        let vtable = start.checked_sub_signed(back).ok_or_else(|| damaged("it has no fields"))?;
        Ok(Table { start, vtable })
    }

    /// Where a field is, unless it was left out.
    fn field(&mut self, table: Table, number: usize) -> Result<Option<usize>> {
        // A vtable has its own length and the table's, and then an offset for each field.
        let slot = (2 + number) * size_of::<u16>();
        if slot >= u16::from_le_bytes(self.at(table.vtable)?).into() {
            return Ok(None);
        }
        let offset = usize::from(u16::from_le_bytes(self.at(table.vtable + slot)?));
        Ok((offset != 0).then_some(table.start + offset))
    }

    /// Where the vector is to which a field points.
    fn vector(&mut self, table: Table, number: usize) -> Result<usize> {
        let at = self.field(table, number)?.ok_or_else(|| damaged("it holds no module"))?;
        Ok(at.saturating_add(u32::from_le_bytes(self.at(at)?) as usize))
    }
}
