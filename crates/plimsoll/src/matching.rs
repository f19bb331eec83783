//! Matching the keys of tensor files to a program's arguments.
//!
//! Inference, training and the command line all do it here. Only headers are read, so every
//! mistake is found before any memory is spent: a tensor that is missing, given twice, or of the
//! wrong type or shape. [`Signature`] has the rules by which one key finds one argument.

mod keys;
mod rows;

use plimsoll_ir::op::Literal;
use plimsoll_tensor::files::TensorFile;
use plimsoll_tensor::{Allowance, DYNAMIC, Demand, Error, Owner, Result, Tensor, TensorType};

use crate::deadline::{self, Deadline};
use crate::program::Program;
use crate::runtime::Runtime;
use crate::signature::{Port, Signature, abridged};
use crate::weights::Weights;

/// What the tables that match keys and bind buffers take for each argument and result, beside its
/// name and shape. There are about ten, and most may be half empty.
const PORT_BYTES: usize = 640;

/// What a tensor was given as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Frozen as a constant.
    Weight,
    /// Read once, into an executor.
    Input,
    /// Trained.
    Param,
    /// Replaced by a result on each step of training.
    State,
    /// Read a batch at a time. Its axis 0 is the example, and may have any length.
    Data,
}

/// Tensors that have been matched to a program's arguments, and not yet read. It does not keep the
/// program alive.
#[derive(Debug)]
pub struct Matcher {
    runtime: Runtime,
    arguments: Signature,
    /// What gives each argument, in the program's order.
    claims: Vec<Option<Claim>>,
    tensors: Vec<Matched>,
    files: Vec<TensorFile>,
    cast: bool,
    deadline: Option<Deadline>,
    tables: Allowance,
}

#[derive(Clone, Copy, Debug)]
enum Claim {
    /// An index into `Matcher::tensors`.
    Tensor(usize),
    /// Something else, as a message calls it.
    Other(&'static str),
}

/// A tensor that was given.
#[derive(Debug)]
pub struct Matched {
    /// What it was given as.
    pub role: Role,
    /// Its own shape, with the element type of its argument if it has one.
    pub ty: TensorType,
    pub(crate) key: Box<str>,
    /// Its index in the program's arguments, unless it is left over.
    pub(crate) argument: Option<usize>,
    pub(crate) origin: Origin,
}

#[derive(Debug)]
pub(crate) enum Origin {
    File { file: usize, entry: usize },
    Memory(Tensor),
}

/// A key that finds no argument.
#[derive(Debug)]
pub struct LeftOver {
    /// As the file has it.
    pub key: String,
    /// Why its tensor could not have been read either, as for a pickled array.
    pub fault: Option<Error>,
}

impl Matcher {
    /// With `cast`, a file's tensor of another element type is converted and not refused. Reading
    /// stops at `deadline`.
    pub fn new(program: &Program, cast: bool, deadline: Option<&Deadline>) -> Result<Self> {
        Ok(Self {
            tables: port_tables(program)?,
            runtime: program.runtime().clone(),
            arguments: program.arguments().clone(),
            claims: vec![None; program.arguments().len()],
            tensors: Vec::new(),
            files: Vec::new(),
            cast,
            deadline: deadline.cloned(),
        })
    }

    /// What it and its open files have asked of the ledger.
    pub(crate) fn opening(&self) -> Demand {
        let own = Demand::keeping(self.tables.reserved_bytes());
        self.files.iter().fold(own, |so_far, file| so_far.then(file.opening()))
    }

    /// The most that reading a tensor takes, beside the tensor.
    pub(crate) fn reading_bytes(&self) -> usize {
        self.files.iter().map(TensorFile::reading_bytes).max().unwrap_or(0)
    }

    /// Matches a file's keys, but for those that `ignore` picks, and returns the ones left over.
    pub fn add_file(
        &mut self,
        role: Role,
        file: TensorFile,
        ignore: &dyn Fn(&TensorFile, &str) -> bool,
    ) -> Result<Vec<LeftOver>> {
        self.add_named_file(None, file, &|_| role, ignore)
    }

