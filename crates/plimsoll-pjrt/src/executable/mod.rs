//! A compiled program: its plan, and how PJRT's arguments and results map to its own.

mod donations;
mod run;

use std::sync::Mutex;

use plimsoll::{Binder, Convention, Error, Executor, Owner, Program, Result, TensorType};
use plimsoll_tensor::Reservation;

pub(crate) use self::run::Few;
use crate::arenas::Need;
use crate::backend::Backend;
use crate::lock;

/// What messages call a program.
const NAME: &str = "the program";
/// The most heap that an executable takes beside its lists and its plan: itself, its spare executor,
/// its handle and its place among the arena's needs.
const FIXED_BYTES: usize = size_of::<Executable>() + size_of::<Executor<'_>>() + 512;
/// The most that the lists here and in the handle take for an argument or a result.
const SLOT_BYTES: usize = 128;

/// A program is brief only if its bytecode, and the arrays and arena of a run, each take less than this.
const BRIEF_BYTES: usize = 8 << 10;

/// A plan that any number of threads can run at once, each time on new arrays.
#[derive(Debug)]
pub(crate) struct Executable {
    /// For each argument that the caller passes, its index in the program. A token has none.
    arguments: Box<[Option<usize>]>,
    /// Likewise for each result that it receives.
    results: Box<[Option<usize>]>,
    /// For each result of the program, the donated argument that it overwrites.
    replaced: Box<[Option<usize>]>,
    /// Which arguments of the program are donated, whether or not a result overwrites them.
    is_donated: Box<[bool]>,
    /// Whether a run ends too soon for anyone to stop it, so that its host need not prepare to.
    is_brief: bool,
    /// Gone once it is deleted.
    loaded: Mutex<Option<Loaded>>,
    _reservation: Reservation,
}

#[derive(Debug)]
struct Loaded {
    /// It never runs. An executor is `&mut` while it does, so each run has a fork of this one.
    original: Executor<'static>,
    /// The fork that the last run used.
    spare: Option<Box<Executor<'static>>>,
    /// Kept only under a memory limit, to plan again if a run finds too little room.
    program: Option<Program>,
    _need: Need,
}

/// The bytes that one run holds, as `memory_analysis` names them.
#[derive(Debug)]
pub(crate) struct Footprint {
    /// The plan and its constants.
    pub(crate) code: usize,
    pub(crate) arguments: usize,
    pub(crate) results: usize,
    /// The results that share the bytes of donated arguments.
    pub(crate) aliased: usize,
    pub(crate) arena: usize,
}

impl Executable {
    /// Decodes and plans `code`, which may be in any format that plimsoll reads.
    pub(crate) fn compile(backend: &Backend, code: &[u8]) -> Result<Self> {
        let executable = backend.with_room(|| Self::plan(backend, code))?;
        let Footprint { results, aliased, arena, .. } = executable.footprint()?;
        // Fitting it now makes `memory_analysis` that of the plan which will run. A refusal is left
        // to the run, since the caller may free arrays before then.
        let has_room = || match backend.runtime.ledger().has_room_for(results - aliased + arena) {
            true => Ok(()),
            false => Err(Error::over_limit("there is no room to run it")),
        };
        if backend.with_room(has_room).is_err() {
            drop(executable.refit(backend, results - aliased));
        }
        Ok(executable)
    }

    fn plan(backend: &Backend, code: &[u8]) -> Result<Self> {
        let (program, convention) = backend.runtime.load_with_convention(NAME, code)?;
        let Convention { argument_tokens, result_tokens, .. } = &convention;
        let ports = program.arguments().iter().chain(program.results());
        let shapes: usize = ports.map(|port| SLOT_BYTES + size_of_val(port.ty().shape())).sum();
        let tokens = (argument_tokens.len() + result_tokens.len()) * SLOT_BYTES;
        let _reservation = backend.reserve(Owner::Plans, FIXED_BYTES + shapes + tokens)?;

        let arguments = without_tokens(program.arguments().len(), argument_tokens);
        let results = without_tokens(program.results().len(), result_tokens);
        let (replaced, is_donated) = donations::pair(&program, &convention, &arguments, &results)?;
        let kept = backend.limit().map(|_| program.clone());
        let original = binder(program, &replaced).bind()?;
        let is_brief = is_brief(code, &original);
        let loaded = Mutex::new(Some(Loaded::new(backend, original, kept)));
        Ok(Self { arguments, results, replaced, is_donated, is_brief, loaded, _reservation })
    }

