//! The entry point.

use std::io::Read;

use encoding_rs_io::DecodeReaderBytesBuilder;
use plimsoll_ir::Module;
use plimsoll_tensor::{Allowance, BlobStore, Error, Limits, Result, Watch};

use crate::diagnostics::Problems;
use crate::fingerprint::{Both, Fingerprint, Recorder};
use crate::format::Binary;
use crate::locations::Locations;
use crate::lower::{Lowering, Outcome};
use crate::scanner::Scanner;
use crate::{Context, Convention, Format, Node, Program, Visitor, bytecode, jaxpr, stablehlo};

/// Decodes programs. It keeps nothing of what it has read, and may be shared between threads.
#[derive(Clone, Debug)]
pub struct Decoder {
    store: BlobStore,
    limits: Limits,
}

impl Decoder {
    /// A decoder that puts constants in `store`, and holds programs to `limits`.
    pub fn new(store: &BlobStore, limits: &Limits) -> Self {
        Self { store: store.clone(), limits: limits.clone() }
    }

    /// Decodes StableHLO text or bytecode, a serialized `Exported` or a printed jaxpr, told apart by
    /// content. Messages call it `name`.
    ///
    /// # Errors
    /// If the text is wrong, has ops that are not supported, cannot be read, or passes a limit.
    pub fn decode(&self, name: &str, mut reader: impl Read) -> Result<Module> {
        self.watch(Watch::never()).decode(name, &mut reader)
    }

    /// As [`decode`](Self::decode), and takes the program's fingerprint in the same reading.
    #[doc(hidden)]
    pub fn decode_with_fingerprint(
        &self,
        name: &str,
        reader: &mut dyn Read,
    ) -> Result<(Module, Fingerprint)> {
        self.watch(Watch::never()).decode_with_fingerprint(name, reader)
    }

    /// Shows `visitor` every node of a program, those of nested programs included.
    ///
    /// # Errors
    /// If the text is wrong, cannot be read or passes a limit, and with the visitor's own errors.
    pub fn visit(
        &self,
        name: &str,
        mut reader: impl Read,
        visitor: &mut dyn Visitor,
    ) -> Result<()> {
        self.watch(Watch::never()).visit(name, &mut reader, visitor)
    }

    /// This decoder, stopping with an error when `watch` says so.
    #[doc(hidden)]
    pub fn watch<'a>(&'a self, watch: &'a Watch) -> WatchedDecoder<'a> {
        WatchedDecoder(Context { store: &self.store, limits: &self.limits, watch })
    }
}

/// A [`Decoder`] that can be stopped, though not while it waits for its reader.
#[derive(Clone, Copy, Debug)]
pub struct WatchedDecoder<'a>(Context<'a>);

impl WatchedDecoder<'_> {
    /// As [`Decoder::decode`].
    pub fn decode(&self, name: &str, reader: &mut dyn Read) -> Result<Module> {
        self.lower(name, reader, None)
    }

    /// As [`Decoder::decode_with_fingerprint`].
    pub fn decode_with_fingerprint(
        &self,
        name: &str,
        reader: &mut dyn Read,
    ) -> Result<(Module, Fingerprint)> {
        self.decode_with_convention(name, reader, &mut Convention::default())
    }

    /// As [`Decoder::decode_with_fingerprint`], and writes to `convention` how the program is called.
    pub fn decode_with_convention(
        &self,
        name: &str,
        reader: &mut dyn Read,
        convention: &mut Convention,
    ) -> Result<(Module, Fingerprint)> {
        let in_file = |error: Error| error.at(name);
        let mut recorder = Recorder::new(self.0.store.ledger()).map_err(in_file)?;
        let mut observer = ConventionInto(convention);
        let module = self.lower(name, reader, Some(&mut Both(&mut recorder, &mut observer)))?;
        Ok((module, recorder.into_fingerprint().map_err(in_file)?))
    }

    /// As [`Decoder::visit`].
    pub fn visit(
        &self,
        name: &str,
        reader: &mut dyn Read,
        visitor: &mut dyn Visitor,
    ) -> Result<()> {
        self.parse(name, reader, visitor, &mut Problems::new(self.0.store.ledger())).map(drop)
    }

    /// Builds the IR, and shows `observer` the same nodes.
    fn lower(
        &self,
        name: &str,
        reader: &mut dyn Read,
        observer: Option<&mut dyn Visitor>,
    ) -> Result<Module> {
        let in_file = |error: Error| error.at(name);
        let mut lowering = Lowering::new(&self.0).map_err(in_file)?;
        let mut problems = Problems::that_may_postpone(self.0.store.ledger());
        let (locations, _counted) = match observer {
            Some(observer) => {
                self.parse(name, reader, &mut Both(observer, &mut lowering), &mut problems)
            }
            None => self.parse(name, reader, &mut lowering, &mut problems),
        }?;
        match lowering.into_module(&self.0).map_err(in_file)? {
            Outcome::Module(module) => Ok(*module),
            Outcome::Unsupported { lines } => Err(problems.postponed_at(&lines, name, &locations)),
        }
    }

    /// The program's locations, and the allowance that counts them.
    fn parse(
        &self,
        name: &str,
        reader: &mut dyn Read,
        visitor: &mut dyn Visitor,
        problems: &mut Problems,
    ) -> Result<(Locations, Allowance)> {
        let mut head = Vec::with_capacity(Binary::HEAD_BYTES + 1);
        let read = reader.take(Binary::HEAD_BYTES as u64).read_to_end(&mut head);
        read.map_err(|error| Error::from(error).at(name))?;
        let reader = &mut head.chain(reader);
        match Binary::detect(&head) {
            Some(kind) => bytecode::parse(&self.0, name, kind, reader, visitor, problems),
            None => self.parse_text(name, reader, visitor, problems),
        }
    }

    fn parse_text(
        &self,
        name: &str,
        reader: &mut dyn Read,
        visitor: &mut dyn Visitor,
        problems: &mut Problems,
    ) -> Result<(Locations, Allowance)> {
        // Windows PowerShell writes redirected output as UTF-16, after a byte-order mark.
        let mut utf8 = DecodeReaderBytesBuilder::new()
            .utf8_passthru(true)
            .strip_bom(true)
            .build_with_buffer(reader, [0; 8 << 10])?;
        let mut scanner = Scanner::new(name, &mut utf8, &self.0)?;
        let outcome = Format::detect(&mut scanner).and_then(|format| match format {
            Format::StableHlo => stablehlo::parse(&self.0, &mut scanner, visitor, problems),
            Format::Jaxpr => jaxpr::parse(&self.0, &mut scanner, visitor, problems)
                .map(|()| Locations::default()),
        });
        // A failed read looks like the end of the text, so it explains whatever else went wrong.
        let allowance = scanner.finish()?;
        Ok((outcome?, allowance))
    }
}

/// A visitor that keeps only the program's convention.
struct ConventionInto<'a>(&'a mut Convention);

impl Visitor for ConventionInto<'_> {
    fn node(&mut self, _: &Node<'_>) -> Result<()> {
        Ok(())
    }

    fn finish(&mut self, program: &Program<'_>) -> Result<()> {
        self.0.clone_from(program.convention);
        Ok(())
    }
}
