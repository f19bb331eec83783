//! The entry point.

use std::io::Read;

use plimsoll_ir::Module;
use plimsoll_tensor::{BlobStore, Error, Limits, Result};

use crate::encoding::as_utf8;
use crate::fingerprint::{Both, Fingerprint, Recorder};
use crate::lower::Lowering;
use crate::source::Source;
use crate::{Format, Visitor, jaxpr, stablehlo};

/// Decodes programs. It keeps nothing of what it has read, and may be shared between threads.
#[derive(Clone, Debug)]
pub struct Decoder {
    pub(crate) store: BlobStore,
    pub(crate) limits: Limits,
}

impl Decoder {
    /// A decoder that puts constants in `store`, and holds programs to `limits`.
    pub fn new(store: &BlobStore, limits: &Limits) -> Self {
        Self { store: store.clone(), limits: limits.clone() }
    }

    /// Decodes StableHLO text or a printed jaxpr, told apart by content. Messages call it `name`.
    ///
    /// # Errors
    /// If the text is wrong, has ops that are not supported, cannot be read, or passes a limit.
    pub fn decode(&self, name: &str, reader: impl Read) -> Result<Module> {
        let mut lowering = Lowering::new(self).map_err(|error| error.at(name))?;
        self.visit(name, reader, &mut lowering)?;
        lowering.into_module().map_err(|error| error.at(name))
    }

    /// As [`decode`](Self::decode), and takes the program's fingerprint in the same reading.
    #[doc(hidden)]
    pub fn decode_with_fingerprint(
        &self,
        name: &str,
        reader: &mut dyn Read,
    ) -> Result<(Module, Fingerprint)> {
        let place = |error: Error| error.at(name);
        let mut recorder = Recorder::new(self.store.ledger()).map_err(place)?;
        let mut lowering = Lowering::new(self).map_err(place)?;
        self.visit(name, reader, &mut Both(&mut recorder, &mut lowering))?;
        let fingerprint = recorder.into_fingerprint().map_err(place)?;
        Ok((lowering.into_module().map_err(place)?, fingerprint))
    }

    /// Shows `visitor` every node of a program, those of nested programs included.
    ///
    /// # Errors
    /// If the text is wrong, cannot be read or passes a limit, and with the visitor's own errors.
    pub fn visit(&self, name: &str, reader: impl Read, visitor: &mut dyn Visitor) -> Result<()> {
        let mut reader = as_utf8(reader).map_err(|error| Error::from(error).at(name))?;
        let mut source = Source::new(name, &mut reader, self.store.ledger())?;
        let outcome = Format::detect(&mut source).and_then(|format| match format {
            Format::StableHlo => stablehlo::parse(self, &mut source, visitor),
            Format::Jaxpr => jaxpr::parse(self, &mut source, visitor),
        });
        // A failed read looks like the end of the text, so it explains whatever else went wrong.
        source.into_failure().map_or(outcome, Err)
    }
}
