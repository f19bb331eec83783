//! What to compact for, and the loop of rounds.

use std::fmt;

use plimsoll_ir::op::Literal;
use plimsoll_ir::{Module, ValueId, compatible};
use plimsoll_tensor::{Allowance, BlobStore, Error, Limits, Owner, Result, TensorType, Watch};

use crate::fold::{ConstantFolder, Evaluator, fold_cones};
use crate::round::{self, Goal};
use crate::specialize::check_resolved;

/// Programs settle in two to four rounds. This bounds the time that a contrived one can take.
const MAX_ROUNDS: usize = 24;

/// Compacts modules. Arguments and results are named by their index in the module that is given.
///
/// ```
/// use plimsoll_compact::Compactor;
/// use plimsoll_decode::Decoder;
/// use plimsoll_ir::Literal;
/// use plimsoll_tensor::{BlobStore, Ledger, Limits, Owner};
///
/// let text = "func.func @main(%w: tensor<3xi32>, %x: tensor<3xi32>) -> (tensor<3xi32>, tensor<3xi32>) {
///     %product = stablehlo.multiply %x, %w : tensor<3xi32>
///     return %x, %product : tensor<3xi32>, tensor<3xi32>
/// }";
/// let (store, limits) = (BlobStore::new(Ledger::unlimited()), Limits::default());
/// let compactor = || Compactor::new(&store, &limits, &plimsoll_exec::evaluate);
/// let mut module = Decoder::new(&store, &limits).decode("pair.mlir", text.as_bytes())?;
///
/// module = compactor().freeze(0, Literal::from_slice([3], &[2, 3, 5], &store)?).compact(&module)?;
/// assert_eq!(module.arguments().len(), 1);
///
/// // The weight goes with the one result that needs it.
/// module = compactor().keep_results(&[0]).compact(&module)?;
/// assert_eq!((module.op_count(), store.ledger().usage().of(Owner::Constants)), (0, 0));
/// # Ok::<(), plimsoll_tensor::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Compactor<'a> {
    store: &'a BlobStore,
    limits: &'a Limits,
    evaluator: &'a Evaluator<'a>,
    watch: &'a Watch,
    fold_limit: usize,
    frozen: Vec<(usize, Literal)>,
    specialized: Vec<(usize, TensorType)>,
    kept_results: Option<Vec<usize>>,
}

impl<'a> Compactor<'a> {
    /// A compactor whose modules and folded constants go in `store`.
    pub fn new(store: &'a BlobStore, limits: &'a Limits, evaluator: &'a Evaluator<'a>) -> Self {
        Self {
            store,
            limits,
            evaluator,
            watch: Watch::never(),
            fold_limit: usize::MAX,
            frozen: Vec::new(),
            specialized: Vec::new(),
            kept_results: None,
        }
    }

    /// Folds no tensor of more than `bytes`, and bounds the work of folding in proportion.
    /// Values as small as a shape are folded whatever the limit.
    pub fn fold_limit(mut self, bytes: usize) -> Self {
        self.fold_limit = bytes;
        self
    }

    /// Stops with an error when `watch` says so. The evaluator has to poll it too, or folding one
    /// large op cannot be stopped.
    #[doc(hidden)]
    pub fn watch(mut self, watch: &'a Watch) -> Self {
        self.watch = watch;
        self
    }

    /// Replaces an argument by a constant. The other arguments keep their order and their names.
    pub fn freeze(mut self, argument: usize, value: Literal) -> Self {
        self.frozen.push((argument, value));
        self
    }

    /// Gives sizes to the symbolic dimensions of an argument.
    pub fn specialize(mut self, argument: usize, ty: TensorType) -> Self {
        self.specialized.push((argument, ty));
        self
    }

    /// Drops all results but these, which keep their order and their names.
    pub fn keep_results(mut self, results: &[usize]) -> Self {
        self.kept_results = Some(results.to_vec());
        self
    }

    /// A module with one function that computes what `source` does, and holds nothing else.
    ///
    /// # Errors
    ///
    /// If a limit would be passed, if the program is recursive, or if the arguments' shapes break
    /// its constraints. `source` is never changed.
    pub fn compact(&self, source: &Module) -> Result<Module> {
        // A goal lists each port, and has a constant for each frozen argument or folded value.
        let ports = source.arguments().chain(source.results());
        let ports: usize =
            ports.map(|(_, ty)| 2 * (size_of::<TensorType>() + size_of_val(ty.shape()))).sum();
        let frozen = self.frozen.len() * Allowance::hashed::<(ValueId, Literal)>();
        let _goals = Allowance::of(self.store.ledger(), Owner::Programs, ports + frozen)?;
        let mut folder = ConstantFolder::new(
            self.store,
            self.limits,
            self.evaluator,
            self.watch,
            self.fold_limit,
        );
        let mut last = round::run(source, &self.goal(source)?, &mut folder)?;
        for _ in 1..MAX_ROUNDS {
            let mut folded = Allowance::new(self.store.ledger(), Owner::Programs);
            let mut goal = Goal::same_as(&last.module);
            if !last.changed {
                // Large constants are folded only once nothing is dead: a dead reader would make a
                // weight seem still needed, and folding it seem to free nothing.
                goal.known = fold_cones(&last.module, &mut folder, &mut folded)?;
                if goal.known.is_empty() {
                    break;
                }
            }
            last = round::run(&last.module, &goal, &mut folder)?;
        }
        check_resolved(&last.module)?;
        Ok(last.module)
    }

    fn goal(&self, source: &Module) -> Result<Goal> {
        let mut goal = Goal::same_as(source);
        let ports: Vec<_> = source.arguments().collect();
        let check = |index: usize, given: &TensorType| match ports.get(index) {
            Some((_, ty)) if compatible(ty, given) && given.is_static() => Ok(()),
            Some((port, ty)) => {
                Err(Error::invalid(format!("the argument `{}` is {ty}, not {given}", port.name)))
            }
            None => Err(no_such("argument", index, ports.len())),
        };
        for (index, ty) in &self.specialized {
            check(*index, ty)?;
            goal.arguments[*index] = ty.clone();
        }
        for (index, literal) in &self.frozen {
            check(*index, literal.ty())?;
            goal.known.insert(source.main().parameters().at(*index), literal.clone());
        }
        if let Some(kept) = &self.kept_results {
            let count = goal.results.len();
            goal.results.clone_from(kept);
            goal.results.sort_unstable();
            goal.results.dedup();
            if let Some(&index) = goal.results.last().filter(|&&index| index >= count) {
                return Err(no_such("result", index, count));
            }
        }
        Ok(goal)
    }
}

fn no_such(what: &str, index: usize, count: usize) -> Error {
    Error::invalid(format!("there is no {what} {index}: the program has {count}"))
}

impl fmt::Debug for Compactor<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Compactor")
            .field("fold_limit", &self.fold_limit)
            .field("frozen", &self.frozen)
            .field("specialized", &self.specialized)
            .field("kept_results", &self.kept_results)
            .finish_non_exhaustive()
    }
}