    /// Plans the program again, for the memory that is free now less `pending` bytes, and returns
    /// an executor of that plan. With no memory limit there is none.
    fn refit(&self, backend: &Backend, pending: usize) -> Result<Option<Executor<'static>>> {
        let Some(program) = self.with_loaded(|loaded| Ok(loaded.program.clone()))? else {
            return Ok(None);
        };
        drop(backend.arenas.take());
        // A bind is fitted as if it were alone under the limit, so it is told what else is there.
        let others = backend.runtime.usage().total().saturating_sub(self.footprint()?.code);
        let binder = binder(program.clone(), &self.replaced).leave_room_for(others + pending);
        let original = binder.bind()?;
        let executor = original.fork()?;
        self.with_loaded(|loaded| {
            *loaded = Loaded::new(backend, original, Some(program));
            Ok(Some(executor))
        })
    }

    pub(crate) fn result_count(&self) -> usize {
        self.results.len()
    }

    /// The type of each result that the caller receives. A token has none.
    pub(crate) fn result_types(&self) -> Result<Vec<Option<TensorType>>> {
        self.with_loaded(|Loaded { original, .. }| {
            let ty = |index: usize| original.results()[index].ty().clone();
            Ok(self.results.iter().map(|index| index.map(ty)).collect())
        })
    }

    pub(crate) fn footprint(&self) -> Result<Footprint> {
        self.with_loaded(|Loaded { original, .. }| {
            let (summary, results) = (original.summary(), original.results().iter());
            let aliased = results.clone().zip(&self.replaced).filter(|(_, by)| by.is_some());
            Ok(Footprint {
                code: summary.plan_bytes + summary.constant_bytes,
                arguments: original.arguments().iter().map(|port| port.ty().bytes()).sum(),
                results: results.map(|port| port.ty().bytes()).sum(),
                aliased: aliased.map(|(port, _)| port.ty().bytes()).sum(),
                arena: summary.arena_bytes,
            })
        })
    }

    /// Frees the plan, as soon as the runs that are under way have ended.
    pub(crate) fn delete(&self) {
        *lock(&self.loaded) = None;
    }

    pub(crate) fn is_deleted(&self) -> bool {
        lock(&self.loaded).is_none()
    }

    fn with_loaded<T>(&self, work: impl FnOnce(&mut Loaded) -> Result<T>) -> Result<T> {
        let deleted = || Error::invalid("the executable has been deleted");
        work(lock(&self.loaded).as_mut().ok_or_else(deleted)?)
    }
}

impl Loaded {
    fn new(backend: &Backend, original: Executor<'static>, program: Option<Program>) -> Self {
        let _need = backend.arenas.need(original.summary().arena_bytes);
        Self { original, spare: None, program, _need }
    }
}

/// The settings of an executor that is lent all its buffers and its arena on each run.
fn binder(program: Program, replaced: &[Option<usize>]) -> Binder<'static> {
    let pairs = replaced.iter().enumerate().filter_map(|(result, by)| Some(((*by)?, result)));
    let binder = program.into_binder().without_buffers().without_arena();
    pairs.fold(binder, |binder, (argument, result)| binder.replace(argument, result))
}

/// Whether it is small and has no loop. StableHLO's one op for a loop is `while`, and bytecode
/// spells out the name of each op that it uses.
fn is_brief(code: &[u8], executor: &Executor<'_>) -> bool {
    let summary = executor.summary();
    let bytes = summary.argument_bytes + summary.result_bytes + summary.arena_bytes;
    code.len().max(bytes) < BRIEF_BYTES && !code.windows(5).any(|word| word == b"while")
}

/// For each slot, its index among the `tensors`, or nothing if it is one of the `tokens`.
fn without_tokens(tensors: usize, tokens: &[usize]) -> Box<[Option<usize>]> {
    let mut indices = 0..tensors;
    let index = |slot| if tokens.binary_search(&slot).is_ok() { None } else { indices.next() };
    (0..tensors + tokens.len()).map(index).collect()
}
