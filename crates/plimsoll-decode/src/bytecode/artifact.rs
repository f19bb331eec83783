//! The sections of a file of bytecode, which StableHLO calls an *artifact*, as tables by index.
//!
//! The strings come after the ops that use them, so no op can be understood before the file ends,
//! and the sections are kept. They are small but for the constants. Those are picked out of the
//! attributes as they stream past, and go straight into the blobs that will keep them.

use std::ops::Range;

use plimsoll_tensor::{Allowance, Blob, Error, Owner, Result};

use super::cursor::{Cursor, damaged, lookup};
use super::input::{Input, cut_short};
use super::version::Version;
use crate::Context;
use crate::format::with_remedy;

// The sections' ids. The others hold resources, which VHLO does not use.
const STRINGS: u8 = 0;
const DIALECTS: u8 = 1;
const ENTRIES: u8 = 2;
const ENTRY_SIZES: u8 = 3;
const OPS: u8 = 4;
const PROPERTIES: u8 = 8;
/// A bit of a section's id: its content starts at a multiple of some number.
const IS_ALIGNED: u8 = 0x80;

/// An entry up to this long stays in the table, even if it is a tensor. So do all lists of axes.
const INLINE_BYTES: usize = 320;
/// The codes of a tensor among the attributes of VHLO, and among MLIR's own.
pub(super) const VHLO_TENSOR: u64 = 15;
pub(super) const BUILTIN_TENSOR: u64 = 18;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dialect {
    Builtin,
    Vhlo,
    /// Shardy, whose ops say how to spread a program over devices.
    Sdy,
    Other,
}

/// An attribute or a type.
#[derive(Clone, Copy)]
pub(super) struct Entry<'a> {
    pub(super) dialect: Dialect,
    /// Whether it has the dialect's own encoding. If not, it is MLIR's text.
    pub(super) is_encoded: bool,
    pub(super) bytes: Cursor<'a>,
    /// The data of a long tensor, which `bytes` then lacks.
    pub(super) blob: Option<&'a Blob>,
}

struct StoredEntry {
    dialect: usize,
    is_encoded: bool,
    bytes: Range<usize>,
    blob: Option<Blob>,
}

/// An op's name, as two indices of strings.
pub(super) struct OpName {
    pub(super) dialect: Dialect,
    pub(super) prefix: usize,
    pub(super) name: usize,
}

pub(super) struct Artifact {
    pub(super) version: Version,
    /// The sections that are kept, end to end. The ranges below are parts of it.
    bytes: Vec<u8>,
    strings: Vec<Range<usize>>,
    /// Each dialect, with the index of its name.
    dialects: Vec<(Dialect, usize)>,
    pub(super) op_names: Vec<OpName>,
    /// The attributes, and then the types.
    entries: Vec<StoredEntry>,
    pub(super) attribute_count: usize,
    properties: Vec<Range<usize>>,
    ops: Range<usize>,
    /// Where the arguments of `@main` were in the Python call, if an `Exported` says so.
    pub(super) kept_arguments: Option<Vec<u16>>,
    allowance: Allowance,
}

impl Artifact {
    pub(super) fn allowance(context: &Context<'_>) -> Allowance {
        Allowance::new(context.store.ledger(), Owner::Programs)
    }

