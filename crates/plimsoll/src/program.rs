//! A loaded program.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::Arc;
use std::{fmt, iter};

use plimsoll_cache::Anchor;
use plimsoll_decode::{Convention, Decoder, Fingerprint};
use plimsoll_ir::op::Literal;
use plimsoll_ir::{Constants, Module, Op};
use plimsoll_tensor::{Allowance, Blob, BlobId, Demand, Error, Owner, Reservation, Result, Watch};

use crate::deadline::{self, Deadline, ReadUntil};
use crate::runtime::{FOLD_LIMIT, Runtime};
use crate::signature::{Side, Signature};

/// A JAX program, checked and ready to be bound.
///
/// Clones share it. When the last clone drops, so do its cached plans. An executor does not keep
/// its program alive.
#[derive(Clone)]
pub struct Program(Arc<Shared>);

struct Shared {
    /// What cache entries are weakly keyed by. They go when it drops.
    anchor: Anchor,
    module: Arc<Module>,
    name: Box<str>,
    arguments: Signature,
    results: Signature,
    size: ProgramSize,
    source_size: ProgramSize,
    fingerprint: Fingerprint,
    /// What loading it asks of the ledger, in a runtime that holds nothing else.
    loading: Demand,
    runtime: Runtime,
    _reservation: Reservation,
}

/// What the anchor and the two shared allocations take, beyond their contents.
const HANDLE_BYTES: usize = 256;

/// How large a program is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ProgramSize {
    /// The ops in all functions and regions.
    pub ops: usize,
    /// The bytes of its constant tensors. Equal ones count once, and one repeated value as none.
    pub constant_bytes: usize,
}

impl Runtime {
    /// Loads a serialized `jax.export.Exported`, StableHLO as bytecode or text, or a printed jaxpr.
    /// Dead code and dead constants are dropped at once.
    ///
    /// # Errors
    /// [`Invalid`](crate::ErrorKind::Invalid) for a text that is wrong,
    /// [`Unsupported`](crate::ErrorKind::Unsupported) with a list of the ops that plimsoll lacks, or
    /// if the file cannot be read or a limit would be passed.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Program> {
        let name = path.as_ref().display().to_string();
        let mut file = File::open(path).map_err(|error| cannot_read(&name, error))?;
        Program::load(self, &name, &mut file, Watch::never())
    }

    /// As [`load`](Self::load), from any reader, such as `text.as_bytes()`. Messages use `name`.
    pub fn load_from(&self, name: &str, mut reader: impl Read) -> Result<Program> {
        Program::load(self, name, &mut reader, Watch::never())
    }

    /// As [`load_from`](Self::load_from), with the tokens and donations that PJRT's caller sees.
    #[doc(hidden)]
    pub fn load_with_convention(
        &self,
        name: &str,
        mut bytes: &[u8],
    ) -> Result<(Program, Convention)> {
        let mut convention = Convention::default();
        let program = Program::load_with(self, name, &mut bytes, Watch::never(), &mut convention)?;
        Ok((program, convention))
    }

    /// As [`load`](Self::load), but it gives up at `deadline`, also on a pipe that has stalled.
    pub fn load_until(&self, path: impl AsRef<Path>, deadline: &Deadline) -> Result<Program> {
        let (path, name) = (path.as_ref(), path.as_ref().display().to_string());
        let file = deadline::open_without_blocking(path);
        let mut file = file.map_err(|error| cannot_read(&name, error))?;
        Program::load_until(self, &name, ReadUntil::of_file(&mut file, path, deadline), deadline)
    }

    /// As [`load_from`](Self::load_from), but it gives up at `deadline`.
    ///
    /// Nothing can interrupt a `read` that blocks. So give a socket a read timeout, or make it
    /// non-blocking: after `WouldBlock` or `TimedOut` the read is tried again until the deadline.
    pub fn load_from_until(
        &self,
        name: &str,
        mut reader: impl Read,
        deadline: &Deadline,
    ) -> Result<Program> {
        Program::load_until(self, name, ReadUntil::new(&mut reader, deadline), deadline)
    }
}

fn cannot_read(name: &str, error: io::Error) -> Error {
    Error::from(error).at(format_args!("cannot read {name}"))
}

impl Program {
    fn load(runtime: &Runtime, name: &str, reader: &mut dyn Read, watch: &Watch) -> Result<Self> {
        Self::load_with(runtime, name, reader, watch, &mut Convention::default())
    }

    fn load_with(
        runtime: &Runtime,
        name: &str,
        reader: &mut dyn Read,
        watch: &Watch,
        convention: &mut Convention,
    ) -> Result<Self> {
        let (loaded, loading) = Demand::of(|| {
            let decoder = Decoder::new(&runtime.0.store, runtime.limits());
            let (decoded, fingerprint) =
                decoder.watch(watch).decode_with_convention(name, reader, convention)?;
            let live =
                runtime.compact(&decoded, watch, &|compactor| compactor.fold_limit(FOLD_LIMIT));
            let live = live.map_err(|error| error.at(name))?;
            let _table = blob_table(&decoded)?;
            Ok::<_, Error>((live, ProgramSize::of(&decoded), fingerprint))
        });
        let (module, source_size, fingerprint) = loaded?;
        Self::new(runtime, name, module, source_size, fingerprint, loading)
    }

