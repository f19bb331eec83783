//! Which tensor of which file gives each argument of a program.

use std::path::PathBuf;

use plimsoll::files::TensorFile;
use plimsoll::{
    Binder, DType, Error, Executor, Port, Program, Result, Tensor, TensorType, Weights,
};

use crate::console::{self, list};

/// Tensor files matched to a program's arguments by their headers. It does not hold the program.
#[derive(Debug)]
pub(crate) struct Sources {
    /// In the program's order.
    arguments: Vec<Argument>,
    files: Vec<TensorFile>,
    cast: bool,
}

/// An argument, and the tensor that gives it.
#[derive(Debug)]
pub(crate) struct Argument {
    pub(crate) port: Port,
    source: Option<Source>,
}

#[derive(Clone, Debug)]
struct Source {
    role: Role,
    /// The argument's element type, with the tensor's shape.
    ty: TensorType,
    file: usize,
    entry: usize,
}

/// The option that a file came with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Weights,
    Inputs,
}

impl Argument {
    /// The type, with the shape of the tensor if there is one.
    pub(crate) fn ty(&self) -> &TensorType {
        self.source.as_ref().map_or(self.port.ty(), |source| &source.ty)
    }

    pub(crate) fn role(&self) -> Option<Role> {
        self.source.as_ref().map(|source| source.role)
    }
}

impl Sources {
    /// With `cast`, a tensor of another element type is converted and not refused.
    pub(crate) fn new(program: &Program, cast: bool) -> Self {
        let argument = |port: &Port| Argument { port: port.clone(), source: None };
        Self {
            arguments: program.arguments().iter().map(argument).collect(),
            files: Vec::new(),
            cast,
        }
    }

    /// Opens and [adds](Self::add) each of `paths`.
    pub(crate) fn open(&mut self, program: &Program, role: Role, paths: &[PathBuf]) -> Result<()> {
        paths
            .iter()
            .try_for_each(|path| self.add(program, role, program.runtime().open_tensors(path)?))
    }

    /// Matches a file's keys to arguments, and warns of those left over.
    fn add(&mut self, program: &Program, role: Role, file: TensorFile) -> Result<()> {
        self.files.push(file);
        let file = self.files.len() - 1;
        let path = self.files[file].path().display();
        let mut left_over = Vec::new();
        for (entry, found) in self.files[file].entries().iter().enumerate() {
            let Some(index) = program.arguments().find(found.key()).map_err(|e| e.at(&path))?
            else {
                left_over.push(match found.ty() {
                    Ok(_) => format!("`{}`", found.key()),
                    Err(error) => format!("`{}` ({error})", found.key()),
                });
                continue;
            };
            let (Argument { port, source: earlier }, given) = (&self.arguments[index], found.ty()?);
            let source = Source { role, ty: given.with_dtype(port.ty().dtype()), file, entry };
            if let Some(earlier) = earlier {
                let (name, first, second) = (port.name(), self.place(earlier), self.place(&source));
                let message =
                    format!("argument `{name}` is given twice: by {first} and by {second}");
                return Err(Error::invalid(message));
            }
            self.check(port, given, &source)?;
            self.arguments[index].source = Some(source);
        }
        if !left_over.is_empty() {
            console::warn(format_args!(
                "{path}: left over, as no argument fits: {}",
                list(left_over)
            ));
        }
        Ok(())
    }

    /// Every argument of the program, in order.
    pub(crate) fn arguments(&self) -> &[Argument] {
        &self.arguments
    }

    /// Refuses to go on without a tensor for every argument.
    pub(crate) fn require_all(&self) -> Result<()> {
        let missing = self.arguments.iter().filter(|argument| argument.source.is_none());
        let missing: Vec<_> = missing
            .map(|Argument { port, .. }| format!("`{}` ({})", port.name(), port.ty()))
            .collect();
        match missing.len() {
            0 => Ok(()),
            1 => Err(Error::invalid(format!("missing a tensor for argument {}", list(missing)))),
            n => {
                Err(Error::invalid(format!("missing tensors for {n} arguments: {}", list(missing))))
            }
        }
    }

    /// Reads the tensors of the `--weights` files, if there are any.
    pub(crate) fn read_weights(&mut self, program: &Program) -> Result<Option<Weights>> {
        let read = |(name, source): (_, &Source)| {
            Ok((name, self.files[source.file].read_as(source.entry, source.ty.dtype())?))
        };
        let tensors: Vec<(&str, Tensor)> =
            with_role(&self.arguments, Role::Weights).map(read).collect::<Result<_>>()?;
        (!tensors.is_empty()).then(|| program.runtime().weights(tensors)).transpose()
    }

    /// Gives `binder` the shape of every tensor that was found.
    pub(crate) fn give_shapes<'a>(&self, binder: Binder<'a>) -> Binder<'a> {
        let found = self.arguments.iter().enumerate();
        let found = found.filter_map(|(index, argument)| Some((index, argument.source.as_ref()?)));
        found.fold(binder, |binder, (index, source)| binder.shape(index, source.ty.shape()))
    }

    /// Streams the tensors of the `--inputs` files into the executor's own buffers.
    pub(crate) fn read_inputs(&mut self, executor: &mut Executor<'_>) -> Result<()> {
        for (name, source) in with_role(&self.arguments, Role::Inputs) {
            let buffer = executor.argument_bytes_mut(name)?;
            self.files[source.file].read_into(source.entry, source.ty.dtype(), buffer)?;
        }
        Ok(())
    }

    fn check(&self, port: &Port, given: &TensorType, source: &Source) -> Result<()> {
        let (name, ty) = (port.name(), port.ty());
        let fix = if !port.accepts_shape(given.shape()) {
            String::new()
        } else if ty.dtype() != given.dtype() && !self.cast {
            let (from, to) = (numpy_name(given.dtype()), numpy_name(ty.dtype()));
            format!("; pass --cast to convert {from} to {to}, or save it with .astype(\"{to}\")")
        } else {
            return Ok(());
        };
        let place = self.place(source);
        Err(Error::invalid(format!("argument `{name}` is {ty}, but {place} is {given}{fix}")))
    }

    fn place(&self, source: &Source) -> String {
        let file = &self.files[source.file];
        format!("`{}` in {}", file.entries()[source.entry].key(), file.path().display())
    }
}

fn with_role(arguments: &[Argument], role: Role) -> impl Iterator<Item = (&str, &Source)> {
    arguments.iter().filter_map(move |Argument { port, source }| {
        Some((port.name(), source.as_ref().filter(|source| source.role == role)?))
    })
}

fn numpy_name(dtype: DType) -> String {
    let kind = match dtype {
        DType::Bool => return "bool".into(),
        DType::BF16 => "bfloat",
        _ if dtype.is_float() => "float",
        _ if dtype.is_complex() => "complex",
        _ if dtype.is_signed() => "int",
        _ => "uint",
    };
    format!("{kind}{}", 8 * dtype.width())
}