    /// As [`add_file`](Self::add_file). `name` is the argument of a file's one tensor, or the
    /// subtree that its keys are in. `role` is told each tensor's argument, if it has one.
    pub fn add_named_file(
        &mut self,
        name: Option<&str>,
        file: TensorFile,
        role: &dyn Fn(Option<usize>) -> Role,
        ignore: &dyn Fn(&TensorFile, &str) -> bool,
    ) -> Result<Vec<LeftOver>> {
        let (index, mut left_over) = (self.files.len(), Vec::new());
        let keys = self.keys_of(name, &file).map_err(|error| error.at(file.path().display()))?;
        self.tables.make_room(&mut self.files, 1)?;
        self.files.push(file);
        for entry in 0..self.files[index].entries().len() {
            let file = &self.files[index];
            let (key, ty) = (file.entries()[entry].key(), file.entries()[entry].ty());
            if ignore(file, key) {
                continue;
            }
            let argument = keys.find(&self.arguments, entry, key);
            let argument = argument.map_err(|error| error.at(file.path().display()))?;
            if argument.is_none() {
                self.tables.charge(PORT_BYTES + 3 * key.len())?;
                left_over.push(LeftOver { key: key.into(), fault: ty.clone().err() });
            }
            // A tensor that cannot be read is an error only if an argument needs it.
            if argument.is_some() || ty.is_ok() {
                let origin = Origin::File { file: index, entry };
                let wanted = argument.map(|argument| self.arguments[argument].ty().dtype());
                let (ty, held) = (ty?, wanted.filter(|&dtype| file.entries()[entry].holds(dtype)));
                let ty = ty.with_dtype(held.unwrap_or(ty.dtype()));
                self.add(Matched { role: role(argument), ty, key: key.into(), argument, origin })?;
            }
        }
        Ok(left_over)
    }

    /// Adds a tensor in memory, whose key must find an argument of its type.
    pub(crate) fn add_tensor(&mut self, role: Role, key: &str, tensor: Tensor) -> Result<()> {
        let (index, ty) = (self.arguments.index_of(key)?, tensor.ty().clone());
        self.arguments[index].check(&ty)?;
        let (argument, origin) = (Some(index), Origin::Memory(tensor));
        self.add(Matched { role, ty, key: key.into(), argument, origin })
    }

    /// Notes that an argument is given in some other way, which messages call `by`.
    pub fn add_other(&mut self, argument: usize, by: &'static str) -> Result<()> {
        self.claim(argument, Claim::Other(by))
    }

    /// Notes the arguments that [`frozen_arguments`] found.
    pub(crate) fn add_frozen(&mut self, frozen: &[Option<&Literal>]) -> Result<()> {
        let mut indices = (0..frozen.len()).filter(|&index| frozen[index].is_some());
        indices.try_for_each(|index| self.add_other(index, "the weights"))
    }

    /// Refuses to go on unless every argument is given. `advice` ends the message.
    pub fn require_all(&self, advice: &str) -> Result<()> {
        let missing = self.arguments.iter().zip(&self.claims).filter(|(_, claim)| claim.is_none());
        let names: Vec<_> =
            missing.map(|(port, _)| format!("`{}` ({})", port.name(), port.ty())).collect();
        if names.is_empty() {
            return Ok(());
        }
        Err(Error::invalid(format!("missing a tensor for {}{advice}", abridged(names))))
    }

    /// Each of the program's arguments, with the tensor that gives it if one does.
    pub fn arguments(&self) -> impl Iterator<Item = (&Port, Option<&Matched>)> {
        self.arguments.iter().zip(&self.claims).map(|(port, claim)| match claim {
            Some(Claim::Tensor(tensor)) => (port, Some(&self.tensors[*tensor])),
            Some(Claim::Other(_)) | None => (port, None),
        })
    }