    fn load_until(
        runtime: &Runtime,
        name: &str,
        reader: ReadUntil<'_>,
        deadline: &Deadline,
    ) -> Result<Self> {
        reader
            .lend(name, |reader| Self::load(runtime, name, reader, deadline::watch(Some(deadline))))
    }

    /// `making` is what making `module` asked of the ledger.
    pub(crate) fn new(
        runtime: &Runtime,
        name: &str,
        module: Module,
        source: ProgramSize,
        fingerprint: Fingerprint,
        making: Demand,
    ) -> Result<Self> {
        let (made, naming) = Demand::of(|| {
            let _table = blob_table(&module)?;
            let constant_bytes: usize =
                blobs(&module).into_values().map(Blob::reserved_bytes).sum();
            let own = HANDLE_BYTES + size_of::<Shared>() + size_of::<Module>() + name.len();
            let ports = module.arguments().chain(module.results());
            let most: usize = ports.map(|(port, ty)| Signature::most_bytes(&port.name, ty)).sum();
            let mut reservation = runtime.ledger().reserve(Owner::Programs, own + most)?;
            let arguments = Signature::new(Side::Arguments, &mut module.arguments());
            let results = Signature::new(Side::Results, &mut module.results());
            reservation.resize(own + arguments.heap_bytes() + results.heap_bytes())?;
            Ok::<_, Error>((
                arguments,
                results,
                reservation,
                constant_bytes,
                ProgramSize::of(&module),
            ))
        });
        let (arguments, results, _reservation, constant_bytes, size) = made?;
        Ok(Self(Arc::new(Shared {
            _reservation,
            loading: making.as_if_keeping(module.bytes() + constant_bytes).then(naming),
            anchor: Anchor::new(),
            module: Arc::new(module),
            name: name.into(),
            arguments,
            results,
            size,
            source_size: source,
            fingerprint,
            runtime: runtime.clone(),
        })))
    }

    /// The path or the name under which it was loaded.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The arguments, in order.
    pub fn arguments(&self) -> &Signature {
        &self.0.arguments
    }

    /// The results, in order.
    pub fn results(&self) -> &Signature {
        &self.0.results
    }

    /// The runtime that loaded it.
    pub fn runtime(&self) -> &Runtime {
        &self.0.runtime
    }

    /// The size of what is held.
    pub fn size(&self) -> ProgramSize {
        self.0.size
    }

    /// The size of the text that it came from, dead code and dead constants included.
    pub fn source_size(&self) -> ProgramSize {
        self.0.source_size
    }

    /// Writes the program as StableHLO text.
    pub fn write(&self, out: impl Write, constants: Constants) -> Result<()> {
        self.module().print(out, constants)
    }

    pub(crate) fn module(&self) -> &Arc<Module> {
        &self.0.module
    }

    /// What it computes once the weights in `frozen` stand for its arguments, as a hash that does
    /// not depend on this release's passes.
    pub(crate) fn fingerprint(&self, frozen: &[Option<&Literal>]) -> Fingerprint {
        let weights = frozen.iter().enumerate().filter_map(|(index, at)| Some((index, (*at)?)));
        weights.fold(self.0.fingerprint, |sum, (index, weight)| sum.with_frozen(index, weight))
    }

    pub(crate) fn loading(&self) -> Demand {
        self.0.loading
    }

    pub(crate) fn anchor(&self) -> &Anchor {
        &self.0.anchor
    }

    pub(crate) fn is_last_handle(&self) -> bool {
        Arc::strong_count(&self.0) == 1
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Program({})", self.name())
    }
}

impl ProgramSize {
    fn of(module: &Module) -> Self {
        Self {
            ops: module.nodes().len(),
            constant_bytes: blobs(module).into_values().map(|blob| blob.len()).sum(),
        }
    }
}

/// Each blob that `module` holds.
pub(crate) fn blobs(module: &Module) -> HashMap<BlobId, &Blob> {
    constants(module).map(|blob| (blob.id(), blob)).collect()
}

/// Counts the table that [`blobs`] makes.
pub(crate) fn blob_table(module: &Module) -> Result<Allowance> {
    let bytes = constants(module).count() * Allowance::hashed::<(BlobId, &Blob)>();
    Ok(Allowance::of(module.ledger(), Owner::Programs, bytes)?)
}

fn constants(module: &Module) -> impl Iterator<Item = &Blob> {
    module.nodes().filter_map(|(_, node)| match node.op() {
        Op::Constant(literal) => literal.blob(),
        _ => None,
    })
}

/// For each argument of `module`, whether anything reads it.
pub(crate) fn arguments_in_use(module: &Module) -> Vec<bool> {
    let parameters = module.main().parameters();
    let mut in_use = vec![false; parameters.len()];
    let operands = module.nodes().flat_map(|(_, node)| {
        let regions = node.regions().iter().map(|&region| module.region(region).results());
        iter::once(node.operands()).chain(regions).flatten()
    });
    for &value in operands.chain(module.main().results()) {
        if let Some(index) = parameters.position(value) {
            in_use[index] = true;
        }
    }
    in_use
}
