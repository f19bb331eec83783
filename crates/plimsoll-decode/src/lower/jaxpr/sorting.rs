//! Sorts and top-k. Their comparators have the shapes that kernels recognise.

use plimsoll_ir::op::{Comparison, Direction, Elementwise, UnaryOp};
use plimsoll_ir::{Op, RegionId, ValueId};
use plimsoll_tensor::{Dims, Result, TensorType};

use crate::lower::formula::Term;
use crate::lower::{Ids, Lowering, attributes, exactly, one, result_type};
use crate::{Node, require};

impl Lowering {
    pub(super) fn sort(&mut self, node: &Node<'_>, operands: &[ValueId]) -> Result<Ids> {
        let keys: usize = node.parameters.required("num_keys")?;
        require!((1..=operands.len()).contains(&keys), "it cannot have {keys} keys");
        let precedes = self.comparator(operands, |this, elements| {
            let mut parts = Vec::new();
            for pair in elements.chunks(2).take(keys) {
                let pair = exactly(pair)?;
                if !this.dtype(pair[0]).is_complex() {
                    parts.push(pair);
                    continue;
                }
                for part in [UnaryOp::Real, UnaryOp::Imag] {
                    parts.push([this.unary(part, pair[0])?, this.unary(part, pair[1])?]);
                }
            }
            let mut parts = parts.into_iter().rev();
            let last = parts.next().expect("there is a key");
            let tie = this.formula(last, |pair| compare_for_sort(pair, [Direction::Lt])[0])?;
            parts.try_fold(tie, |tie, [a, b]| {
                this.formula([a, b, tie], |[a, b, tie]| {
                    let [is_less, is_equal] =
                        compare_for_sort([a, b], [Direction::Lt, Direction::Eq]);
                    is_less | (is_equal & tie)
                })
            })
        })?;
        self.push(Op::Sort { axis: node.parameters.required("dimension")? }, operands, &[precedes])
    }

    /// `approx_top_k` is exact, as it is in XLA on a CPU.
    pub(super) fn top_k(&mut self, node: &Node<'_>, x: &[ValueId]) -> Result<Ids> {
        let ([x], given) = (exactly(x)?, node.parameters);
        let rank = self.rank(x);
        let axis: Option<i64> = given.optional("axis")?.or(given.optional("reduction_dimension")?);
        let axis = attributes::axis_from_start(axis.unwrap_or(-1), rank).unwrap_or(rank);
        self.size(x, axis)?;
        let k = result_type(node, 0)?.shape().get(axis).copied().unwrap_or_default();
        let index = result_type(node, 1)?.dtype();

        if given.optional("is_max_k")? == Some(false) {
            let inputs = [x, self.iota(index, &self.shape(x), axis)?];
            let precedes =
                self.comparator(&inputs, |this, pairs| this.apply(Direction::Lt, &pairs[..2]))?;
            let sorted = self.push(Op::Sort { axis }, &inputs, &[precedes])?;
            return sorted.into_iter().map(|x| self.narrow(x, axis, 0, k)).collect();
        }
        let mut swap: Dims = (0..rank).collect();
        swap.swap(axis, rank - 1);
        let x = self.transpose(x, &swap)?;
        let mut largest = self.push(Op::TopK { k }, &[x], &[])?;
        largest[1] = self.convert(largest[1], index)?;
        largest.into_iter().map(|x| self.transpose(x, &swap)).collect()
    }

    /// A region that is given two elements of each input in turn.
    fn comparator(
        &mut self,
        inputs: &[ValueId],
        precedes: impl FnOnce(&mut Self, &[ValueId]) -> Result<ValueId>,
    ) -> Result<RegionId> {
        let pairs = inputs.iter().flat_map(|&x| [self.dtype(x); 2]).map(TensorType::scalar);
        self.region(&pairs.collect::<Vec<_>>(), |this, pairs| precedes(this, pairs).map(one))
    }
}

/// Compares in JAX's order for sorting, where the zeros are equal and every NaN comes last.
pub(super) fn compare_for_sort<'f, const N: usize>(
    pair: [Term<'f>; 2],
    directions: [Direction; N],
) -> [Term<'f>; N] {
    let total_order = pair[0].dtype().is_float();
    let canonical = |x: Term<'f>| x.ne(x).select(f64::NAN, x.eq(0).select(0, x));
    let [a, b] = if total_order { pair.map(canonical) } else { pair };
    directions
        .map(|direction| a.binary(Elementwise::Compare(Comparison { direction, total_order }), b))
}