    /// Every tensor that can be read, those left over too, in the order that they were given.
    pub(crate) fn tensors(&self) -> &[Matched] {
        &self.tensors
    }

    /// The tensors of one role that found an argument, in the order of the arguments: each one's
    /// index in [`tensors`](Self::tensors), and its argument.
    pub(crate) fn with_role(&self, role: Role) -> Vec<(usize, &Port)> {
        let found =
            self.claims.iter().zip(&self.arguments).filter_map(|(claim, port)| match *claim {
                Some(Claim::Tensor(tensor)) if self.tensors[tensor].role == role => {
                    Some((tensor, port))
                }
                _ => None,
            });
        found.collect()
    }

    /// The argument of a tensor, unless it is left over.
    pub(crate) fn port_of(&self, tensor: usize) -> Option<&Port> {
        self.tensors[tensor].argument.map(|index| &self.arguments[index])
    }

    /// What a message calls a tensor.
    pub(crate) fn describe(&self, tensor: usize) -> String {
        let Matched { key, origin, .. } = &self.tensors[tensor];
        match origin {
            Origin::File { file, .. } => {
                format!("`{key}` in {}", self.files[*file].path().display())
            }
            Origin::Memory(_) => format!("`{key}`"),
        }
    }

    /// Reads the tensors that were given as weights, under their arguments' names, if any was.
    pub fn read_weights(&mut self) -> Result<Option<Weights>> {
        let (runtime, names) = (self.runtime.clone(), self.names_with_role(Role::Weight));
        let weights = Weights::collect(&runtime, None, &mut |add| {
            names.iter().try_for_each(|(tensor, name)| add(name, self.read(*tensor)?))
        });
        (!names.is_empty()).then_some(weights).transpose()
    }

    /// As [`with_role`](Self::with_role), in a form that does not borrow the matcher.
    pub(crate) fn names_with_role(&self, role: Role) -> Vec<(usize, String)> {
        self.with_role(role).into_iter().map(|(at, port)| (at, port.name().into())).collect()
    }

    pub(crate) fn read(&mut self, tensor: usize) -> Result<Tensor> {
        let ty = self.tensors[tensor].ty.clone();
        let zeros = Tensor::zeroed(ty, self.runtime.ledger(), Owner::Data);
        let mut copy = zeros.map_err(|error| error.at(self.describe(tensor)))?;
        self.read_into(tensor, copy.bytes_mut())?;
        Ok(copy)
    }

    pub(crate) fn read_into(&mut self, tensor: usize, target: &mut [u8]) -> Result<()> {
        let Matched { ty, origin, .. } = &self.tensors[tensor];
        match origin {
            &Origin::File { file, entry } => {
                let watch = deadline::watch(self.deadline.as_ref());
                self.files[file].read_into_watched(entry, ty.dtype(), target, watch)
            }
            Origin::Memory(tensor) => {
                target.copy_from_slice(tensor.bytes());
                Ok(())
            }
        }
    }

    /// The files, by the index that an [`Origin`] has.
    pub(crate) fn into_files(self) -> Vec<TensorFile> {
        self.files
    }

    fn add(&mut self, matched: Matched) -> Result<()> {
        let (tensor, argument) = (self.tensors.len(), matched.argument);
        self.tensors.push(matched);
        let Some(argument) = argument else { return Ok(()) };
        self.claim(argument, Claim::Tensor(tensor))?;
        self.check(&self.arguments[argument], tensor)?;
        let ty = &mut self.tensors[tensor].ty;
        *ty = ty.with_dtype(self.arguments[argument].ty().dtype());
        Ok(())
    }

