//! Reductions and windows. Their regions have the shapes that kernels recognise.

use plimsoll_ir::op::{BinaryOp, Direction, PadAxis, SliceAxis, WindowAxis};
use plimsoll_ir::{Op, ValueId};
use plimsoll_tensor::{Dims, Error, Result, TensorType};

use super::elementwise::direction_named;
use crate::lower::emit::identity;
use crate::lower::formula::Term;
use crate::lower::{COLLECTIVE, Ids, Lowering, attributes, exactly, one, result_type};
use crate::{Node, Parameter, require};

impl Lowering {
    pub(super) fn simple_reduction(&mut self, node: &Node<'_>, x: &[ValueId]) -> Result<ValueId> {
        let ([x], axes): (_, Dims) = (exactly(x)?, node.parameters.required("axes")?);
        if axes.is_empty() { Ok(x) } else { self.reduce(combining_op(node.op), x, &axes) }
    }

    /// `psum`, `pmax` or `pmin`. `vmap` replaces the name of its axis by a position, and these are
    /// then plain reductions. An axis that still has a name is one of a mesh of devices.
    pub(super) fn collective(&mut self, node: &Node<'_>, operands: &[ValueId]) -> Result<Ids> {
        let is_grouped = node.parameters.optional::<&[Parameter]>("axis_index_groups")?.is_some();
        let axes = node.parameters.required::<Dims>("axes").ok().filter(|_| !is_grouped);
        let axes = axes.ok_or_else(|| Error::unsupported(COLLECTIVE))?;
        let op = combining_op(node.op);
        let reduce = |&x| if axes.is_empty() { Ok(x) } else { self.reduce(op, x, &axes) };
        operands.iter().map(reduce).collect()
    }

    /// `reduce` or `reduce_window`, with a jaxpr that combines.
    pub(super) fn general_reduction(
        &mut self,
        node: &Node<'_>,
        operands: &[ValueId],
    ) -> Result<Ids> {
        let inputs = &operands[..operands.len() / 2];
        let op = match node.op {
            "reduce" => Op::Reduce(node.parameters.required("dimensions")?),
            _ => Op::ReduceWindow(window(node)?),
        };
        let combiner = self.combiner_of(node.parameters.required("jaxpr")?, inputs)?;
        self.push(op, operands, &[combiner])
    }

    pub(super) fn extreme_index(&mut self, node: &Node<'_>, x: &[ValueId]) -> Result<ValueId> {
        let ([x], [axis]) = (exactly(x)?, node.parameters.required::<[usize; 1]>("axes")?);
        let (dtype, index) = (self.dtype(x), result_type(node, 0)?.dtype());
        let beats = if node.op == "argmax" { Direction::Gt } else { Direction::Lt };
        let scalars = [dtype, index, dtype, index].map(TensorType::scalar);
        let combiner = self.region(&scalars, |this, elements| {
            this.formulas(exactly(elements)?, |[a, i, b, j]| {
                let wins = a.binary(beats, b) | a.ne(a);
                vec![wins.select(a, b), (wins | (a.eq(b) & i.lt(j))).select(i, j)]
            })
        })?;
        let indices = self.iota(index, &self.shape(x), axis)?;
        let worst = self.scalar(dtype, identity(combining_op(node.op), dtype))?;
        let operands = [x, indices, worst, self.scalar(index, 0)?];
        Ok(self.push(Op::Reduce([axis][..].into()), &operands, &[combiner])?[1])
    }

    /// A window with a fixed combiner. A cumulative op is one as wide as its axis.
    pub(super) fn pool(&mut self, node: &Node<'_>, x: &[ValueId]) -> Result<Ids> {
        let [x] = exactly(x)?;
        let given = node.parameters;
        let window = match node.op.starts_with("cum") {
            true => self.prefixes(x, given.required("axis")?, given.or_default("reverse")?)?,
            false => window(node)?,
        };
        let dtype = self.dtype(x);
        if node.op == "cumlogsumexp" {
            return self.cumulative_log_sum_exp(x, window).map(one);
        }
        let op = combining_op(node.op);
        let combiner = self.combiner(op, dtype)?;
        let initial = self.scalar(dtype, identity(op, dtype))?;
        self.push(Op::ReduceWindow(window), &[x, initial], &[combiner])
    }

    /// A narrow float is widened first. In `bf16`, a total of 8 no longer grows by a term under
    /// 4.5.
    fn cumulative_log_sum_exp(&mut self, x: ValueId, window: Box<[WindowAxis]>) -> Result<ValueId> {
        let (dtype, wide) = (self.dtype(x), self.dtype(x).compute_type());
        let combiner = self.region(&[wide; 2].map(TensorType::scalar), |this, pair| {
            this.formula(exactly(pair)?, |[a, b]| log_add_exp(a, b)).map(one)
        })?;
        let operands = [self.convert(x, wide)?, self.scalar(wide, f64::NEG_INFINITY)?];
        let totals = self.push(Op::ReduceWindow(window), &operands, &[combiner])?[0];
        self.convert(totals, dtype)
    }

