//! Arithmetic on tensors in Rust's own notation, for expansions that are mostly mathematics.
//!
//! Operands broadcast as NumPy's do, and a number takes the type of the term beside it. The first
//! error is kept and every later step does nothing, so a formula needs no `?`. This adds a
//! constant, its broadcast, a product, a sum and a square root to the module:
//!
//! ```text
//! lowering.formula([x], |[x]| (x * x + 1).sqrt())
//! ```
//!
//! The special functions take thousands of such steps. Each compiles to one call, since the steps
//! forbid inlining.

use std::cell::RefCell;
use std::ops;

use plimsoll_ir::op::{BinaryOp, Direction, Elementwise, UnaryOp};
use plimsoll_ir::{Op, ValueId};
use plimsoll_tensor::{DType, Dims, Error, Result};

use super::emit::Operand;
use super::{Ids, Lowering};
use crate::number::Number;

struct Formula<'f> {
    lowering: RefCell<&'f mut Lowering>,
    failure: RefCell<Option<Error>>,
}

/// A tensor within a formula.
#[derive(Clone, Copy)]
pub(super) struct Term<'f> {
    formula: &'f Formula<'f>,
    /// After a failure this is some earlier value, and no longer matters.
    value: ValueId,
}

impl Lowering {
    pub(super) fn formula<const N: usize>(
        &mut self,
        operands: [ValueId; N],
        body: impl for<'f> FnOnce([Term<'f>; N]) -> Term<'f>,
    ) -> Result<ValueId> {
        let formula = Formula { lowering: RefCell::new(self), failure: RefCell::new(None) };
        let result = body(operands.map(|value| Term { formula: &formula, value }));
        formula.failure.take().map_or(Ok(result.value), Err)
    }

    /// A formula with any number of results.
    pub(super) fn formulas<const N: usize>(
        &mut self,
        operands: [ValueId; N],
        body: impl for<'f> FnOnce([Term<'f>; N]) -> Vec<Term<'f>>,
    ) -> Result<Ids> {
        let formula = Formula { lowering: RefCell::new(self), failure: RefCell::new(None) };
        let results = body(operands.map(|value| Term { formula: &formula, value }));
        formula.finish(&results)
    }
}

impl Formula<'_> {
    #[inline(never)]
    fn finish(&self, results: &[Term<'_>]) -> Result<Ids> {
        self.failure.take().map_or_else(|| Ok(results.iter().map(|x| x.value).collect()), Err)
    }

    fn attempt<T>(&self, step: impl FnOnce(&mut Lowering) -> Result<T>) -> Option<T> {
        if self.failure.borrow().is_some() {
            return None;
        }
        let outcome = step(&mut self.lowering.borrow_mut());
        outcome.map_err(|error| self.failure.replace(Some(error))).ok()
    }
}

impl From<Term<'_>> for Operand {
    fn from(term: Term<'_>) -> Self {
        Self::Value(term.value)
    }
}

macro_rules! methods {
    (unary: $($unary:ident = $function:ident),*; binary: $($binary:ident = $op:expr),*) => {
        $(pub(super) fn $unary(self) -> Self {
            self.unary(UnaryOp::$function)
        })*
        $(pub(super) fn $binary(self, other: impl Into<Operand>) -> Self {
            self.binary($op, other)
        })*
    };
}

impl<'f> Term<'f> {
    methods! {
        unary: abs = Abs, exp = Exp, ln = Log, ln_1p = Log1p, sqrt = Sqrt, lgamma = Lgamma,
            digamma = Digamma;
        binary: eq = Direction::Eq, ne = Direction::Ne, lt = Direction::Lt, le = Direction::Le,
            gt = Direction::Gt, ge = Direction::Ge, max = BinaryOp::Maximum, pow = BinaryOp::Power
    }

    /// Any step that the builder can take from this term.
    #[inline(never)]
    pub(super) fn then(self, step: impl FnOnce(&mut Lowering, ValueId) -> Result<ValueId>) -> Self {
        if self.formula.failure.borrow().is_some() {
            return self;
        }
        let outcome = step(&mut self.formula.lowering.borrow_mut(), self.value);
        self.after(outcome)
    }

    #[inline(never)]
    fn after(self, outcome: Result<ValueId>) -> Self {
        let value = outcome.map_err(|error| self.formula.failure.replace(Some(error)));
        Self { value: value.unwrap_or(self.value), ..self }
    }

    pub(super) fn value(self) -> ValueId {
        self.value
    }

    #[inline(never)]
    pub(super) fn dtype(self) -> DType {
        self.formula.lowering.borrow().dtype(self.value)
    }

    #[inline(never)]
    pub(super) fn shape(self) -> Dims {
        self.formula.lowering.borrow().shape(self.value)
    }

    pub(super) fn unary(self, op: UnaryOp) -> Self {
        self.then(|lowering, x| lowering.unary(op, x))
    }

    pub(super) fn binary(self, op: impl Into<Elementwise>, other: impl Into<Operand>) -> Self {
        self.binary_of(op.into(), other.into())
    }