    fn claim(&mut self, argument: usize, claim: Claim) -> Result<()> {
        let Some(earlier) = self.claims[argument].replace(claim) else { return Ok(()) };
        let [first, second] = [earlier, claim].map(|claim| match claim {
            Claim::Tensor(tensor) => self.describe(tensor),
            Claim::Other(by) => by.into(),
        });
        let name = self.arguments[argument].name();
        Err(Error::invalid(format!("argument `{name}` is given twice: by {first} and by {second}")))
    }

    fn check(&self, port: &Port, tensor: usize) -> Result<()> {
        let (name, ty, Matched { role, ty: given, .. }) =
            (port.name(), port.ty(), &self.tensors[tensor]);
        let advice = if *role == Role::Data && !examples_fit(ty, given) {
            "; data has the example as axis 0, and the argument's other axes".into()
        } else if *role != Role::Data && !port.accepts_shape(given.shape()) {
            String::new()
        } else if ty.dtype() != given.dtype() && !self.cast {
            let [from, to] = [given, ty].map(|ty| ty.dtype().spellings().numpy);
            format!(
                "; cast it from {from} to {to} with --cast (in Rust, `cast`), or save it with \
                 .astype(\"{to}\")"
            )
        } else {
            return Ok(());
        };
        let place = self.describe(tensor);
        Err(Error::invalid(format!("argument `{name}` is {ty}, but {place} is {given}{advice}")))
    }
}

/// Counts the tables that have an entry for each of `program`'s arguments and results.
pub(crate) fn port_tables(program: &Program) -> Result<Allowance> {
    let ports = program.arguments().iter().chain(program.results());
    let each =
        ports.map(|port| PORT_BYTES + 3 * (port.name().len() + size_of_val(port.ty().shape())));
    Ok(Allowance::of(program.runtime().ledger(), Owner::Plans, each.sum())?)
}

/// Whether a batch of type `batch` can be cut from `data`: all axes but the first must agree.
fn examples_fit(batch: &TensorType, data: &TensorType) -> bool {
    let mut sizes = batch.shape().iter().zip(data.shape()).skip(1);
    batch.rank() > 0
        && batch.rank() == data.rank()
        && sizes.all(|(&own, &given)| own == given || own == DYNAMIC)
}

/// For each argument of `program`, the weight that freezes it, if any does.
pub(crate) fn frozen_arguments<'a>(
    program: &Program,
    weights: &'a [Weights],
) -> Result<Vec<Option<&'a Literal>>> {
    let arguments = program.arguments();
    let mut found: Vec<Option<(&str, &Literal)>> = vec![None; arguments.len()];
    for set in weights {
        set.check_owner(program.runtime())?;
        for (key, literal) in set.literals() {
            let Some(index) = arguments.find(key)? else { continue };
            let port = &arguments[index];
            port.check(literal.ty()).map_err(|error| {
                let can_cast = port.accepts_shape(literal.ty().shape());
                let advice = if can_cast { "; convert it with `Binder::cast`" } else { "" };
                Error::invalid(format!("the weight `{key}`: {error}{advice}"))
            })?;
            if let Some((other, _)) = found[index].replace((key, literal)) {
                let name = port.name();
                let message = format!("`{name}` is given twice, as `{other}` and as `{key}`");
                return Err(Error::invalid(message));
            }
        }
    }
    Ok(found.into_iter().map(|weight| weight.map(|(_, literal)| literal)).collect())
}

/// Those of `keys` that find no argument.
pub(crate) fn left_over<'a>(
    arguments: &Signature,
    keys: &mut dyn Iterator<Item = &'a str>,
) -> Vec<&'a str> {
    keys.filter(|key| arguments.find(key) == Ok(None)).collect()
}

/// The error for a file, or a set of weights, that gives no argument at all.
pub(crate) fn nothing_fits(arguments: &Signature, source: &str, keys: &[&str]) -> Error {
    let keys = abridged(keys.iter().map(|key| format!("`{key}`")).collect());
    Error::invalid(format!(
        "no key of {source} finds an argument: its keys are {keys}, and the arguments are {}",
        arguments.listed()
    ))
}