    /// Reads `len` bytes, or else to the end of the file.
    pub(super) fn read(
        input: &mut Input<'_>,
        len: Option<usize>,
        context: &Context<'_>,
    ) -> Result<Self> {
        let start = input.offset();
        let mut artifact = Self {
            version: Version::read(input)?,
            bytes: Vec::new(),
            strings: Vec::new(),
            dialects: Vec::new(),
            op_names: Vec::new(),
            entries: Vec::new(),
            attribute_count: 0,
            properties: Vec::new(),
            ops: 0..0,
            kept_arguments: None,
            allowance: Self::allowance(context),
        };
        let mut sections: [Option<Range<usize>>; PROPERTIES as usize + 1] = Default::default();
        while len.is_none_or(|len| input.offset() - start < len)
            && let Some(first) = input.next_byte()?
        {
            let (id, size) = (first & !IS_ALIGNED, input.count()?);
            if first & IS_ALIGNED != 0 {
                let (alignment, offset) = (input.count()?, input.offset() - start);
                let aligned = offset.checked_next_multiple_of(alignment);
                input.skip(aligned.ok_or_else(|| damaged("an alignment is 0"))? - offset)?;
            }
            if !matches!(sections.get(usize::from(id)), Some(None)) {
                return Err(damaged(format_args!("section {id} is unknown, or is given twice")));
            }
            let kept_from = artifact.bytes.len();
            match (id, &sections[usize::from(ENTRY_SIZES)]) {
                (ENTRIES, Some(_)) => artifact.read_entries(input, size, context)?,
                (ENTRIES, None) => return Err(damaged("the attributes come before their sizes")),
                (STRINGS | DIALECTS | ENTRY_SIZES | OPS | PROPERTIES, _) => {
                    input.append(size, &mut artifact.bytes, &mut artifact.allowance)?;
                }
                _ => input.skip(size)?,
            }
            if id == ENTRY_SIZES {
                artifact.list_entries(kept_from, context)?;
            }
            sections[usize::from(id)] = Some(kept_from..artifact.bytes.len());
        }
        if len.is_some_and(|len| input.offset() - start > len) {
            return Err(damaged("its last section runs past its end"));
        }

        let section = |id: u8| sections[usize::from(id)].clone().ok_or_else(cut_short);
        section(ENTRIES)?;
        artifact.ops = section(OPS)?;
        artifact.list_strings(section(STRINGS)?, context)?;
        artifact.list_names(section(DIALECTS)?, context)?;
        if artifact.version.has_properties() {
            artifact.list_properties(section(PROPERTIES)?, context)?;
        }
        if artifact.dialects.iter().all(|&(dialect, _)| dialect != Dialect::Vhlo) {
            let cause = "it is MLIR bytecode, but not the portable kind, whose dialect is VHLO";
            return Err(Error::unsupported(with_remedy(cause)));
        }
        Ok(artifact)
    }

    /// Records an `Exported`'s positions, which are pairs of bytes.
    pub(super) fn keep_arguments(&mut self, positions: &[u8]) -> Result<()> {
        self.allowance.charge(positions.len())?;
        let positions = positions.as_chunks().0.iter().copied().map(u16::from_le_bytes);
        self.kept_arguments = Some(positions.collect());
        Ok(())
    }

    /// Makes an entry for each size from `start` on. Until it is read, its range gives its length.
    fn list_entries(&mut self, start: usize, context: &Context<'_>) -> Result<()> {
        let mut sizes = Cursor::new(&self.bytes[start..]);
        self.attribute_count = sizes.count()?;
        let total = self.attribute_count + sizes.count()?;
        while !sizes.is_empty() {
            let dialect = sizes.count()?;
            for _ in 0..sizes.count()? {
                context.watch.check()?;
                let (len, is_encoded) = sizes.flagged()?;
                self.allowance.make_room(&mut self.entries, 1)?;
                self.entries.push(StoredEntry { dialect, is_encoded, bytes: 0..len, blob: None });
            }
        }
        match self.entries.len() {
            found if found == total => Ok(()),
            found => Err(damaged(format_args!("it has {found} attributes and types, not {total}"))),
        }
    }

    fn read_entries(
        &mut self,
        input: &mut Input<'_>,
        size: usize,
        context: &Context<'_>,
    ) -> Result<()> {
        let Self { bytes, entries, allowance, .. } = self;
        if entries.iter().fold(0, |sum, entry| entry.bytes.len().saturating_add(sum)) != size {
            return Err(damaged("the sizes of the attributes and types do not add up"));
        }
        for entry in entries {
            let (start, len) = (bytes.len(), entry.bytes.len());
            input.append(len.min(INLINE_BYTES), bytes, allowance)?;
            let unread = len.saturating_sub(INLINE_BYTES);
            match tensor_header(&bytes[start..], len).filter(|_| unread > 0 && entry.is_encoded) {
                Some(header) => {
                    let data = input.blob(&bytes[start + header..], unread)?;
                    entry.blob = Some(context.store.intern_written(data)?);
                    bytes.truncate(start + header);
                }
                None => input.append(unread, bytes, allowance)?,
            }
            entry.bytes = start..bytes.len();
        }
        Ok(())
    }

    /// The lengths come first, from the last string's to the first's. Each counts a closing zero.
    fn list_strings(&mut self, section: Range<usize>, context: &Context<'_>) -> Result<()> {
        let mut cursor = Cursor::new(&self.bytes[section.clone()]);
        let lengths = cursor.list(1)?;
        let (first, mut end) = (section.end - cursor.rest().len(), section.end);
        for len in lengths.counts() {
            context.watch.check()?;
            let start = end.checked_sub(len?).filter(|start| (first..end).contains(start));
            let start = start.ok_or_else(|| damaged("the strings do not fit their section"))?;
            self.allowance.make_room(&mut self.strings, 1)?;
            self.strings.push(start..end - 1);
            end = start;
        }
        self.strings.reverse();
        Ok(())
    }

