//! Recognises the regions that JAX emits for reductions, scatters and sorts.
//!
//! StableHLO has no `sum` or `argmax`: it has `reduce`, with a region that combines two elements.
//! Interpreting that region for each element would be slow, so kernels ask here what it computes,
//! and use a loop of their own if it is one of a few known patterns. Each matcher walks back from
//! the region's results, through the ops that produced them, to its parameters.

use get_size2::GetSize;
use plimsoll_tensor::Kind;

use crate::op::{BinaryOp, Comparison, Direction, Elementwise};
use crate::{Module, Op, RegionId, ValueId, Values};

/// What a region on scalars is known to compute.
#[derive(Clone, Debug, PartialEq, Eq, GetSize)]
pub enum Idiom {
    /// `(a, b) -> op(a, b)`.
    Binary(BinaryOp),
    /// `(a, b) -> b`.
    Second,
    /// `(a, b, …) -> compare(a, b)`.
    Compare(Comparison),
    /// `(a, b, …) -> a < b` on floats, with the zeros equal and every NaN last: JAX's sort.
    NanLast,
    /// `(a₀, b₀, a₁, b₁, …) -> a < b` by several keys, each breaking the ties of those before it,
    /// with floats as in [`NanLast`](Self::NanLast): JAX's `lexsort`.
    Lexicographic {
        /// How many of the first inputs are keys.
        keys: usize,
    },
    /// `(a, i, b, j) -> (value, index)` of the extreme one: JAX's argmax and argmin. A NaN in `a`
    /// wins, and of equal values the lower index does.
    Extreme {
        /// Whether the larger value wins.
        largest: bool,
    },
    /// Anything else: the region has to be run.
    Opaque,
}

impl Module {
    /// Recognises `region`. Any answer but [`Idiom::Opaque`] is exact, NaN payloads aside.
    #[doc(hidden)]
    pub fn idiom(&self, region: RegionId) -> Idiom {
        let region = self.region(region);
        let is_simple = |&id| matches!(self.node(id).op(), Op::Constant(_) | Op::Elementwise(_));
        let parameters = region.parameters();
        if parameters.len() < 2 || !region.nodes().iter().all(is_simple) {
            return Idiom::Opaque;
        }
        let at = |position| parameters.at(position);
        let found = match (parameters.len(), region.results()) {
            (count, &[result]) => self
                .comparator([at(0), at(1)], result)
                .or_else(|| self.lexicographic(parameters, result))
                .or_else(|| self.combiner([at(0), at(1)], result).filter(|_| count == 2)),
            (4, &[value, index]) => self.extreme([0, 1, 2, 3].map(at), value, index),
            _ => None,
        };
        found.unwrap_or(Idiom::Opaque)
    }

    fn combiner(&self, [a, b]: [ValueId; 2], result: ValueId) -> Option<Idiom> {
        use BinaryOp::{Add, And, Multiply, Or, Xor};
        if result == b {
            return Some(Idiom::Second);
        }
        let (Elementwise::Binary(op), operands) = self.elementwise(result)? else { return None };
        let commutes = matches!(op, Add | Multiply | And | Or | Xor);
        (operands == [a, b] || (commutes && operands == [b, a])).then_some(Idiom::Binary(op))
    }

    fn comparator(&self, [a, b]: [ValueId; 2], result: ValueId) -> Option<Idiom> {
        let (Elementwise::Compare(comparison), [x, y]) = self.elementwise(result)? else {
            return None;
        };
        if [x, y] == [a, b] {
            return Some(Idiom::Compare(comparison));
        }
        let is_less = comparison == Comparison { direction: Direction::Lt, total_order: true };
        (is_less && self.canonical(x)? == a && self.canonical(y)? == b).then_some(Idiom::NanLast)
    }