    /// The cumulative sum along `axis`.
    pub(super) fn running_total(&mut self, x: ValueId, axis: usize) -> Result<ValueId> {
        let (window, dtype) = (self.prefixes(x, axis, false)?, self.dtype(x));
        let (zero, combiner) = (self.scalar(dtype, 0)?, self.combiner(BinaryOp::Add, dtype)?);
        Ok(self.push(Op::ReduceWindow(window), &[x, zero], &[combiner])?[0])
    }

    /// The window that sees each element with all before it along `axis`, or all after it.
    fn prefixes(&self, x: ValueId, axis: usize, is_reversed: bool) -> Result<Box<[WindowAxis]>> {
        let size = self.size(x, axis)?.max(1);
        let (pad_low, pad_high) =
            if is_reversed { (0, size as i64 - 1) } else { (size as i64 - 1, 0) };
        let mut window = vec![WindowAxis::default(); self.rank(x)];
        window[axis] = WindowAxis { size, pad_low, pad_high, ..WindowAxis::default() };
        Ok(window.into())
    }

    /// The gradient of pooling. Like JAX, this pads first and crops afterwards.
    pub(super) fn select_and_scatter_add(
        &mut self,
        node: &Node<'_>,
        operands: &[ValueId],
    ) -> Result<ValueId> {
        let ([source, mut x], mut window) = (exactly(operands)?, window(node)?);
        let ((keeps, op), dtype, shape) = (selector(node)?, self.dtype(x), self.shape(x));
        let take = |axis: &mut WindowAxis| {
            let (low, high) =
                (std::mem::take(&mut axis.pad_low), std::mem::take(&mut axis.pad_high));
            PadAxis { low, high, interior: 0 }
        };
        let padding: Box<[_]> = window.iter_mut().map(take).collect();
        require!(padding.iter().all(|axis| axis.low >= 0), "its padding cannot be negative");
        let is_padded = padding.iter().any(|axis| *axis != PadAxis::default());
        if is_padded {
            let worst = self.scalar(dtype, identity(op, dtype))?;
            x = self.apply(Op::Pad(padding.clone()), &[x, worst])?;
        }
        let regions = [self.combiner(keeps, dtype)?, self.combiner(BinaryOp::Add, dtype)?];
        let operands = [x, source, self.scalar(dtype, 0)?];
        let spread = self.push(Op::SelectAndScatter(window), &operands, &regions)?[0];
        let inner = |(axis, size): (&PadAxis, usize)| {
            let start = axis.low as usize;
            SliceAxis { start, limit: start + size, stride: 1 }
        };
        let crop = Op::Slice(padding.iter().zip(shape).map(inner).collect());
        if is_padded { self.apply(crop, &[spread]) } else { Ok(spread) }
    }

    /// The tangent of pooling: that of the element which each window keeps.
    pub(super) fn select_and_gather_add(
        &mut self,
        node: &Node<'_>,
        operands: &[ValueId],
    ) -> Result<ValueId> {
        let ([tangents, x], (keeps, op)) = (exactly(operands)?, selector(node)?);
        let dtype = self.dtype(x);
        let combiner = self.region(&[dtype; 4].map(TensorType::scalar), |this, elements| {
            this.formulas(exactly(elements)?, |[a, da, b, db]| {
                let is_kept = a.binary(keeps, b);
                vec![is_kept.select(a, b), is_kept.select(da, db)]
            })
        })?;
        let operands =
            [x, tangents, self.scalar(dtype, identity(op, dtype))?, self.scalar(dtype, 0)?];
        Ok(self.push(Op::ReduceWindow(window(node)?), &operands, &[combiner])?[1])
    }
}

/// The op that the end of a primitive's name stands for, as in `reduce_max`, `cummax` and `pmax`.
/// The others are sums.
fn combining_op(name: &str) -> BinaryOp {
    let endings = [
        ("prod", BinaryOp::Multiply),
        ("max", BinaryOp::Maximum),
        ("min", BinaryOp::Minimum),
        ("and", BinaryOp::And),
        ("xor", BinaryOp::Xor),
        ("or", BinaryOp::Or),
    ];
    endings
        .into_iter()
        .find(|(ending, _)| name.ends_with(ending))
        .map_or(BinaryOp::Add, |(_, op)| op)
}

fn window(node: &Node<'_>) -> Result<Box<[WindowAxis]>> {
    let rank = node.operands.first().map_or(0, |x| x.ty().rank());
    attributes::window(node.parameters, rank, ["base_dilation", "window_dilation"])
}

/// The comparison by which pooling keeps an element, and the op that it amounts to.
fn selector(node: &Node<'_>) -> Result<(Direction, BinaryOp)> {
    match direction_named(node.parameters.required("select_prim")?) {
        Some(Direction::Ge) => Ok((Direction::Ge, BinaryOp::Maximum)),
        Some(Direction::Le) => Ok((Direction::Le, BinaryOp::Minimum)),
        _ => Err(Error::invalid("`select_prim` must be ge or le")),
    }
}

/// `log(eᵃ + eᵇ)` without overflow. The gap is NaN if either is, or both are the same infinity.
fn log_add_exp<'f>(a: Term<'f>, b: Term<'f>) -> Term<'f> {
    let gap = a - b;
    gap.ne(gap).select(a + b, a.max(b) + (-gap.abs()).exp().ln_1p())
}