    /// The dialects, and then the names of the ops in groups by dialect.
    fn list_names(&mut self, section: Range<usize>, context: &Context<'_>) -> Result<()> {
        let (mut cursor, version) = (Cursor::new(&self.bytes[section]), self.version);
        let flagged_if = |cursor: &mut Cursor<'_>, has_flag| match has_flag {
            true => cursor.flagged(),
            false => cursor.count().map(|count| (count, false)),
        };
        for _ in 0..cursor.count()? {
            context.watch.check()?;
            let (name, has_version) = flagged_if(&mut cursor, version.has_dialect_versions())?;
            if has_version {
                cursor.section()?;
            }
            let dialect = match self.string(name)? {
                b"builtin" => Dialect::Builtin,
                b"vhlo" => Dialect::Vhlo,
                b"sdy" => Dialect::Sdy,
                _ => Dialect::Other,
            };
            self.allowance.make_room(&mut self.dialects, 1)?;
            self.dialects.push((dialect, name));
        }
        if version.has_optional_locations() {
            cursor.count()?;
        }
        while !cursor.is_empty() {
            let &(dialect, prefix) = lookup(&self.dialects, cursor.count()?, "dialect")?;
            for _ in 0..cursor.count()? {
                context.watch.check()?;
                let (name, _) = flagged_if(&mut cursor, version.has_properties())?;
                self.allowance.make_room(&mut self.op_names, 1)?;
                self.op_names.push(OpName { dialect, prefix, name });
            }
        }
        Ok(())
    }

    fn list_properties(&mut self, section: Range<usize>, context: &Context<'_>) -> Result<()> {
        let mut cursor = Cursor::new(&self.bytes[section.clone()]);
        for _ in 0..cursor.count()? {
            context.watch.check()?;
            let (len, end) = (cursor.sized()?.len(), section.end - cursor.rest().len());
            self.allowance.make_room(&mut self.properties, 1)?;
            self.properties.push(end - len..end);
        }
        Ok(())
    }

    /// How many bytes are kept. The data of long tensors is not among them.
    pub(super) fn len(&self) -> usize {
        self.bytes.len()
    }

    pub(super) fn ops(&self) -> Cursor<'_> {
        Cursor::new(&self.bytes[self.ops.clone()])
    }

    pub(super) fn string(&self, index: usize) -> Result<&[u8]> {
        Ok(&self.bytes[lookup(&self.strings, index, "string")?.clone()])
    }

    pub(super) fn properties(&self, index: usize) -> Result<Cursor<'_>> {
        Ok(Cursor::new(&self.bytes[lookup(&self.properties, index, "set of properties")?.clone()]))
    }

    pub(super) fn attribute_entry(&self, index: usize) -> Result<Entry<'_>> {
        self.entry(lookup(&self.entries[..self.attribute_count], index, "attribute")?)
    }

    pub(super) fn type_entry(&self, index: usize) -> Result<Entry<'_>> {
        self.entry(lookup(&self.entries[self.attribute_count..], index, "type")?)
    }

    fn entry<'a>(&'a self, stored: &'a StoredEntry) -> Result<Entry<'a>> {
        Ok(Entry {
            dialect: lookup(&self.dialects, stored.dialect, "dialect")?.0,
            is_encoded: stored.is_encoded,
            bytes: Cursor::new(&self.bytes[stored.bytes.clone()]),
            blob: stored.blob.as_ref(),
        })
    }
}

/// How many bytes come before the data, if an entry of `len` bytes that starts so is a tensor.
///
/// The dialects' names have not been read yet, so a tensor is known by its form alone: one of two
/// codes, a type, and a count of bytes that reaches exactly to the end.
fn tensor_header(start: &[u8], len: usize) -> Option<usize> {
    let mut cursor = Cursor::new(start);
    let (code, _, data) = (cursor.varint().ok()?, cursor.count().ok()?, cursor.count().ok()?);
    let header = start.len() - cursor.rest().len();
    (matches!(code, VHLO_TENSOR | BUILTIN_TENSOR) && header + data == len).then_some(header)
}
