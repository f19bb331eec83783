//! Functions of `jax.numpy` that the newest releases print as single equations.

use plimsoll_ir::op::{BinaryOp, Direction, Gather, IndexMap, UnaryOp, free_axes};
use plimsoll_ir::{Op, ValueId};
use plimsoll_tensor::{DType, Dims, Error, Result};
use smallvec::smallvec;

use super::sorting::compare_for_sort;
use crate::lower::formula::{Term, repeat};
use crate::lower::{Ids, Lowering, exactly, result_type};
use crate::{Node, require};

impl Lowering {
    pub(super) fn search_sorted(&mut self, node: &Node<'_>, x: &[ValueId]) -> Result<ValueId> {
        let ([sorted, queries], result) = (exactly(x)?, result_type(node, 0)?);
        if self.dtype(sorted).is_complex() {
            return Err(Error::unsupported("it is not supported for complex numbers"));
        }
        let (axis, batch): (usize, usize) =
            (node.parameters.required("dimension")?, node.parameters.required("batch_dims")?);
        let sides = [("left", Direction::Lt), ("right", Direction::Le)];
        let passes = node.parameters.choice("side", &sides)?;
        let (size, rows) = (self.size(sorted, axis)?, free_axes(self.rank(sorted), &[&[axis]]));
        require!(batch <= rows.len(), "it has too many batch axes");
        if size == 0 {
            return self.full(result, 0);
        }
        // The result has the axes of the rows, batched or not, and then the queries' own.
        let axes: Dims = (0..batch).chain(rows.len()..result.rank()).collect();
        let queries = self.broadcast(queries, result.shape(), &axes)?;
        let sorted = self.transpose(sorted, &[&rows[..], &[axis]].concat())?;
        let counts = self.full(&result.with_dtype(DType::I64), 0)?;
        self.formula([sorted, queries, counts], |[sorted, queries, counts]| {
            let passed = count_passed(sorted, counts, |element| {
                compare_for_sort([element, queries], [passes])[0]
            });
            passed.convert(result.dtype())
        })
    }

    /// The coordinates of the first elements that are not zero, padded with fill values.
    pub(super) fn nonzero(&mut self, node: &Node<'_>, operands: &[ValueId]) -> Result<Ids> {
        let mut axes: Dims = node.parameters.required("axes")?;
        axes.sort_unstable();
        let Some((&x, fills)) = operands.split_first().filter(|_| !axes.is_empty()) else {
            return Ok(Ids::new());
        };
        let (result, batch) = (result_type(node, 0)?, free_axes(self.rank(x), &[&axes]));
        require!(result.rank() == batch.len() + 1, "its result cannot be {result}");
        let x = self.transpose(x, &[&batch[..], &axes].concat())?;
        let shape = self.shape(x);
        let (rows, sizes) = shape.split_at(batch.len());
        let total: usize = sizes.iter().product();

        // The k-th nonzero comes after as many places as have a running count of at most k.
        let mut flat = self.full(&result.with_dtype(DType::I64), 0)?;
        if total > 0 {
            let marks = self.formula([x], |[x]| x.ne(0).convert(DType::I64))?;
            let marks = self.reshape(marks, &[rows, &[total]].concat())?;
            let counts = self.running_total(marks, batch.len())?;
            let ranks = self.iota(DType::I64, result.shape(), batch.len())?;
            flat = self.formula([counts, ranks, flat], |[counts, ranks, zeros]| {
                count_passed(counts, zeros, |count| count.le(ranks))
            })?;
        }
        let coordinate = |position: usize| {
            let (size, stride) = (sizes[position], sizes[position + 1..].iter().product::<usize>());
            let fill = match fills.get(position) {
                Some(&fill) => self.reshape(fill, &[&self.shape(fill)[..], &[1]].concat())?,
                None => self.scalar(result.dtype(), 0)?,
            };
            self.formula([flat, fill], |[flat, fill]| {
                let coordinate = (flat / stride).binary(BinaryOp::Remainder, size);
                let [fill, coordinate] = [fill, coordinate].map(|x| x.convert(result.dtype()));
                flat.ge(total).select(fill, coordinate)
            })
        };
        (0..axes.len()).map(coordinate).collect()
    }

    /// `x × 2ⁿ`, in three exact steps so that no power overflows by itself.
    pub(super) fn ldexp(&mut self, operands: &[ValueId]) -> Result<ValueId> {
        self.formula(exactly(operands)?, |[x, n]| {
            // The range of `f64` spans 2098 powers of two, so a larger `n` changes nothing more.
            let n = n.convert(DType::I64).max(-2200).binary(BinaryOp::Minimum, 2200);
            let third = n / 3;
            let powers = [n - third * 2, third, third].map(power_of_two);
            powers.into_iter().fold(x.convert(DType::F64), |x, power| x * power).convert(x.dtype())
        })
    }

    /// The `m` from ½ to 1 and the `n` with `x = m × 2ⁿ`.
    pub(super) fn frexp(&mut self, node: &Node<'_>, operands: &[ValueId]) -> Result<Ids> {
        let integer = result_type(node, 1)?.dtype();
        self.formulas(exactly(operands)?, |[x]| {
            let wide = x.convert(DType::F64);
            // The exponent is read from the bits, so a subnormal number is first made normal.
            let lift = wide.abs().lt(f64::MIN_POSITIVE).convert(DType::I64) * 64;
            let bits = (wide * power_of_two(lift)).bitcast(DType::I64);
            let exponent = ((bits << 1) >> 53) - 1022;
            let mantissa = (bits - (exponent << 52)).bitcast(DType::F64).convert(x.dtype());
            let is_plain = x.eq(0) | !x.unary(UnaryOp::IsFinite);
            vec![is_plain.select(x, mantissa), is_plain.select(0, exponent - lift).convert(integer)]
        })
    }
}

/// The `f64` that is 2 to an `i64` from -1022 to 1023.
fn power_of_two(n: Term<'_>) -> Term<'_> {
    ((n + 1023) << 52).bitcast(DType::F64)
}

/// By bisection, how many elements at the start of each row of `sorted` pass a test. `zeros` has
/// the axes of the rows, and then any others over which the test varies.
fn count_passed<'f>(
    sorted: Term<'f>,
    zeros: Term<'f>,
    passes: impl Fn(Term<'f>) -> Term<'f>,
) -> Term<'f> {
    let size = sorted.shape().last().copied().unwrap_or(1);
    let element_at = |index: Term<'f>| {
        index.then(|this, index| {
            let last = this.rank(sorted.value()) - 1;
            let map = IndexMap {
                collapsed_axes: smallvec![last],
                operand_batch_axes: (0..last).collect(),
                indices_batch_axes: (0..last).collect(),
                indexed_axes: smallvec![last],
                index_vector_axis: this.rank(index),
                ..IndexMap::default()
            };
            let slice_sizes = this.shape(sorted.value()).iter().map(|&size| size.min(1)).collect();
            this.apply(Op::Gather(Box::new(Gather { map, slice_sizes })), &[sorted.value(), index])
        })
    };
    // The count is found a bit at a time, from the highest, so every row takes the same steps.
    let first = zeros.then(|this, _| this.scalar(DType::I64, 1_usize << size.max(1).ilog2()));
    let [_, count] = repeat(
        [first, zeros],
        |[step, _]| step.gt(0),
        |[step, count]| {
            let further = count + step;
            let is_passed = further.le(size) & passes(element_at(further - 1));
            [step >> 1, is_passed.select(further, count)]
        },
    );
    count
}
