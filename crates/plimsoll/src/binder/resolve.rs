//! Checking a binder's settings as a whole, and turning them into a plan and its buffers.
//!
//! Settings name arguments by their index in the program. The executor has no frozen arguments,
//! so the others move up: with `w` frozen, `(w, x, y)` becomes `(x, y)`, and `y` goes from 2 to 1.

use std::mem;
use std::sync::Arc;

use plimsoll_exec::{Bindings, Request, Storage};
use plimsoll_ir::op::Literal;
use plimsoll_tensor::files::Entry;
use plimsoll_tensor::{Error, Owner, Result};

use super::Binder;
use crate::deadline;
use crate::executor::Placement;
use crate::matching::{self, Matcher, Role, frozen_arguments};
use crate::planning::Planning;
use crate::prepared::{PlanKey, Prepared};

pub(super) struct Resolved<'a> {
    pub(super) planning: Planning,
    pub(super) placement: Placement<'a>,
    /// The files of inputs, if there are any.
    pub(super) inputs: Option<Matcher>,
    /// Whether some argument has been given no value, and does not start as zeros.
    lacks_values: bool,
}

/// A set of weights or a file of inputs, and its keys that find no argument.
pub(super) struct Unmatched<'a> {
    name: String,
    key_count: usize,
    pub(super) left_over: Vec<&'a str>,
}

impl<'a> Binder<'a> {
    /// The plan, and every buffer that the user gave or that a file fills.
    pub(crate) fn prepare(self) -> Result<(Arc<Prepared>, Placement<'a>)> {
        let wrong_file = self.wrong_file();
        let resolved = self.resolve();
        // With the wrong file, a symbolic weight also lacks its shape, but that is not the cause.
        let Resolved { planning, mut placement, inputs, .. } = match (resolved, wrong_file) {
            (Err(_), Some(error)) => return Err(error),
            (Ok(resolved), Some(error)) if resolved.lacks_values => {
                return Err(error);
            }
            (resolved, _) => resolved?,
        };
        let prepared = planning.prepare(&placement)?;
        // Packing the weights is the peak of a bind, so inputs are read after it.
        if let Some(mut inputs) = inputs {
            for (tensor, name) in inputs.names_with_role(Role::Input) {
                let index = prepared.signatures.arguments.index_of(&name)?;
                let mut buffer = inputs.read(tensor)?.into_buffer();
                buffer.reassign(Owner::Executors);
                placement.bindings = placement.bindings.argument(index, Storage::Owned(buffer));
            }
        }
        Ok((prepared, placement))
    }