    /// Matches `a₀ < b₀ | (a₀ == b₀ & …)`.
    fn lexicographic(&self, parameters: Values, mut result: ValueId) -> Option<Idiom> {
        for key in 0..parameters.len() / 2 {
            let pair = [2 * key, 2 * key + 1].map(|position| Some(parameters.at(position)));
            let dtype = self.ty(parameters.at(2 * key)).dtype();
            let compares = |direction, value| {
                let op =
                    Elementwise::Compare(Comparison { direction, total_order: dtype.is_float() });
                let source = |x| if dtype.is_float() { self.canonical(x) } else { Some(x) };
                !dtype.is_complex()
                    && self.operands_of(op, value).map(|xy| xy.map(source)) == Some(pair)
            };
            if compares(Direction::Lt, result) {
                return Some(Idiom::Lexicographic { keys: key + 1 });
            }
            let [is_less, tie_break] = self.operands_of(BinaryOp::Or, result)?;
            let [is_equal, rest] = self.operands_of(BinaryOp::And, tie_break)?;
            let decides = compares(Direction::Lt, is_less) && compares(Direction::Eq, is_equal);
            result = decides.then_some(rest)?;
        }
        None
    }

    /// The `x` of `select(x != x, NaN, select(x == 0, 0, x))`. That is how JAX gives every NaN and
    /// every zero a positive sign, before it compares in the total order.
    fn canonical(&self, value: ValueId) -> Option<ValueId> {
        let [is_nan, nan, zeroed] = self.operands_of(Elementwise::Select, value)?;
        let [is_zero, zero, x] = self.operands_of(Elementwise::Select, zeroed)?;
        let [tested, compared] = self.operands_of(Direction::Eq, is_zero)?;
        let nan_test = self.operands_of(Direction::Ne, is_nan)?;
        let Kind::Float(format) = self.ty(x).dtype().kind() else { return None };
        let positive_nans = format.infinity() + 1..format.sign_bit();
        let holds = tested == x
            && (nan_test == [x, x] || nan_test == [zeroed, zeroed])
            && [self.bits(zero)?, self.bits(compared)?] == [0, 0]
            && positive_nans.contains(&self.bits(nan)?);
        holds.then_some(x)
    }

    /// Matches JAX's combiner for argmax, or with `a < b` for argmin:
    ///
    /// ```text
    /// wins  = a > b | a != a
    /// value = select(wins, a, b)
    /// index = select(wins | (a == b & i < j), i, j)
    /// ```
    fn extreme(&self, [a, i, b, j]: [ValueId; 4], value: ValueId, index: ValueId) -> Option<Idiom> {
        let [wins, values @ ..] = self.operands_of::<3>(Elementwise::Select, value)?;
        let [wins_or_ties, indices @ ..] = self.operands_of::<3>(Elementwise::Select, index)?;
        let [also_wins, ties] = self.operands_of(BinaryOp::Or, wins_or_ties)?;
        let [is_equal, is_earlier] = self.operands_of(BinaryOp::And, ties)?;
        let [beats, is_nan] = self.operands_of(BinaryOp::Or, wins)?;
        let largest = self.operands_of(Direction::Gt, beats) == Some([a, b]);
        let holds = (values, indices, also_wins) == ([a, b], [i, j], wins)
            && (largest || self.operands_of(Direction::Lt, beats)? == [a, b])
            && self.operands_of(Direction::Ne, is_nan)? == [a, a]
            && self.operands_of(Direction::Eq, is_equal)? == [a, b]
            && self.operands_of(Direction::Lt, is_earlier)? == [i, j];
        holds.then_some(Idiom::Extreme { largest })
    }

    fn elementwise<const N: usize>(&self, value: ValueId) -> Option<(Elementwise, [ValueId; N])> {
        let node = self.producer(value)?;
        let Op::Elementwise(op) = node.op() else { return None };
        Some((*op, node.operands().try_into().ok()?))
    }

    /// The operands of `value`, if `op` computes it.
    fn operands_of<const N: usize>(
        &self,
        op: impl Into<Elementwise>,
        value: ValueId,
    ) -> Option<[ValueId; N]> {
        let (found, operands) = self.elementwise(value)?;
        (found == op.into()).then_some(operands)
    }

    /// The bits that `value` repeats, if it is such a constant.
    fn bits(&self, value: ValueId) -> Option<u64> {
        self.literal(value)?.splat_bits()
    }
}