    #[inline(never)]
    fn binary_of(self, op: Elementwise, other: Operand) -> Self {
        self.then(|lowering, x| lowering.binary(op, x, other))
    }

    /// A scalar with this one's element type.
    #[inline(never)]
    fn scalar(self, number: f64) -> Self {
        self.then(|lowering, x| lowering.operand_like(number, x))
    }

    pub(super) fn convert(self, dtype: DType) -> Self {
        self.then(|lowering, x| lowering.convert(x, dtype))
    }

    pub(super) fn bitcast(self, dtype: DType) -> Self {
        self.then(|lowering, x| lowering.apply(Op::Bitcast(dtype), &[x]))
    }

    pub(super) fn reshape(self, shape: &[usize]) -> Self {
        self.then(|lowering, x| lowering.reshape(x, shape))
    }

    /// A tensor of this one's type, all of one number.
    pub(super) fn filled(self, number: impl Into<Number>) -> Self {
        let number: Number = number.into();
        self.then(|lowering, x| {
            let scalar = lowering.scalar(lowering.dtype(x), number)?;
            lowering.broadcast_like(scalar, x, &[])
        })
    }

    /// `on_true` where this holds, and otherwise `on_false`.
    pub(super) fn select(self, on_true: impl Into<Operand>, on_false: Self) -> Self {
        self.select_of(on_true.into(), on_false)
    }

    #[inline(never)]
    fn select_of(self, on_true: Operand, on_false: Self) -> Self {
        self.then(|lowering, predicate| {
            let on_true = lowering.operand_like(on_true, on_false.value)?;
            lowering.elementwise(Elementwise::Select, &[predicate, on_true, on_false.value])
        })
    }

    /// Whether any element is true.
    pub(super) fn any(self) -> Self {
        self.then(|lowering, x| {
            lowering.reduce(BinaryOp::Or, x, &Dims::from_iter(0..lowering.rank(x)))
        })
    }
}

/// Applies `step` to `state` for as long as `condition` holds of it: a `while` op. Each closure is
/// called once, to build its region.
pub(super) fn repeat<'f, const N: usize>(
    mut state: [Term<'f>; N],
    condition: impl Fn([Term<'f>; N]) -> Term<'f>,
    step: impl Fn([Term<'f>; N]) -> [Term<'f>; N],
) -> [Term<'f>; N] {
    let array = |terms: &[Term<'f>]| std::array::from_fn(|i| terms[i]);
    build_loop(&mut state, [&|x| vec![condition(array(x))], &|x| step(array(x)).to_vec()]);
    state
}

/// Given the parameters of a region, adds its ops and returns its results.
type RegionBody<'a, 'f> = &'a dyn Fn(&[Term<'f>]) -> Vec<Term<'f>>;

/// Replaces `state` by the results of a loop with this condition and body.
#[inline(never)]
fn build_loop<'f>(state: &mut [Term<'f>], bodies: [RegionBody<'_, 'f>; 2]) -> Option<()> {
    let formula = state[0].formula;
    let values = |terms: &[Term<'f>]| -> Ids { terms.iter().map(|term| term.value).collect() };
    let types: Vec<_> = state.iter().map(|term| formula.lowering.borrow().ty(term.value)).collect();
    let mut regions = Vec::new();
    for body in bodies {
        let parameters = formula.attempt(|this| this.builder.begin_region(&types[..]))?;
        let results = body(&Vec::from_iter(parameters.iter().map(|value| Term { formula, value })));
        // The region is closed even after a failure, so that decoding can go on.
        let region = formula.lowering.borrow_mut().builder.end_region(&values(&results));
        regions.push(formula.attempt(|_| region)?);
    }
    let results = formula.attempt(|this| this.push(Op::While, &values(state), &regions))?;
    state.iter_mut().zip(results).for_each(|(term, value)| term.value = value);
    Some(())
}

macro_rules! operators {
    ($($trait:ident $method:ident = $op:ident $(, also after $number:ty)?;)*) => {$(
        impl<T: Into<Operand>> ops::$trait<T> for Term<'_> {
            type Output = Self;

            fn $method(self, other: T) -> Self {
                self.binary(BinaryOp::$op, other)
            }
        }

        $(impl<'f> ops::$trait<Term<'f>> for $number {
            type Output = Term<'f>;

            fn $method(self, term: Term<'f>) -> Term<'f> {
                term.scalar(self).binary(BinaryOp::$op, term)
            }
        })?
    )*};
}

operators! {
    Add add = Add, also after f64;
    Sub sub = Subtract, also after f64;
    Mul mul = Multiply, also after f64;
    Div div = Divide, also after f64;
    BitAnd bitand = And;
    BitOr bitor = Or;
    BitXor bitxor = Xor;
    Shl shl = ShiftLeft;
    Shr shr = ShiftRightLogical;
}

impl ops::Neg for Term<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        self.unary(UnaryOp::Negate)
    }
}

impl ops::Not for Term<'_> {
    type Output = Self;

    fn not(self) -> Self {
        self.unary(UnaryOp::Not)
    }
}