    pub(super) fn left_over_by_source(&self) -> Vec<Unmatched<'_>> {
        let arguments = self.program.arguments();
        let weights = self.weights.iter().map(|set| Unmatched {
            name: set.describe().into(),
            key_count: set.iter().len(),
            left_over: matching::left_over(arguments, &mut set.iter().map(|(key, _)| key)),
        });
        let inputs = self.inputs.iter().map(|file| Unmatched {
            name: file.path().display().to_string(),
            key_count: file.entries().len(),
            left_over: matching::left_over(arguments, &mut file.entries().iter().map(Entry::key)),
        });
        weights.chain(inputs).collect()
    }

    /// The error for the first set of weights or file of inputs that gives no argument at all.
    fn wrong_file(&self) -> Option<Error> {
        // Binding a known shape is mostly looking names up, so the usual case stops at the first key.
        let finds = |key: &str| self.program.arguments().find(key) != Ok(None);
        let weights_fit = self.weights.iter().all(|set| set.iter().any(|(key, _)| finds(key)));
        if self.mistake.is_some() || (weights_fit && self.inputs.is_empty()) {
            return None;
        }
        let is_wrong =
            |set: &Unmatched<'_>| set.key_count > 0 && set.left_over.len() == set.key_count;
        let sources = self.left_over_by_source();
        let Unmatched { name, left_over, .. } = sources.into_iter().find(is_wrong)?;
        Some(matching::nothing_fits(self.program.arguments(), &name, &left_over))
    }

    pub(super) fn resolve(mut self) -> Result<Resolved<'a>> {
        self.mistake.take().map_or(Ok(()), Err)?;
        self.cast_weights()?;
        let inputs = self.match_inputs()?;
        let mut is_input = vec![false; self.arguments.len()];
        for (index, (_, tensor)) in inputs.iter().flat_map(Matcher::arguments).enumerate() {
            if let Some(tensor) = tensor {
                is_input[index] = true;
                self.set_type(index, tensor.ty.clone())?;
            }
        }
        let weights = mem::take(&mut self.weights);
        let frozen = frozen_arguments(&self.program, &weights)?;
        self.complete_shapes(&frozen)?;

        let Self { program, backend, mut requests, deadline, tables, .. } = self;
        let (mut shapes, mut unset, mut bindings) = (Vec::new(), Vec::new(), Bindings::default());
        let mut renumbered = vec![None; frozen.len()];
        let (mut is_replaced, mut lacks_values) = (vec![false; frozen.len()], false);
        for request in &requests {
            if let Request::Replace(index) = request {
                is_replaced[*index] = true;
            }
        }
        for (index, setting) in self.arguments.into_iter().enumerate() {
            let (name, ty) = (program.arguments()[index].name(), program.arguments()[index].ty());
            if frozen[index].is_some() {
                if setting.storage.is_some() {
                    let message = format!("`{name}` is given twice, once as a weight");
                    return Err(Error::invalid(message));
                }
                continue;
            }
            if !ty.is_static() {
                shapes.push((index, setting.ty.expect("the shapes are complete")));
            }
            renumbered[index] = Some(unset.len());
            let is_given = setting.storage.is_some() || is_input[index];
            let has_own = if is_replaced[index] { self.has_state } else { self.has_buffers };
            let lacks_value = !is_given && !is_replaced[index];
            lacks_values |= lacks_value;
            unset.push(lacks_value && has_own);
            let storage = setting.storage.or((!is_given && !has_own).then_some(Storage::Absent));
            if let Some(storage) = storage {
                bindings = bindings.argument(unset.len() - 1, storage);
            }
        }
        for request in &mut requests {
            if let Request::Replace(index) = request {
                let name = program.arguments()[*index].name();
                let frozen = || Error::invalid(format!("`{name}` is a weight, and cannot change"));
                *index = renumbered[*index].ok_or_else(frozen)?;
            }
        }
        for (index, setting) in self.results.into_iter().enumerate() {
            let absent = (!self.has_buffers).then_some(Storage::Absent);
            if let Some(storage) = setting.storage.or(absent) {
                bindings = bindings.result(index, storage);
            }
        }
        if !self.has_arena {
            bindings = bindings.without_arena();
        }
        let (runtime, key) = (
            program.runtime().clone(),
            PlanKey { shapes, backend, requests, is_profiled: self.is_profiled },
        );
        let open_files =
            inputs.iter().fold(self.open_files, |so_far, files| so_far.then(files.opening()));
        let reading_bytes =
            inputs.iter().map(Matcher::reading_bytes).fold(self.reading_bytes, usize::max);
        Ok(Resolved {
            lacks_values,
            planning: Planning {
                program,
                weights,
                key,
                deadline,
                fitting: self.fitting,
                open_files,
            },
            placement: Placement { runtime, bindings, unset: unset.into(), reading_bytes, tables },
            inputs,
        })
    }

    fn cast_weights(&mut self) -> Result<()> {
        if !self.cast {
            return Ok(());
        }
        let watch = deadline::watch(self.deadline.as_ref());
        for given in mem::take(&mut self.weights) {
            // Tensors that the caller keeps stay beside their conversions.
            let kept = (!given.is_last_handle()).then(|| given.clone());
            let cast = given.cast_watched(&self.program, watch)?;
            if let Some(kept) = kept.filter(|_| cast.is_last_handle()) {
                self.open_files = self.open_files.then(kept.loading());
            }
            self.weights.push(cast);
        }
        Ok(())
    }

    /// Gives each symbolic argument that is not frozen the shape that follows from the rest.
    fn complete_shapes(&mut self, frozen: &[Option<&Literal>]) -> Result<()> {
        let ports = self.program.arguments();
        let has_shape =
            |index: usize| ports[index].ty().is_static() || self.arguments[index].ty.is_some();
        if self.dimensions.is_empty() && (0..ports.len()).all(has_shape) {
            return Ok(());
        }
        let known =
            |index: usize| frozen[index].map(Literal::ty).or(self.arguments[index].ty.as_ref());
        let mut types: Vec<_> = (0..ports.len())
            .map(|index| known(index).unwrap_or(ports[index].ty()).clone())
            .collect();
        let open: Vec<_> = (0..types.len()).filter(|&index| !types[index].is_static()).collect();
        self.program.complete_shapes(&mut types, &self.dimensions)?;
        open.into_iter().try_for_each(|index| match &types[index] {
            ty if ty.is_static() => self.set_type(index, ty.clone()),
            ty => Err(self.program.needs_shape(index, ty)),
        })
    }

    fn match_inputs(&mut self) -> Result<Option<Matcher>> {
        if self.inputs.is_empty() {
            return Ok(None);
        }
        let mut matcher = Matcher::new(&self.program, self.cast, self.deadline.as_ref())?;
        matcher.add_frozen(&frozen_arguments(&self.program, &self.weights)?)?;
        for (index, setting) in self.arguments.iter().enumerate() {
            if setting.storage.is_some() {
                matcher.add_other(index, "a tensor or slice in memory")?;
            }
        }
        for file in mem::take(&mut self.inputs) {
            matcher.add_file(Role::Input, file, &|_, _| false)?;
        }
        Ok(Some(matcher))
    }
}
